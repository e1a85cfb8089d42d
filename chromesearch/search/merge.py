"""Joins several ranked lists into one by reciprocal rank."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from chromesearch.results import Source
from chromesearch.search.links import canonical
from chromesearch.search.records import Hit

RANK_DAMPING = 60  # the usual constant: being in two lists outweighs being first in one


@dataclass(frozen=True)
class Ranking:
    engine: str
    query: str
    hits: Sequence[Hit]


@dataclass(frozen=True)
class Fused:
    hit: Hit
    sources: list[Source]


def fuse(lists: Sequence[Ranking]) -> list[Fused]:
    """Each page once, best first. Ties go to the earlier list, which also supplies the wording."""
    pages: dict[str, Fused] = {}
    for ranking in lists:
        counted: set[str] = set()
        for rank, hit in enumerate(ranking.hits, 1):
            key = canonical(hit.url)
            if key in counted:
                continue
            counted.add(key)
            known = pages.get(key, Fused(hit, []))
            fullest = replace(known.hit, snippet=known.hit.snippet or hit.snippet, date=known.hit.date or hit.date)
            pages[key] = Fused(fullest, [*known.sources, Source(ranking.engine, ranking.query, rank)])
    return sorted(pages.values(), key=lambda page: -sum(1 / (RANK_DAMPING + source.rank) for source in page.sources))
