"""The `--out` file: one line for each item, whatever interrupts the run."""

from __future__ import annotations

import contextlib
import json
import os
import re
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO, Literal

import msgspec
from filelock import FileLock, Timeout

from chromesearch.batch.items import Item
from chromesearch.jsonline import json_line
from chromesearch.outcomes import Failure, Outcome, Reason, Record, Status, error, usage
from chromesearch.results import Page, parts_of

FINISHED = (Status.OK, Status.NO_RESULTS)
_LASTING_REASONS = (
    Reason.REFUSED_URL,
    Reason.TOO_LARGE,
    Reason.ENCRYPTED_PDF,
    Reason.DAMAGED_PDF,
    Reason.ENCRYPTED_DOCUMENT,
    Reason.DAMAGED_DOCUMENT,
    Reason.BAD_ARGUMENTS,
    Reason.SELECTOR_NOT_FOUND,
    Reason.NOT_FOUND,
)
_LASTING_HTTP_STATUSES = (400, 404, 410)
_OPENING = b'{"status": "", "verb": "'


class Line(Record):
    """What every line of batch output has."""

    status: Status
    verb: Literal["search", "fetch"]
    item: str
    reason: str | None = None
    http_status: int | None = None

    @classmethod
    def of(cls, failure: Failure) -> Line:
        return cls(failure.status, "fetch", failure.url or "", failure.reason, failure.http_status)

    @property
    def may_yet_succeed(self) -> bool:
        lasting = self.reason in _LASTING_REASONS or self.http_status in _LASTING_HTTP_STATUSES
        return self.status not in FINISHED and not lasting


class Journal:
    def __init__(self, path: Path, file: BinaryIO, earlier: dict[Item, Status]) -> None:
        self.path = path
        self.earlier = earlier  # the status of each item that is not to be run again
        self._files = path.with_name(f"{path.name}.files")
        self._file = file

    def add(self, item: Item, outcome: Outcome, **more: object) -> None:
        self._keep_files(outcome)
        more |= {"digest": outcome.digest} if isinstance(outcome, Page) and outcome.digest else {}
        self._file.write(json_line(outcome, verb=item.verb, item=item.text, **more).encode(errors="replace"))
        self._file.flush()

    def _keep_files(self, outcome: Outcome) -> None:
        """The profile prunes its own copies."""
        for part in parts_of(outcome):
            if isinstance(part, Page | Failure):
                part.file = part.file and self._copied(part.file)
                part.screenshot = part.screenshot and self._copied(part.screenshot)
            if isinstance(part, Page):
                part.images = list(map(self._copied, part.images))

    def _copied(self, path: str) -> str:
        self._files.mkdir(exist_ok=True)
        return str(shutil.copyfile(path, self._files / Path(path).name))


@contextlib.contextmanager
def open_journal(path: Path, is_to_be_run: Callable[[Item], bool]) -> Iterator[Journal]:
    """Drops a torn last line, and the lines of the items that will be tried again."""
    path = path.expanduser().resolve()
    if path.exists() and not path.is_file():
        raise usage(f"--out must name a file, and {path} is not one.")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(path.with_name(f".{path.name}.lock"), timeout=0):
            earlier = _heal(path, is_to_be_run) if path.exists() else {}
            with path.open("ab") as file:
                yield Journal(path, file, earlier)
    except Timeout:
        advice = "Wait for it, or choose another --out."
        raise error(Reason.BATCH_RUNNING, f"Another batch is writing {path}. {advice}") from None


def lines_of(path: Path, flag: str) -> Iterator[tuple[Line, bytes, int]]:
    """Each with its place in the file. Raises unless the file is batch output. A torn last line is passed over."""
    is_ours = False
    with path.open("rb") as file:
        for number, text in enumerate(file, 1):
            try:
                line = msgspec.convert(json.loads(text), Line)
            except ValueError as cause:
                if text.strip() and (isinstance(cause, msgspec.ValidationError) or not _is_torn(text, is_ours)):
                    raise usage(f"Line {number} of {path} is not batch output. Choose another {flag}.") from None
            else:
                is_ours = True
                yield line, text, file.tell() - len(text)


def _is_torn(text: bytes, follows_our_lines: bool) -> bool:
    start = re.sub(rb'(?<=^\{"status": ")\w+', b"", text.rstrip(b"\0"))
    opening = _OPENING.partition(b" ")[0] if follows_our_lines else _OPENING
    return not text.endswith(b"\n") and opening.startswith(start[: len(opening)])


def _heal(path: Path, is_to_be_run: Callable[[Item], bool]) -> dict[Item, Status]:
    earlier, draft = {}, path.with_name(f".{path.name}.draft")
    try:
        with draft.open("wb") as new:
            for line, text, _ in lines_of(path, "--out"):
                if not (is_to_be_run(item := Item(line.verb, line.item)) and line.may_yet_succeed):
                    earlier[item] = line.status
                    new.write(text.rstrip(b"\r\n") + b"\n")
            new.flush()
            os.fsync(new.fileno())
        shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    return earlier
