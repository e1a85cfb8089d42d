"""Making one of Chrome's data folders fit to start on."""

from __future__ import annotations

import contextlib
import shutil
from pathlib import Path

from chromesearch.browser import processes
from chromesearch.store.record import read_record, write_record

DOWNLOADS = "incoming"
SCRATCH = "scratch"  # holds the throwaway ones
# A killed Chrome's locks, the tabs that it would restore, and the one component that it loads code from.
_LEFTOVERS = (
    "SingletonLock",
    "SingletonSocket",
    "SingletonCookie",
    "Default/Sessions",
    "Default/Sessions_Encrypted",
    "WidevineCdm",
    DOWNLOADS,
)
_PREFERENCES = "Default/Preferences"
_LOCAL_STATE = "Local State"  # on Windows it holds the key to the cookies


def prepare(folder: Path) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    processes.end_remembered(folder / "processes.json")
    for leftover in map(folder.joinpath, _LEFTOVERS):
        if leftover.is_symlink():
            leftover.unlink()
        shutil.rmtree(leftover, ignore_errors=True)
    for name in (_PREFERENCES, _LOCAL_STATE):
        _repair(folder / name)


def turn_on_safe_browsing(folder: Path) -> None:
    """For an undriven start. The driver writes its own preferences at each of its starts."""
    path = folder / _PREFERENCES
    path.parent.mkdir(exist_ok=True)
    write_record(path, (read_record(path, dict[str, object]) or {}) | {"safebrowsing": {"enabled": True}})


def _repair(path: Path) -> None:
    """The driver rewrites these files in place, and refuses to start on one that a full disk has cut short."""
    last_good = path.with_name(f"{path.name}.good")
    if whole := read_record(path, dict[str, object]):
        with contextlib.suppress(OSError):  # the earlier copy stays
            write_record(last_good, whole)
    elif whole := read_record(last_good, dict[str, object]):
        write_record(path, whole)
    else:
        path.unlink(missing_ok=True)
