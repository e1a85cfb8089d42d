"""Carrying out requests politely, patiently, and to an end."""

from __future__ import annotations

import asyncio
import contextlib
import math
import time
from collections import defaultdict, deque
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field
from typing import TypeVar

from msgspec.structs import replace

from chromesearch.batch.journal import FINISHED
from chromesearch.deadline import Deadline
from chromesearch.outcomes import Failure, Outcome, Problem, Reason, Status
from chromesearch.read.document import Visited
from chromesearch.requests import Fetch, Search
from chromesearch.results import Page
from chromesearch.urls import host_of, web_url

T = TypeVar("T")
Send = Callable[[Search | Fetch], Awaitable[Outcome]]

_TRIES = 3
_PASSING_REASONS = (
    Reason.BROWSER_CRASHED,
    Reason.KEEPER_LOST,
    Reason.KEEPER_STOPPED,
    Reason.SETTINGS_CONFLICT,
    Reason.QUEUE_FULL,
    Reason.GRID_UNAVAILABLE,
)
_ONE_ITEMS_REASONS = (Reason.BUG, Reason.PDF_READER_FAILED)
_REFUSED_REASONS = (Reason.CAPTCHA, Reason.SCRIPT_GATE, Reason.THROTTLED)
# Each refusal doubles a cooldown, so an engine that refuses every time would be waited on for days.
REFUSALS_IN_A_ROW = 3
_LONGEST_HOST_WAIT_SECONDS = 300
_LEAST_SECONDS = 0.25  # with less left, a request could only time out
_SEARCHES = ""


@dataclass
class _Host:
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    ended_at: float = -math.inf  # of its last request
    refusals: int = 0


class Runner:
    def __init__(self, send: Send, jobs: int, gap: float, deadline: Deadline) -> None:
        """With a `gap`, in seconds, each host gets one request at a time and that long between them."""
        self.gap = gap
        self._send = send
        self._jobs = jobs
        self._places = asyncio.Semaphore(jobs)
        self._deadline = deadline
        self._hosts: defaultdict[str, _Host] = defaultdict(_Host)

    @property
    def width(self) -> int:
        """How many requests one host gets at once."""
        return 1 if self.gap else self._jobs

    @property
    def is_out_of_time(self) -> bool:
        return self._deadline.left < _LEAST_SECONDS

    def slow_down(self, gap: float) -> None:
        self.gap = max(self.gap, gap)

    async def run(
        self, items: Iterable[T], request_of: Callable[[T], Search | Fetch], report: Callable[[T, Outcome], None]
    ) -> None:
        """An item that there was no time to try is not reported."""
        queues: defaultdict[str, deque[T]] = defaultdict(deque)
        for item in items:
            queues[_host_of(request_of(item))].append(item)

        async def work(queue: deque[T]) -> None:
            while queue and (outcome := await self.finish(request_of(item := queue.popleft()))):
                report(item, outcome)

        try:
            async with asyncio.TaskGroup() as workers:
                for queue in queues.values():
                    for _ in range(min(self.width, len(queue))):
                        workers.create_task(work(queue))
        except ExceptionGroup as group:
            raise group.exceptions[0] from None

    async def finish(self, request: Search | Fetch) -> Outcome | None:
        """None if time ran out first. Raises a problem of this machine, which every later request would meet too."""
        name, outcome, tries = _host_of(request), None, 0
        host = self._hosts[name]
        async with host.turn if self.gap else contextlib.nullcontext():
            wait: float | None = max(0, host.ended_at + self.gap - time.monotonic())
            while wait is not None and tries < _TRIES and wait < self._deadline.left:
                await asyncio.sleep(wait)
                async with self._places:
                    if (left := self._deadline.left) < _LEAST_SECONDS:
                        break
                    timed = replace(request, deadline=None if left == math.inf else int(left * 1000))
                    outcome = await self._send(timed)
                tries += outcome.status != Status.RATE_LIMITED
                wait = self._wait_before_retry(name, host, outcome)
            if name != _SEARCHES and not _is_cached(outcome):  # the keeper paces searches
                host.ended_at = time.monotonic()
        is_lasting = isinstance(outcome, Failure) and outcome.reason not in (*_PASSING_REASONS, *_ONE_ITEMS_REASONS)
        if isinstance(outcome, Failure) and is_lasting and outcome.status == Status.ERROR:
            raise Problem(Failure(Status.ERROR, outcome.reason, outcome.message))
        return outcome

    def _wait_before_retry(self, name: str, host: _Host, outcome: Outcome) -> float | None:
        if outcome.status in FINISHED or not isinstance(outcome, Failure):
            host.refusals = 0
            return None
        asked = (outcome.retry_after_ms or 0) / 1000
        if outcome.reason in _PASSING_REASONS:
            return max(asked, 0.5)
        refused = outcome.reason in _REFUSED_REASONS or outcome.http_status in (429, 503)
        host.refusals += refused
        if host.refusals >= REFUSALS_IN_A_ROW:
            return None
        if refused and name != _SEARCHES:
            return max(asked, self.gap) if asked <= _LONGEST_HOST_WAIT_SECONDS else None
        # One engine may have failed while another only rests.
        rests = [one.retry_after_ms / 1000 for one in outcome.attempts or () if one.retry_after_ms is not None]
        return min(rests, default=asked) if refused or rests else None


def _is_cached(outcome: Outcome | None) -> bool:
    return outcome.document.cached if isinstance(outcome, Visited) else isinstance(outcome, Page) and outcome.cached


def _host_of(request: Search | Fetch) -> str:
    if isinstance(request, Search):
        return _SEARCHES
    try:
        return host_of(web_url(request.urls[0]))
    except Problem:
        return request.urls[0]  # it will be refused, and reaches nobody
