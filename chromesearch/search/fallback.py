"""One query's way through its engines, until one answers."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from chromesearch.deadline import Deadline
from chromesearch.outcomes import Failure, Problem, Reason, Status, failed
from chromesearch.search import links
from chromesearch.search.plan import Lane
from chromesearch.search.records import Answer, Engine

# Takes the engine, and whether another could answer instead.
Ask = Callable[[Engine, bool], Awaitable[Answer]]

_FINAL = (Status.NO_RESULTS, Status.ERROR)  # no other engine would do better
_OUT_OF_REACH = {Reason.NETWORK, Reason.TIMEOUT, Reason.UNREACHABLE}
_QUIET_REFUSALS = {Reason.UNRELATED_RESULTS, Reason.UNCONFIRMED_EMPTY}


@dataclass
class Tried:
    """There are two answers when the second had to make up for the first one's unresolved links."""

    lane: Lane
    outcomes: dict[str, Answer | Failure] = field(default_factory=dict)  # by engine, in the order tried

    @property
    def answers(self) -> list[Answer]:
        return [one for one in self.outcomes.values() if isinstance(one, Answer)]

    @property
    def failures(self) -> list[Failure]:
        return [one for one in self.outcomes.values() if isinstance(one, Failure)]

    @property
    def is_over(self) -> bool:
        return any(map(_suffices, self.answers)) or any(failure.status in _FINAL for failure in self.failures)

    @property
    def is_cut_off(self) -> bool:
        """As in mainland China, where only Bing can be reached, and it often ignores the query."""
        reasons = {failure.reason for failure in self.failures} - _QUIET_REFUSALS
        return not self.answers and bool(reasons) and reasons <= _OUT_OF_REACH


async def try_in_turn(lane: Lane, ask: Ask, is_unreachable: Callable[[str], bool], deadline: Deadline) -> Tried:
    """Engines that were lately out of reach are skipped, unless no other engine was reached either."""
    tried = Tried(lane)

    async def try_each(engines: list[Engine], skip: Callable[[str], bool]) -> None:
        for engine in engines:
            if tried.is_over or (tried.outcomes and not deadline.left):
                return
            if skip(engine.name):
                message = f"{engine.name} could not be reached a moment ago, so it was skipped."
                tried.outcomes[engine.name] = failed(Reason.UNREACHABLE, message).failure
            else:
                tried.outcomes[engine.name] = await _try(engine, ask, engine is not engines[-1], lane.pinned, deadline)

    async def try_all(skip: Callable[[str], bool]) -> None:
        await try_each(lane.engines, skip)
        if tried.is_cut_off:
            await try_each(lane.last_resorts, skip)

    await try_all(lambda name: not lane.pinned and is_unreachable(name))
    if not tried.answers and all(failure.reason == Reason.UNREACHABLE for failure in tried.failures):
        await try_all(lambda _: False)
    return tried


async def _try(engine: Engine, ask: Ask, hurried: bool, pinned: bool, deadline: Deadline) -> Answer | Failure:
    try:
        async with asyncio.timeout(deadline.timeout):
            return await ask(engine, hurried)
    except TimeoutError:
        message = f"Time ran out while asking {engine.name}. Try again, or raise --deadline."
        return failed(Reason.TIMEOUT, message).failure
    except Problem as problem:
        if problem.status == Status.NO_RESULTS and not engine.empty_is_trusted and not pinned:
            message = f"{engine.name} showed no results, which it also does as a quiet refusal. Try again later."
            return failed(Reason.UNCONFIRMED_EMPTY, message).failure
        return problem.failure


def _suffices(answer: Answer) -> bool:
    return 2 * sum(links.is_wrapped(hit.url) for hit in answer.hits) <= len(answer.hits)
