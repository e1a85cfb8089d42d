"""A small JSON file that is always whole, and that read-only callers can read."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import TypeVar

import msgspec

T = TypeVar("T")


def read_record(path: Path, kind: type[T]) -> T | None:
    """None if it is missing or damaged."""
    try:
        return msgspec.convert(json.loads(path.read_bytes()), kind)
    except (OSError, ValueError):
        return None


def write_record(path: Path, record: object) -> None:
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    try:
        with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
            json.dump(msgspec.to_builtins(record), file)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
