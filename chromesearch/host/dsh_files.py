"""What DSH can load from an installed skill's folder: the folder as a bundle, or a patch."""

from __future__ import annotations

import json
import re
import sys
from pathlib import Path

from chromesearch import __version__

PATCHES = {name: f"dsh/{name}.patch.yml" for name in ("web-provider", "mcp")}
_MCP_PATCH = """\
# Gives DSH chromesearch's MCP tools. Pass this file to dsh with --patch.
- insert:
    - id: mcp-chromesearch
      name: '@deepseek-ai/dsh-mcp-client'
      config: {{serverName: chromesearch, transport: stdio, command: {python}, args: [-P, -m, chromesearch, mcp]}}
"""


def dsh_files(source: Path, folder: Path) -> dict[str, bytes]:
    """`source` is laid out as a clone is. In `folder`, what a clone has under `skill/` is at the top."""
    files = {f"dsh/{path.name}": path.read_bytes() for path in (source / "skill/dsh").iterdir()}
    package = json.loads((source / "package.json").read_text("utf-8").replace("./skill/", "./"))
    package |= {"version": __version__, "files": ["SKILL.md", "dsh", "scripts"]}
    # With no package installed, a row names its module by address. JSON is valid YAML, and quotes any path.
    by_address = re.sub(
        rf"{package['name']}/([\w-]+)",
        lambda module: json.dumps((folder / f"dsh/{module[1]}.mjs").as_uri()),
        files["dsh/bundle.patch.yml"].decode(),
    )
    return files | {
        "package.json": json.dumps(package, indent=2).encode(),
        PATCHES["web-provider"]: by_address.encode(),
        PATCHES["mcp"]: _MCP_PATCH.format(python=json.dumps(sys.executable, ensure_ascii=False)).encode(),
    }
