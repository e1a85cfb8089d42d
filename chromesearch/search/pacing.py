"""How often each engine is asked. It is kept on disk, so it holds across processes and restarts."""

from __future__ import annotations

import asyncio
import random
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from msgspec import Struct

from chromesearch.outcomes import Failure, Problem, Reason, Status
from chromesearch.results import Cooldown
from chromesearch.settings import SearchSettings
from chromesearch.store.profile import Profile
from chromesearch.store.record import read_record, write_record

HOUR = 3600
_JITTER = 0.5  # of the gap, added at random
_MOST_DOUBLINGS = 4
_LONGEST_RETRY_AFTER = 24 * HOUR
_BACKGROUND_SHARE = 0.8  # of the hourly budget; the rest is left for an agent


class _History(Struct):
    sent: list[float] = []
    strikes: int = 0
    rest_from: float = 0
    rest_seconds: float = 0
    rest_reason: str = ""
    unreachable_at: float = 0
    unreachable_scope: str = ""

    def rest_left(self, now: float) -> float:
        return max(0.0, min(self.rest_from, now) + self.rest_seconds - now)


class Pacing:
    def __init__(self, profile: Profile, scope: str = "", clock: Callable[[], float] = time.time) -> None:
        """`scope` stands for the proxy: an engine that is out of reach one way may be reached another."""
        self._path = profile.root / "pacing.json"
        self._home = profile.home / "pacing.json" if profile.anonymous else None
        self._scope = scope
        self._clock = clock
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def reserve(self, engine: str, settings: SearchSettings, background: bool = False) -> None:
        """Wait out the gap, and record the request before it is sent. Raises `rate_limited`."""
        if not (settings.min_delay or settings.max_per_hour or settings.cooldown):
            return
        async with self._turns[engine]:
            history = self._check(engine, settings, background)
            gap = settings.min_delay * (1 + random.uniform(0, _JITTER))
            if history.sent and (wait := min(gap, history.sent[-1] + gap - self._clock())) > 0:
                await asyncio.sleep(wait)
                history = self._check(engine, settings, background)
            history.sent.append(self._clock())
            self._save(engine, history)

    def refused(self, engine: str, settings: SearchSettings, reason: str, retry_after: float | None = None) -> float:
        """Start a cooldown, twice as long as the last. Returns its seconds."""
        if not settings.cooldown:
            return 0
        history, now = self._load(engine), self._clock()
        if not history.rest_left(now):  # requests that were already on their way are not new strikes
            history.strikes += 1
        doubled = settings.cooldown * 2 ** min(history.strikes - 1, _MOST_DOUBLINGS)
        history.rest_seconds = max(doubled, min(retry_after or 0, _LONGEST_RETRY_AFTER), history.rest_left(now))
        history.rest_from, history.rest_reason = now, reason
        self._save(engine, history)
        return history.rest_seconds

    def answered(self, engine: str) -> None:
        history = self._load(engine)
        if (history.strikes or history.unreachable_at) and not history.rest_left(self._clock()):
            self.lift(engine)

    def lift(self, engine: str) -> None:
        self._save(engine, _History(self._load(engine).sent))

    def unreachable(self, engine: str) -> None:
        history = self._load(engine)
        history.unreachable_at, history.unreachable_scope = self._clock(), self._scope
        self._save(engine, history)

    def is_unreachable(self, engine: str, settings: SearchSettings) -> bool:
        history = self._load(engine)
        recent = 0 <= self._clock() - history.unreachable_at < settings.cooldown
        return recent and history.unreachable_scope == self._scope

    def searches_last_hour(self) -> dict[str, int]:
        return {
            engine: len(self._load(engine).sent) for engine in sorted(_histories(self._home) | _histories(self._path))
        }

    def cooldowns(self) -> dict[str, Cooldown]:
        rests = {engine: self._rest(engine, self._load(engine)) for engine in self.searches_last_hour()}
        return {engine: Cooldown(reason, round(left * 1000)) for engine, (left, reason) in rests.items() if left}

    def check_rested(self, engine: str, settings: SearchSettings) -> None:
        """Raises `rate_limited` during a cooldown."""
        left, reason = self._rest(engine, self._load(engine))
        if left and settings.cooldown:
            raise _limited(Reason.COOLDOWN, f"{engine} is resting after a {reason}.", left)

    def _check(self, engine: str, settings: SearchSettings, background: bool) -> _History:
        self.check_rested(engine, settings)
        history = self._load(engine)
        budget = max(1, int(settings.max_per_hour * (_BACKGROUND_SHARE if background else 1)))
        if settings.max_per_hour and len(history.sent) >= budget:
            left = history.sent[-budget] + HOUR - self._clock()
            raise _limited(Reason.HOURLY_BUDGET, f"{engine} has had its {budget} searches for this hour.", left)
        return history

    def _rest(self, engine: str, history: _History) -> tuple[float, str]:
        """A confined caller honours the cooldowns of the user's own profile too."""
        histories = [history, _histories(self._home).get(engine, _History())] if self._home else [history]
        return max((one.rest_left(self._clock()), one.rest_reason) for one in histories)

    def _load(self, engine: str) -> _History:
        """Times in the future mean that the clock was set back; they count from now."""
        history, now = _histories(self._path).get(engine, _History()), self._clock()
        ahead = max(history.rest_from, *history.sent, now) > now
        history.sent = [min(sent, now) for sent in history.sent if sent > now - HOUR]
        history.rest_from = min(history.rest_from, now)
        if ahead:
            self._save(engine, history, needed=False)
        return history

    def _save(self, engine: str, history: _History, needed: bool = True) -> None:
        try:
            write_record(self._path, _histories(self._path) | {engine: history})
        except OSError:
            if needed:
                raise


def _histories(path: Path | None) -> dict[str, _History]:
    return (path and read_record(path, dict[str, _History])) or {}


def _limited(reason: Reason, cause: str, seconds: float) -> Problem:
    advice = f"Nothing was sent. Try again in {seconds:.0f} s, or with another engine."
    return Problem(Failure(Status.RATE_LIMITED, reason, f"{cause} {advice}", max(1, round(seconds * 1000))))
