"""npm packages for tests and benchmarks. They are kept in .scratch/."""

import json
import subprocess

from tests.standins.tool import ROOT


def installed(name, dependencies):
    """The node_modules folder that holds `dependencies`."""
    folder, manifest = ROOT / ".scratch" / name, json.dumps({"private": True, "dependencies": dependencies})
    done = folder / "installed.json"
    if not done.exists() or done.read_text() != manifest:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "package.json").write_text(manifest)
        flags = ["--legacy-peer-deps", "--ignore-scripts", "--no-package-lock", "--no-audit", "--no-fund", "--silent"]
        subprocess.run(["npm", "install", *flags], cwd=folder, check=True)
        done.write_text(manifest)
    return folder / "node_modules"
