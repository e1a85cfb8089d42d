"""Places in a document: its sections, what a URL's fragment names, and offsets into pages that are not parsed yet."""

from __future__ import annotations

import contextlib
import re
from pathlib import PurePath
from urllib.parse import urljoin

from chromesearch.read.document import Document
from chromesearch.results import Kind
from chromesearch.text.addresses import links_in
from chromesearch.text.anchors import Anchors
from chromesearch.text.structure import Structure

# An offset from here up is a page's number times this, plus the characters into that page. No text is so long.
PAGE_STRIDE = 100_000_000

_PAGE = re.compile(r"(?:^|&)page=(\d{1,6})(?:&|$)", re.IGNORECASE)
_ROUTE = re.compile(r"^[/!]|[/=?&]")
_OTHER_FORMAT = re.compile(r"\.(?!(?:md|mdx|markdown|txt|text|rst|gz|bin)$)[a-z]+", re.IGNORECASE)


def structure_of(document: Document) -> Structure:
    """It is kept with the document, for as long as the text stays the same."""
    known: Structure | None = vars(document).get("structure")
    if known is None or known.text is not document.text:
        is_source = document.kind == Kind.TEXT and _OTHER_FORMAT.fullmatch(PurePath(document.file or "").suffix)
        known = vars(document)["structure"] = Structure(
            document.text,
            title=document.title,
            terms=document.terms,
            bookmarks=[(mark.level, mark.title, mark.page) for mark in document.bookmarks],
            is_paged=has_pages(document),
            is_markdown=not is_source,  # where `#` starts a comment
        )
    return known


def anchors_of(document: Document) -> Anchors:
    return Anchors(structure_of(document), document.anchors if document.kind == Kind.PAGE else None)


def links_of(document: Document) -> list[tuple[str, str]]:
    """A file's are those in its text."""
    if document.kind == Kind.PAGE:
        return document.links
    texts: dict[str, str] = {}
    for text, address in links_in(document.text, structure_of(document).masked):
        with contextlib.suppress(ValueError):
            if not address.startswith("#") and (url := urljoin(document.final_url, address)).startswith("http"):
                texts.setdefault(url, text)
    return [(text, url) for url, text in texts.items()]


def has_pages(document: Document) -> bool:
    return document.kind in (Kind.PDF, Kind.DOCUMENT)


def page_named(fragment: str) -> int | None:
    return int(found[1]) if (found := _PAGE.search(fragment)) else None


def is_route(fragment: str) -> bool:
    """Whether it looks like an address within an app, which the page must be loaded with."""
    return bool(_ROUTE.search(fragment.partition(":~:")[0]))


def start_named(document: Document, fragment: str) -> int | None:
    if has_pages(document) and (page := page_named(fragment)) is not None:
        return offset_in(document, page * PAGE_STRIDE) if page else None
    anchors = anchors_of(document)
    start = anchors.exact(fragment)
    return anchors.alike(fragment) if start is None and not is_route(fragment) else start


def offset_in(document: Document, offset: int) -> int | None:
    """Where in the text an offset lies that a caller gave. None if that is on a page that it does not hold."""
    page, within = divmod(offset, PAGE_STRIDE)
    if not page or not has_pages(document):
        return offset
    pages = structure_of(document).pages
    if page in pages:
        return pages[page].start + within
    return within if page == 1 == document.page_count else None


def offset_to_give(document: Document, offset: int) -> int:
    """The reverse, for an offset in the text."""
    if not document.skips_pages:
        return offset
    structure = structure_of(document)
    if offset >= len(document.text) and document.resume_at and not document.is_parsed:
        return document.resume_at * PAGE_STRIDE
    page = structure.section_at(offset).page
    return offset if page is None else page * PAGE_STRIDE + offset - structure.pages[page].start
