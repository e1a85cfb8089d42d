"""Checks that wait for a person, each with the request to repeat afterwards. On disk, since a keeper may be brief."""

from __future__ import annotations

import contextlib
import time
from pathlib import Path
from typing import Any, NamedTuple

from chromesearch.call import Call, Challenge
from chromesearch.store.record import read_record, write_record
from chromesearch.urls import host_of

_KEPT_SECONDS = 3600
_MOST = 50


class Waiting(NamedTuple):
    challenge: Challenge
    verb: str
    values: dict[str, Any]


def wall_of(challenge: Challenge) -> str:
    """Calls that meet the same wall share one window."""
    return challenge.engine or host_of(challenge.url)


class Pending:
    def __init__(self, root: Path) -> None:
        self._path = root / "pending.json"
        self._entries = read_record(self._path)

    def add(self, call: Call) -> None:
        by_wall: dict[str, list[Challenge]] = {}
        for challenge in call.challenges:
            by_wall.setdefault(wall_of(challenge), []).append(challenge)
        for wall, challenges in by_wall.items():
            # A walled page is fetched again by itself, whichever call led to it.
            verb, values = "fetch", call.values | {"urls": [challenge.url for challenge in challenges]}
            if challenges[0].engine:
                verb, values = "search", call.values
            self._entries.pop(wall, None)
            self._entries[wall] = {"at": time.time(), "challenge": challenges[0], "verb": verb, "values": values}
        self._save()

    def remove(self, wall: str) -> None:
        if self._entries.pop(wall, None):
            self._save()

    def all(self) -> dict[str, Waiting]:
        """Newest last."""
        return {
            wall: Waiting(Challenge(*entry["challenge"]), entry["verb"], entry["values"])
            for wall, entry in self._entries.items()
            if abs(time.time() - entry["at"]) < _KEPT_SECONDS
        }

    def _save(self) -> None:
        self._entries = {wall: self._entries[wall] for wall in list(self.all())[-_MOST:]}
        lasting = {wall: entry for wall, entry in self._entries.items() if not entry["values"].get("ephemeral")}
        with contextlib.suppress(OSError):  # this keeper still knows them
            write_record(self._path, lasting)
