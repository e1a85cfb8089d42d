"""What every engine does alike: wording a query, making hits, finding the next page."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import islice
from urllib.parse import urlencode

from lxml.html import HtmlElement

from chromesearch.search import links
from chromesearch.search.engines._dates import read_date, split_date
from chromesearch.search.engines._dom import is_within, select, shown, text_of
from chromesearch.search.records import Hit, Query, Visit
from chromesearch.urls import host_of

_AD_CLICK = re.compile(
    r"https?://(?:[\w-]+\.)*(?:google\.[a-z.]+/(?:aclk|pagead/)|googleadservices\.com/|bing\.com/acl(?:ic)?k"
    r"|duckduckgo\.com/y\.js|search\.brave\.com/a/redirect|baidu\.com/baidu\.php)"
)
# "!w", "w!" and a leading backslash leave the engine; ":is" and "<3" set SearXNG's language and time limit.
_COMMAND = re.compile(r"(?<!\S)(?:[!:]\S*|\S+!|<\d+)(?!\S)|^\\\S*")
_NOTICE_DEPTH = 3


def with_operators(query: Query) -> str:
    """The query's text with its sites, in the syntax that all the engines share."""
    sites = " OR ".join(f"site:{site}" for site in query.sites)
    parts = [query.text, f"({sites})" if len(query.sites) > 1 else sites]
    return " ".join(filter(None, parts + [f"-site:{site}" for site in query.excluded_sites]))


def without_commands(text: str) -> str:
    """Single quotes make a command a word, without making it a phrase or ending one."""
    return _COMMAND.sub(r"'\g<0>'", text)


def language_of(query: Query) -> str:
    """`hl` without its region."""
    return query.hl.partition("-")[0].lower()


def locale_of(query: Query) -> str:
    return f"{language_of(query)}-{query.gl.upper()}"


def address(page: str, **parameters: str | None) -> str:
    return f"{page}?{urlencode({name: value for name, value in parameters.items() if value}, errors='replace')}"


def make_hit(link: HtmlElement | None, base: str, title: str, snippet: str, shown_date: str = "") -> Hit | None:
    """None for an ad, or a link that leads nowhere on the web."""
    url = links.destination(link.get("href"), base) if link is not None else None
    if not url or not title or is_ad(url):
        return None
    date, snippet = split_date(snippet)
    return Hit(title, url, snippet, date or read_date(shown_date))


def is_ad(url: str) -> bool:
    return _AD_CLICK.match(url) is not None


def correction(page: HtmlElement, way_back: str) -> str | None:
    """What was searched for instead. Such a notice names that, then links back to the words that were typed.

    `way_back` selects that link, which a mere "did you mean" lacks.
    """
    for link in shown(page, way_back)[:1]:
        for notice in islice(link.iterancestors(), _NOTICE_DEPTH):
            for selector in ("a", "strong, b"):
                if named := [one for one in shown(notice, selector) if not is_within(one, {link})]:
                    return text_of(named[0]) or None
    return None


def distinct(hits: Iterable[Hit | None]) -> tuple[Hit, ...]:
    by_url: dict[str, Hit] = {}
    for hit in filter(None, hits):
        by_url.setdefault(hit.url, hit)
    return tuple(by_url.values())


def next_by_link(page: HtmlElement, url: str, counter: str) -> Visit | None:
    """The link to this same search with the next higher value of the paging parameter `counter`."""
    current = _number(links.parameter(url, counter))
    later = {}
    for link in select(page, f'a[href*="{counter}="]'):
        target = links.absolute(link.get("href"), url) or ""
        position = _number(links.parameter(target, counter))
        if position > current and target.partition("?")[0] == url.partition("?")[0]:
            later[position] = target
    return Visit(later[min(later)]) if later else None


def submit(form: HtmlElement | None, url: str) -> Visit | None:
    """What pressing a paging form's button would ask for. A form that leads to another site is not followed."""
    if form is None:
        return None
    action = links.absolute(form.get("action") or url, url)
    if not action or host_of(action).split(".")[-2:] != host_of(url).split(".")[-2:]:
        return None
    fields = {field.get("name", ""): field.get("value", "") for field in select(form, "input[type=hidden][name]")}
    if form.get("method", "").lower() == "post":
        return Visit(action, form=fields)
    return Visit(f"{action.partition('?')[0]}?{urlencode(fields)}")


def _number(text: str | None) -> int:
    return int(text) if text and re.fullmatch(r"[0-9]{1,6}", text) else 0
