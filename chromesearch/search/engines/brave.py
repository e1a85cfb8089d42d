"""Brave Search. Country and language travel in cookies."""

from __future__ import annotations

from lxml.html import HtmlElement

from chromesearch.search.engines._common import address, distinct, locale_of, make_hit, next_by_link, with_operators
from chromesearch.search.engines._dom import first, has, lines_of, parse_html, select, text_of
from chromesearch.search.records import Hit, PageKind, Query, ResultsPage, Visit

CHALLENGE_MOST_CHARS = 1000

_ORIGIN = "https://search.brave.com"


def visit(query: Query) -> Visit:
    url = address(f"{_ORIGIN}/search", q=with_operators(query), tf=query.since and f"p{query.since[0]}")
    return Visit(url, cookies={"country": query.gl.lower(), "ui_lang": locale_of(query).lower()})


def parse(html: str, final_url: str) -> ResultsPage:
    page = parse_html(html)
    if hits := distinct(map(_hit, select(page, "[data-type=web]"))):
        return ResultsPage(PageKind.RESULTS, hits, next_page=next_by_link(page, final_url, "offset"))
    if has(page, "#bad-results-info-banner"):
        return ResultsPage(PageKind.NO_RESULTS)
    return ResultsPage(PageKind.CHALLENGE if _is_challenge(page) else PageKind.UNRECOGNISED)


def _hit(item: HtmlElement) -> Hit | None:
    link = first(item, "a[href]")
    if link is None:
        return None
    title = text_of(first(link, ".title", "[title]")) or "".join(lines_of(link)[-1:])
    description = first(item, ".generic-snippet .content", ".generic-snippet", ".snippet-description")
    snippet = text_of(description) or max(lines_of(item, select(item, "a")), key=len, default="")
    return make_hit(link, _ORIGIN, title, snippet)


def _is_challenge(page: HtmlElement) -> bool:
    """A results page puts the query in its title, so "captcha" there counts only without a search box."""
    title, text = text_of(first(page, "title")).lower(), text_of(page).lower()
    if has(page, "[name=q], #results") or len(text) > CHALLENGE_MOST_CHARS:
        return False
    return title.startswith("pow captcha") or "not a bot" in text or bool(text and "captcha" in title)
