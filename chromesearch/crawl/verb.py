"""The crawl verb: one answer, a map, or a file of pages."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from pathlib import Path

from chromesearch.batch.runner import Runner, Send
from chromesearch.batch.sending import sending
from chromesearch.crawl.answer import answer
from chromesearch.crawl.crawler import Crawler
from chromesearch.crawl.guest import Guest
from chromesearch.crawl.saving import save
from chromesearch.crawl.site_map import site_map
from chromesearch.deadline import Deadline
from chromesearch.requests import Crawl
from chromesearch.results import Crawled
from chromesearch.settings import Settings

_ANSWERING_SECONDS = 2.5  # kept back from the deadline, to choose passages


async def crawl(request: Crawl, locally: Send, settings: Settings, on_page: Callable[[int, int], object]) -> Crawled:
    """`on_page` is told how many pages have been visited, and how many may be in the end."""
    deadline = Deadline.after(request.deadline).earlier(_ANSWERING_SECONDS)
    async with sending(locally, request.remote, settings.launch) as send:
        guest = Guest(Runner(send, request.jobs, settings.search.min_delay, deadline), request)
        crawler = Crawler(guest, request, on_page)
        async with contextlib.aclosing(crawler.steps()) as steps:
            if request.out:
                crawled = await save(crawler, steps, request, Path(request.out))
            else:
                crawled = await (site_map if request.map else answer)(crawler, steps, request)
    if crawled.unvisited and not request.map:
        is_full = crawler.visited >= request.max_pages
        why = guest.stopped or ("--max-pages was reached." if is_full else "More pages had stopped helping.")
        advice = " If the answer is not here, try search --site, or --map." if crawler.scent else ""
        crawled.notes.insert(0, f"{why} {crawled.unvisited} known pages were not visited.{advice}")
    elif guest.stopped:
        crawled.notes.insert(0, guest.stopped)
    return crawled
