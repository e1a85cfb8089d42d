"""A tab's workers: which are computing, and which requests they have finished."""

from __future__ import annotations

import asyncio
import contextlib
from dataclasses import dataclass, field

from chromesearch.browser.ledger import Entry, Ledger, Load
from chromesearch.browser.tunnel import CommandFailed, Message, Tunnel
from chromesearch.outcomes import Problem

_ANSWER_SECONDS = 0.03  # an idle worker answers at once


@dataclass
class _Worker:
    frame: str
    requests: dict[str, str] = field(default_factory=dict)  # the address of each that is open
    question: asyncio.Task[None] | None = None


class Workers:
    """A worker makes few requests, so its network events are cheap to follow."""

    def __init__(self, tunnel: Tunnel, ledger: Ledger) -> None:
        self._tunnel = tunnel
        self._ledger = ledger
        self._workers: dict[str, _Worker] = {}  # by session

    def __bool__(self) -> bool:
        return bool(self._workers)

    def add(self, session: str, parent: str, frame: str) -> None:
        self._workers[session] = _Worker(self._workers[parent].frame if parent in self._workers else frame)

    def remove(self, session: str) -> None:
        if worker := self._workers.pop(session, None):
            if worker.question:
                worker.question.cancel()
            self._ledger.close_timed(worker.requests.values())
            self._ledger.close(lambda entry: entry.id == session)

    def on_event(self, session: str, name: str, event: Message) -> None:
        if not (worker := self._workers.get(session)):
            return
        if name == "Network.requestWillBeSent":
            worker.requests.setdefault(event["requestId"], event["request"]["url"])
        elif name in ("Network.loadingFinished", "Network.loadingFailed") and event["requestId"] in worker.requests:
            self._ledger.close_timed([worker.requests.pop(event["requestId"])])

    async def consult(self) -> None:
        """One that does not answer is entered in the ledger until it does."""
        for session, worker in self._workers.items():
            worker.question = worker.question or asyncio.create_task(self._ask(session, worker))
        if questions := [worker.question for worker in self._workers.values() if worker.question]:
            await asyncio.wait(questions, timeout=_ANSWER_SECONDS)
        for session, worker in self._workers.items():
            if worker.question:
                self._ledger.enter(Entry(session, Load.WORKER, "", worker.frame))

    async def _ask(self, session: str, worker: _Worker) -> None:
        with contextlib.suppress(CommandFailed, Problem):
            await self._tunnel.cdp(session, "Runtime.evaluate", expression="0")
        worker.question = None
        self._ledger.close(lambda entry: entry.id == session)
