"""What Google says above its hits when it did not search for the query as it was typed."""

from __future__ import annotations

import re
from urllib.parse import parse_qs, urlsplit

from lxml.html import HtmlElement

from chromesearch.search import links
from chromesearch.search.engines._common import correction
from chromesearch.search.engines._dom import from_on, is_within, lines_before, select, text_of
from chromesearch.search.engines._google_parts import NOT_ORGANIC
from chromesearch.search.records import Loosening

MOST_WORDS = 32

_QUOTES = re.compile('["“”„]')
_NOT_A_NOTICE = f"{NOT_ORGANIC}, form, [role=navigation], [role=list], [data-attrid], [data-md], a:has([role=heading])"
_WORDINGS = {
    Loosening.QUOTES: re.compile(r"\(without quotes\)"),
    Loosening.LATER_WORDS: re.compile(r"limit queries to \d+ words"),
    Loosening.POOR_MATCHES: re.compile(r"did not match any documents|aren.t (m?any) (great|good) matches"),
}


def read_notices(page: HtmlElement, first_hit: HtmlElement, url: str) -> tuple[str | None, tuple[Loosening, ...]]:
    """The query that was searched for instead, and how it was loosened."""
    asked, skipped = _query_of(url), set(select(page, _NOT_A_NOTICE))
    said = lines_before(page, first_hit, skipped)
    found = {kind for kind, wording in _WORDINGS.items() if any(map(wording.search, said))}
    # Whatever the language, one notice links to the query without its quotes, and the other names the limit.
    if unquoted := _offered_unquoted(page, asked, {*skipped, *from_on(first_hit)}):
        found.add(Loosening.QUOTES)
    if len(asked.split()) > MOST_WORDS and any(str(MOST_WORDS) in line and asked not in line for line in said):
        found.add(Loosening.LATER_WORDS)
    return correction(page, 'a[href*="nfpr=1"]:not([href*="start="])') or unquoted, tuple(sorted(found))


def _offered_unquoted(page: HtmlElement, asked: str, skipped: set[HtmlElement]) -> str | None:
    bare = _QUOTES.sub(" ", asked).split()
    for link in select(page, 'a[href*="/search?"]:not([href*="spell=1"])') if _QUOTES.search(asked) else ():
        offered = _query_of(links.absolute(link.get("href"), links.GOOGLE_ORIGIN) or "")
        if offered.split() == bare == text_of(link).split() and not is_within(link, skipped):
            return offered
    return None


def _query_of(url: str) -> str:
    return "".join(parse_qs(urlsplit(url).query).get("q", [])[:1])
