"""Working through a list: politely, patiently, and to an end."""

from __future__ import annotations

import asyncio
from collections import defaultdict, deque
from collections.abc import Awaitable, Callable, Sequence

from chromesearch.batch.items import Item
from chromesearch.batch.journal import FINISHED
from chromesearch.deadline import Deadline
from chromesearch.outcomes import Outcome, Problem, Status
from chromesearch.urls import host_of

Perform = Callable[[Item], Awaitable[Outcome]]

_TRIES = 3
_PASSING_REASONS = (
    "browser_crashed",
    "keeper_lost",
    "keeper_stopped",
    "settings_conflict",
    "queue_full",
    "grid_unavailable",
)
_ONE_ITEMS_REASONS = ("bug", "pdf_reader_failed")
_REFUSED_REASONS = ("captcha", "script_gate", "throttled")
# Each refusal doubles a cooldown, so an engine that refuses every time would be waited on for days.
_REFUSALS_IN_A_ROW = 3
_LONGEST_HOST_WAIT_SECONDS = 300
_SEARCHES = ""


class Runner:
    def __init__(
        self, perform: Perform, report: Callable[[Item, Outcome], None], jobs: int, gap: float, deadline: Deadline
    ) -> None:
        """With a `gap`, in seconds, each host gets one request at a time and that long between them."""
        self._perform = perform
        self._report = report
        self._jobs = asyncio.Semaphore(jobs)
        self._workers_per_host = 1 if gap else jobs
        self._gap = gap
        self._deadline = deadline
        self._refusals: defaultdict[str, int] = defaultdict(int)

    async def run(self, items: Sequence[Item]) -> None:
        """Raises a problem of this machine, which every later item would meet too."""
        queues: defaultdict[str, deque[Item]] = defaultdict(deque)
        for item in items:
            queues[_SEARCHES if item.verb == "search" else host_of("//" + item.text.split("//")[-1]) or "?"].append(
                item
            )
        try:
            async with asyncio.TaskGroup() as workers:
                for host, queue in queues.items():
                    for _ in range(min(self._workers_per_host, len(queue))):
                        workers.create_task(self._work(host, queue))
        except ExceptionGroup as group:
            raise group.exceptions[0] from None

    async def _work(self, host: str, queue: deque[Item]) -> None:
        while queue and self._deadline.left:
            item = queue.popleft()
            outcome = await self._finish(host, item)
            if outcome["status"] == Status.ERROR and outcome["reason"] not in (*_PASSING_REASONS, *_ONE_ITEMS_REASONS):
                raise Problem(Status.ERROR, outcome["reason"], outcome["message"])
            self._report(item, outcome)
            if queue and host != _SEARCHES and not outcome.get("cached"):  # the keeper paces the searches
                await asyncio.sleep(min(self._gap, self._deadline.left))

    async def _finish(self, host: str, item: Item) -> Outcome:
        tries = 0
        while True:
            async with self._jobs:
                outcome = await self._perform(item)
            tries += outcome["status"] != Status.RATE_LIMITED
            wait = self._wait_before_retry(host, outcome)
            if wait is None or tries >= _TRIES or wait >= self._deadline.left:
                return outcome
            await asyncio.sleep(wait)

    def _wait_before_retry(self, host: str, outcome: Outcome) -> float | None:
        reason, asked = outcome.get("reason"), outcome.get("retryAfterMs", 0) / 1000
        if outcome["status"] in FINISHED:
            self._refusals[host] = 0
            return None
        if reason in _PASSING_REASONS:
            return max(asked, 0.5)
        refused = reason in _REFUSED_REASONS or outcome.get("httpStatus") in (429, 503)
        self._refusals[host] += refused
        if self._refusals[host] >= _REFUSALS_IN_A_ROW:
            return None
        if refused and host != _SEARCHES:
            return max(asked, self._gap) if asked <= _LONGEST_HOST_WAIT_SECONDS else None
        # One engine may have failed while another only rests.
        rests = [one["retryAfterMs"] / 1000 for one in outcome.get("attempts", ()) if "retryAfterMs" in one]
        return min(rests, default=asked) if refused or rests else None
