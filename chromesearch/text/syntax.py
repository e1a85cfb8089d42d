"""Finds the parts of Markdown that are not prose: fenced code and links."""

from __future__ import annotations

import re
from collections.abc import Iterator

LINK = re.compile(r"!?\[([^\[\]\n]*)\]\((?:[^()\s]|\([^()\s]*\))*\)")  # the group is its text

# Indented or quoted too, since code also sits in lists and quotations.
_FENCE_LINE = re.compile(r"^[ \t>]*(?:(?:[-*+]|\d+\.) +)?(`{3,}|~{3,})(.*)$", re.MULTILINE)


def fenced_spans(markdown: str) -> Iterator[range]:
    """The offsets of each block, both fence lines included. A block left open runs to the end."""
    opening: re.Match[str] | None = None
    for line in _FENCE_LINE.finditer(markdown):
        fence, rest = line.groups()
        if opening is None:
            if "`" not in rest:  # otherwise it is inline code
                opening = line
        elif fence.startswith(opening[1]) and not rest.strip():
            yield range(opening.start(), line.end())
            opening = None
    if opening:
        yield range(opening.start(), len(markdown))
