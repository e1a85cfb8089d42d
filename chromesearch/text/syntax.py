"""Finds the parts of Markdown that are not prose: fenced code, tables and links."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

LINK = re.compile(r"!?\[([^\[\]\n]*)\]\((?:[^()\s]|\([^()\s]*\))*\)")  # the group is its text

# Indented or quoted too, since code also sits in lists and quotations.
_FENCE_LINE = re.compile(r"^[ \t>]*(?:(?:[-*+]|\d+\.) +)?(`{3,}|~{3,})(.*)$", re.MULTILINE)
_RULE_LINE = re.compile(r"\n[ \t>|:-]{3,}\r?$", re.MULTILINE)
_LINE_WITHOUT_CELLS = re.compile(r"\n[^|\n]*$", re.MULTILINE)


def fenced_spans(markdown: str) -> Iterator[range]:
    """The offsets of each block, both fence lines included. A block left open runs to the end."""
    opening: re.Match[str] | None = None
    for line in _FENCE_LINE.finditer(markdown) if "```" in markdown or "~~~" in markdown else ():
        fence, rest = line.groups()
        if opening is None:
            if "`" not in rest:  # otherwise it is inline code
                opening = line
        elif fence.startswith(opening[1]) and not rest.strip():
            yield range(opening.start(), line.end())
            opening = None
    if opening:
        yield range(opening.start(), len(markdown))


def table_spans(markdown: str) -> Iterator[tuple[range, int]]:
    """The offsets of each table, and where its rows start. One that is shown as code is listed too."""
    end = 0
    for rule in _RULE_LINE.finditer(markdown) if "|" in markdown else ():
        start = markdown.rfind("\n", 0, rule.start()) + 1
        if start >= end and "|" in rule[0] and "-" in rule[0] and "|" in markdown[start : rule.start()]:
            after = _LINE_WITHOUT_CELLS.search(markdown, rule.end())
            end = after.start() if after else len(markdown)
            yield range(start, end), min(end, rule.end() + 1)


def outside(spans: Iterable[range], start: int, stop: int) -> Iterator[range]:
    """What lies before, between and after `spans`, which are in order."""
    for span in spans:
        yield range(start, max(start, span.start))
        start = span.stop
    yield range(start, max(start, stop))
