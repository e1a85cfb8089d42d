"""Handing a check to the person, and repeating the request once they have passed it."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace

from chromesearch import platforms
from chromesearch.browser.pool import Pool
from chromesearch.call import Call, Challenge
from chromesearch.human.pending import Pending, Waiting, wall_of
from chromesearch.human.window import Passed, Window
from chromesearch.options import Access, Asking
from chromesearch.outcomes import Outcome, Problem, Status, failed, ok
from chromesearch.search.pacing import Pacing

Attempt = Callable[[Call], Awaitable[Outcome]]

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
    def __init__(self, pool: Pool, pacing: Pacing, attempts: Mapping[str, Attempt], brief: bool) -> None:
        """`brief` says that the keeper, and so any window, ends with the call."""
        self._pool = pool
        self._pacing = pacing
        self._attempts = attempts
        self._brief = brief
        self._pending = Pending(pool.profile.root)
        self._windows: dict[str, Window] = {}
        self._closing: set[asyncio.Task[None]] = set()

    @property
    def busy(self) -> bool:
        return any(not window.result.done() for window in self._windows.values())

    @property
    def waiting(self) -> list[str]:
        return list(self._pending.all())

    async def run(self, call: Call) -> Outcome:
        """A search or a fetch, with the person's help if it needs that and they may be asked."""
        outcome = await self._attempt(call)
        if outcome["status"] == Status.OK:
            return outcome
        may_ask = Asking.pick(call.values).verify and len(call.values.get("urls", ())) <= 1
        challenge = call.challenges[0] if call.challenges else self._open_behind(outcome)
        if challenge is None:
            return outcome
        if not platforms.has_display(call.display) and not self._is_open(wall_of(challenge)):
            return outcome | {"message": f"{outcome['message']} {_NO_DISPLAY}"}
        return await self._ask(challenge, call, outcome) if may_ask else outcome

    async def verify(self, call: Call) -> Outcome:
        if not (waiting := self._next()):
            return ok(pending=[], notes=["No check is waiting for a person."])
        challenge = waiting.challenge
        values = waiting.values | {"verify_timeout": call.values.get("verify_timeout")}
        repeat = replace(call, verb=waiting.verb, values=values)
        message = f"{wall_of(challenge)} asks for a check that only a person can pass."
        status = Status.VERIFICATION_REQUIRED if challenge.engine else Status.BLOCKED
        unpassed = Problem(status, "captcha" if challenge.engine else "bot_wall", message, url=challenge.url)
        outcome = unpassed.outcome(screenshot=challenge.screenshot)
        if platforms.has_display(call.display) or self._is_open(wall_of(challenge), or_passed=True):
            outcome = await self._ask(challenge, repeat, outcome, take_earlier_pass=True)
        else:
            outcome["message"] += f" {_NO_DISPLAY}"
        return outcome | {"pending": self.waiting}

    async def open_relayed(self, call: Call) -> tuple[str, Window]:
        """The newest check, in a Chrome with no window."""
        if not (waiting := self._next()):
            raise failed("nothing_pending", "No check is waiting for a person. Repeat the search or fetch first.")
        wall = wall_of(waiting.challenge)
        if earlier := self._windows.pop(wall, None):
            await earlier.close()
        window = self._open(waiting.challenge, replace(call, values=waiting.values), None)
        await window.shown.wait()
        if window.result.done() and isinstance(problem := window.result.result(), Problem):
            raise problem
        return wall, window

    async def close(self) -> None:
        await asyncio.gather(*(window.close() for window in self._windows.values()), *self._closing)

    async def _attempt(self, call: Call) -> Outcome:
        outcome = await self._attempts[call.verb](call)
        if call.challenges:
            self._pending.add(call)
        return outcome

    async def _ask(
        self, challenge: Challenge, call: Call, outcome: Outcome, take_earlier_pass: bool = False
    ) -> Outcome:
        wall = wall_of(challenge)
        window = self._windows[wall] if self._is_open(wall, take_earlier_pass) else None
        window = window or self._open(challenge, call, call.display)
        call.progress(f"Waiting for the person to pass the check from {wall}.")
        patience = call.deadline.earlier(_REPEAT_SECONDS).within(Asking.pick(call.values).verify_timeout / 1000)
        await asyncio.wait([window.result], timeout=patience.left)
        cause = f"{wall} asks for a check that only a person can pass."
        if not window.result.done():
            advice = _STILL_RELAYED if window.relayed else _BRIEF_KEEPER if self._brief else _STILL_OPEN
            waiting = Problem(Status.VERIFICATION_REQUIRED, "awaiting_person", f"{cause} {advice}")
            return outcome | waiting.outcome(windowOpen=not self._brief)
        result = window.result.result()
        if isinstance(result, Problem):
            return outcome | {"message": f"{cause} No window could open: {result.message} Try verify --link."}
        if result is None:
            status = Status.VERIFICATION_REQUIRED if challenge.engine else Status.BLOCKED
            return outcome | Problem(status, "window_closed", f"{cause} {_CLOSED}").outcome()
        return await self._repeat(wall, call, result)

    async def _repeat(self, wall: str, call: Call, passed: Passed) -> Outcome:
        self._pending.remove(wall)
        if not self._is_open(wall) and (window := self._windows.pop(wall, None)):
            closing = asyncio.create_task(window.close())
            self._closing.add(closing)
            closing.add_done_callback(self._closing.discard)
        cookies = passed.cookies if Access.pick(call.values).ephemeral else []
        outcome = await self._attempt(replace(call, challenges=[], cookies=cookies))
        for part in (outcome, *(outcome.get("pages", ()) if call.verb == "fetch" else ())):
            if part["status"] == Status.OK:
                part["verifiedViaHuman"] = passed.by_person
        return outcome

    def _open(self, challenge: Challenge, call: Call, display: Mapping[str, str] | None) -> Window:
        def lift_cooldown(result: asyncio.Future[Passed | Problem | None]) -> None:
            if challenge.engine and isinstance(result.result(), Passed):
                self._pacing.lift(challenge.engine)

        window = self._windows[wall_of(challenge)] = Window(self._pool, challenge, call, display)
        window.result.add_done_callback(lift_cooldown)
        return window

    def _is_open(self, wall: str, or_passed: bool = False) -> bool:
        if not (window := self._windows.get(wall)):
            return False
        return not window.result.done() or (or_passed and isinstance(window.result.result(), Passed))

    def _open_behind(self, outcome: Outcome) -> Challenge | None:
        """A search that met a cooldown joins the window that can lift it."""
        resting = (one["engine"] for one in outcome.get("attempts", ()) if one["reason"] == "cooldown")
        usable = outcome["status"] == Status.RATE_LIMITED
        return next((self._windows[engine].challenge for engine in resting if usable and self._is_open(engine)), None)

    def _next(self) -> Waiting | None:
        waiting = self._pending.all()
        walls = sorted(waiting, key=lambda wall: self._is_open(wall, or_passed=True))
        return waiting[walls[-1]] if walls else None
