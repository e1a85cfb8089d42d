"""Decides which lines are headings, and of what level."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from chromesearch.pdf.geometry import Box
from chromesearch.pdf.records import Bookmark
from chromesearch.pdf.words import Line, Word, length_of

LONGEST_HEADING = 25  # words
MARGIN = 0.085  # of the page's height, where running headers and footers are
LARGER = 1.05  # times the body's size
MUCH_LARGER = 1.25
LEVEL_SIZES = (1.5, 1.15)  # the least for levels 1 and 2

_NUMBERING = re.compile(
    r"(?:\d{1,2}|[A-Z](?=\.\d))(?P<depth>(?:\.\d{1,2})*)\.? |[IVX]+\. |(?i:chapter|part|appendix) \w|第.{1,3}[章节]"
)
CAPTION = re.compile(r"(?:table|figure|fig\.|图|表) ?[\d:]", re.IGNORECASE)
_NOT_LETTER = re.compile(r"[\W\d_]+")
_WORD = re.compile(r"[^\W\d_]{2}")


class Headings:
    def __init__(self, words: Sequence[Word], page: Box, bookmarks: Sequence[Bookmark]) -> None:
        styles: Counter[tuple[float, str]] = Counter()
        for word in words:
            styles[round(word.size, 1) or 1, word.font] += len(word.text)
        body: tuple[float, str] = max(styles, key=styles.__getitem__, default=(1, ""))
        self._body_size, self._body_font = body
        self._page = page
        self._bookmarks = {_letters(bookmark.title): bookmark.level for bookmark in bookmarks}

    def level(self, lines: Sequence[Line], stands_alone: bool) -> int | None:
        """From 1, if this paragraph is a heading."""
        first, text = lines[0], " ".join(line.text for line in lines)
        scale = first.size / self._body_size
        is_long = length_of(word for line in lines for word in line.words) > LONGEST_HEADING
        if is_long or not _WORD.search(text) or CAPTION.match(text) or self._is_furniture(lines[-1], scale):
            return None
        is_proposed, is_bold = all(line.typical.in_heading for line in lines), all(line.is_bold for line in lines)
        if (is_proposed or is_bold or scale >= LARGER) and (level := self._bookmarks.get(_letters(text))):
            return level
        if text.endswith((",", ";", "。", "，")) or text[0].islower():
            return None
        numbering = _NUMBERING.match(text)
        is_marked = scale >= MUCH_LARGER or (numbering and (is_bold or text.isupper() or scale >= LARGER))
        stands_out = is_bold or text.isupper() or numbering or self._differs_from_body(first)
        if not (is_proposed and stands_out) and not (
            is_marked and stands_alone and len(lines) <= 2 and not text.endswith(".")
        ):
            return None
        if numbering and numbering["depth"] is not None:
            return 1 + numbering["depth"].count(".")
        return 1 + sum(scale < least for least in LEVEL_SIZES)

    def _differs_from_body(self, line: Line) -> bool:
        return line.size >= LARGER * self._body_size or line.typical.font != self._body_font

    def _is_furniture(self, line: Line, scale: float) -> bool:
        """A running header or footer, an entry in a table of contents, or a row of labels."""
        from_edge = min(line.level, self._page.bottom - line.level) / self._page.height
        *title, last = line.phrases()
        is_entry = bool(title) and len(last) == 1 and last[0].text.isdecimal()
        return (from_edge < MARGIN and scale < LARGER) or line.has_wide_gap or is_entry or ". . ." in line.text


def _letters(text: str) -> str:
    return _NOT_LETTER.sub("", text).casefold()
