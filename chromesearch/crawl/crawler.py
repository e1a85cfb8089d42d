"""Going from page to page within a crawl's bounds."""

from __future__ import annotations

import asyncio
import hashlib
import re
from collections.abc import AsyncGenerator, Callable, Iterable
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

from chromesearch.crawl.addresses import key_of
from chromesearch.crawl.frontier import Frontier
from chromesearch.crawl.guest import Guest
from chromesearch.crawl.listings import listed_pages
from chromesearch.crawl.promise import Scent, in_reading_order
from chromesearch.outcomes import Failure, Problem, Reason, Record, failed
from chromesearch.read.bounds import refusal, site_key
from chromesearch.read.document import Document
from chromesearch.requests import Crawl
from chromesearch.text.syntax import LINK
from chromesearch.urls import origin_of, web_url, without_login

_BARE_LIST_CHARS = 300


class Trail(Record):
    """What a page added to the crawl's knowledge, from which a crawl resumes."""

    folder: str | None = None  # from the first page
    found: dict[str, float] = {}  # the promise of each address
    marks: list[str] = []
    is_repeat: bool = False  # under another address it was read before


class Step(NamedTuple):
    url: str
    read: Document | Failure
    trail: Trail


class Crawler:
    def __init__(self, guest: Guest, request: Crawl, on_page: Callable[[int, int], object]) -> None:
        self.guest = guest
        self.scent = Scent(words) if (words := request.focus or request.find) else None
        self.frontier = Frontier(guest.bounds)
        self.visited = 0
        self._request = request
        self._on_page = on_page
        self._marks: set[str] = set()
        self._reading: dict[asyncio.Task[Document | Failure | None], str] = {}
        self._cut_short = 0
        self._has_next_page = False

    @property
    def unvisited(self) -> int:
        return len(self.frontier) + len(self._reading) + self._cut_short

    @property
    def _width(self) -> int:
        """A chapter that is to read as one text is followed a page at a time."""
        is_one_text = not (self.scent or self._request.out or self._request.map)
        return 1 if is_one_text and self._has_next_page else self.guest.width

    async def start(self) -> Step:
        """Reads the first page, which settles the bounds. Raises if it cannot be read."""
        url = web_url(self._request.url)
        await self.guest.arrive(without_login(url))
        if (read := await self.guest.read(url)) is None:
            raise failed(Reason.TIMEOUT, "The deadline came before the first page was read. Raise --deadline.")
        if isinstance(read, Failure):
            read.url = without_login(url)
            raise Problem(read)
        if origin_of(read.final_url) != origin_of(url):
            await self.guest.arrive(read.final_url)
        self._confine(folder := _folder_of(url, read))
        self.frontier.close(url)
        step = self._step(without_login(url), read)
        step.trail.folder = folder
        return step

    async def resume(self, folder: str, earlier: Iterable[tuple[list[str], Trail]]) -> None:
        """In place of `start`. `earlier` gives the addresses of each page that was read."""
        await self.guest.arrive(folder, is_read=False)
        self._confine(folder)
        for urls, trail in earlier:
            self.visited += 1
            self._marks.update(trail.marks)
            for url in urls:
                self.frontier.close(url)
            for url, promise in trail.found.items():
                self.frontier.offer(url, promise)

    async def steps(self) -> AsyncGenerator[Step, None]:
        """The later pages, in the order in which they were asked for."""
        may_look_up = self.scent is not None
        try:
            while True:
                while len(self._reading) < min(self._width, self._request.max_pages - self.visited):
                    if self.guest.stopped or not (url := self.frontier.take()):
                        break
                    self._reading[asyncio.create_task(self.guest.read(url))] = url
                if self._reading:
                    read = await (task := next(iter(self._reading)))
                    url = self._reading.pop(task)
                    self._cut_short += read is None
                    if read is not None:
                        yield self._step(url, read)
                        self._on_page(self.visited, min(self._request.max_pages, self.visited + self.unvisited))
                elif may_look_up and not self.frontier and self.visited < self._request.max_pages:
                    may_look_up = False
                    await self._look_up_unlinked()
                else:
                    return
        finally:
            for task in self._reading:
                task.cancel()
            await asyncio.gather(*self._reading, return_exceptions=True)

    async def _look_up_unlinked(self) -> None:
        assert self.scent
        async for url, title, description in listed_pages(self.guest):
            self.frontier.offer(url, self.scent.promise_of(url, f"{title} {description}"))

    def _confine(self, folder: str) -> None:
        self.guest.confine(folder, self._request.include or [])
        self.frontier = Frontier(self.guest.bounds)

    def _step(self, url: str, read: Document | Failure) -> Step:
        self.visited, self._has_next_page = self.visited + 1, False
        if isinstance(read, Failure):
            return Step(url, read, Trail())
        was_redirected = key_of(read.final_url) != key_of(url)
        # A copy from the cache was not held to the bounds as it loaded.
        if was_redirected and self.visited > 1 and (why := refusal(self.guest.bounds, read.final_url)):
            return Step(url, failed(Reason.REFUSED_URL, f"It led to a page that {why}.", url=url).failure, Trail())
        exact, loose = _marks_of(read)
        if (was_redirected and not self.frontier.close(read.final_url)) or exact in self._marks:
            return Step(url, read, Trail(is_repeat=True))
        trail = Trail(marks=list({exact, loose}))
        if loose not in self._marks:
            scent, turn = self.scent, self.visited
            for lead in scent.leads(read, is_first=turn == 1) if scent else in_reading_order(read, turn):
                promise = round(lead.promise, 3)
                if address := self.frontier.offer(lead.url, promise, lead.label, read.final_url, lead.is_next):
                    trail.found[address] = promise
                    self._has_next_page |= lead.is_next
        self._marks.update(trail.marks)
        return Step(url, read, trail)


def _marks_of(document: Document) -> tuple[str, str]:
    """One for its text, and one that a list shares with its pages past the end, which differ only in a number."""
    text = (document.title or "") + (LINK.sub(r"\1", document.text) or document.final_url)
    parts = urlsplit(document.final_url)
    entries = "".join(url for _, url in document.links if urlsplit(url).path != parts.path)
    is_bare = parts.query and len(text) < _BARE_LIST_CHARS
    loose = parts.path + re.sub(r"\d+", "", text) + entries if is_bare else text
    exact, loose = (hashlib.blake2s(one.encode(errors="replace"), digest_size=8).hexdigest() for one in (text, loose))
    return exact, loose


def _folder_of(asked: str, first: Document) -> str:
    """The folder that was asked for, unless the site led elsewhere. `/docs` is one if the page links into it."""
    origin, final = origin_of(first.final_url), urlsplit(first.final_url).path or "/"
    path = urlsplit(asked).path or "/"
    if site_key(asked) != site_key(first.final_url) or not final.startswith(urljoin(path, ".")):
        path = final
    inside = f"{path}/"
    if any(urlsplit(url).path.startswith(inside) for url in (first.final_url, *(url for _, url in first.links))):
        return origin + inside
    return origin + urljoin(path, ".")
