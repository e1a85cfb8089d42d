"""The fetch verb: the cache, then a tab, for each URL at once; then the budget."""

from __future__ import annotations

import asyncio
import math
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from msgspec.structs import replace

from chromesearch import limits
from chromesearch.browser.rules import Rules
from chromesearch.browser.tab import Tab
from chromesearch.browser.tabs import Tabs, TabSource
from chromesearch.call import Call
from chromesearch.deadline import Deadline
from chromesearch.outcomes import Failure, Reason, failed, failure_of
from chromesearch.read import budget, fragments
from chromesearch.read.copies import Copies, Copy
from chromesearch.read.document import Document
from chromesearch.read.file import read_file
from chromesearch.read.page import PageReader
from chromesearch.read.parsing import Parsing
from chromesearch.read.pdf import Parser
from chromesearch.requests import Access, Fetch
from chromesearch.results import Kind, Page, Pages
from chromesearch.store.cache import Cache
from chromesearch.store.files import SavedFiles
from chromesearch.urls import web_url, without_login

# Gives the address that a URL stands for, such as the target of a search engine's wrapper.
Locate = Callable[[str, Access, Call], Awaitable[str]]
Shape = Callable[[Sequence[Document | Failure]], list[Page | Failure]]


@dataclass
class _Job:
    """What the URLs of one call share."""

    request: Fetch
    call: Call
    tabs: Tabs
    parsing: Parsing
    loaded: dict[str, Copy | Exception] = field(default_factory=dict)
    turns: defaultdict[str, asyncio.Lock] = field(default_factory=lambda: defaultdict(asyncio.Lock))


