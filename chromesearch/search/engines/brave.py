"""Brave Search. Country and language travel in cookies."""

from __future__ import annotations

from lxml.html import HtmlElement

from chromesearch.search.engines._common import (
    address,
    correction,
    distinct,
    language_of,
    locale_of,
    make_hit,
    next_by_link,
    with_operators,
    without_commands,
)
from chromesearch.search.engines._dom import first, has, lines_of, parse_html, select, shown, text_of
from chromesearch.search.records import Hit, Loosening, PageKind, Query, ResultsPage, Visit

CHALLENGE_MOST_CHARS = 1000

_ORIGIN = "https://search.brave.com"
_COUNTRIES = (  # noqa: SIM905
    "ar at au be br ca ch cl cn de dk es fi fr gb hk id in it jp kr mx my nl no nz ph pl pt ru sa se tr tw us za"
).split()
# The first of each language is its default.
_LANGUAGES = (  # noqa: SIM905
    "az bg br ca cs cy da de-de el en-us en-ca en-gb en-in es et eu fi-fi fr-fr fr-ca gl hr hu id it ja-jp ka ko lt lv "
    "ms nb nl pl pt-br ro ru sk sl sq-al sr sv sw-ke th tr uk vi zh zh-tw"
).split()


def visit(query: Query) -> Visit:
    text = without_commands(with_operators(query))
    url = address(f"{_ORIGIN}/search", q=text, tf=query.since and f"p{query.since[0]}")
    spoken = [one for one in _LANGUAGES if one.partition("-")[0] == language_of(query)]
    language = next((one for one in (query.hl.lower(), locale_of(query).lower()) if one in spoken), None)
    is_known = query.gl in _COUNTRIES
    cookies = {"country": query.gl if is_known else "all", "ui_lang": language or (spoken or ["en-us"])[0]}
    return Visit(url, cookies, ignored=("gl",) * (not is_known) + ("hl",) * (not spoken))


def parse(html: str, final_url: str) -> ResultsPage:
    page = parse_html(html)
    if hits := distinct(map(_hit, select(page, "[data-type=web]"))):
        return ResultsPage(
            PageKind.RESULTS,
            hits,
            next_page=next_by_link(page, final_url, "offset"),
            corrected_query=correction(page, 'a[href*="spellcheck=0"]:not([href*="offset="]), #altered-query a ~ a'),
            loosenings=_loosenings(page),
        )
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


def _loosenings(page: HtmlElement) -> tuple[Loosening, ...]:
    """The same box also says that operators were applied, so only its English wording can be told apart."""
    if "operators were not applied" in text_of(page, select(page, ".snippet, [data-type], head, form")).lower():
        return (Loosening.OPERATORS,)
    return (Loosening.POOR_MATCHES,) if shown(page, "#bad-results-info-banner") else ()


def _is_challenge(page: HtmlElement) -> bool:
    """A results page puts the query in its title, so "captcha" there counts only without a search box."""
    title, text = text_of(first(page, "title")).lower(), text_of(page).lower()
    if has(page, "[name=q], #results") or len(text) > CHALLENGE_MOST_CHARS:
        return False
    return title.startswith("pow captcha") or "not a bot" in text or bool(text and "captcha" in title)
