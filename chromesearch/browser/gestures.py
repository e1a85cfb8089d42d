"""Passing the person's own mouse and keyboard on to a tab."""

from __future__ import annotations

import contextlib

from chromesearch.browser.tab import Tab
from chromesearch.browser.tunnel import CommandFailed
from chromesearch.outcomes import Problem
from chromesearch.requests import Gesture

_MOUSE = {"down": "mousePressed", "up": "mouseReleased", "move": "mouseMoved", "wheel": "mouseWheel"}
_KEYS = {"keydown": "keyDown", "keyup": "keyUp"}
_SHIFT = 8  # the one modifier relayed: the others make browser shortcuts, which lead out of the tab


async def relay(tab: Tab, gesture: Gesture) -> None:
    with contextlib.suppress(CommandFailed, Problem):
        await (_press if gesture.type in _KEYS else _point)(tab, gesture)


async def _press(tab: Tab, gesture: Gesture) -> None:
    text = gesture.key if len(gesture.key) == 1 else "\r" if gesture.key == "Enter" else ""
    await tab.send(
        "Input.dispatchKeyEvent",
        type=_KEYS[gesture.type],
        key=gesture.key,
        code=gesture.code,
        windowsVirtualKeyCode=gesture.key_code,
        modifiers=_SHIFT if gesture.shift else 0,
        text=text if gesture.type == "keydown" else "",
    )


async def _point(tab: Tab, gesture: Gesture) -> None:
    pressing = gesture.type in ("down", "up")
    await tab.send(
        "Input.dispatchMouseEvent",
        type=_MOUSE[gesture.type],
        x=gesture.x,
        y=gesture.y,
        button="left" if pressing or gesture.held else "none",
        buttons=int(gesture.held),
        clickCount=int(pressing),
        deltaX=gesture.dx,
        deltaY=gesture.dy,
    )
