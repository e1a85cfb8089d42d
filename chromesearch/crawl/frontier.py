"""The pages that a crawl knows of, and which comes next."""

from __future__ import annotations

import heapq
from collections import Counter
from itertools import count

from chromesearch.crawl.addresses import address_of, is_runaway, key_of, may_hold_text, series_of
from chromesearch.read.bounds import refusal
from chromesearch.requests import Bounds

_MOST_OF_A_SERIES = 4
_MOST_KNOWN = 200_000


class Frontier:
    """The most promising first; of equals, the one that was found first."""

    def __init__(self, bounds: Bounds) -> None:
        self._bounds = bounds
        self._waiting: dict[str, tuple[str, float]] = {}  # by key
        self._closed: set[str] = set()
        self._queue: list[tuple[float, int, str]] = []
        self._series: Counter[str] = Counter()
        self._order = count()

    def __len__(self) -> int:
        return len(self._waiting)

    def offer(self, link: str, promise: float, label: str = "", source: str = "", is_next: bool = False) -> str | None:
        """Its address, if it is new or more promising than before."""
        try:
            key = key_of(url := address_of(link, self._bounds.folder))
        except ValueError:  # it cannot be split
            return None
        if key in self._closed or len(self._waiting) >= _MOST_KNOWN:
            return None
        if key in self._waiting:
            url, before = self._waiting[key]
            if promise <= before:
                return None
        elif not self._admits(url, label, source, is_next):
            return None
        self._waiting[key] = url, promise
        heapq.heappush(self._queue, (-promise, next(self._order), key))
        return url

    def take(self) -> str | None:
        while self._queue:
            if (key := heapq.heappop(self._queue)[2]) in self._waiting:
                self._closed.add(key)
                return self._waiting.pop(key)[0]
        return None

    def close(self, url: str) -> bool:
        """Whether it was still open."""
        self._waiting.pop(key := key_of(url), None)
        was_open = key not in self._closed
        self._closed.add(key)
        return was_open

    def _admits(self, url: str, label: str, source: str, is_next: bool) -> bool:
        if not may_hold_text(url) or refusal(self._bounds, url, label) or is_runaway(url):
            return False
        if source and (series := series_of(url, source, is_next)):
            self._series[series] += 1
            return self._series[series] <= _MOST_OF_A_SERIES
        return True
