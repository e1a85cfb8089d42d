"""Decides which pages of a PDF or other document a call needs."""

from __future__ import annotations

import math
from typing import NamedTuple

from msgspec.structs import replace

from chromesearch.deadline import Deadline
from chromesearch.outcomes import Problem, Reason
from chromesearch.read.budget import chars_needed
from chromesearch.read.document import Document
from chromesearch.read.pdf import Parser
from chromesearch.read.places import PAGE_STRIDE, offset_in, page_named
from chromesearch.requests import Fetch
from chromesearch.results import Kind

FEW_PAGES = 30  # these cost little more than starting the parser does
_CHARS_A_PAGE = 5000


class Parsing(NamedTuple):
    parser: Parser
    request: Fetch
    deadline: Deadline
    most_chars: float  # to choose passages from

    async def enough_of(self, document: Document, fragment: str) -> Document:
        """`document`, parsed further; or, for a page that is far ahead, another that starts at that page."""
        request = self.request
        if request.selects:
            return await self._until(document, self.most_chars)
        if request.outline:
            await self._until(document, 1)
            is_listed = document.bookmarks and (document.page_count or 0) > FEW_PAGES
            return document if is_listed else await self._until(document, math.inf)
        offset = request.offset or (page_named(fragment) or 0) * PAGE_STRIDE
        if document.kind != Kind.PDF and (fragment or offset >= PAGE_STRIDE):
            return await self._until(document, math.inf)
        page, within = divmod(offset, PAGE_STRIDE)
        first, last = request.page_range or (1, 10**9)
        if first <= page <= min(last, document.page_count or last):
            if 0 < (ahead := page + 1 - (document.resume_at or first)) <= FEW_PAGES:
                await self._until(document, len(document.text) + ahead * _CHARS_A_PAGE + chars_needed(request, within))
            is_beyond = offset_in(document, offset) is None and not document.is_parsed
            if is_beyond and (later := await self._from_page(document, page, last, within)):
                return later
        return await self._until(document, chars_needed(request, offset_in(document, offset) or 0))

    async def _from_page(self, document: Document, page: int, last: int, within: int) -> Document | None:
        """None if there is no such page."""
        later = Document(document.url, document.final_url, document.http_status, document.kind, file=document.file)
        later.is_parsed, later.skips_pages = False, True
        later.notes, later.fetched_at, later.cached = document.notes, document.fetched_at, document.cached
        request = replace(self.request, pages=f"{page}-{last}")
        try:
            await self.parser.parse_on(later, request, chars_needed(request, within), self.deadline)
        except Problem as problem:
            if problem.reason == Reason.BAD_ARGUMENTS:
                return None
            raise
        return later

    async def _until(self, document: Document, chars: float) -> Document:
        if not document.is_parsed:
            await self.parser.parse_on(document, self.request, chars, self.deadline)
        return document