class Reader:
    def __init__(self, source: TabSource, cache: Cache, files: SavedFiles, locate: Locate | None = None) -> None:
        self._source = source
        self._cache = cache
        self._files = files
        self._locate = locate
        self._parser = Parser(files)

    async def fetch(self, request: Fetch, call: Call) -> Page | Pages | Failure:
        pages = await self.read(request, call, lambda read: budget.each_page(read, request))
        if isinstance(request.url, str):
            return pages[0]
        if any(page.ok for page in pages):
            return Pages(pages, budget.total_matches(pages))
        first = pages[0]
        message = f"None of the {len(pages)} pages could be read. The first: {first.message}"
        return Pages(pages, status=first.status, reason=first.reason, message=message)

    async def read(
        self, request: Fetch, call: Call, shape: Shape, most_chars: float = math.inf
    ) -> list[Page | Failure]:
        """A long document is parsed only up to `most_chars` for passages to be chosen from."""
        reads = await self.whole(request, call, most_chars)
        pages = await asyncio.to_thread(shape, [read if isinstance(read, Failure) else read.document for read in reads])
        for read, page in zip(reads, pages, strict=True):
            if isinstance(read, Copy) and isinstance(page, Page):
                if read.copies and (named := budget.offsets_in(page)):
                    await read.copies.named(read.document, named, read.in_passing)
                if call.background:
                    page.digest = await asyncio.to_thread(read.document.digest)
        return pages

    async def whole(self, request: Fetch, call: Call, most_chars: float = math.inf) -> list[Copy | Failure]:
        """In order; a page that fails is its failure, and does not sink the rest."""
        tabs = Tabs(self._source, call, allow_private=request.allow_private, ephemeral=request.ephemeral)
        job = _Job(request, call, tabs, Parsing(self._parser, request, call.deadline, most_chars))
        return await asyncio.gather(*(self._one(url, job) for url in request.urls))

    async def _one(self, url: str, job: _Job) -> Copy | Failure:
        try:
            async with asyncio.timeout(job.call.deadline.timeout):
                return await self._view(web_url(url), job)
        except TimeoutError:
            advice = "Try again, or raise --timeout or --deadline."
            failure = failed(Reason.TIMEOUT, f"The page was not read in time. {advice}").failure
        except Exception as cause:
            failure = replace(failure_of(cause))  # other fragments of the page have the same one
        failure.url = without_login(url)[: limits.URL_CHARS]
        return failure

    async def _view(self, url: str, job: _Job) -> Copy:
        """With a document of its own, for what is true only of this URL."""
        request, fragment = job.request, url.partition("#")[2]
        copy, is_routed = await fragments.copy_for(url, request, partial(self._once, job))
        async with job.turns[copy.document.url]:
            shared, parsed_to = copy.document, copy.document.resume_at
            document = shared if shared.is_parsed else await job.parsing.enough_of(shared, fragment)
            if copy.copies and (shared.resume_at != parsed_to or not shared.copy):
                await copy.copies.keep(shared)
        document = replace(document, url=without_login(url), notes=[*document.notes], copy=shared.copy)
        document.is_routed = is_routed
        if fragment and document.kind == Kind.PAGE and "#" not in document.final_url:
            document.final_url += f"#{fragment}"
        if request.offset and not document.cached:
            document.notes.append("The page was loaded again, so this part may not join the last one exactly.")
        if fragment and not (request.offset or request.selects or request.outline or request.selector):
            await asyncio.to_thread(fragments.start_at, document, fragment)
        return copy._replace(document=document)

    async def _once(self, job: _Job, url: str) -> Copy:
        async with job.turns[url]:
            if url not in job.loaded:
                try:
                    job.loaded[url] = await self._cached_or_loaded(url, job.request, job.call, job.tabs)
                except Exception as cause:
                    job.loaded[url] = cause
        if isinstance(loaded := job.loaded[url], Exception):
            raise loaded
        return loaded

    async def _cached_or_loaded(self, url: str, request: Fetch, call: Call, tabs: Tabs) -> Copy:
        copies = Copies(self._cache, url, request.selector, request.page_range, request.patient, request.allow_private)
        reading_on = request.offset > 0 and request.max_age is None
        document = None
        if not request.ephemeral:
            document = await (copies.naming(request.offset) if reading_on else copies.newest(request.max_age))
        in_passing = document is not None and not self._serves(document, request, reading_on)
        is_kept = not request.ephemeral
        if document is None or in_passing:
            target = await self._locate(url, request, call) if self._locate else url
            document, signed_out = await self._load(url, target, request, call.deadline, tabs)
            is_kept &= not signed_out
        document.is_out_of_time = False
        if is_kept and document.is_parsed and not document.cached:  # a file is kept once it is known to open
            await copies.keep(document)
        return Copy(document, copies if is_kept else None, in_passing)

    def _serves(self, document: Document, request: Fetch, reading_on: bool) -> bool:
        if not all(map(self._files.holds, document.saved_paths)):
            return False
        if document.kind == Kind.PDF:
            return reading_on or document.page_count is None or document.images_asked >= request.pdf_pages
        lacks = (request.html and document.html is None) or (request.screenshot and not document.screenshot)
        return document.kind != Kind.PAGE or not lacks

    async def _load(self, url: str, target: str, request: Fetch, by: Deadline, tabs: Tabs) -> tuple[Document, bool]:
        """The document, and whether it was read without the sign-ins."""
        rules = Rules(
            tabs.guard(), text_only=not (request.screenshot or request.patient), fresh=True, may_open=tabs.may_open
        )
        if refusal := await rules.guard.refusal(target):
            raise refusal

        async def load(tab: Tab) -> tuple[Document, bool]:
            deadline = _page_deadline(request, by)  # time spent waiting for Chrome or for a tab is not the page's
            page = PageReader(tab, url, request, deadline, self._files)
            document, signed_out = None, tabs.is_signed_out()
            async with asyncio.timeout(deadline.left):
                await tab.open(target)
                while document is None:
                    document = await (
                        read_file(tab, without_login(url), self._files) if tab.holds_file else page.read()
                    )
            if signed_out:
                document.notes.append("Read without any sign-in, because a sign-in window is open.")
            return document, signed_out

        return await tabs.use(load, rules)


def _page_deadline(request: Fetch, call: Deadline) -> Deadline:
    return call.earlier(0.1).within(request.timeout / 1000)
