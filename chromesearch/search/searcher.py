"""The search verb."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from functools import partial

from chromesearch.browser.pool import Pool
from chromesearch.browser.tabs import Tabs
from chromesearch.call import Call
from chromesearch.jsonline import size_of
from chromesearch.outcomes import Failure
from chromesearch.read import budget
from chromesearch.read.reader import Reader
from chromesearch.requests import Access, Fetch, Search
from chromesearch.results import Page, Results
from chromesearch.search import links
from chromesearch.search.ask import Asker
from chromesearch.search.fallback import Tried, try_in_turn
from chromesearch.search.pacing import Pacing
from chromesearch.search.plan import Lane, lanes_of
from chromesearch.search.report import is_worth_caching, note_unresolved, report
from chromesearch.search.visitor import Visitor
from chromesearch.search.wrapped_links import Resolver
from chromesearch.store.cache import Cache
from chromesearch.store.files import SavedFiles
from chromesearch.store.signins import GOOGLE_SITE, SignIns
from chromesearch.urls import host_of

DEFAULT_RESULTS = 8
_TOP_PAGE_CHARS = 200_000  # enough of a long PDF to choose passages from, without parsing all of it


class Searcher:
    def __init__(self, pool: Pool, pacing: Pacing, cache: Cache, files: SavedFiles, sign_ins: SignIns) -> None:
        self._pool = pool
        self._pacing = pacing
        self._cache = cache
        self._files = files
        self._sign_ins = sign_ins
        self._resolver = Resolver(pool.profile.root)

    async def search(self, reader: Reader, request: Search, call: Call) -> Results | Failure:
        lanes = lanes_of(request, call.search)
        visitor = self.visitor(call, request.allow_private, request.ephemeral)
        key, epoch = self._key(request, lanes, visitor), self._cache.epoch
        if not request.ephemeral and (found := await self._cache.get(key, Results, request.max_age)):
            found.cached = True
        else:
            tried = await self._ask(lanes, request, visitor, call.background)
            said = report(tried, request.max or DEFAULT_RESULTS, count_was_given=request.max is not None)
            if isinstance(said, Failure):
                return said
            found = said
            if not request.ephemeral and is_worth_caching(tried, found):
                await self._cache.put(key, found, [GOOGLE_SITE] if "google" in found.engine else [], epoch)
        if request.fetch_top:
            await _read_top_pages(found, reader, request, call)
        note_unresolved(found)
        return found

    async def locate(self, url: str, access: Access, call: Call) -> str:
        """Where a hit's link leads, for the reader."""
        if not links.is_wrapped(url):
            return url
        return await self._resolver.target_of(self.visitor(call, access.allow_private, access.ephemeral), url)

    def visitor(self, call: Call, allow_private: bool = False, ephemeral: bool = False) -> Visitor:
        tabs = Tabs(self._pool, call, allow_private=allow_private, ephemeral=ephemeral)
        return Visitor(tabs, self._pacing, self._files, call.search, call.deadline, self._sign_ins.has_google)

    def _key(self, request: Search, lanes: Sequence[Lane], visitor: Visitor) -> str:
        asked = [(lane.query, lane.pinned, [engine.name for engine in lane.engines]) for lane in lanes]
        how = request.max, request.ai_overview, request.allow_private, visitor.settings.searxng_url
        return self._cache.key("search", asked, how, visitor.is_signed_in("google"))

    async def _ask(self, lanes: Sequence[Lane], request: Search, visitor: Visitor, background: bool) -> list[Tried]:
        # A second page costs a request and a gap, which nobody wants for the last few of the default count.
        count, enough = request.max or DEFAULT_RESULTS, request.max or DEFAULT_RESULTS // 2
        asker = Asker(visitor, self._resolver, count, enough, request.ai_overview, request.timeout / 1000, background)
        is_unreachable = partial(self._pacing.is_unreachable, settings=visitor.settings)

        async def along(lane: Lane) -> Tried:
            ask = partial(asker.ask, lane.query, lane.is_main)
            return await try_in_turn(lane, ask, is_unreachable, visitor.deadline)

        return await asyncio.gather(*map(along, lanes))


async def _read_top_pages(found: Results, reader: Reader, request: Search, call: Call) -> None:
    top, each = found.results[: request.fetch_top], request.fetch_max_chars
    urls, question = [hit.url for hit in top], " ".join(request.queries)
    fetch = request.passed_on(Fetch(urls, each and each * len(top), focus=question))
    shape = partial(budget.each_page, request=fetch, taken=size_of(found))
    found.pages = await reader.read(fetch, call, shape, most_chars=_TOP_PAGE_CHARS)
    for hit, page in zip(top, found.pages, strict=True):
        if hit.unresolved and isinstance(page, Page):
            hit.url, hit.site, hit.unresolved = page.final_url, host_of(page.final_url), False
