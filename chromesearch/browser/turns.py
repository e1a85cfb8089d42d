"""Sharing the tabs fairly between calls."""

from __future__ import annotations

import asyncio
import contextlib
import os
from collections import Counter
from collections.abc import AsyncIterator, Callable, Hashable

import psutil

from chromesearch.deadline import Deadline
from chromesearch.outcomes import Reason, failed

_EASY_TABS = (os.cpu_count() or 1) + 2
_SAMPLE_SECONDS = 0.04
_LONGEST_HOLD_SECONDS = 3.0  # the tabs that are open may only be waiting for dead hosts
_SATURATED_PERCENT = 90


def _is_saturated() -> bool:
    """Since it was last asked."""
    return psutil.cpu_percent() >= _SATURATED_PERCENT


class Turns:
    """One call may take all the `usual` tabs. Another then still gets its share of them, up to `most` in all.

    Past `easy` tabs a call gets more only while there is processor time to spare, or they would all run out of time.
    """

    def __init__(
        self, usual: int, most: int, easy: int = _EASY_TABS, is_saturated: Callable[[], bool] = _is_saturated
    ) -> None:
        self._easy = easy
        self._is_saturated = is_saturated
        self._hold = Deadline(0)  # past it, a tab is granted however busy the machine is
        self._sampling: asyncio.TimerHandle | None = None
        self._usual = usual
        self._most = most
        self._held: Counter[Hashable] = Counter()
        self._waiting: dict[asyncio.Future[None], Hashable] = {}

    @contextlib.asynccontextmanager
    async def take(self, owner: Hashable, deadline: Deadline) -> AsyncIterator[None]:
        turn: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._waiting[turn] = owner
        self._grant()
        try:
            if not turn.done():
                await asyncio.wait([turn], timeout=deadline.timeout)
            if not turn.done():
                advice = "Nothing was asked of the site. Try again, with fewer pages or a longer --deadline."
                raise failed(Reason.TIMEOUT, f"Time ran out while every tab was busy with other pages. {advice}")
            yield
        finally:
            if turn.done():
                self._held -= Counter([owner])
            else:
                del self._waiting[turn]
            self._grant()

    def _sample(self) -> None:
        self._sampling = None
        self._grant(not self._is_saturated() or not self._hold.left)

    def _grant(self, has_room: bool = False) -> None:
        while self._waiting:
            turn, owner = min(self._waiting.items(), key=lambda waiting: self._held[waiting[1]])
            share = max(1, self._usual // len({owner, *self._held}))
            if self._held.total() >= (self._most if self._held[owner] < share else self._usual):
                return
            if self._held[owner] >= self._easy and not has_room:
                self._sampling = self._sampling or turn.get_loop().call_later(_SAMPLE_SECONDS, self._sample)
                return
            has_room, self._hold = False, Deadline().within(_LONGEST_HOLD_SECONDS)
            del self._waiting[turn]
            self._held[owner] += 1
            turn.set_result(None)
