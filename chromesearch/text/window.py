"""Cuts a long text into parts that join again with no gap or overlap."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from chromesearch.text.syntax import LINK, fenced_spans

SHORTEST_SHARE = 0.5  # no boundary is worth more than half of the budget

# Best first. Each cut falls after the match.
_BOUNDARIES = tuple(
    re.compile(pattern)
    for pattern in (r"\n[ \t]*\n+", r"\n", r"""[.!?]["')”’]? +|[。！？][」』”）]?""", r"\s+|[，、；：]")
)
_LINK_REACH = 2000  # how far beyond a window a link that crosses its edge is looked for
_LAST_HEADING = re.compile(r"^#{1,6} .*\s*\Z", re.MULTILINE)


class Window(NamedTuple):
    text: str
    next_offset: int | None  # None at the end of the text


def cut(text: str, offset: int, max_chars: int) -> Window:
    """At most `max_chars` characters (0 for all) from `offset`, ending at the best boundary in reach."""
    if max_chars <= 0 or offset + max_chars >= len(text):
        return Window(text[offset:], None)
    fences = [span for span in fenced_spans(text[: offset + max_chars + _LINK_REACH]) if span.stop > offset]
    end = best_end(text, offset, offset + max_chars, fences)
    return Window(text[offset:end], end)


def best_end(text: str, start: int, limit: int, fences: Sequence[range] = ()) -> int:
    """Where to end a part that begins at `start`: always after it, and at `limit` at the latest."""
    earliest = start + int((limit - start) * SHORTEST_SHARE)
    links = LINK.finditer(text, max(start, earliest - _LINK_REACH), limit + _LINK_REACH)
    link_spans = [range(*link.span()) for link in links]
    for unbroken in ([*fences, *link_spans], link_spans, []):
        inside = {
            position
            for span in unbroken
            for position in range(max(span.start, earliest) + 1, min(span.stop, limit + 1))
        }
        for boundary in _BOUNDARIES:
            ends = [match.end() for match in boundary.finditer(text, earliest, limit) if match.end() not in inside]
            if ends:
                heading = _LAST_HEADING.search(text, earliest + 1, ends[-1])  # belongs with what follows it
                return heading.start() if heading and heading.start() not in inside else ends[-1]
    return limit
