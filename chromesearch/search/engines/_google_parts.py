"""Which parts of Google's page, and which of its links, are not results."""

from __future__ import annotations

import re

from lxml.html import HtmlElement

from chromesearch.search import links
from chromesearch.search.engines._common import is_ad

BOX = "[data-mcpr]"
# "People also ask" and "Things to know". Their answers hold hits, and overviews, of their own.
FOLDED_PANELS = ".related-question-pair, [data-initq], [data-ons]"
_ADS = "[data-text-ad], [data-ta-slot], [data-pla], #tads, #tadsb, #bottomads"
ASIDES = f"[role=dialog], {_ADS}, {FOLDED_PANELS}, {BOX}"
NOT_ORGANIC = f"[data-hidden], {ASIDES}"

_OWN_PATH = re.compile(r"https?://[^/]+/(?:(?:search|webhp|imgres|preferences|setprefs|url)\?|searchviewer/)")


def is_own_page(url: str) -> bool:
    """Whether this leads to another Google search. Google's home page and its other sites can be real hits."""
    return links.is_google(url) and not links.is_wrapped(url) and _OWN_PATH.match(url) is not None


def outside_link(link: HtmlElement) -> str | None:
    """Where the link leads, unless that is another Google search or an ad."""
    url = links.destination(link.get("href"), links.GOOGLE_ORIGIN)
    return None if not url or is_own_page(url) or is_ad(url) else url
