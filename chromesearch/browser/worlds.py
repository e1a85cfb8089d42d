"""Running our scripts in a tab's frames, in a world that the page can neither see nor tamper with."""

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
        # One string crosses the driver much faster than a structure.
        expression = f"(async () => JSON.stringify((await {call}) ?? null))()"
        reply: Message = await self._tunnel.cdp(
            session, "Runtime.evaluate", expression=expression, awaitPromise=True, contextId=self._contexts[frame]
        )
        if details := reply.get("exceptionDetails"):
            raise ScriptFailed(details.get("exception", {}).get("description", details["text"]).partition("\n")[0])
        return json.loads(reply["result"]["value"])
