"""Running our scripts in a tab's workers, and in a world of each frame that the page cannot see or tamper with."""

from __future__ import annotations

import json
from functools import cache
from importlib.resources import files
from typing import Any

from chromesearch.browser.tunnel import Message, Tunnel

WORLD = "chromesearch"


class ScriptFailed(Exception):
    pass


@cache
def script(package: str, name: str) -> str:
    return files(package).joinpath(name).read_text("utf-8").strip().removesuffix(";")


class Worlds:
    def __init__(self, tunnel: Tunnel) -> None:
        self._tunnel = tunnel
        self._contexts: dict[str, int] = {}
        self._defined: dict[str, set[int]] = {}

    def forget(self, frame: str) -> None:
        self._contexts.pop(frame, None)
        self._defined.pop(frame, None)

    async def call(self, session: str, frame: str, function: str, argument: object, *helpers: str) -> Any:
        """`function` gets `argument`, then the functions in `helpers`. A source is sent to each world only once."""
        if frame not in self._contexts:
            world = await self._tunnel.cdp(session, "Page.createIsolatedWorld", frameId=frame, worldName=WORLD)
            self._contexts[frame] = world["executionContextId"]
        defined = self._defined.setdefault(frame, set())

        def named(source: str) -> str:
            name = f"globalThis['{hash(source):x}']"
            known = hash(source) in defined
            defined.add(hash(source))
            return name if known else f"({name} = ({source}\n))"

        call = f"{named(function)}({', '.join([json.dumps(argument), *map(named, helpers)])})"
        return await self._evaluate(session, call, contextId=self._contexts[frame])

    async def call_worker(self, session: str, function: str) -> Any:
        """A worker answers only when it has nothing else to do."""
        return await self._evaluate(session, f"({function}\n)()")

    async def _evaluate(self, session: str, call: str, **where: int) -> Any:
        # One string crosses the driver much faster than a structure.
        expression = f"(async () => JSON.stringify((await {call}) ?? null))()"
        reply: Message = await self._tunnel.cdp(
            session, "Runtime.evaluate", expression=expression, awaitPromise=True, **where
        )
        if details := reply.get("exceptionDetails"):
            raise ScriptFailed(details.get("exception", {}).get("description", details["text"]).partition("\n")[0])
        return json.loads(reply["result"]["value"])
