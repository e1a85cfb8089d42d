"""Installing the skill. A manifest of digests says which files are ours, and no other is touched."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import shutil
import sys
from pathlib import Path

from msgspec import Struct

from chromesearch import __version__
from chromesearch.outcomes import Reason, error
from chromesearch.results import InstalledSkill, RemovedSkill
from chromesearch.store.profile import project_root
from chromesearch.store.record import read_record, write_record

MANIFEST = ".installed.json"
_PROVIDER_PATCH = """\
# Makes chromesearch answer DSH's own web_search and web_fetch. Pass this file to dsh with --patch.
- id: web
  config: {{searchProvider: chromesearch, fetchProvider: chromesearch}}
- id: tool-web
  config: {{fetch: true, searchTimeoutMs: 60000}}
- insert:
    - id: web-chromesearch
      name: {plugin}
      config: {{command: {command}}}
"""
_MCP_PATCH = """\
# Gives DSH chromesearch's MCP tools. Pass this file to dsh with --patch.
- insert:
    - id: mcp-chromesearch
      name: '@deepseek-ai/dsh-mcp-client'
      config: {{serverName: chromesearch, transport: stdio, command: {python}, args: [-P, -m, chromesearch, mcp]}}
"""


class _Manifest(Struct):
    version: str
    files: dict[str, str]  # their digests


def skill_folder(skills: Path | None = None, in_project: bool = False) -> Path:
    dsh = project_root() / ".dsh" if in_project else Path(os.environ.get("DSH_HOME") or "~/.dsh")
    return (skills or dsh / "skills").expanduser().absolute() / "chromesearch"


def install(folder: Path) -> InstalledSkill:
    files = _files(folder)
    digests = {name: _digest(content) for name, content in files.items()}
    ours = _ours(folder)
    for name in files:
        path = folder / name
        if name not in ours and os.path.lexists(path) and _digest_of(path) != digests[name]:
            message = f"{path} was not written by install-skill, or has been edited. Move it away, or choose --dir."
            raise error(Reason.FOREIGN_FILE, message)
    for name in ours.keys() - files.keys():
        (folder / name).unlink()
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        path.chmod(0o755 if content.startswith(b"#!") else 0o644)
    write_record(folder / MANIFEST, _Manifest(__version__, digests))
    patches = {name: str(folder / f"dsh/{name}.patch.yml") for name in ("web-provider", "mcp")}
    return InstalledSkill(skill=str(folder), version=__version__, python=sys.executable, patches=patches)


def remove(folder: Path) -> RemovedSkill:
    if not (folder / MANIFEST).exists():
        return RemovedSkill(
            skill=str(folder), removed=False, kept=[], notes=["Nothing here was written by install-skill."]
        )
    for name in (*_ours(folder), MANIFEST):
        (folder / name).unlink()
    shutil.rmtree(folder / "scripts/__pycache__", ignore_errors=True)
    for emptied in (folder / "scripts", folder / "dsh", folder):
        with contextlib.suppress(OSError):
            emptied.rmdir()
    return RemovedSkill(
        skill=str(folder), removed=True, kept=[str(path) for path in folder.rglob("*") if path.is_file()]
    )


def installed_version(folder: Path) -> str | None:
    return manifest.version if (manifest := read_record(folder / MANIFEST, _Manifest)) else None


def _files(folder: Path) -> dict[str, bytes]:
    """A wheel carries the two folders inside the package; a clone has them beside it."""
    bundled = Path(__file__).with_name("bundled")
    source = bundled if bundled.is_dir() else Path(__file__).parents[2]
    files = {f"scripts/{path.name}": path.read_bytes() for path in (source / "scripts").glob("*.py")}
    files |= {name: (source / "skill" / name).read_bytes() for name in ("SKILL.md", "dsh/web-provider.mjs")}
    # JSON is valid YAML, and quotes any path.
    provider = _PROVIDER_PATCH.format(
        plugin=json.dumps((folder / "dsh/web-provider.mjs").as_uri()),
        command=json.dumps([sys.executable, "-P", "-m", "chromesearch"]),
    )
    return files | {
        "scripts/python-path.txt": os.fsencode(sys.executable),
        "dsh/web-provider.patch.yml": provider.encode(),
        "dsh/mcp.patch.yml": _MCP_PATCH.format(python=json.dumps(sys.executable)).encode(),
    }


def _ours(folder: Path) -> dict[str, str]:
    listed = manifest.files if (manifest := read_record(folder / MANIFEST, _Manifest)) else {}
    inside = {
        name: digest for name, digest in listed.items() if (folder / name).resolve().is_relative_to(folder.resolve())
    }
    return {name: digest for name, digest in inside.items() if _digest_of(folder / name) == digest}


def _digest_of(path: Path) -> str | None:
    return _digest(path.read_bytes()) if path.is_file() and not path.is_symlink() else None


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
