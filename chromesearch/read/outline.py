"""Lists a document's headings, defined terms or bookmarks."""

from __future__ import annotations

from chromesearch.read.document import Document
from chromesearch.read.places import PAGE_STRIDE, structure_of
from chromesearch.results import Heading
from chromesearch.text.titles import UNRANKED


def outline_of(document: Document, last_page: int | None = None) -> list[Heading]:
    """In order of their offsets. Bookmarks need no parsing, so those of later pages have offsets by page."""
    structure, entries = structure_of(document), []
    for title in structure.titles:
        if title.start < 0 or (document.bookmarks and title.level == UNRANKED):
            continue
        section = structure.section_at(title.start)
        if title.end:
            above = [one.level for one in section.path if not one.end] or [0]
            level = above[-1] + sum(bool(one.end) for one in section.path)
            entries.append(Heading(level, title.name, title.start))
        else:
            entries.append(Heading(title.level, title.text, title.start, section.page))
    if not document.is_parsed:
        later = range(document.resume_at or 1, (last_page or document.page_count or 0) + 1)
        marks = sorted((mark for mark in document.bookmarks if mark.page in later), key=lambda mark: mark.page)
        entries += [Heading(mark.level, mark.title, mark.page * PAGE_STRIDE, mark.page) for mark in marks]
    return entries
