"""The fetch verb: the cache, then a tab, for each URL at once."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from chromesearch import limits
from chromesearch.browser.pool import TabSource
from chromesearch.browser.rules import Rules
from chromesearch.call import Call, Challenge
from chromesearch.options import Access, Reading
from chromesearch.outcomes import Outcome, Problem, Status, failed, ok, outcome_of, usage
from chromesearch.read import budget
from chromesearch.read.document import Document
from chromesearch.read.file import read_file, read_pdf_pages
from chromesearch.read.page import Walled, read_page
from chromesearch.store.cache import Cache
from chromesearch.store.files import SavedFiles
from chromesearch.urls import host_of, web_url


class Reader:
    def __init__(self, tabs: TabSource, cache: Cache, files: SavedFiles) -> None:
        self._tabs = tabs
        self._cache = cache
        self._files = files

    async def fetch(self, call: Call) -> Outcome:
        urls, reading = call.values["urls"], Reading.pick(call.values)
        if not 1 <= len(urls) <= limits.URLS_PER_CALL:
            raise usage(f"Give from 1 to {limits.URLS_PER_CALL} URLs; for more, use batch.", "too_large")
        read = await self.read_all(urls, reading, call)
        pages = await asyncio.to_thread(budget.each_page, read, reading)
        if len(pages) == 1:
            return pages[0]
        if any(page["status"] == Status.OK for page in pages):
            return ok(pages=pages)
        first = pages[0]
        message = f"None of the {len(pages)} pages could be read. The first: {first['message']}"
        return Problem(first["status"], first["reason"], message).outcome(pages=pages)

    async def read_all(self, urls: Sequence[str], reading: Reading, call: Call) -> list[Document | Outcome]:
        """In order; a page that fails is its outcome, and does not sink the rest."""

        async def one(url: str) -> Document | Outcome:
            try:
                async with asyncio.timeout(call.deadline.timeout):
                    return await self._read(web_url(url), reading, call)
            except TimeoutError:
                late = failed("timeout", "The page was not read in time. Try again, or raise --timeout or --deadline.")
                return late.outcome(url=url)
            except Exception as cause:
                return outcome_of(cause) | {"url": url[: limits.URL_CHARS]}

        return await asyncio.gather(*map(one, urls))

    async def _read(self, url: str, reading: Reading, call: Call) -> Document:
        access = Access.pick(call.values)
        key = self._cache.key("fetch", url, reading.selector, reading.page_range, reading.patient, access.allow_private)
        document = None if access.ephemeral else self._cached(key, reading, access)
        signed_out = document is None and self._tabs.is_signed_out
        if document is None:
            document = await self._load(url, reading, access, call)
            if signed_out:
                document.notes.append("Read without any sign-in, because a sign-in window is open.")
            if reading.offset:
                document.notes.append("The page was loaded again, so this part may not join the last one exactly.")
        enough = budget.chars_needed(reading)
        short = document.kind == "pdf" and not document.complete and (enough is None or len(document.text) < enough)
        if short:
            images = 0 if document.cached else access.pdf_pages
            deadline = call.deadline.earlier(0.1).within(access.timeout / 1000)
            await read_pdf_pages(document, reading, enough, images, deadline, self._files)
        if not (access.ephemeral or signed_out) and (short or not document.cached):
            entry = vars(document) | {"asked_images": access.pdf_pages}
            self._cache.put(key, entry, {host_of(url), host_of(document.final_url)}, keep_age=document.cached)
        return document

    def _cached(self, key: str, reading: Reading, access: Access) -> Document | None:
        reading_on = reading.offset > 0 and access.max_age is None
        if not (entry := self._cache.get(key, float("inf") if reading_on else access.max_age)):
            return None
        asked_images = entry.pop("asked_images")
        document = replace(Document(**entry), cached=True)
        if not all(map(self._files.holds, document.saved_paths)):
            return None
        if document.kind == "pdf" and asked_images < access.pdf_pages and not reading_on:
            return None
        lacks = (reading.html and document.html is None) or (reading.screenshot and not document.screenshot)
        if document.kind == "page" and lacks:
            return None
        document.images = document.images[: access.pdf_pages]
        return document

    async def _load(self, url: str, reading: Reading, access: Access, call: Call) -> Document:
        guard = self._tabs.guard(access.allow_private)
        if refusal := await guard.refusal(url):
            raise refusal
        rules = Rules(guard, text_only=not (reading.screenshot or reading.patient), fresh=access.max_age is not None)
        async with self._tabs.tab(rules, ephemeral=access.ephemeral, cookies=call.cookies) as tab:
            # Time spent waiting for Chrome or for a free tab is not the page's.
            deadline = call.deadline.earlier(0.1).within(access.timeout / 1000)
            document = None
            try:
                async with asyncio.timeout(deadline.left):
                    await tab.open(url)
                    while document is None:
                        if tab.traffic.holds_file and tab.traffic.response:
                            document = await read_file(tab, url, tab.traffic.response, self._files)
                        else:
                            document = await read_page(tab, url, reading, deadline, self._files)
            except Walled as walled:
                if walled.wall.passable:
                    call.challenges.append(Challenge(url, screenshot=walled.fields["screenshot"]))
                raise
        document.complete = document.kind != "pdf"
        return document
