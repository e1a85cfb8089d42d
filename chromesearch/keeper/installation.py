"""Noticing that the code which this process runs has been removed or replaced."""

from __future__ import annotations

import os
import sys
import sysconfig

import chromesearch


def stamp() -> tuple[int | None, ...]:
    """Differs once the interpreter, the package or the set of installed libraries does."""
    return tuple(map(_changed_at, (sys.executable, chromesearch.__file__, sysconfig.get_path("purelib"))))


def _changed_at(path: str) -> int | None:
    try:
        return os.stat(path).st_mtime_ns  # noqa: PTH116
    except OSError:
        return None
