"""Baidu. Its links are wrapped, but each hit's block names the true address in `mu`."""

from __future__ import annotations

import time

from lxml.html import HtmlElement

from chromesearch.search import links
from chromesearch.search.engines._common import (
    address,
    correction,
    distinct,
    is_ad,
    language_of,
    next_by_link,
    with_operators,
)
from chromesearch.search.engines._dates import read_date, split_date
from chromesearch.search.engines._dom import first, has, lines_of, parse_html, select, shown, text_of
from chromesearch.search.records import Hit, PageKind, Query, ResultsPage, Visit
from chromesearch.urls import host_of

HAS_NEWS = True

_ORIGIN = "https://www.baidu.com"
_DAYS = {"day": 1, "week": 7, "month": 30, "year": 365}
_SECONDS_IN_DAY = 86_400
_NO_ADDRESS = "nourl.ubs.baidu.com"  # in the `mu` of Baidu's own boxes


def visit(query: Query) -> Visit:
    text = with_operators(query)
    ignored = ("gl",) * (query.gl != "cn") + ("hl",) * (language_of(query) != "zh")
    if query.news:
        return Visit(address(f"{_ORIGIN}/s", tn="news", word=text, ie="utf-8"), ignored=(*ignored, "since"))
    now = int(time.time())
    period = query.since and f"stf={now - _DAYS[query.since] * _SECONDS_IN_DAY},{now}|stftype=1"
    return Visit(address(f"{_ORIGIN}/s", wd=text, ie="utf-8", gpc=period), ignored=ignored)


def parse(html: str, final_url: str) -> ResultsPage:
    page = parse_html(html)
    if hits := distinct(map(_hit, shown(page, "[tpl][mu]", "[data-hidden], #content_right"))):
        corrected = correction(page, "#super_se_tip a") if "仍然搜索" in text_of(first(page, "#super_se_tip")) else None
        next_page = next_by_link(page, final_url, "pn")
        return ResultsPage(PageKind.RESULTS, hits, next_page=next_page, corrected_query=corrected)
    if has(page, ".content_none, #noresult"):
        return ResultsPage(PageKind.NO_RESULTS)
    is_challenge = host_of(final_url) == "wappass.baidu.com" or text_of(first(page, "title")) == "百度安全验证"
    return ResultsPage(PageKind.CHALLENGE if is_challenge else PageKind.UNRECOGNISED)


def _hit(block: HtmlElement) -> Hit | None:
    """Translations and generated answers have a heading too, but no link in it."""
    link, url = first(block, "h3 a[href]"), links.destination(block.get("mu"), "")
    if not url or not (title := text_of(link)) or link is None or host_of(url) == _NO_ADDRESS:
        return None
    if is_ad(link.get("href", "")) or has(block, "[data-tuiguang]"):
        return None
    dates = [span for span in select(block, "span") if read_date(text_of(span))][:1]
    beside = {*dates, *select(block, "h3, a")}
    snippet = text_of(first(block, "[data-module=abstract]"), dates) or max(
        lines_of(block, beside), key=len, default=""
    )
    date, snippet = (read_date(text_of(dates[0])), snippet) if dates else split_date(snippet)
    return Hit(title, url, snippet, date)
