"""A SearXNG instance. We read its HTML, because most instances have JSON switched off."""

from __future__ import annotations

from lxml.html import HtmlElement

from chromesearch.search.engines._common import (
    address,
    distinct,
    locale_of,
    make_hit,
    submit,
    with_operators,
    without_commands,
)
from chromesearch.search.engines._dom import first, has, parse_html, select, text_of
from chromesearch.search.records import Hit, PageKind, Query, ResultsPage, Visit

HAS_NEWS = True


def visit(query: Query, instance: str) -> Visit:
    page = instance.partition("?")[0].rstrip("/").removesuffix("/search") + "/search"
    text, category = without_commands(with_operators(query)), "news" if query.news else None
    return Visit(address(page, q=text, language=locale_of(query), time_range=query.since, categories=category))


def parse(html: str, final_url: str) -> ResultsPage:
    page = parse_html(html)
    if hits := distinct(_hit(item, final_url) for item in select(page, "article")):
        return ResultsPage(PageKind.RESULTS, hits, next_page=submit(first(page, "form.next_page"), final_url))
    if has(page, ".response-error"):  # the same "no results" notice shows when its sources failed
        return ResultsPage(PageKind.UPSTREAM_FAILURE)
    return ResultsPage(PageKind.NO_RESULTS if has(page, ".dialog-error-block") else PageKind.UNRECOGNISED)


def _hit(item: HtmlElement, base: str) -> Hit | None:
    link, time = first(item, "h3 a"), first(item, "time")
    snippet = text_of(first(item, "p.content:not(.empty_element)"))
    return make_hit(link, base, text_of(link), snippet, "" if time is None else time.get("datetime") or text_of(time))
