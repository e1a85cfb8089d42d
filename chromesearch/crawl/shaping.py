"""One crawled page as a fetch outcome."""

from __future__ import annotations

from msgspec.structs import replace

from chromesearch.crawl.repeats import Repeats
from chromesearch.read import budget
from chromesearch.read.document import Document
from chromesearch.requests import Crawl, Fetch
from chromesearch.results import Page


def fetch_of(request: Crawl, max_chars: int | None) -> Fetch:
    return Fetch(request.url, max_chars=max_chars, focus=request.focus, find=request.find, pdf_pages=request.pdf_pages)


def own_part(document: Document, repeats: Repeats, request: Fetch, is_named_only: bool = False) -> Page:
    """Without what other pages repeat."""
    start, end = (0, len(document.text)) if request.selects else repeats.own_span(document.text)
    (page,) = budget.each_page([replace(document, text=document.text[:end])], replace(request, offset=start))
    assert isinstance(page, Page)
    page.text_length = len(document.text)
    if is_named_only and page.text:
        page.text, page.truncated, page.next_offset = "", True, start
    return page
