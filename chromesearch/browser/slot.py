"""The Chrome on one data folder: started on demand, shared, and stopped or replaced without stranding anyone.

Each start and stop is a task of the slot's own, so a caller that gives up leaves nothing half done.
"""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from typing import Any, TypeVar

from chromesearch.browser.chrome import Chrome
from chromesearch.outcomes import Problem, Reason, error
from chromesearch.tasks import Tasks

T = TypeVar("T")

_LULL_SECONDS = 30  # a worn Chrome goes on serving this long, in the hope of a moment with no open tab
_DRAIN_SECONDS = 1.5  # new callers wait for this at most; tabs that are still open then start again


class Restarted(Problem):
    """We stopped Chrome under a tab on purpose, so its work may simply be done again."""

    def __init__(self) -> None:
        super().__init__(error(Reason.BROWSER_CRASHED, "Chrome was restarted during the call. Try again.").failure)


class Slot:
    def __init__(self, start: Callable[[], Awaitable[Chrome]]) -> None:
        self.chrome: Chrome | None = None
        self._start = start
        self._turn = asyncio.Lock()
        self._users = 0
        self._unused = asyncio.Event()
        self._unused.set()
        self._closed_to_users = False
        self._recycling: Chrome | None = None
        self._tasks = Tasks(Problem)

    @contextlib.asynccontextmanager
    async def use(self) -> AsyncIterator[Chrome]:
        while not (chrome := self.chrome) or not chrome.alive or self._closed_to_users:
            await self._own(self._ensure_running())
        self._users += 1
        self._unused.clear()
        try:
            yield chrome
        except Problem:
            if chrome.interrupted:
                raise Restarted from None
            raise
        finally:
            self._users -= 1
            if not self._users:
                self._unused.set()
            if chrome is self.chrome and chrome is not self._recycling and chrome.worn:
                self._recycling = chrome
                self._own(self._recycle(chrome))

    async def stop(self) -> None:
        """Stopping is what saves fresh cookies."""
        await self._own(self._stop_after(None))

    async def alone(self, work: Callable[[Chrome], Awaitable[None]]) -> None:
        """Do `work` with no page open that could undo it, and stop Chrome so that it is saved."""
        await self._own(self._stop_after(work))

    @contextlib.asynccontextmanager
    async def kept_off(self) -> AsyncIterator[None]:
        await self.stop()
        async with self._turn:
            await self._own(self._stop())  # someone may have started it meanwhile
            yield

    def _own(self, work: Coroutine[Any, Any, T]) -> asyncio.Future[T]:
        return asyncio.shield(self._tasks.start(work))

    async def _ensure_running(self) -> Chrome:
        async with self._turn:
            return await self._running()

    async def _running(self) -> Chrome:
        if self.chrome and not self.chrome.alive:
            await self._stop()
        self.chrome = self.chrome or await self._start()
        return self.chrome

    async def _recycle(self, worn: Chrome) -> None:
        await self._until_unused(_LULL_SECONDS)
        async with self._turn:
            if self.chrome is worn:
                await self._stop()

    async def _stop_after(self, work: Callable[[Chrome], Awaitable[None]] | None) -> None:
        async with self._turn:
            try:
                if work:
                    self._closed_to_users = True
                    chrome = await self._running()
                    await self._drain(chrome)
                    await work(chrome)
            finally:
                await self._stop()

    async def _stop(self) -> None:
        chrome, self.chrome, self._closed_to_users = self.chrome, None, False
        if chrome:
            await self._drain(chrome)
            await chrome.close()

    async def _drain(self, chrome: Chrome) -> None:
        if chrome.alive and not await self._until_unused(_DRAIN_SECONDS):
            await chrome.interrupt()

    async def _until_unused(self, seconds: float) -> bool:
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._unused.wait(), seconds)
        return not self._users
