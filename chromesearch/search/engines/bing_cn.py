"""Bing's site for mainland China, which answers there without a proxy. Its pages are Bing's."""

from __future__ import annotations

from chromesearch.search.engines import bing
from chromesearch.search.engines._common import language_of
from chromesearch.search.records import Query, Visit

EMPTY_IS_TRUSTED = False

parse = bing.parse


def visit(query: Query) -> Visit:
    international_index = None if language_of(query) == "zh" else "1"
    return bing.visit(query, "https://cn.bing.com", ensearch=international_index)
