"""Fitting documents to the agent's budget, and into outcomes."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate
from typing import TYPE_CHECKING, TypeVar

import msgspec

from chromesearch import limits
from chromesearch.jsonline import size_of
from chromesearch.outcomes import Failure
from chromesearch.read.document import Document
from chromesearch.read.outcome import is_full, page_of
from chromesearch.read.outline import outline_of
from chromesearch.read.places import has_pages, links_of, offset_in, offset_to_give, structure_of
from chromesearch.requests import Fetch
from chromesearch.results import Heading, Link, Page, Pages
from chromesearch.text.addresses import reach, shown
from chromesearch.text.window import cut

if TYPE_CHECKING:
    from chromesearch.read.selection import Focused, Found

DEFAULT_CHARS = 8000
_LEAST_CHARS = 100
_ALL_CHARS = 2**31
_LATER_FIELDS_BYTES = 1000  # the keeper and the client add a few
_CUTTING_MARGIN = 2100  # a cut looks this far past its limit
_LIST_BYTES_A_CHAR = limits.OUTPUT_BYTES / DEFAULT_CHARS  # an outline or a list of links shrinks with the budget

Read = Sequence[Document | Failure]
Entry = TypeVar("Entry", Heading, Link)


def chars_needed(request: Fetch, start: int) -> float:
    """How much of a long document it takes to read a part from `start`."""
    return math.inf if request.max_chars == 0 else start + _chars_of(request) + _CUTTING_MARGIN


def offsets_in(page: Page) -> list[int]:
    """Those that the caller may read on from."""
    named = [page.next_offset, *(part.offset for part in page.outline or page.passages or ())]
    return list(filter(None, named))


def each_page(read: Read, request: Fetch, taken: int = 0) -> list[Page | Failure]:
    """An outcome for each, in order. `taken` bytes of the output are used already."""
    documents = [one for one in read if isinstance(one, Document)]
    pages_for = _selection(documents, request).pages if request.selects else partial(_parts, documents, request)

    def shaped(chars: int) -> Pages:
        pages = map(partial(_with_extras, request, chars), documents, pages_for(chars))
        return Pages([next(pages) if isinstance(one, Document) else one for one in read])

    return _fitted(shaped, request, taken).pages


def answering_pages(documents: Sequence[Document], request: Fetch, taken: int = 0) -> Pages:
    """Only those that give passages for `request.focus` or `request.find`. `match_count` covers them all."""
    selection = _selection(documents, request)

    def shaped(chars: int) -> Pages:
        pages = selection.answering_pages(chars)
        answering = Pages([page for page in pages if page.passages], match_count=total_matches(pages))
        if unshown := sum(bool(page.match_count and not page.passages) for page in pages):
            answering.notes.append(f"{unshown} more pages have matches. Raise --max-chars to see them.")
        if unparsed := [document.url for document in documents if not document.is_parsed]:
            answering.notes.append(f"{len(unparsed)} documents were searched only in part, such as {unparsed[0]}")
        return answering

    return _fitted(shaped, request, taken)


def total_matches(pages: Sequence[Page | Failure]) -> int | None:
    counts = [page.match_count for page in pages if isinstance(page, Page) and page.match_count is not None]
    return sum(counts) if counts else None


def _selection(documents: Sequence[Document], request: Fetch) -> Focused | Found:
    from chromesearch.read.selection import Focused, Found  # numpy is slow to import

    if request.find:
        return Found(documents, request.find, _chars_of(request), request.offset)
    return Focused(documents, request.focus or "", _chars_of(request))


def _chars_of(request: Fetch) -> int:
    if request.max_chars == 0:
        return _ALL_CHARS
    return DEFAULT_CHARS if request.max_chars is None or request.outline else request.max_chars


def _fitted(shaped: Callable[[int], Pages], request: Fetch, taken: int) -> Pages:
    """A budget that was given holds. The default shrinks, evenly, until the output fits."""
    chars, room = _chars_of(request), limits.OUTPUT_BYTES - _LATER_FIELDS_BYTES - taken
    if chars == _ALL_CHARS or not (request.max_chars is None or request.outline):
        return shaped(chars)
    while (size := size_of(pages := shaped(chars))) > room and chars > _LEAST_CHARS:
        chars = max(_LEAST_CHARS, int(chars * min(0.95, room / size)))
    return pages


def _parts(documents: Sequence[Document], request: Fetch, chars: int) -> list[Page]:
    return [(_outline if request.outline else _window)(document, request, chars) for document in documents]


def _window(document: Document, request: Fetch, chars: int) -> Page:
    whole, start = document.text, offset_in(document, request.offset) if request.offset else document.start
    if start is None or start > len(whole):
        page = page_of(document, "", request.offset)
        page.notes.append(f"--offset is past the end of the text, which has {len(whole)} characters.")
        return page
    masked = structure_of(document).masked if request.plain else None
    text, end = cut(whole, start, reach(masked, start, chars) if masked else chars)
    if end is None and not document.is_parsed and not is_full(document):
        end = len(whole)
    text = shown(masked[start:end]) if masked else text
    return page_of(document, text, offset_to_give(document, start), end and offset_to_give(document, end))


def _outline(document: Document, request: Fetch, chars: int) -> Page:
    entries = outline_of(document, request.page_range[1] if request.page_range else None)
    start = offset_in(document, request.offset)
    entries = [entry for entry in entries if entry.offset >= (request.offset if start is None else start)]
    page = page_of(document, "", request.offset)
    page.outline = listed = _first(entries, chars)
    if later := [entry.offset for entry in entries[len(listed) :] if entry.offset > request.offset]:
        page.truncated, page.next_offset = True, later[0]
        page.notes.append(f"{len(entries) - len(listed)} more entries follow: add nextOffset as --offset.")
    elif not entries and not request.offset:
        page.notes.append(f"It has no headings. Use --focus or --find{', or --pages' * has_pages(document)}.")
    return page


def _with_extras(request: Fetch, chars: int, document: Document, page: Page) -> Page:
    if request.html and document.html is not None:
        page.html = document.html[:chars]
    if request.links:
        links = [Link(*link) for link in links_of(document)]
        page.links = _first(links, chars) if request.max_chars is None else links
        if left_out := len(links) - len(page.links):
            page.notes.append(f"{left_out} more links did not fit. For all of them, give --max-chars.")
    page.images = document.images[: request.pdf_pages] + document.gap_images[: request.pdf_pages]
    return page


def _first(entries: list[Entry], chars: int) -> list[Entry]:
    sizes = accumulate(len(msgspec.json.encode(entry)) for entry in entries)
    return entries[: max(1, sum(size <= chars * _LIST_BYTES_A_CHAR for size in sizes))]
