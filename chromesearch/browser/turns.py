"""Sharing the tabs fairly between calls."""

from __future__ import annotations

import asyncio
import contextlib
from collections import Counter
from collections.abc import AsyncIterator, Hashable

from chromesearch.deadline import Deadline
from chromesearch.outcomes import Reason, failed


class Turns:
    """One call may take all the `usual` tabs. Another then still gets its share of them, up to `most` in all."""

    def __init__(self, usual: int, most: int) -> None:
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

    def _grant(self) -> None:
        while self._waiting:
            turn, owner = min(self._waiting.items(), key=lambda waiting: self._held[waiting[1]])
            share = max(1, self._usual // len({owner, *self._held}))
            if self._held.total() >= (self._most if self._held[owner] < share else self._usual):
                return
            del self._waiting[turn]
            self._held[owner] += 1
            turn.set_result(None)
