"""DuckDuckGo. We ask for its plain page, and read any of its three layouts: plain, lite and scripted."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import takewhile

from lxml.html import HtmlElement

from chromesearch.search import links
from chromesearch.search.engines._common import (
    address,
    correction,
    distinct,
    language_of,
    make_hit,
    submit,
    with_operators,
    without_commands,
)
from chromesearch.search.engines._dates import read_date
from chromesearch.search.engines._dom import first, has, is_within, parse_html, select, text_of
from chromesearch.search.records import Hit, PageKind, Query, ResultsPage, Visit
from chromesearch.urls import host_of

_ORIGIN = "https://duckduckgo.com"
_NO_REGION = "wt-wt"
# A region is a country and a language; only these pairs exist.
_REGIONS = (  # noqa: SIM905
    "ar-es at-de au-en be-fr be-nl bg-bg br-pt ca-en ca-fr ch-de ch-fr cl-es cn-zh co-es cz-cs de-de dk-da ee-et es-es "
    "es-ca fi-fi fr-fr gr-el hk-tzh hr-hr hu-hu id-en ie-en il-en in-en is-is it-it jp-jp kr-kr lt-lt lv-lv mx-es "
    "my-en nl-nl no-no nz-en pe-es ph-en pk-en pl-pl pt-pt ro-ro ru-ru se-sv sg-en sk-sk sl-sl th-en tr-tr tw-tzh "
    "ua-uk uk-en us-en us-es vn-en xa-ar za-en"
).split()
_OWN_COUNTRY_CODES = {"gb": "uk", "sa": "xa", "si": "sl"}
_OWN_LANGUAGE_CODES = {"jp": "ja", "kr": "ko", "tzh": "zh"}


def visit(query: Query) -> Visit:
    country = _OWN_COUNTRY_CODES.get(query.gl.lower(), query.gl.lower())
    regions = [region for region in _REGIONS if region.startswith(f"{country}-")]
    exact = [region for region in regions if _OWN_LANGUAGE_CODES.get(region[3:], region[3:]) == language_of(query)]
    region = (exact or regions or [_NO_REGION])[0]
    period = query.since and query.since[0]
    url = address("https://html.duckduckgo.com/html/", q=without_commands(with_operators(query)), kl=region, df=period)
    return Visit(url, ignored=() if exact else ("hl",) if regions else ("gl", "hl"))


def parse(html: str, final_url: str) -> ResultsPage:
    page = parse_html(html)
    if has(page, '[class*="anomaly-modal"], form[action*="anomaly.js"]'):
        return ResultsPage(PageKind.CHALLENGE)
    found = distinct([*_scripted_hits(page), *_plain_hits(page), *_lite_hits(page)])
    if hits := tuple(hit for hit in found if not _is_another_search(hit.url)):
        corrected = correction(page, 'a[href*="norw=1"]')
        next_page = submit(_next_form(page), final_url)
        return ResultsPage(PageKind.RESULTS, hits, next_page=next_page, corrected_query=corrected)
    if has(page, ".no-results, .result--no-result, [data-testid=no-results]"):
        return ResultsPage(PageKind.NO_RESULTS)
    return ResultsPage(PageKind.UNRECOGNISED)


def _scripted_hits(page: HtmlElement) -> Iterator[Hit | None]:
    for item in select(page, "li[data-layout=organic]"):
        link = first(item, "a[data-testid=result-title-a]", "h2 a")
        snippet = first(item, "[data-result=snippet]")
        spans = select(snippet, "span > span:first-child") if snippet is not None else []
        dates = [span for span in spans[:1] if read_date(text_of(span))]
        yield make_hit(link, _ORIGIN, text_of(link), text_of(snippet, dates), "".join(map(text_of, dates)))


def _plain_hits(page: HtmlElement) -> Iterator[Hit | None]:
    ads = set(select(page, ".result--ad"))
    for item in select(page, "#links > div, .web-result"):
        link = first(item, "h2 a")
        if not is_within(item, ads):
            shown_date = text_of(first(item, ".result__timestamp", ".result__extras__url > span:last-child"))
            yield make_hit(link, _ORIGIN, text_of(link), text_of(first(item, ".result__snippet")), shown_date)


def _lite_hits(page: HtmlElement) -> Iterator[Hit | None]:
    """A hit is a run of table rows, from one link to the next."""
    for row in select(page, "tr:not(.result-sponsored)"):
        link = first(row, "a.result-link")
        if link is not None:
            below = list(takewhile(lambda later: not has(later, "a.result-link"), row.itersiblings()))
            snippet, shown_date = (
                "".join(text_of(first(later, selector)) for later in below)
                for selector in (".result-snippet", ".timestamp")
            )
            yield make_hit(link, _ORIGIN, text_of(link), snippet, shown_date)


def _is_another_search(url: str) -> bool:
    return host_of(url) == "duckduckgo.com" and links.parameter(url, "q") is not None


def _next_form(page: HtmlElement) -> HtmlElement | None:
    """The form that carries the token for the next page. The one that goes back has no `nextParams`."""
    forms = [
        form for form in select(page, "form") if has(form, "input[name=s]") and has(form, "input[name=nextParams]")
    ]
    return forms[-1] if forms else None
