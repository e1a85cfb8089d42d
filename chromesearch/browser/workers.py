"""A tab's workers: which are computing, and which requests they have finished."""

from __future__ import annotations

import asyncio
import contextlib

from chromesearch.browser.ledger import Entry, Ledger, Load
from chromesearch.browser.tunnel import CommandFailed
from chromesearch.browser.worlds import ScriptFailed, Worlds, script
from chromesearch.outcomes import Problem

_ANSWER_SECONDS = 0.03  # an idle worker answers at once


class Workers:
    def __init__(self, worlds: Worlds, ledger: Ledger) -> None:
        self._worlds = worlds
        self._ledger = ledger
        self._frames: dict[str, str] = {}  # by session
        self._questions: dict[str, asyncio.Task[None]] = {}

    def __bool__(self) -> bool:
        return bool(self._frames)

    def add(self, session: str, frame: str) -> None:
        self._frames[session] = frame

    def frame_of(self, session: str) -> str | None:
        return self._frames.get(session)

    def remove(self, session: str) -> None:
        self._frames.pop(session, None)
        if question := self._questions.pop(session, None):
            question.cancel()
        self._ledger.close(lambda entry: entry.id == session)

    async def consult(self) -> None:
        """One that does not answer is entered in the ledger until it does."""
        for session in self._frames.keys() - self._questions.keys():
            self._questions[session] = asyncio.create_task(self._ask(session))
        if self._questions:
            await asyncio.wait(self._questions.values(), timeout=_ANSWER_SECONDS)
        for session in self._questions:
            self._ledger.enter(Entry(session, Load.WORKER, "", self._frames[session]))

    async def _ask(self, session: str) -> None:
        with contextlib.suppress(CommandFailed, ScriptFailed, Problem):
            timings = await self._worlds.call_worker(session, script(__package__, "timings.js"))
            self._ledger.close_timed(url for url, _ in timings)
        del self._questions[session]
        self._ledger.close(lambda entry: entry.id == session)
