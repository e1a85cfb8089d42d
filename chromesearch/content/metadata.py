"""Finds a page's title, site name, byline and date."""

from __future__ import annotations

import html
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any

from chromesearch.content.tree import Page, one_line

MAX_BYLINE_LENGTH = 200

_AUTHOR_META = ("author", "article:author", "citation_author", "dc.creator", "parsely-author", "sailthru.author", "byl")
_DATE_META = (
    "article:published_time", "datepublished", "citation_publication_date", "citation_date", "dc.date.issued",
    "dc.date", "dcterms.date", "parsely-pub-date", "pubdate", "publishdate", "publish-date", "date",
)  # fmt: skip
_DATE = re.compile(r"(?<!\d)((?:19|20)\d\d)\s?[-/.年년]\s?(\d\d?)\s?[-/.月월]\s?(\d\d?)(?!\d)")
_BY = re.compile(r"^by:?\s+", re.IGNORECASE)

Entity = dict[str, Any]


@dataclass(frozen=True)
class Metadata:
    """What the page declares. `kinds` holds its Open Graph and schema.org types, in lower case."""

    title: str | None
    site_name: str | None
    byline: str | None
    published: str | None
    kinds: str
    is_locked: bool  # for some readers; a subscriber gets the whole text under the same declaration
    word_count: int

    @property
    def declares_article(self) -> bool:
        return "article" in self.kinds or "blogposting" in self.kinds or "news" in self.kinds.split()


def read_metadata(page: Page) -> Metadata:
    entities = list(_entities(page.linked_data))
    by_id = {entity["@id"]: entity for entity in entities if isinstance(entity.get("@id"), str)}
    works = [entity for entity in entities if re.search("article|posting|report|recipe|webpage", _kind(entity))]
    works.sort(key=lambda entity: "webpage" in _kind(entity))
    sites = [_names(work.get("publisher"), by_id) for work in works]
    sites += [_names(entity, by_id) for entity in entities if _kind(entity) == "website"]
    authors = [_names(work.get("author"), by_id) for work in works] + [page.meta.get(name, "") for name in _AUTHOR_META]
    dates = [str(work.get("datePublished", "")) for work in works] + [page.meta.get(name, "") for name in _DATE_META]
    counts = (str(work.get("wordCount")) for work in works)
    return Metadata(
        title=page.title
        or _first([page.meta.get("og:title", ""), *(n.text() for n in page.root.walk() if n.tag == "h1")]),
        site_name=_first([page.meta.get("og:site_name", ""), *sites, page.meta.get("application-name", "")]),
        byline=_first([_BY.sub("", name) for name in authors if "://" not in name and len(name) <= MAX_BYLINE_LENGTH]),
        published=next(filter(None, map(iso_date, dates)), None),
        kinds=" ".join([page.meta.get("og:type", "").lower(), *map(_kind, entities)]),
        is_locked=page.meta.get("article:content_tier") == "locked"
        or any(str(work.get("isAccessibleForFree")).lower() == "false" for work in works),
        word_count=next((int(count) for count in counts if count.isdecimal() and len(count) < 9), 0),
    )


def iso_date(text: str) -> str | None:
    if not (found := _DATE.search(text)):
        return None
    try:
        return date(*map(int, found.groups())).isoformat()
    except ValueError:
        return None


def _first(texts: list[str]) -> str | None:
    return next(filter(None, (one_line(html.unescape(text)) for text in texts)), None)


def _entities(scripts: list[str]) -> Iterator[Entity]:
    for script in scripts:
        try:
            pending = [json.loads(script, strict=False)]
        except (ValueError, RecursionError):
            continue
        for value in pending:
            if isinstance(value, list):
                pending += value
            elif isinstance(value, dict):
                yield value
                pending += [value.get("@graph"), value.get("mainEntity")]


def _kind(entity: Entity) -> str:
    return str(entity.get("@type", "")).lower()


def _names(value: object, by_id: dict[str, Entity]) -> str:
    names = []
    for item in value if isinstance(value, list) else [value]:
        name = (item.get("name") or by_id.get(str(item.get("@id")), {}).get("name")) if isinstance(item, dict) else item
        if isinstance(name, str) and name.strip():
            names.append(name.strip())
    return ", ".join(dict.fromkeys(names))
