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


def _name(function: str) -> str:
    return f"globalThis['{hash(function):x}']"


def _definition(function: str) -> str:
    return f"({_name(function)} = ({function}\n))"


class Worlds:
    def __init__(self, tunnel: Tunnel, main_frame: str) -> None:
        self._tunnel = tunnel
        self._main_frame = main_frame
        self._preloaded: set[str] = set()
        self._contexts: dict[str, int] = {}
        self._defined: dict[str, set[str]] = {}

    def forget(self, frame: str) -> None:
        self._contexts.pop(frame, None)
        self._defined.pop(frame, None)

    async def preload(self, session: str, *functions: str) -> None:
        """Have each of the main frame's documents start with these, so that no read waits for them to be sent."""
        source = f"if (window === top) {', '.join(map(_definition, functions))};"
        await self._tunnel.cdp(
            session, "Page.addScriptToEvaluateOnNewDocument", source=source, worldName=WORLD, runImmediately=True
        )
        self._preloaded.update(functions)

    async def call(self, session: str, frame: str, function: str, argument: object, *helpers: str) -> Any:
        """`function` gets `argument`, then the functions in `helpers`. A source is sent to each world only once."""
        if frame not in self._contexts:
            world = await self._tunnel.cdp(session, "Page.createIsolatedWorld", frameId=frame, worldName=WORLD)
            self._contexts[frame] = world["executionContextId"]
        context = self._contexts[frame]
        defined = self._defined.setdefault(frame, set(self._preloaded if frame == self._main_frame else ()))
        sources = [function, *helpers]
        first, *rest = (_name(source) if source in defined else _definition(source) for source in sources)
        defined.update(sources)
        # One string crosses the driver much faster than a structure.
        call = f"(first, ...rest) => first && JSON.stringify((await first({json.dumps(argument)}, ...rest)) ?? null)"
        expression = f"(async {call})({', '.join([first, *rest])})"
        reply: Message = await self._tunnel.cdp(
            session, "Runtime.evaluate", expression=expression, awaitPromise=True, contextId=context
        )
        if details := reply.get("exceptionDetails"):
            raise ScriptFailed(details.get("exception", {}).get("description", details["text"]).partition("\n")[0])
        if "value" not in reply["result"]:  # nothing is preloaded in a sandboxed document
            defined.clear()
            return await self.call(session, frame, function, argument, *helpers)
        return json.loads(reply["result"]["value"])
