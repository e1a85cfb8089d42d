"""Deciding when a page has settled, as a pure function of what was observed.

It has when it is parsed, nothing is left in the ledger that could change its text, and it has been calm for a moment.
All seconds here are the page's own, so a busy machine makes a read slower and never shorter.
"""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple

from chromesearch.browser.ledger import Entry, Load
from chromesearch.browser.pulse import Pulse

CALM_SECONDS = 0.05
_WORKER_CALM_SECONDS = 0.15  # messages to and from a worker take turns that we cannot see
_TIMER_CALM_SECONDS = 0.35  # applications commonly put off their next step by up to 0.3 s
_UNSEEN_SOURCE_CALM_SECONDS = 0.5  # between the pieces that a stream, a socket or a timer brings
_RESTLESS_SECONDS = 2.5  # a counter that runs up ends by then; a clock or an animation never does
_LOAD_EVENT_SECONDS = 1.0  # only another site's frame can still hold it up
_ENDLESS_SECONDS = 10.0  # of text that keeps growing with no request to explain it
STALL_SECONDS = 5.0
_GROWTH_CHARS = 40
_LONG_POLL_SECONDS = 1.0


class Verdict(Enum):
    WAIT = auto()
    DONE = auto()
    GIVE_UP = auto()


class Awaits(Enum):
    """Each by the loads that it passes over."""

    TEXT = (Load.STREAM, Load.EXTRA, Load.ASIDE)
    ASIDES = (Load.STREAM, Load.EXTRA)
    ALL = (Load.STREAM,)


class Expectation(NamedTuple):
    """What the page's looks call for. The ledger cannot see timers, so an unfinished look asks for more calm."""

    calm: float = CALM_SECONDS
    stall: float = STALL_SECONDS  # how long nothing may move before we give up
    is_due: bool = False  # a timer or refresh that is written into the page has yet to fire
    awaits: Awaits = Awaits.TEXT
    is_drawn: bool = False  # by its scripts, which may do so in steps


class History(NamedTuple):
    age: float = 0
    stalled: float = 0  # since the ledger last moved or the text last grew
    unprompted: float = 0  # for which the text has grown with an empty ledger
    size: int = 0  # the most text that there has been
    parsed_size: int | None = None  # what there was once it was parsed
    mark: int | None = None
    opened_at: Mapping[str, float] = {}  # the age at which each open entry was first seen
    repeats: Mapping[str, int] = {}  # by route, the answers that changed nothing; a slow one counts twice
    polls: frozenset[str] = frozenset()
    was_waiting: bool = True

    @property
    def added(self) -> int:
        """How much text has come since the page was parsed."""
        return 0 if self.parsed_size is None else self.size - self.parsed_size


def recorded(history: History, pulse: Pulse) -> History:
    age = history.age + pulse.passed
    closed = [entry for entry in pulse.closed if entry.load != Load.EXTRA]
    repeats = dict(history.repeats)
    answered = [entry for entry in closed if entry.id not in history.polls and repeats.get(entry.route, 0) < 2]
    for entry in closed:
        was_slow = age - history.opened_at.get(entry.id, age) >= _LONG_POLL_SECONDS
        repeats[entry.route] = repeats.get(entry.route, 0) + 1 + was_slow
    if history.mark not in (None, pulse.mark):
        repeats = {}
    new = [entry for entry in pulse.open if entry.id not in history.opened_at and entry.load != Load.EXTRA]
    polls = {entry.id for entry in new if entry.load in (Load.DATA, Load.SCRIPT) and repeats.get(entry.route, 0) >= 2}
    # An answer shows what it did to the text only a moment after it came.
    polls = (polls | history.polls) if repeats else set()
    grew = pulse.size >= history.size + _GROWTH_CHARS
    moved = bool(answered) or any(entry.id not in polls for entry in new)
    is_unprompted = (grew or history.unprompted) and not moved and not history.was_waiting
    later = History(
        age=age,
        stalled=0 if grew or moved else history.stalled + pulse.passed,
        unprompted=history.unprompted + pulse.passed if is_unprompted else 0,
        size=pulse.size if grew else history.size,
        parsed_size=pulse.size if history.parsed_size is None and pulse.parsed else history.parsed_size,
        mark=pulse.mark,
        opened_at={entry.id: history.opened_at.get(entry.id, age) for entry in pulse.open},
        repeats=repeats,
        polls=frozenset(polls),
    )
    is_waiting = not pulse.parsed or bool(awaited(later, pulse, Expectation())) or pulse.calm < CALM_SECONDS
    return later._replace(was_waiting=is_waiting and not is_unprompted)


def awaited(history: History, pulse: Pulse, expectation: Expectation) -> list[Entry]:
    passed_over = expectation.awaits.value
    return [entry for entry in pulse.open if entry.load not in passed_over and entry.id not in history.polls]


def calm_needed(history: History, pulse: Pulse, expectation: Expectation) -> float:
    has_unseen_source = history.unprompted or any(entry.load == Load.STREAM for entry in pulse.open)
    return max(
        expectation.calm,
        _UNSEEN_SOURCE_CALM_SECONDS if has_unseen_source else 0,
        _WORKER_CALM_SECONDS if pulse.has_workers else 0,
        _TIMER_CALM_SECONDS if expectation.is_drawn and pulse.timed else 0,
    )


def verdict(history: History, pulse: Pulse, expectation: Expectation) -> Verdict:
    if not pulse.parsed or awaited(history, pulse, expectation):
        return Verdict.GIVE_UP if history.stalled >= expectation.stall else Verdict.WAIT
    if expectation.is_due or (not pulse.loaded and history.stalled < _LOAD_EVENT_SECONDS):
        return Verdict.WAIT
    needed = calm_needed(history, pulse, expectation)
    if pulse.calm >= needed or history.stalled >= max(needed, _RESTLESS_SECONDS):
        return Verdict.DONE
    return Verdict.GIVE_UP if history.unprompted >= _ENDLESS_SECONDS else Verdict.WAIT
