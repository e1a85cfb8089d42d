"""The outcomes of --focus and --find, whose passages share one budget between all the documents."""

from __future__ import annotations

from collections.abc import Sequence

from chromesearch.read.document import Document
from chromesearch.read.outcome import page_of
from chromesearch.read.places import anchors_of, is_route, offset_in, structure_of
from chromesearch.results import Missing, Page, Passage
from chromesearch.text.addresses import reach, shown, shown_length
from chromesearch.text.excerpts import Excerpt
from chromesearch.text.finding import Matches, Shown
from chromesearch.text.labels import heading_of
from chromesearch.text.passages import Answers
from chromesearch.text.window import cut

_NO_WORD = "No word of the question is in this page."
_RELATED = "These passages have related words."
_OUTRANKED = "This page gave no passage, because others answer better. For its own, fetch it alone."
_NO_ROOM = "This page gave no passage, because none fits. Raise the budget."


class Focused:
    """If everything fits, that is everything; if nothing matches, the openings."""

    def __init__(self, documents: Sequence[Document], question: str, budget: int) -> None:
        self._documents = documents
        self._question = question
        self._budget = budget
        self._structures = list(map(structure_of, documents))
        self._lengths = [shown_length(one.masked, 0, len(one.text)) for one in self._structures]
        self._ranked: Answers | None = None

    def pages(self, chars: int) -> list[Page]:
        if sum(self._lengths) <= chars:
            return self._openings(chars)
        if self._answers():
            return self.answering_pages(chars)
        pages = self._openings(chars)
        for page in pages:
            page.notes += [f"{_NO_WORD} This is its opening."] * page.truncated
        return pages

    def answering_pages(self, chars: int) -> list[Page]:
        answers = self._answers()
        pages = list(map(_with_passages, self._documents, answers.excerpts(chars)))
        why_none = _OUTRANKED if any(page.text for page in pages) else _NO_ROOM
        for index, page in enumerate(pages):
            if index not in answers.have_a_term:
                page.notes.append(f"{_NO_WORD} {_RELATED if page.text else 'It gave no passage.'}")
            elif not page.text:
                page.notes.append(why_none)
        return pages

    def _answers(self) -> Answers:
        if self._ranked is None:
            self._ranked = Answers(self._structures, self._question, self._budget)
        return self._ranked

    def _openings(self, chars: int) -> list[Page]:
        """An even share each; what a short document leaves goes to the longer ones."""
        pages: dict[int, Page] = {}
        for index in sorted(range(len(self._lengths)), key=self._lengths.__getitem__):
            document, masked = self._documents[index], self._structures[index].masked
            share = reach(masked, 0, chars // (len(self._lengths) - len(pages)))
            opening = cut(document.text, 0, share).text if share else ""
            page = pages[index] = page_of(document, shown(masked[: len(opening)]))
            page.passages = [Passage(0, len(opening), url=_bare(document))] * bool(opening)
            page.truncated = len(opening) < len(document.text)
            _note_unsearched(page, document)
            chars -= len(page.text)
        return [pages[index] for index in sorted(pages)]


class Found:
    def __init__(self, documents: Sequence[Document], wanted: str, budget: int, offset: int) -> None:
        self._documents = documents
        self._offset = offset
        starts = [offset_in(document, offset) or 0 for document in documents]
        self._matches = Matches(list(map(structure_of, documents)), wanted, budget, starts)

    def pages(self, chars: int) -> list[Page]:
        return [self._page(index, part) for index, part in enumerate(self._matches.excerpts(chars))]

    answering_pages = pages

    def _page(self, index: int, part: Shown) -> Page:
        page = _with_passages(self._documents[index], part.excerpt)
        page.offset, page.match_count = self._offset, self._matches.counts[index]
        page.truncated = part.next_offset is not None
        if page.truncated and part.matches:
            page.next_offset = part.next_offset
            page.notes.append(f"{part.matches} of the matches are shown. For the next, add nextOffset as --offset.")
        elif page.truncated:
            page.notes.append("No match fits in the budget. Raise it, or fetch this page alone.")
        elif self._matches.is_in_an_address(index):
            page.notes.append("It is only in the address of a link. Pass --links.")
        elif not page.match_count:
            page.notes.append("It is not in the text that was read.")
        return page


def _with_passages(document: Document, excerpt: Excerpt) -> Page:
    page, anchors = page_of(document, excerpt.text), anchors_of(document)
    page.truncated, page.passages = True, []
    for section, start, stop, *_ in excerpt.passages:
        start = section.start if start == section.body else start
        length, anchor = len(document.text[start:stop].rstrip()), anchors.nearest(start)
        url = _bare(document)
        url += f"#{anchor}" if anchor and "#" not in url else ""
        page.passages.append(Passage(start, length, heading_of(section), section.page, url))
    _note_unsearched(page, document)
    return page


def _bare(document: Document) -> str:
    """A route stays, since it is part of the page's address."""
    address, _, fragment = document.final_url.partition("#")
    return document.final_url if document.is_routed or (is_route(fragment) and not document.file) else address


def _note_unsearched(page: Page, document: Document) -> None:
    if not document.is_parsed:
        page.complete, page.missing = False, list(dict.fromkeys([*page.missing, Missing.STILL_LOADING]))
        first = document.resume_at or 1
        page.notes.append(f"Pages from {first} on were not searched. For those, fetch it with --pages {first}-.")
