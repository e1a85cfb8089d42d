"""One query's way through a list of engines, until one answers."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence

from chromesearch.call import Call
from chromesearch.outcomes import Problem, Status, failed
from chromesearch.search.ask import Answer, Asker
from chromesearch.search.pacing import Pacing
from chromesearch.search.records import Engine, Query


class Lane:
    def __init__(self, query: Query, engines: Sequence[Engine], pinned: bool, wants_overview: bool) -> None:
        self.query = query
        self.answer: Answer | None = None
        self.problems: dict[str, Problem] = {}
        self._waiting = list(engines)
        self._pinned = pinned
        self._wants_overview = wants_overview

    async def advance(self, asker: Asker, pacing: Pacing, call: Call, enough: int) -> None:
        """Engines that were lately out of reach are skipped, unless no other engine was reached either."""
        skipped = []
        while self._waiting and self.answer is None:
            engine = self._waiting.pop(0)
            if not self._pinned and pacing.is_unreachable(engine.name, call.search):
                message = f"{engine.name} could not be reached a moment ago, so it was skipped."
                self.problems[engine.name] = failed("unreachable", message)
                skipped.append(engine)
            else:
                await self._try(engine, asker, call, enough, hurried=bool(self._waiting))
        if all(problem.reason == "unreachable" for problem in self.problems.values()):
            for engine in skipped:
                if self.answer is None and not any(map(_is_final, self.problems.values())):
                    await self._try(engine, asker, call, enough, hurried=engine is not skipped[-1])

    def retract(self, problem: Problem) -> None:
        """The answer turned out to be unusable."""
        if self.answer:
            self.problems[self.answer.engine], self.answer = problem, None

    def attempts(self, named: bool) -> list[dict[str, object]]:
        query = {"query": self.query.text} if named else {}
        attempts: list[dict[str, object]] = [
            {"engine": engine, "status": problem.status, "reason": problem.reason, **problem.fields, **query}
            for engine, problem in self.problems.items()
        ]
        if self.answer:
            attempts.append({"engine": self.answer.engine, "status": Status.OK, "reason": None, **query})
        return attempts

    async def _try(self, engine: Engine, asker: Asker, call: Call, enough: int, hurried: bool) -> None:
        try:
            async with asyncio.timeout(call.deadline.timeout):
                self.answer = await asker.ask(engine, self.query, call, enough, self._wants_overview, hurried)
            self.problems.pop(engine.name, None)
            return
        except TimeoutError:
            problem = failed("timeout", f"Time ran out while asking {engine.name}. Try again, or raise --deadline.")
        except Problem as raised:
            problem = raised
        if problem.status == Status.NO_RESULTS and not engine.empty_is_trusted and not self._pinned:
            message = f"{engine.name} showed no results, which it also does as a quiet refusal. Try again later."
            problem = failed("unconfirmed_empty", message)
        self.problems[engine.name] = problem
        if _is_final(problem) or not call.deadline.left:
            self._waiting.clear()


def _is_final(problem: Problem) -> bool:
    """No other engine would do better."""
    return problem.status in (Status.NO_RESULTS, Status.ERROR)
