"""Bing. It can refuse quietly, with an empty page or with hits that ignore the query."""

from __future__ import annotations

from datetime import date

from lxml.html import HtmlElement

from chromesearch.search import links
from chromesearch.search.engines._common import (
    address,
    correction,
    distinct,
    locale_of,
    make_hit,
    next_by_link,
    with_operators,
)
from chromesearch.search.engines._dates import read_date
from chromesearch.search.engines._dom import first, has, is_within, lines_of, parse_html, select, text_of
from chromesearch.search.records import Hit, PageKind, Query, ResultsPage, Visit

EMPTY_IS_TRUSTED = False
HAS_NEWS = True

_ORIGIN = "https://www.bing.com"
_PERIODS = {"day": "ez1", "week": "ez2", "month": "ez3"}
_NEWS_PERIODS = {"day": 'interval="7"', "week": 'interval="8"', "month": 'interval="9"'}
_DAYS_IN_YEAR = 365


def visit(query: Query, origin: str = _ORIGIN, **extra: str | None) -> Visit:
    asked = {"q": with_operators(query), "mkt": locale_of(query), "setlang": query.hl, **extra}
    if query.news:
        period = _NEWS_PERIODS.get(query.since or "")
        return Visit(address(f"{origin}/news/search", **asked, qft=period), ignored=() if period else ("since",))
    filters = f'ex1:"{_period(query.since)}"' if query.since else None
    return Visit(address(f"{origin}/search", **asked, filters=filters))


def parse(html: str, final_url: str) -> ResultsPage:
    page = parse_html(html)
    if has(page, "li.b_no") and not has(page, "li.b_algo"):
        return ResultsPage(PageKind.NO_RESULTS)
    if hits := distinct(map(_hit, _items(page))):
        corrected = correction(page, "#sp_recourse a, .sp_recourse a")
        return ResultsPage(PageKind.RESULTS, hits, next_page=_next_page(page, final_url), corrected_query=corrected)
    if "/news/search?" in final_url and (hits := distinct(map(_story, select(page, ".news-card, .newsitem")))):
        return ResultsPage(PageKind.RESULTS, hits)
    if has(page, ".captcha, .cf-turnstile, #turnstile-widget") and not has(page, "#b_results"):
        return ResultsPage(PageKind.CHALLENGE)
    return ResultsPage(PageKind.UNRECOGNISED)


def _period(since: str) -> str:
    """A year has no code of its own, only a range in days since 1970."""
    today = (date.today() - date(1970, 1, 1)).days
    return _PERIODS.get(since, f"ez5_{today - _DAYS_IN_YEAR}_{today}")


def _items(page: HtmlElement) -> list[HtmlElement]:
    items = select(page, "li.b_algo") or [item for item in select(page, "ol > li") if has(item, "cite")]
    unwanted = set(select(page, ".b_ad, .b_ans, #b_context"))
    return [item for item in items if not is_within(item, unwanted)]


def _hit(item: HtmlElement) -> Hit | None:
    heading = first(item, "h2")
    if heading is None:
        return None
    link = next(heading.iterancestors("a"), first(heading, "a[href]"))
    beside = {heading, *select(item, "cite, .b_tpcn, .b_attribution, .algoSlug_icon")}
    snippet = text_of(first(item, ".b_caption p", "p"), beside) or max(lines_of(item, beside), key=len, default="")
    return make_hit(link, _ORIGIN, text_of(heading), snippet)


def _story(card: HtmlElement) -> Hit | None:
    """It shows its age as "14h", and spells it out in a label."""
    link = first(card, "a.title[href]")
    ages = [age for span in select(card, ".source span") for age in (span.get("aria-label", ""), text_of(span))]
    shown_date = next(filter(read_date, ages), "")
    return make_hit(link, _ORIGIN, text_of(link), text_of(first(card, ".snippet")), shown_date)


def _next_page(page: HtmlElement, url: str) -> Visit | None:
    link = first(page, "a.sb_pagN[href]")
    target = links.absolute(link.get("href"), url) if link is not None else None
    return Visit(target) if target and links.on_site(target, "bing.com") else next_by_link(page, url, "first")
