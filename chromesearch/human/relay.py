"""The keeper's half of `verify --link`: pictures of one challenge tab out, the person's own input in."""

from __future__ import annotations

import asyncio
import base64
import contextlib
import secrets
from typing import Any

from chromesearch.browser.flags import HEIGHT, WIDTH
from chromesearch.browser.tunnel import CommandFailed
from chromesearch.call import Call
from chromesearch.human.handoff import Handoffs
from chromesearch.human.window import OPEN_SECONDS, Passed, Window
from chromesearch.outcomes import Outcome, Problem, ok

_MOUSE = {"down": "mousePressed", "up": "mouseReleased", "move": "mouseMoved", "wheel": "mouseWheel"}
_KEYS = {"keydown": "keyDown", "keyup": "keyUp"}
_SHIFT = 8  # the one modifier relayed: the others make browser shortcuts, which lead out of the tab


class Relay:
    def __init__(self, handoffs: Handoffs) -> None:
        self._handoffs = handoffs
        self._windows: dict[str, Window] = {}

    async def open(self, call: Call) -> Outcome:
        wall, window = await self._handoffs.open_relayed(call)
        handle = secrets.token_urlsafe()
        self._windows[handle] = window
        return ok(handle=handle, site=wall, width=WIDTH, height=HEIGHT, expiresInMs=OPEN_SECONDS * 1000)

    async def step(self, call: Call) -> Outcome:
        """Relay `events`, or with none take a picture."""
        window = self._windows.get(call.values["handle"])
        if window and call.values.get("close"):
            await self._windows.pop(call.values["handle"]).close()
        if window is None or window.result.done():
            return ok(state="passed" if window and isinstance(window.result.result(), Passed) else "closed")
        for event in call.values.get("events", ()):
            method, params = _as_input(event)
            await window.relay(method, **params)
        picture = b""
        if window.tab and "events" not in call.values:
            with contextlib.suppress(CommandFailed, Problem, TimeoutError):
                picture = await asyncio.wait_for(window.tab.screenshot("jpeg"), 2)
        return ok(state="open", picture=base64.b64encode(picture).decode())


def _as_input(event: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    if event["type"] in _KEYS:
        key = str(event["key"])
        text = key if len(key) == 1 else "\r" if key == "Enter" else ""
        return "Input.dispatchKeyEvent", {
            "type": _KEYS[event["type"]],
            "key": key,
            "code": str(event["code"]),
            "windowsVirtualKeyCode": int(event["keyCode"]),
            "modifiers": _SHIFT if event.get("shift") else 0,
            "text": text if event["type"] == "keydown" else "",
        }
    pressing = event["type"] in ("down", "up")
    return "Input.dispatchMouseEvent", {
        "type": _MOUSE[event["type"]],
        "x": float(event["x"]),
        "y": float(event["y"]),
        "button": "left" if pressing or event.get("held") else "none",
        "buttons": int(bool(event.get("held"))),
        "clickCount": int(pressing),
        "deltaX": float(event.get("dx", 0)),
        "deltaY": float(event.get("dy", 0)),
    }
