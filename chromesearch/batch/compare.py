"""What has changed since an earlier batch."""

from __future__ import annotations

import contextlib
import difflib
import json
from collections.abc import Iterator
from enum import StrEnum, auto
from itertools import islice
from pathlib import Path
from typing import BinaryIO

import msgspec

from chromesearch.batch.items import Item
from chromesearch.batch.journal import Line, lines_of
from chromesearch.jsonline import printed
from chromesearch.outcomes import Outcome, Record, usage
from chromesearch.results import Page

_DIFF_CHARS = 2000
_DIFF_LINE_CHARS = 300
_LEAD_CHARS = 80  # before the place where a long line changes


class Change(StrEnum):
    NEW = auto()
    SAME = auto()
    CHANGED = auto()


class _Hit(Record):
    title: str
    url: str
    site: str | None = None
    unresolved: bool = False


class _Said(Line):
    """What is compared, in a line of any release."""

    text: str = ""
    text_length: int = 0
    digest: str | None = None
    results: list[_Hit] = []


class Earlier:
    def __init__(self, file: BinaryIO, places: dict[Item, int]) -> None:
        self._file = file
        self._places = places

    def change_in(self, item: Item, outcome: Outcome) -> dict[str, object]:
        """The fields that its line gains."""
        if item not in self._places:
            return {"change": Change.NEW}
        self._file.seek(self._places[item])
        before = msgspec.convert(json.loads(self._file.readline()), _Said)
        digest = outcome.digest if isinstance(outcome, Page) else None
        now = msgspec.convert(printed(outcome) | {"verb": item.verb, "item": item.text, "digest": digest}, _Said)
        if before.may_yet_succeed and not now.may_yet_succeed:  # nothing was known of it
            return {"change": Change.NEW}
        diff = _diff(before, now)
        return {"change": Change.CHANGED, "diff": diff} if diff else {"change": Change.SAME}


@contextlib.contextmanager
def open_earlier(path: Path, out: Path | None) -> Iterator[Earlier]:
    path = path.expanduser()
    if not path.is_file():
        raise usage(f"--compare names {path}, which is not a file. For a first run, give an empty one.")
    if out and out.expanduser().resolve() == path.resolve():
        raise usage("--compare and --out name the same file. Choose a new --out.")
    places = {Item(line.verb, line.item): place for line, _, place in lines_of(path, "--compare")}
    with path.open("rb") as file:
        yield Earlier(file, places)


def _diff(before: _Said, now: _Said) -> object:
    if before.verb == "search" and not before.may_yet_succeed and not now.may_yet_succeed:
        added, removed = _absent(now.results, before.results), _absent(before.results, now.results)
        return {"added": added, "removed": removed} if added or removed else None
    if (states := (_state(before), _state(now)))[0] != states[1]:
        return "- {}\n+ {}".format(*states)
    if before.digest and now.digest:
        is_same = before.digest == now.digest
    else:
        is_same = (before.text, before.text_length) == (now.text, now.text_length)
    if is_same:
        return None
    unseen = "The change is outside `text`: in a file's bytes, or past --max-chars (0 compares all of a page)."
    return _text_diff(_compared(before, now), _compared(now, before)) or unseen


def _state(said: _Said) -> str:
    return " ".join(map(str, filter(None, (said.status, said.reason, said.reason and said.http_status))))


def _absent(hits: list[_Hit], others: list[_Hit]) -> list[dict[str, str]]:
    def are_one(a: _Hit, b: _Hit) -> bool:
        """A link that Google holds is another each time."""
        is_held = a.unresolved or b.unresolved
        return a.title == b.title and (a.site == b.site or not a.site or not b.site) if is_held else a.url == b.url

    return [{"title": hit.title, "url": hit.url} for hit in hits if not any(are_one(hit, other) for other in others)]


def _compared(said: _Said, other: _Said) -> list[str]:
    """Without the last lines that the other's budget may merely have cut off."""
    lines, theirs = (list(filter(str.strip, one.text.splitlines())) for one in (said, other))
    if len(other.text) < other.text_length and theirs and theirs[-1] in lines:
        return lines[: len(lines) - lines[::-1].index(theirs[-1])]
    return lines


def _text_diff(before: list[str], now: list[str]) -> str:
    lines = []
    for kind, start, end, new_start, new_end in difflib.SequenceMatcher(None, before, now).get_opcodes():
        if kind != "equal":
            removed, added = before[start:end], now[new_start:new_end]
            skips = list(map(_first_difference, removed, added))
            for sign, changed in (("-", removed), ("+", added)):
                lines += [f"{sign} {_excerpt(line, *islice(skips, at, at + 1))}" for at, line in enumerate(changed)]
    shown, size = list[str](), 0
    for line in lines:
        if (size := size + len(line) + 1) > _DIFF_CHARS:
            return "\n".join([*shown, f"… and {len(lines) - len(shown)} more lines"])
        shown.append(line)
    return "\n".join(shown)


def _first_difference(one: str, other: str) -> int:
    return next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))


def _excerpt(line: str, change: int = 0) -> str:
    start = max(0, change - _LEAD_CHARS) if len(line) > _DIFF_LINE_CHARS else 0
    end = start + _DIFF_LINE_CHARS
    return "…" * bool(start) + line[start:end] + "…" * (end < len(line))
