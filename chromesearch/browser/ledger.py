"""The requests and workers of a tab that have started and not finished.

A request is entered when it pauses. Its end is learnt from the timings of the frame that made it, since Chrome's
own network events would multiply the messages by seven.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable
from enum import StrEnum, auto
from typing import NamedTuple

# A time or a random token, added so that no cache answers.
_CACHE_BUSTER = re.compile(r"(?<=[?&])(?:(?:_|t|ts|cb|r|rnd|rand|random|nocache)=[^&]*|[^&=]*=?(?:\d{10,}|0\.\d{6,}))")


class Load(StrEnum):
    SCRIPT = auto()
    STYLE = auto()
    DATA = auto()
    STREAM = auto()  # data with no end
    FRAME = auto()
    WORKER = auto()  # one that is computing
    ASIDE = auto()  # a consent manager or another page's data, which only an unfinished page may be waiting for
    EXTRA = auto()  # an image or a tracker, which cannot change the text


class Entry(NamedTuple):
    id: str
    load: Load
    url: str
    frame: str
    route: str = ""  # the same for each repeat of a request


def route_of(method: str, url: str, body: str) -> str:
    return f"{method} {_CACHE_BUSTER.sub('', url)} {hash(body)}"


class Ledger:
    def __init__(self) -> None:
        self._open: dict[str, Entry] = {}
        self._closed: list[Entry] = []

    def enter(self, entry: Entry) -> None:
        self._open[entry.id] = entry

    def reclass(self, entry_id: str, load: Load) -> None:
        if entry := self._open.get(entry_id):
            self._open[entry_id] = entry._replace(load=load)

    def close(self, finished: Callable[[Entry], bool]) -> None:
        for entry in list(filter(finished, self._open.values())):
            self._closed.append(self._open.pop(entry.id))

    def close_timed(self, urls: Iterable[str]) -> None:
        """One entry for each timing, oldest first. A timing with no entry is of something refused or kept in memory."""
        left = Counter(url.partition("#")[0] for url in urls)

        def is_timed(entry: Entry) -> bool:
            timed = left[entry.url] > 0 and entry.load not in (Load.FRAME, Load.WORKER)
            left[entry.url] -= timed
            return timed

        self.close(is_timed)

    def open_in(self, belongs: Callable[[str], bool]) -> tuple[Entry, ...]:
        return tuple(entry for entry in self._open.values() if belongs(entry.frame))

    def take_closed(self, belongs: Callable[[str], bool]) -> tuple[Entry, ...]:
        """Those that closed since the last time."""
        taken = tuple(entry for entry in self._closed if belongs(entry.frame))
        self._closed = [entry for entry in self._closed if not belongs(entry.frame)]
        return taken

    def clear(self) -> None:
        self._open.clear()
        self._closed.clear()
