"""`--map`: a site's pages, from its own lists or else from its links."""

from __future__ import annotations

from collections.abc import AsyncIterator

from chromesearch import limits
from chromesearch.crawl.addresses import address_of, key_of, may_hold_text
from chromesearch.crawl.crawler import Crawler, Step
from chromesearch.crawl.listings import listed_pages
from chromesearch.outcomes import Failure
from chromesearch.read.bounds import refusal
from chromesearch.read.document import Document
from chromesearch.requests import Crawl
from chromesearch.results import Crawled, Mapped

_ENTRY_BYTES = 26  # of JSON around an address and its title
_OTHER_FIELDS_BYTES = 2000


async def site_map(crawler: Crawler, steps: AsyncIterator[Step], request: Crawl) -> Crawled:
    first, pages = await crawler.start(), dict[str, Mapped]()
    bounds, is_default = crawler.guest.bounds, request.max_chars is None
    room = limits.OUTPUT_BYTES - _OTHER_FIELDS_BYTES if is_default else request.max_chars or limits.LIST_BYTES

    def size(page: Mapped) -> int:
        wording = page.url + (page.title or "")
        return len(wording.encode(errors="replace")) + _ENTRY_BYTES if is_default else len(wording)

    def add(url: str, title: str | None, is_its_own: bool = False) -> None:
        page = pages.setdefault(key_of(url), Mapped(url, None))
        page.title = (title if is_its_own else page.title) or title or page.title

    def add_from(step: Step) -> None:
        if step.trail.is_repeat or (isinstance(step.read, Failure) and step.read.http_status in (404, 410)):
            pages.pop(key_of(step.url), None)
        elif isinstance(step.read, Document):
            add(step.url, step.read.title, is_its_own=True)
            labels = {key_of(url): label for label, url in step.read.links[::-1]}
            for url in step.trail.found:
                add(url, labels.get(key_of(url)))

    is_listed = False
    assert isinstance(first.read, Document)
    add(first.url, first.read.title, is_its_own=True)
    async for link, title, _ in listed_pages(crawler.guest):
        if may_hold_text(url := address_of(link, bounds.folder)) and not refusal(bounds, url):
            is_listed = True
            add(url, title)
            crawler.frontier.offer(url, 0)
    add_from(first)
    if not is_listed:
        async for step in steps:
            add_from(step)
            if not crawler.scent and sum(map(size, pages.values())) > room:
                break

    urls, crawled = list(pages.values()), Crawled(crawler.visited, crawler.unvisited)
    if scent := crawler.scent:
        urls.sort(key=lambda page: -scent.promise_of(page.url, page.title or ""))
    crawled.urls = [page for page in urls if (room := room - size(page)) >= 0]
    if more := len(urls) - len(crawled.urls):
        crawled.notes.append(
            f"{more} more pages are known. Narrow it with --include or --focus, or pass --max-chars 0."
        )
    if not is_listed and crawler.unvisited:
        crawled.notes.append(f"These are the links of {crawler.visited} pages, so the site may have more.")
    return crawled
