"""The keeper's half of `verify --link`: pictures of one challenge tab out, the person's own input in."""

from __future__ import annotations

import asyncio
import base64
import contextlib
import secrets

from chromesearch.browser import gestures
from chromesearch.browser.tunnel import CommandFailed
from chromesearch.call import Call
from chromesearch.human.handoff import Handoffs
from chromesearch.human.window import OPEN_SECONDS, Passed, Window
from chromesearch.outcomes import Problem
from chromesearch.requests import StepLink
from chromesearch.results import LinkOpened, LinkState, LinkView


class Relay:
    def __init__(self, handoffs: Handoffs) -> None:
        self._handoffs = handoffs
        self._windows: dict[str, Window] = {}

    async def open(self, call: Call) -> LinkOpened:
        wall, window = await self._handoffs.open_relayed(call)
        handle = secrets.token_urlsafe()
        self._windows[handle] = window
        return LinkOpened(handle, wall, OPEN_SECONDS * 1000)

    async def step(self, request: StepLink) -> LinkView:
        window = self._windows.get(request.handle)
        if window and request.close:
            await self._windows.pop(request.handle).close()
        if window is None or window.result.done():
            return LinkView(
                LinkState.PASSED if window and isinstance(window.result.result(), Passed) else LinkState.CLOSED
            )
        for gesture in request.gestures:
            if window.tab:
                await gestures.relay(window.tab, gesture)
        picture = b""
        if window.tab and request.draw:
            with contextlib.suppress(CommandFailed, Problem, TimeoutError):
                picture = await asyncio.wait_for(window.tab.screenshot("jpeg"), 2)
        return LinkView(LinkState.OPEN, base64.b64encode(picture).decode())
