"""The agents that read skill folders, and where each looks for them."""

from __future__ import annotations

import os
from enum import StrEnum, auto
from pathlib import Path
from typing import NamedTuple

from chromesearch.store.profile import project_root


class Host(StrEnum):
    DSH = auto()
    CLAUDE = auto()
    CODEX = auto()
    OPENCODE = auto()
    AGENTS = auto()


class _Folders(NamedTuple):
    """Each holds `skills`."""

    in_project: str
    of_user: str  # unless `variable` is set
    variable: str = ""
    under: str = ""


_SHARED = _Folders(".agents", "~/.agents")
_FOLDERS = {
    Host.DSH: _Folders(".dsh", "~/.dsh", "DSH_HOME"),
    Host.CLAUDE: _Folders(".claude", "~/.claude", "CLAUDE_CONFIG_DIR"),
    Host.CODEX: _SHARED,
    Host.OPENCODE: _Folders(".opencode", "~/.config", "XDG_CONFIG_HOME", "opencode"),
    Host.AGENTS: _SHARED,
}


def skills_of(host: Host, in_project: bool) -> Path:
    folders = _FOLDERS[host]
    if in_project:
        return project_root() / folders.in_project / "skills"
    return Path(os.environ.get(folders.variable) or folders.of_user, folders.under, "skills")
