"""Collects blocks of Markdown under their lists and quotations, and knows where each one starts."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import takewhile

from chromesearch.content.tree import printable


@dataclass(slots=True)
class _Indent:
    first: str
    rest: str
    is_used: bool = False


class Sheet:
    def __init__(self) -> None:
        self.length = 0
        self.anchors: dict[str, int] = {}
        self.waiting: list[str] = []  # anchors for the next block, the nearest last
        self.starts: list[int] = []
        self.follows_closely = False  # the next block is a list's item, with no blank line before it
        self.follows_rule = False
        self.ends_with_heading = False
        self._parts: list[str] = []
        self._indents: list[_Indent] = []

    @property
    def text(self) -> str:
        return "".join(self._parts)

    @property
    def depth(self) -> int:
        return len(self._indents)

    @property
    def in_item(self) -> bool:
        """Whether a list's item has been begun and is the innermost thing open."""
        return bool(self._indents) and self._indents[-1].is_used and self._indents[-1].rest.isspace()

    @contextmanager
    def indented(self, first: str, rest: str) -> Iterator[None]:
        self._indents.append(_Indent(first, rest))
        yield
        self._indents.pop()

    def write(self, text: str, line_anchors: Iterable[tuple[int, str]] = ()) -> None:
        """Adds a block. `line_anchors` gives anchors by the number of their line within it."""
        if self.follows_rule:
            self.follows_rule = False
            if self.length and not any(indent.first for indent in self._indents):
                self._append("\n\n---")
        lines = printable(text)
        if self.length:
            blank = "".join(indent.rest for indent in self._indents if indent.is_used).rstrip()
            self._append("\n" if self.follows_closely else f"\n{blank}\n")
        self.follows_closely = self.ends_with_heading = False
        start = self.length
        self.starts.append(start)
        if self._indents:
            lines = self._with_indents(lines)
        self._append(lines)
        for anchor in reversed(self.waiting):
            self.anchors.setdefault(anchor, start)
        self.waiting = []
        if line_anchors:
            offsets = [start]
            for line in lines.split("\n"):
                offsets.append(offsets[-1] + len(line) + 1)
            for number, anchor in line_anchors:
                self.anchors.setdefault(anchor, offsets[number])

    def drop_bullets(self) -> None:
        """An item that opens with a heading is a section: the heading must start its line, and needs no bullet."""
        if all(indent.first == "" or (indent.first == "- " and not indent.is_used) for indent in self._indents):
            self._indents[:] = [_Indent("", "") for _ in self._indents]
            self.follows_closely = False

    def rename_last_block(self, anchors: list[str]) -> None:
        """Gives the last block more anchors, ahead of those that it has."""
        start = self.starts[-1]
        known = list(takewhile(lambda anchor: self.anchors[anchor] == start, reversed(self.anchors)))
        for anchor in known:
            del self.anchors[anchor]
        for anchor in anchors + known[::-1]:
            self.anchors.setdefault(anchor, start)

    def _with_indents(self, text: str) -> str:
        first = "".join(indent.rest if indent.is_used else indent.first for indent in self._indents)
        for indent in self._indents:
            indent.is_used = True
        if "\n" not in text:
            return first + text
        rest = "".join(indent.rest for indent in self._indents)
        head, *lines = text.split("\n")
        return "\n".join([first + head, *(rest + line if line else rest.rstrip() for line in lines)])

    def _append(self, text: str) -> None:
        self._parts.append(text)
        self.length += len(text)
