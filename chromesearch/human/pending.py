"""Checks that wait for a person, each with the request to repeat afterwards. On disk, since a keeper may be brief."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import astuple

from chromesearch.options import parse, values_of
from chromesearch.outcomes import Challenge
from chromesearch.requests import Fetch, Search
from chromesearch.store.record import read_record, write_record
from chromesearch.urls import host_of

_KEPT_SECONDS = 3600
_MOST = 50


class Waiting(NamedTuple):
    challenge: Challenge
    request: Search | Fetch


class _Entry(Struct):
    at: float
    challenge: tuple[str, str | None, bool, str | None]
    verb: str
    values: dict[str, object]  # a fetch's addresses are in `urls`

    @property
    def waiting(self) -> Waiting:
        if self.verb == Search.verb:
            return Waiting(Challenge(*self.challenge), parse(Search, self.values))
        urls = self.values["urls"]
        url = urls[0] if isinstance(urls, list) and len(urls) == 1 else urls
        return Waiting(Challenge(*self.challenge), parse(Fetch, self.values | {"url": url}))


def wall_of(challenge: Challenge) -> str:
    """Calls that meet the same wall share one window."""
    return challenge.engine or host_of(challenge.url)


class Pending:
    def __init__(self, root: Path) -> None:
        self._path = root / "pending.json"
        self._entries = read_record(self._path, dict[str, _Entry]) or {}

    def add(self, request: Search | Fetch, challenges: Sequence[Challenge], in_its_pages: bool) -> None:
        """A walled page is fetched again by itself, whichever call led to it."""
        verb = Fetch.verb if in_its_pages else request.verb
        for wall in dict.fromkeys(map(wall_of, challenges)):
            met = [challenge for challenge in challenges if wall_of(challenge) == wall]
            self._entries.pop(wall, None)
            values = values_of(request) | {"urls": [challenge.url for challenge in met]}
            self._entries[wall] = _Entry(time.time(), astuple(met[0]), verb, values)
        self._save()

    def remove(self, wall: str) -> None:
        if self._entries.pop(wall, None):
            self._save()

    def all(self) -> dict[str, Waiting]:
        """Newest last."""
        return {
            wall: entry.waiting for wall, entry in self._entries.items() if abs(time.time() - entry.at) < _KEPT_SECONDS
        }

    def _save(self) -> None:
        self._entries = {wall: self._entries[wall] for wall in list(self.all())[-_MOST:]}
        lasting = {wall: entry for wall, entry in self._entries.items() if not entry.values.get("ephemeral")}
        with contextlib.suppress(OSError):  # this keeper still knows them
            write_record(self._path, lasting)
