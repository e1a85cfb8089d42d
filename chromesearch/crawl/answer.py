"""A crawl's pages under one budget: the passages that were asked for, or else one text."""

from __future__ import annotations

from collections.abc import AsyncIterator, Sequence

from chromesearch import limits
from chromesearch.crawl.crawler import Crawler, Step
from chromesearch.crawl.promise import is_list_of_links
from chromesearch.crawl.repeats import Repeats
from chromesearch.crawl.shaping import fetch_of, own_part
from chromesearch.jsonline import size_of
from chromesearch.outcomes import Failure, Reason
from chromesearch.read import budget
from chromesearch.read.document import Document
from chromesearch.requests import Crawl
from chromesearch.results import Crawled, Page

_MOST_FAILURES_SHOWN = 5
_GOOD_ANSWER = 0.8  # the share of the question that one paragraph holds
_PATIENCE_AFTER_GOOD = 4  # pages in a row that do no better
_PATIENCE = 10


async def answer(crawler: Crawler, steps: AsyncIterator[Step], request: Crawl) -> Crawled:
    read, best, unhelpful = [(await crawler.start()).read], 0.0, 0
    async for step in steps:
        if not step.trail.is_repeat:
            read.append(step.read)
        is_hub = isinstance(step.read, Document) and is_list_of_links(step.read.text)  # it is only on the way
        if request.focus and crawler.scent and not is_hub:
            share = crawler.scent.answered_by(step.read) if isinstance(step.read, Document) else 0
            best, unhelpful = max(best, share), 0 if share > best else unhelpful + 1
            if unhelpful >= (_PATIENCE_AFTER_GOOD if best >= _GOOD_ANSWER else _PATIENCE):
                break
    documents = [one for one in read if isinstance(one, Document)]
    failures = [one for one in read if isinstance(one, Failure) and one.reason != Reason.REFUSED_URL]
    crawled = Crawled(crawler.visited, crawler.unvisited, list(failures[-_MOST_FAILURES_SHOWN:]))
    if failures[_MOST_FAILURES_SHOWN:]:
        crawled.notes.append(f"{len(failures)} pages could not be read; the last {_MOST_FAILURES_SHOWN} are listed.")
    assert crawled.pages is not None
    choose = _passages if crawler.scent else _one_text
    crawled.pages[:0] = choose(documents, request, crawled)
    return crawled


def _passages(documents: list[Document], request: Crawl, crawled: Crawled) -> Sequence[Page | Failure]:
    """Only of the pages that give any."""
    if request.focus:
        documents = [one for one in documents if not is_list_of_links(one.text)] or documents
    answering = budget.answering_pages(documents, fetch_of(request, request.max_chars), size_of(crawled))
    crawled.match_count = answering.match_count
    crawled.notes += answering.notes
    return answering.pages


def _one_text(documents: list[Document], request: Crawl, crawled: Crawled) -> list[Page]:
    """Each page whole, in order, for as long as the budget lasts. The later ones are only named."""
    repeats, pages = Repeats(), []
    for document in documents:
        repeats.learn(document.text)
    left = (
        budget.DEFAULT_CHARS if request.max_chars is None else request.max_chars or limits.TEXT_CHARS * len(documents)
    )
    for document in documents:
        pages.append(page := own_part(document, repeats, fetch_of(request, max(left, 1)), is_named_only=left <= 0))
        left = 0 if page.truncated else left - len(page.text)
    if (cut := sum(page.truncated for page in pages)) > 0:
        crawled.notes.append(f"The budget ran out before the end of {cut} pages. Fetch them, or raise --max-chars.")
    return pages
