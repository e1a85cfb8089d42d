"""Requests that cannot change a page's text: adverts, analytics, widgets, fonts and prefetches.

`tools/update_trackers.py` writes the list of hosts.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from chromesearch.urls import host_of

# Served from the page's own host, or from one that also serves what does matter.
_EXTRA_ADDRESS = re.compile(
    r"/favicon\.ico$|/cdn-cgi/(?:rum|zaraz/|speculation)|/_vercel/(?:speed-)?insights/|/(?:matomo|piwik)\.(?:js|php)"
    r"|/(?:gtag/js|gtm\.js)\?id=|/g/collect\?v=|//fonts\.(?:googleapis\.com|bunny\.net)/css2?\?(?!.*Material)"
    r"|//(?:use|p)\.typekit\.net/"
)
_PREFETCH_HEADERS = ("purpose", "sec-purpose", "next-router-prefetch", "x-sec-purpose")


def is_extra(url: str, headers: Mapping[str, str], page_url: str) -> bool:
    """A company's hosts are no extras on its own pages."""
    if _EXTRA_ADDRESS.search(url) or any(name.lower() in _PREFETCH_HEADERS for name in headers):
        return True
    owner = _owner(host_of(url))
    return owner is not None and owner != _owner(host_of(page_url), of_page=True)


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
