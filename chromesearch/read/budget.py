"""Fitting documents to the agent's budget, and into outcomes."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from chromesearch import limits
from chromesearch.jsonline import size_of
from chromesearch.outcomes import Failure
from chromesearch.read.document import Document
from chromesearch.read.pdf import notes_on_pages
from chromesearch.requests import Fetch
from chromesearch.results import Missing, Page, Pages, Passage
from chromesearch.text import passages as ranking
from chromesearch.text.outline import outline
from chromesearch.text.window import cut

DEFAULT_CHARS = 8000
_LEAST_CHARS = 100
_LATER_FIELDS_BYTES = 1000  # the keeper and the client add a few
_CUTTING_MARGIN = 2100  # a cut looks this far past its limit

Read = Sequence[Document | Failure]


def chars_needed(request: Fetch) -> float:
    """How much of a long document this call can use."""
    if request.focus or request.outline or request.max_chars == 0:
        return math.inf
    return request.offset + (request.max_chars or DEFAULT_CHARS) + _CUTTING_MARGIN


def offsets_in(page: Page) -> list[int]:
    """Those that the caller may read on from."""
    named = [page.next_offset, *(part.offset for part in page.outline or page.passages or ())]
    return list(filter(None, named))


def each_page(read: Read, request: Fetch) -> list[Page | Failure]:
    def shaped(chars: int) -> list[Page | Failure]:
        return [_part(one, request, chars) if isinstance(one, Document) else one for one in read]

    return _fitted(shaped, request.max_chars, taken=0)


def shared_between(read: Read, question: str, chars: int | None, taken: int) -> list[Page | Failure]:
    """One budget, spent on the passages of any page that answer `question`. `taken` bytes of the output are used."""
    texts = [one.text if isinstance(one, Document) else "" for one in read]

    def shaped(each: int) -> list[Page | Failure]:
        chosen = ranking.best_passages(texts, question, each * len(read))
        return [
            _with_passages(one, passages, question) if isinstance(one, Document) else one
            for one, passages in zip(read, chosen, strict=True)
        ]

    return _fitted(shaped, chars, taken)


def _fitted(shaped: Callable[[int], list[Page | Failure]], given: int | None, taken: int) -> list[Page | Failure]:
    """A budget that was given holds. The default shrinks, evenly, until the output fits."""
    if given is not None:
        return shaped(given)
    chars, room = DEFAULT_CHARS, limits.OUTPUT_BYTES - _LATER_FIELDS_BYTES - taken
    while (size := size_of(Pages(pages := shaped(chars)))) > room and chars > _LEAST_CHARS:
        chars = max(_LEAST_CHARS, int(chars * min(0.95, room / size)))
    return pages


def _part(document: Document, request: Fetch, chars: int) -> Page:
    if request.outline:
        page = _page(document, "", 0, 0 if document.text else None)
        page.outline = outline(document.text)
    elif request.focus:
        page = _with_passages(document, ranking.best_passages([document.text], request.focus, chars)[0], request.focus)
    else:
        text, next_offset = cut(document.text, request.offset, chars)
        page = _page(document, text, request.offset, next_offset)
        if request.offset > len(document.text):
            page.notes.append(f"--offset is past the end of the text, which has {len(document.text)} characters.")
    if request.html and document.html is not None:
        page.html = document.html[: chars or None]
    page.images = document.images[: request.pdf_pages] + document.gap_images[: request.pdf_pages]
    return page


def _with_passages(document: Document, passages: list[ranking.Passage], question: str) -> Page:
    truncated = sum(len(passage.text) for passage in passages) < len(document.text)
    opening = len(passages[0].text) if passages and passages[0].offset == 0 else 0
    text = "\n\n".join(passage.text.strip("\n") for passage in passages)
    page = _page(document, text, 0, opening if truncated else None)
    page.passages = [Passage(passage.offset, len(passage.text)) for passage in passages]
    if truncated and not ranking.matches(document.text, question):
        page.notes.append("No word of the question is in this page.")
    return page


def _page(document: Document, text: str, offset: int, next_offset: int | None) -> Page:
    missing, notes = document.missing, document.notes + notes_on_pages(document)
    if not document.is_parsed:
        if next_offset is None and not _is_full(document):
            next_offset = len(document.text)
        notes.append(_why_unparsed(document))
        missing = missing + [Missing.STILL_LOADING] * (document.is_out_of_time or _is_full(document))
    return Page(
        url=document.url,
        final_url=document.final_url,
        http_status=document.http_status,
        kind=document.kind,
        title=document.title,
        byline=document.byline,
        published=document.published,
        site_name=document.site_name,
        text=text,
        text_length=len(document.text),
        offset=offset,
        truncated=next_offset is not None,
        next_offset=next_offset,
        complete=not missing,
        missing=missing,
        next_page=document.next_page,
        file=document.file,
        images=document.images + document.gap_images,
        page_count=document.page_count,
        screenshot=document.screenshot,
        verified_via_human=False,
        cached=document.cached,
        fetched_at=document.fetched_at,
        notes=notes,
    )


def _why_unparsed(document: Document) -> str:
    if _is_full(document):
        return f"The text is too long to hold from page {document.resume_at} on. Pass --pages {document.resume_at}-."
    if document.is_out_of_time:
        return f"Time ran out at page {document.resume_at} of {document.page_count}. Ask again to read on from there."
    return "Later pages have not been read yet, so textLength counts only the earlier ones."


def _is_full(document: Document) -> bool:
    return len(document.text) >= limits.TEXT_CHARS
