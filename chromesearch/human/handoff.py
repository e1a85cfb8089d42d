"""Handing a check to the person, and repeating the request once they have passed it."""

from __future__ import annotations

import asyncio
import dataclasses
from collections.abc import Awaitable, Callable, Mapping

from msgspec.structs import replace

from chromesearch import platforms
from chromesearch.browser.pool import Pool
from chromesearch.call import Call
from chromesearch.human.pending import Pending, Waiting, wall_of
from chromesearch.human.window import Passed, Window
from chromesearch.outcomes import Challenge, Failure, Outcome, Problem, Reason, Status, failed
from chromesearch.requests import Fetch, Search, Verify
from chromesearch.results import Page, Results, parts_of
from chromesearch.search.pacing import Pacing
from chromesearch.store.files import SavedFiles
from chromesearch.tasks import Tasks
from chromesearch.urls import without_login

Perform = Callable[[Search | Fetch, Call], Awaitable[Outcome]]

_REPEAT_SECONDS = 5  # kept back from the wait, for the request that follows a pass
_NO_DISPLAY = "There is no screen here: run verify --link, and give the person the link that it prints."
_STILL_OPEN = "A window is open on the person's screen. Ask them to pass the check there, then run verify."
_STILL_RELAYED = "The link is still open. Ask the person to pass the check there, then run verify."
_CLOSED = "The window was closed before the check was passed. Run verify to open it again."
_BRIEF_KEEPER = (
    "The window cannot outlive this sandboxed call, so it has closed. Tell the person that it will open again, "
    "then run verify --deadline 300000 with run_in_background."
)


