"""Finds what names the parts of a text: its headings, defined terms, bookmarks and page lines."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, product
from typing import NamedTuple

from chromesearch.text.addresses import shown
from chromesearch.text.syntax import outside
from chromesearch.text.terms import unaccented

UNRANKED = 100  # the level of a title that stands under whatever is open
_LONGEST_NAME = 90
_TELLING_LETTERS = 8
_LONGEST_TITLE = 300

_HEADING = re.compile(r"^(#{1,6})[ \t]+(\S.*)\n*", re.MULTILINE)
_UNDERLINE = re.compile(r"\n(?:(=){3,}|-{3,})[ \t\r]*$\n*", re.MULTILINE)
_PAGE_LINE = re.compile(r"^## Page (\d+)$\n*", re.MULTILINE)
_LINE = re.compile(r"^.+\n*", re.MULTILINE)
_BLOCK_END = re.compile(r"\n[ \t>]*\n+|\Z")
_ARGUMENTS = re.compile(r"(?<=\w)\([^()]*[,=].*")
_CLOSING_MARKS = re.compile(r" #+$")
_NUMBERING = re.compile(r"\A\W*(?:(?:chapter|part|appendix|section) )?(?:\d+|[a-z]|[ivx]+)(?:\.\d+|-[a-z])*[.:)]? ")
_NOT_IN_A_WORD = re.compile(r"[\W_]+")


class Title(NamedTuple):
    start: int
    body: int  # where the text after it starts
    level: int
    text: str
    end: int | None = None  # a term's; a heading lasts until the next of its level

    @property
    def name(self) -> str:
        """Short enough for a label."""
        text = _ARGUMENTS.sub("(…)", self.text) if self.end else self.text
        return text if len(text) <= _LONGEST_NAME else text[: _LONGEST_NAME - 1].rstrip() + "…"


class PageLine(NamedTuple):
    start: int
    body: int
    stop: int


def headings(masked: str, fences: Sequence[range]) -> list[Title]:
    found = []
    for prose in outside(fences, 0, len(masked)):
        for line in _HEADING.finditer(masked, prose.start, prose.stop):
            words = _CLOSING_MARKS.sub("", shown(line[2]).strip()[:_LONGEST_TITLE])
            found.append(Title(line.start(), line.end(), len(line[1]), words))
        for rule in _UNDERLINE.finditer(masked, prose.start, prose.stop):
            start = masked.rfind("\n", 0, rule.start()) + 1
            words = shown(masked[start : rule.start()]).rstrip()
            stands_alone = start < 2 or masked.endswith(("\n\n", "\n\r\n"), 0, start)
            if stands_alone and words and words[0] not in "#>|-* \t":
                found.append(Title(start, rule.end(), 1 if rule[1] else 2, words[:_LONGEST_TITLE]))
    return sorted(found)


def term_titles(masked: str, terms: Iterable[tuple[int, int, str]]) -> list[Title]:
    """Terms that share one definition make one title."""
    titles: list[Title] = []
    for start, end, words in terms:
        if start >= len(masked):
            break
        block_end = _BLOCK_END.search(masked, start)
        title = Title(start, block_end.end() if block_end else end, UNRANKED, words, min(end, len(masked)))
        if titles and titles[-1].body >= start and titles[-1].end == title.end:
            first = titles.pop()
            title = title._replace(start=first.start, text=f"{first.text}, {words}")
        titles.append(title)
    return titles


def page_lines(text: str) -> dict[int, PageLine]:
    """By the page's number."""
    lines = list(_PAGE_LINE.finditer(text))
    stops = [*(line.start() for line in lines[1:]), len(text)]
    return {int(line[1]): PageLine(*line.span(), stop) for line, stop in zip(lines, stops, strict=False)}


def bookmark_titles(
    masked: str, bookmarks: Iterable[tuple[int, str, int]], pages: Mapping[int, PageLine]
) -> Iterator[Title]:
    """Each at its own line on its page, or else at the top. Those of pages before the text start at -1."""
    first = next(iter(pages), 0)
    for number, marks in groupby(sorted(bookmarks, key=lambda mark: mark[2]), lambda mark: mark[2]):
        if number < first:
            yield from (Title(-1, 0, level, words) for level, words, _ in marks)
        elif page := pages.get(number):
            lines = [(_spellings(line[0]), line) for line in _LINE.finditer(masked, page.body, page.stop)]
            start = body = page.start
            for level, words, _ in marks:
                if span := _line_of(_spellings(words), [one for one in lines if one[1].start() >= body]):
                    start, body = span
                yield Title(start, body, level, words)


def _line_of(wanted: set[str], lines: Sequence[tuple[set[str], re.Match[str]]]) -> tuple[int, int] | None:
    """Where the title starts and where its text does. A heading goes before a running header."""
    if same := [line for spellings, line in lines if spellings & wanted]:
        return next((line for line in same if line[0].startswith("#")), same[0]).span()
    for spellings, line in lines:  # the title runs into its paragraph, or over two lines
        for shorter, longer in (sorted(pair, key=len) for pair in product(spellings, wanted)):
            if len(shorter) >= _TELLING_LETTERS and longer.startswith(shorter):
                return line.start(), line.start()
    return None


def _spellings(title: str) -> set[str]:
    """Its letters with and without its number, which a bookmark often leaves out or writes differently."""
    folded = unaccented(shown(title[:_LONGEST_TITLE])).casefold()
    return {_NOT_IN_A_WORD.sub("", one) for one in (folded, _NUMBERING.sub("", folded))} - {""}
