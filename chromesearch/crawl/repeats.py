"""The navigation that a site's pages repeat above and below their text."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable

from chromesearch.text.syntax import LINK

_EDGE_BLOCKS = 6
_MOST_KNOWN = 20_000
_BLOCK = re.compile(r"\S.*(?:\n.*\S.*)*")


class Repeats:
    """Only a page's edges are trimmed, so what is left keeps its offsets."""

    def __init__(self) -> None:
        self._pages: Counter[int] = Counter()  # that have each block

    def learn(self, text: str) -> None:
        blocks = list(_BLOCK.finditer(text))
        marks = {_mark(block[0]) for block in blocks[:_EDGE_BLOCKS] + blocks[-_EDGE_BLOCKS:]}
        self._pages.update(mark for mark in marks if mark in self._pages or len(self._pages) < _MOST_KNOWN)

    def own_span(self, text: str) -> tuple[int, int]:
        """Of a text that has been learnt."""
        blocks = list(_BLOCK.finditer(text))
        first, last = self._repeated(blocks[:_EDGE_BLOCKS]), len(blocks) - self._repeated(blocks[::-1][:_EDGE_BLOCKS])
        if first >= last:
            return 0, len(text)
        return blocks[first].start() if first else 0, blocks[last - 1].end() if last < len(blocks) else len(text)

    def _repeated(self, blocks: Iterable[re.Match[str]]) -> int:
        """How many, from the edge, up to the last one that has links: a repeated sentence alone may be a fact."""
        count = 0
        for at, block in enumerate(blocks, 1):
            if self._pages[_mark(block[0])] < 2 or "```" in block[0] or block[0].startswith("#"):
                break
            count = at if LINK.search(block[0]) else count
        return count


def _mark(block: str) -> int:
    """A pager is the same on every page, though its links lead to other places and may bear their names."""
    is_pager = len(LINK.findall(block)) <= 4 and re.search(
        r"(?i)\b(?:prev|previous|next)\b|[«»←→]|[上下]一[页章节]", block
    )
    wording = LINK.sub("[]" if is_pager and len(LINK.sub("", block)) < 60 else r"\1", block)
    return hash(wording)
