"""Which engines are asked which queries."""

from __future__ import annotations

from typing import NamedTuple

from chromesearch.requests import Search
from chromesearch.search import market
from chromesearch.search.engines import chosen_engines, load_engine
from chromesearch.search.records import Engine, Query
from chromesearch.settings import SearchSettings
from chromesearch.urls import typed_domain


class Lane(NamedTuple):
    """One query, and the engines to try in turn. Lanes run side by side, and their hits are merged."""

    query: Query
    engines: list[Engine]
    pinned: bool
    is_main: bool  # the query whose overview and answer are wanted


def lanes_of(request: Search, settings: SearchSettings) -> list[Lane]:
    names, pinned = chosen_engines(request.engine, settings)
    for site in (*(request.site or ()), *(request.exclude_site or ())):
        typed_domain(site, or_suffix=True)
    lanes = []
    for text in request.queries:
        gl, hl = market.for_query(text)
        query = Query(
            text,
            gl=(request.gl or gl).lower(),
            hl=(request.hl or hl).replace("_", "-"),
            since=request.since and request.since.lower(),
            sites=tuple(request.site or ()),
            excluded_sites=tuple(request.exclude_site or ()),
            stated=tuple(name for name in ("gl", "hl", "since") if getattr(request, name)),
        )
        for order in [[name] for name in names] if pinned else [_auto_order(text, names)]:
            engines = [load_engine(name, settings.searxng_url) for name in order]
            lanes.append(Lane(query, engines, pinned, is_main=text == request.queries[0]))
    return lanes


def _auto_order(text: str, configured: list[str]) -> list[str]:
    order = list(configured)
    if market.is_chinese(text) and {"bing", "bing-cn"} <= set(order):
        first, second = sorted(map(order.index, ("bing", "bing-cn")))
        order[first], order[second] = "bing-cn", "bing"
    return order