class Handoffs:
    def __init__(self, pool: Pool, pacing: Pacing, files: SavedFiles, perform: Perform, brief: bool) -> None:
        """`brief` says that the keeper, and so any window, ends with the call."""
        self._pool = pool
        self._pacing = pacing
        self._files = files
        self._perform = perform
        self._brief = brief
        self._pending = Pending(pool.profile.root)
        self._windows: dict[str, Window] = {}
        self._closing = Tasks()

    @property
    def busy(self) -> bool:
        return any(not window.result.done() for window in self._windows.values())

    @property
    def waiting(self) -> list[str]:
        return list(self._pending.all())

    async def run(self, request: Search | Fetch, call: Call) -> Outcome:
        """A search or a fetch, with the person's help if it needs that and they may be asked."""
        outcome = await self._attempt(request, call)
        if not isinstance(outcome, Failure) or not (challenge := outcome.challenge or self._open_behind(outcome)):
            return outcome
        if not platforms.has_display(call.display) and not self._is_open(wall_of(challenge)):
            outcome.message += f" {_NO_DISPLAY}"
            return outcome
        return await self._ask(Waiting(challenge, request), call, outcome) if request.verify else outcome

    async def verify(self, request: Verify, call: Call) -> Outcome:
        if not (waiting := self._next()):
            return Outcome(pending=[], notes=["No check is waiting for a person."])
        challenge, wall = waiting.challenge, wall_of(waiting.challenge)
        reason = Reason.CAPTCHA if challenge.engine else Reason.BOT_WALL
        unpassed = Failure(
            _status_of(challenge),
            reason,
            _cause(wall),
            url=without_login(challenge.url),
            screenshot=challenge.screenshot,
        )
        outcome: Outcome = unpassed
        if platforms.has_display(call.display) or self._is_open(wall, or_passed=True):
            repeat = Waiting(challenge, replace(waiting.request, verify_timeout=request.verify_timeout))
            outcome = await self._ask(repeat, call, unpassed, take_earlier_pass=True)
        else:
            unpassed.message += f" {_NO_DISPLAY}"
        outcome.pending = self.waiting
        return outcome

    async def open_relayed(self, call: Call) -> tuple[str, Window]:
        """The newest check, in a Chrome with no window."""
        if not (waiting := self._next()):
            raise failed(Reason.NOTHING_PENDING, "No check is waiting for a person. Repeat the search or fetch first.")
        wall = wall_of(waiting.challenge)
        if earlier := self._windows.pop(wall, None):
            await earlier.close()
        window = self._open(waiting, call, None)
        await window.shown.wait()
        if window.result.done() and isinstance(problem := window.result.result(), Problem):
            raise problem
        return wall, window

    async def close(self) -> None:
        await asyncio.gather(*(window.close() for window in self._windows.values()), *self._closing)

    async def _attempt(self, request: Search | Fetch, call: Call) -> Outcome:
        outcome = await self._perform(request, call)
        if met := [part.challenge for part in parts_of(outcome) if isinstance(part, Failure) and part.challenge]:
            self._pending.add(request, met, in_its_pages=not isinstance(outcome, Failure))
        return outcome

    async def _ask(self, waiting: Waiting, call: Call, unpassed: Failure, take_earlier_pass: bool = False) -> Outcome:
        wall = wall_of(waiting.challenge)
        window = (
            self._windows[wall] if self._is_open(wall, take_earlier_pass) else self._open(waiting, call, call.display)
        )
        call.progress(f"Waiting for the person to pass the check from {wall}.")
        patience = call.deadline.earlier(_REPEAT_SECONDS).within(waiting.request.verify_timeout / 1000)
        await asyncio.wait([window.result], timeout=patience.left)
        if not window.result.done():
            advice = _STILL_RELAYED if window.relayed else _BRIEF_KEEPER if self._brief else _STILL_OPEN
            unpassed.status, unpassed.reason = Status.VERIFICATION_REQUIRED, Reason.AWAITING_PERSON
            unpassed.window_open = not self._brief
        elif isinstance(result := window.result.result(), Passed):
            return await self._repeat(waiting, call, result)
        elif result is None:
            advice = _CLOSED
            unpassed.status, unpassed.reason = _status_of(waiting.challenge), Reason.WINDOW_CLOSED
        elif result.reason == Reason.REFUSED_URL:
            return replace(result.failure, url=unpassed.url)
        else:
            advice = f"No window could open: {result.failure.message} Try verify --link."
        unpassed.message = f"{_cause(wall)} {advice}"
        return unpassed

    async def _repeat(self, waiting: Waiting, call: Call, passed: Passed) -> Outcome:
        wall = wall_of(waiting.challenge)
        self._pending.remove(wall)
        if screenshot := waiting.challenge.screenshot:  # no outcome will name it
            await asyncio.to_thread(self._files.remove, screenshot)
        if not self._is_open(wall) and (window := self._windows.pop(wall, None)):
            self._closing.start(window.close())
        cookies = passed.cookies if waiting.request.ephemeral else ()
        outcome = await self._attempt(waiting.request, dataclasses.replace(call, cookies=cookies))
        for part in [outcome] if isinstance(outcome, Results) else parts_of(outcome):
            if isinstance(part, Page | Results):
                part.verified_via_human = passed.by_person
        return outcome

    def _open(self, waiting: Waiting, call: Call, display: Mapping[str, str] | None) -> Window:
        challenge = waiting.challenge

        def lift_cooldown(result: asyncio.Future[Passed | Problem | None]) -> None:
            if challenge.engine and isinstance(result.result(), Passed):
                self._pacing.lift(challenge.engine)

        window = self._windows[wall_of(challenge)] = Window(
            self._pool, challenge, waiting.request, call.search, display
        )
        window.result.add_done_callback(lift_cooldown)
        return window

    def _is_open(self, wall: str, or_passed: bool = False) -> bool:
        if not (window := self._windows.get(wall)):
            return False
        return not window.result.done() or (or_passed and isinstance(window.result.result(), Passed))

    def _open_behind(self, failure: Failure) -> Challenge | None:
        """A search that met a cooldown joins the window that can lift it."""
        attempts = failure.attempts if failure.status == Status.RATE_LIMITED else None
        resting = (attempt.engine for attempt in attempts or () if attempt.reason == Reason.COOLDOWN)
        return next((self._windows[engine].challenge for engine in resting if self._is_open(engine)), None)

    def _next(self) -> Waiting | None:
        waiting = self._pending.all()
        walls = sorted(waiting, key=lambda wall: self._is_open(wall, or_passed=True))
        return waiting[walls[-1]] if walls else None


def _cause(wall: str) -> str:
    return f"{wall} asks for a check that only a person can pass."


def _status_of(challenge: Challenge) -> Status:
    return Status.VERIFICATION_REQUIRED if challenge.engine else Status.BLOCKED
