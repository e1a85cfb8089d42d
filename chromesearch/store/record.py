"""A small JSON file that is always whole, and that read-only callers can read."""

from __future__ import annotations

import errno
import json
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import msgspec

from chromesearch import platforms
from chromesearch.deadline import Deadline

T = TypeVar("T")

_HELD_SECONDS = 2
_RETRY_SECONDS = 0.005


def read_record(path: Path, kind: type[T]) -> T | None:
    """None if it is missing or damaged."""
    try:
        return msgspec.convert(json.loads(when_free(path, path.read_bytes)), kind)
    except (OSError, ValueError):
        return None


def write_record(path: Path, record: object) -> None:
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    try:
        with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
            json.dump(msgspec.to_builtins(record), file)
        when_free(path, lambda: draft.replace(path))
    finally:
        draft.unlink(missing_ok=True)


def when_free(path: Path, use: Callable[[], T]) -> T:
    """Windows calls it a denial when a reader, a writer or a virus scanner has the file open for a moment."""
    if not platforms.OPEN_FILES_ARE_LOCKED:
        return use()
    patience = Deadline().within(_HELD_SECONDS)
    while True:
        try:
            return use()
        except PermissionError:
            if not patience.left:
                raise OSError(errno.EBUSY, "Another program is keeping a file open", str(path)) from None
            time.sleep(_RETRY_SECONDS)
