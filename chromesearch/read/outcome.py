"""A document and a part of its text as the outcome that a caller gets."""

from __future__ import annotations

from chromesearch import limits
from chromesearch.read.document import Document
from chromesearch.read.pdf import notes_on_pages
from chromesearch.results import Missing, Page


def page_of(document: Document, text: str, offset: int = 0, next_offset: int | None = None) -> Page:
    missing, notes = document.missing, document.notes + notes_on_pages(document)
    if not document.is_parsed and (document.is_out_of_time or is_full(document)):
        missing = [*missing, Missing.STILL_LOADING]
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
        notes=notes + _notes_on_unparsed(document),
    )


def is_full(document: Document) -> bool:
    return len(document.text) >= limits.TEXT_CHARS


def _notes_on_unparsed(document: Document) -> list[str]:
    if document.is_parsed and not document.skips_pages:
        return []
    if is_full(document):
        return [f"The text is too long to hold from page {document.resume_at} on. Pass --pages {document.resume_at}-."]
    if document.is_out_of_time:
        return [f"Time ran out at page {document.resume_at} of {document.page_count}. Ask again to read on from there."]
    if document.skips_pages:
        return ["Only these pages have been read, so offsets count by page and textLength is not the document's."]
    return ["Later pages have not been read yet, so textLength counts only the earlier ones."]
