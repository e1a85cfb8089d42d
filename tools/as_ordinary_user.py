"""Runs a command as `nobody` if we are root, so that Chrome's sandbox is on: as_ordinary_user.py COMMAND..."""

from __future__ import annotations

import os
import shutil
import stat
import subprocess
import sys
import tempfile
from pathlib import Path

NOBODY = 65534


def opened(needed: list[Path]) -> list[str]:
    """The project or its Python may lie in a folder that only root can enter. The command sees an open one instead."""
    closed = {folder for path in needed for folder in path.parents if not folder.stat().st_mode & stat.S_IXOTH}
    if not closed:
        return []
    covers = [word for folder in sorted(closed) for word in ("--tmpfs", str(folder))]
    ways = [word for path in needed for folder in reversed(path.parents[:-1]) for word in ("--dir", str(folder))]
    binds = [word for path in needed for word in ("--ro-bind", str(path), str(path))]
    return ["bwrap", "--cap-add", "ALL", "--dev-bind", "/", "/", *covers, *ways, *binds]


def main(command: list[str]) -> int:
    if sys.platform != "linux" or os.geteuid() != 0:
        return subprocess.call(command)
    with tempfile.TemporaryDirectory() as home:
        shutil.chown(home, NOBODY)
        user = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups", "--inh-caps=-all"]
        env = os.environ | dict.fromkeys(("HOME", "TMPDIR", "HYPOTHESIS_STORAGE_DIRECTORY"), home)
        return subprocess.call([*opened([Path.cwd(), Path(sys.base_prefix)]), *user, *command], env=env)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
