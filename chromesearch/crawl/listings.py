"""The lists that a site gives of its own pages: llms.txt and sitemaps."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import AsyncIterator
from urllib.parse import urljoin

from lxml import etree
from msgspec.structs import replace

from chromesearch.crawl.guest import Guest
from chromesearch.read.bounds import is_allowed, robots_of, site_key
from chromesearch.read.document import Document
from chromesearch.results import Kind

_LISTED = re.compile(r"\[([^\]\n]*)\]\(<?([^)\s>]+)>?\)(.*)")
_MOST_SITEMAPS = 20


async def listed_pages(guest: Guest) -> AsyncIterator[tuple[str, str, str]]:
    """Each page's address, title and description. They may lie outside the crawl."""
    folder = guest.bounds.folder
    for url in dict.fromkeys((f"{folder}llms.txt", urljoin(folder, "/llms.txt"))):
        if text := await _text_of(guest, url):
            for title, link, description in _LISTED.findall(text):
                yield urljoin(url, link), title, description
            break
    declared = list(robots_of(guest.bounds.robots).sitemaps)
    usual = [f"{folder}sitemap.xml", *([] if declared else [urljoin(folder, "/sitemap.xml")])]
    # An index may name hundreds, and those with the folder's own name in theirs are the likeliest.
    own = folder.rstrip("/").rpartition("/")[2]
    waiting, seen = deque(sorted(declared, key=lambda url: own not in url) + usual), set[str]()
    while waiting and len(seen) < _MOST_SITEMAPS:
        if (url := urljoin(folder, waiting.popleft())) in seen or site_key(url) != site_key(folder):
            continue
        seen.add(url)
        is_index, links = _entries(await _text_of(guest, url))
        if is_index:
            waiting.extendleft(sorted(links, key=lambda link: own not in link)[::-1])
            continue
        for link in links:
            yield link, "", ""


async def _text_of(guest: Guest, url: str) -> str:
    if not is_allowed(guest.bounds, url):
        return ""
    read = await guest.read(url, replace(guest.bounds, may_leave=True))
    return read.text if isinstance(read, Document) and read.kind == Kind.TEXT else ""


def _entries(sitemap: str) -> tuple[bool, list[str]]:
    """Whether it is an index of sitemaps, and its addresses."""
    if not sitemap.lstrip().startswith("<"):
        return False, re.findall(r"^https?://\S+", sitemap, re.MULTILINE)
    parser = etree.XMLParser(recover=True, resolve_entities=False, encoding="utf-8")
    if (root := etree.fromstring(sitemap.strip().encode(errors="replace"), parser)) is None:
        return False, []
    links = [(entry.findtext("{*}loc") or "").strip() for entry in root.iterchildren("{*}url", "{*}sitemap")]
    return str(root.tag).endswith("sitemapindex"), list(filter(None, links))
