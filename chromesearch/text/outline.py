"""Lists the headings of a Markdown text."""

from __future__ import annotations

import re

from chromesearch.results import Heading
from chromesearch.text.syntax import LINK, fenced_spans

_HEADING = re.compile(r"^(#{1,6})[ \t]+(\S.*)$", re.MULTILINE)


def outline(markdown: str) -> list[Heading]:
    """Every heading outside code, with the offset at which its line starts."""
    headings: list[Heading] = []
    start = 0
    for fence in [*fenced_spans(markdown), range(len(markdown), len(markdown))]:
        for line in _HEADING.finditer(markdown, start, fence.start):
            headings.append(Heading(level=len(line[1]), title=LINK.sub(r"\1", line[2]).strip(), offset=line.start()))
        start = fence.stop
    return headings
