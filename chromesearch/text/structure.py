"""A text's sections: the titles above each part of it, and its page."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from chromesearch.text import addresses
from chromesearch.text.syntax import fenced_spans, table_spans
from chromesearch.text.titles import UNRANKED, PageLine, Title, bookmark_titles, headings, page_lines, term_titles

REGION_CHARS = 4000
LONGEST_WHOLE_CODE = 6000


class Section(NamedTuple):
    """It runs to the next title, the end of a definition or the end of a page."""

    start: int
    body: int  # after its page line, and after its own title if a label gives all of that
    stop: int
    path: tuple[Title, ...]  # outermost first
    page: int | None


class Solid(NamedTuple):
    """Code or a table. A part of one makes sense only between its `opening` and `closing`."""

    start: int
    body: int
    stop: int
    opening: str
    closing: str  # empty for a table


class Region(NamedTuple):
    """A few paragraphs of one section. A long text is looked at closely only in some of them."""

    section: Section
    start: int
    stop: int


class Structure:
    """Each part is worked out when it is first needed."""

    def __init__(
        self,
        text: str,
        *,
        title: str | None = None,
        terms: Sequence[tuple[int, int, str]] = (),
        bookmarks: Sequence[tuple[int, str, int]] = (),
        is_paged: bool = False,
        is_markdown: bool = True,
    ) -> None:
        self.text = text
        self.title = title
        self.is_markdown = is_markdown
        self._terms = terms
        self._bookmarks = bookmarks
        self._is_paged = is_paged

    @cached_property
    def masked(self) -> str:
        return addresses.masked(self.text, self._fences) if self.is_markdown else self.text

    @cached_property
    def pages(self) -> Mapping[int, PageLine]:
        return page_lines(self.text) if self._is_paged else {}

    @cached_property
    def titles(self) -> list[Title]:
        """In order. Where there are bookmarks, headings that they do not name are unranked."""
        found = headings(self.masked, self._fences) if self.is_markdown else []
        if self.pages:  # a page's own headings stand two levels down, under its line
            found = [title._replace(level=title.level - 2) for title in found if title.level > 2]
        if self._bookmarks:
            marked = list(bookmark_titles(self.masked, self._bookmarks, self.pages))
            taken = {title.start for title in marked}
            found = marked + [title._replace(level=UNRANKED) for title in found if title.start not in taken]
        return sorted(found + term_titles(self.masked, self._terms), key=lambda title: title.start)

    @cached_property
    def root(self) -> Title | None:
        """The heading that all the others stand under."""
        ranked = [title for title in self.titles if title.level < UNRANKED]
        return ranked[0] if ranked and all(title.level > ranked[0].level for title in ranked[1:]) else None

    @cached_property
    def sections(self) -> list[Section]:
        starting: dict[int, list[Title]] = {}
        for title in self.titles:
            starting.setdefault(max(0, title.start), []).append(title)
        turning = {line.start: number for number, line in self.pages.items()}
        ends = (title.end for title in self.titles if title.end)
        edges = sorted({0, *starting, *turning, *ends, len(self.text)})
        sections, path, page = [], list[Title](), None
        for start, stop in zip(edges, edges[1:] or edges, strict=False):
            ended = (depth for depth, title in enumerate(path) if title.end and title.end <= start)
            del path[next(ended, len(path)) :]
            body = start
            if start in turning:
                body = self.pages[page := turning[start]].body
            for title in starting.get(start, ()):
                while not title.end and path and not path[-1].end and path[-1].level >= title.level:
                    path.pop()
                path.append(title)
                body = max(body, title.body if title.name == title.text else start)
            sections.append(Section(start, min(body, stop), stop, tuple(path), page))
        return sections

    def section_at(self, offset: int) -> Section:
        return self.sections[bisect_right(self.sections, offset, key=lambda section: section.start) - 1]

    def continues(self, section: Section) -> bool:
        """Whether it only takes up its titles' text again, on a new page or after a definition."""
        return section.start > 0 and not (section.path and section.path[-1].start == section.start)

    @cached_property
    def regions(self) -> list[Region]:
        """Together they are the whole text."""
        return [region for section in self.sections for region in self._regions_of(section)]

    def solids_in(self, start: int, stop: int) -> Iterator[Solid]:
        index = bisect_right(self._solids, start, key=lambda solid: solid.stop)
        while index < len(self._solids) and self._solids[index].start < stop:
            yield self._solids[index]
            index += 1

    def _regions_of(self, section: Section) -> Iterator[Region]:
        start = section.start
        while (limit := max(start, section.body) + REGION_CHARS) < section.stop:
            ends = (
                self.masked.rfind(mark, limit - REGION_CHARS // 2, limit) for mark in ("\n\n", "\n", ". ", "。", " ")
            )
            stop = next((end + 1 for end in ends if end >= 0), limit)
            for solid in self.solids_in(stop, stop):
                is_whole = solid.closing and solid.stop - solid.start <= LONGEST_WHOLE_CODE
                if is_whole or stop <= solid.body:
                    stop = min(section.stop, solid.stop) if is_whole or solid.start <= start else solid.start
            yield Region(section, start, stop)
            start = stop
        if start < section.stop:
            yield Region(section, start, section.stop)

    @cached_property
    def _fences(self) -> list[range]:
        return list(fenced_spans(self.text)) if self.is_markdown else []

    @cached_property
    def _solids(self) -> list[Solid]:
        solids = []
        for fence in self._fences:
            opening = self.text[fence.start : fence.stop].partition("\n")[0] + "\n"
            closing = self.text[self.text.rfind("\n", 0, fence.stop) + 1 : fence.stop]
            closing = "\n" + (closing if closing.rstrip().endswith(("```", "~~~")) else "```")
            solids.append(Solid(fence.start, fence.start + len(opening), fence.stop, opening, closing))
        for table, rows in table_spans(self.masked) if self.is_markdown else ():
            after = bisect_right(self._fences, table.start, key=lambda fence: fence.stop)
            if after == len(self._fences) or self._fences[after].start >= table.stop:
                solids.append(
                    Solid(table.start, rows, table.stop, addresses.shown(self.masked[table.start : rows]), "")
                )
        return sorted(solids)
