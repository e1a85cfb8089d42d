"""The `--out` file: one line for each item, whatever interrupts the run."""

from __future__ import annotations

import contextlib
import json
import os
import shutil
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock, Timeout

from chromesearch.batch.items import Item
from chromesearch.jsonline import json_line
from chromesearch.outcomes import Outcome, Status, error, usage

FINISHED = (Status.OK, Status.NO_RESULTS)
_LINE_START = b'{"status"'
_LASTING_REASONS = ("refused_url", "too_large", "encrypted_pdf", "damaged_pdf", "bad_arguments", "selector_not_found")
_LASTING_HTTP_STATUSES = (400, 404, 410)


def may_yet_succeed(outcome: Outcome) -> bool:
    lasting = outcome.get("reason") in _LASTING_REASONS or outcome.get("httpStatus") in _LASTING_HTTP_STATUSES
    return outcome["status"] not in FINISHED and not lasting


class Journal:
    def __init__(self, path: Path, file: BinaryIO, earlier: dict[Item, str]) -> None:
        self.earlier = earlier  # the status of each item that is not to be run again
        self._files = path.with_name(f"{path.name}.files")
        self._file = file

    def add(self, outcome: Outcome) -> None:
        self._keep_files(outcome)
        self._file.write(json_line(outcome).encode(errors="replace"))
        self._file.flush()

    def _keep_files(self, outcome: Outcome) -> None:
        """The profile prunes its own copies."""
        for part in (outcome, *outcome.get("pages", ())):
            for field in ("file", "screenshot"):
                if part.get(field):
                    part[field] = self._copied(part[field])
            if part.get("images"):
                part["images"] = list(map(self._copied, part["images"]))

    def _copied(self, path: str) -> str:
        self._files.mkdir(exist_ok=True)
        return str(shutil.copyfile(path, self._files / Path(path).name))


@contextlib.contextmanager
def open_journal(path: Path, items: Collection[Item]) -> Iterator[Journal]:
    """Drops a torn last line, and the lines of `items` that will be tried again."""
    path = path.expanduser().resolve()
    if path.exists() and not path.is_file():
        raise usage(f"--out must name a file, and {path} is not one.")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(path.with_name(f".{path.name}.lock"), timeout=0):
            earlier = _heal(path, set(items)) if path.exists() else {}
            with path.open("ab") as file:
                yield Journal(path, file, earlier)
    except Timeout:
        raise error(
            "batch_running", f"Another batch is writing {path}. Wait for it, or choose another --out."
        ) from None


def _heal(path: Path, items: set[Item]) -> dict[Item, str]:
    earlier, draft = {}, path.with_name(f".{path.name}.draft")
    try:
        with path.open("rb") as old, draft.open("wb") as new:
            for number, line in enumerate(old, 1):
                try:
                    outcome = json.loads(line)
                    item, status = Item(outcome["verb"], outcome["item"]), outcome["status"]
                except (ValueError, KeyError, TypeError):
                    torn = not line.endswith(b"\n") and _LINE_START.startswith(line.rstrip(b"\0")[: len(_LINE_START)])
                    if torn or not line.strip():
                        continue
                    raise usage(f"Line {number} of {path} is not batch output. Choose another --out.") from None
                if item not in items or not may_yet_succeed(outcome):
                    earlier[item] = status
                    new.write(line.rstrip(b"\r\n") + b"\n")
            new.flush()
            os.fsync(new.fileno())
        shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    return earlier
