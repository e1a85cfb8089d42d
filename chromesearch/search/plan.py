"""Which engines are asked which queries."""

from __future__ import annotations

from typing import NamedTuple

from chromesearch.outcomes import usage
from chromesearch.requests import Search
from chromesearch.search import market
from chromesearch.search.engines import chosen_engines, load_engine, news_engines
from chromesearch.search.records import Engine, Query
from chromesearch.settings import SearchSettings
from chromesearch.urls import typed_domain


class Lane(NamedTuple):
    """One query, and the engines to try in turn. Lanes run side by side, and their hits are merged."""

    query: Query
    engines: list[Engine]
    pinned: bool
    is_main: bool  # the query whose overview and answer are wanted
    last_resorts: list[Engine]  # for when the others are out of reach


def lanes_of(request: Search, settings: SearchSettings) -> list[Lane]:
    names, pinned = chosen_engines(request.engine, settings)
    names = _with_news(names, pinned) if request.news else names
    engines = {name: load_engine(name, settings.searxng_url) for name in names}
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
            news=request.news,
        )
        is_chinese = market.is_chinese(text) or query.hl.lower().startswith("zh")
        for order in [[name] for name in names] if pinned else [_for_china(names) if is_chinese else names]:
            held_back = [name for name in order if name == "baidu" and not is_chinese and len(order) > 1]
            first = [engines[name] for name in order if name not in held_back]
            lanes.append(Lane(query, first, pinned, text == request.queries[0], [engines[name] for name in held_back]))
    return lanes


def _with_news(names: list[str], pinned: bool) -> list[str]:
    able = news_engines(names)
    if not able or (pinned and able != names):
        unable = ", ".join(name for name in names if name not in able)
        raise usage(f"--news does not work with {unable}. Choose from {', '.join(news_engines())} with --engine.")
    return able


def _for_china(configured: list[str]) -> list[str]:
    """Bing gives way to the mainland's own engines, in the places that the three of them have."""
    rivals = [name for name in configured if name in ("bing", "bing-cn", "baidu")]
    reordered = iter(sorted(rivals, key=lambda name: name == "bing"))
    return [next(reordered) if name in rivals else name for name in configured]
