"""Requests that cannot change a page's text: adverts, analytics, widgets, fonts and prefetches.

`tools/update_trackers.py` writes the list of hosts.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

from chromesearch.urls import host_of

# Served from the page's own host, or from one that also serves what does matter.
_EXTRA_ADDRESS = re.compile(
    r"/favicon\.ico$|/cdn-cgi/(?:rum|zaraz/|speculation)|/_vercel/(?:speed-)?insights/|/(?:matomo|piwik)\.(?:js|php)"
    r"|/(?:gtag/js|gtm\.js)\?id=|/g/collect\?v=|//fonts\.(?:googleapis\.com|bunny\.net)/css2?\?(?!.*Material)"
    r"|//(?:use|p)\.typekit\.net/|//static\.cloudflareinsights\.com/|\.webmanifest(?:$|\?)"
)
# Video players, and the loaders of chat, share and accessibility buttons. Their makers' other hosts serve help pages.
_WIDGET = re.compile(
    r"https?://(?:client\.crisp\.chat|widget\.intercom\.io|embed\.tawk\.to|js\.driftt\.com|cdn\.livechatinc\.com"
    r"|code\.tidio\.co|static\.zdassets\.com/ekr|wchat\.freshchat\.com|beacon-v2\.helpscout\.net|static\.olark\.com"
    r"|js\.usemessages\.com|static\.addtoany\.com|platform-api\.sharethis\.com|s7\.addthis\.com|acsbapp\.com/apps"
    r"|cdn\.userway\.org|www\.youtube(?:-nocookie)?\.com/embed|player\.vimeo\.com/video)/"
)
_CONSENT_MANAGER = re.compile(
    r"https?://(?:[\w-]+\.)*(?:cookielaw\.org|(?:cdn[\w-]*|geolocation)\.onetrust\.com|consent(?:cdn)?\.cookiebot\.\w+"
    r"|consent\.trustarc\.com|(?:app|api|cmp)\.usercentrics\.eu|privacy-center\.org|privacy-mgmt\.com|cmp\.osano\.com"
    r"|cdn-cookieyes\.com|cmp\.inmobi\.com|fundingchoicesmessages\.google\.com|cdn\.cookie-script\.com)/"
)
_POLICY_PAGE = re.compile(r"cookie|privac|polic|consent|datenschutz|confidentialit|legal", re.IGNORECASE)
# Next.js, Gatsby and Nuxt fetch the data of each linked page, and do not always say that it is a prefetch.
_DATA_OF_PAGE = re.compile(r"/_next/data/[^/]+(/.+)\.json$|/page-data(/.+)/page-data\.json$|^(/.+)/_payload\.json$")
_PREFETCH_HEADERS = ("purpose", "sec-purpose", "next-router-prefetch", "x-sec-purpose")


def is_extra(url: str, headers: Mapping[str, str], page_url: str) -> bool:
    """A company's hosts are no extras on its own pages."""
    if _EXTRA_ADDRESS.search(url) or _WIDGET.match(url) or any(name.lower() in _PREFETCH_HEADERS for name in headers):
        return True
    owner = _owner(host_of(url))
    return owner is not None and owner != _owner(host_of(page_url), of_page=True)


def is_aside(url: str, page_url: str) -> bool:
    """Whether a page may need it, but hardly for its text. A consent manager does write a policy's list of cookies."""
    if _CONSENT_MANAGER.match(url):
        return not _POLICY_PAGE.search(page_url)
    data = _DATA_OF_PAGE.search(urlsplit(url).path)
    name = data[data.lastindex].rpartition("/")[2] if data and data.lastindex else None
    return name is not None and name not in (urlsplit(page_url).path.strip("/") or "index").split("/")


def _owner(host: str, of_page: bool = False) -> int | None:
    labels, (trackers, homes) = host.split("."), _lists()
    for start in range(len(labels) - 1):
        domain = ".".join(labels[start:])
        if (owner := (homes if of_page else trackers).get(domain)) is not None:
            return owner
    return None


@cache
def _lists() -> tuple[dict[str, int], dict[str, int]]:
    """Each line is one company: its tracking hosts, a bar, then its other domains."""
    trackers: dict[str, int] = {}
    homes: dict[str, int] = {}
    for company, line in enumerate(Path(__file__).with_name("trackers.txt").read_text("utf-8").splitlines()):
        if not line.startswith("#"):
            tracking, _, other = line.partition("|")
            trackers.update(dict.fromkeys(tracking.split(), company))
            homes.update(dict.fromkeys((*tracking.split(), *other.split()), company))
    return trackers, homes
