"""Saving a picture of a tab."""

from __future__ import annotations

import asyncio
import contextlib

from chromesearch.browser.tab import PageChanged, Tab
from chromesearch.browser.tunnel import CommandFailed
from chromesearch.deadline import Deadline
from chromesearch.store.files import SavedFiles

_SCREENSHOT_SECONDS = 10.0
_DRAWING_SECONDS = 2.0
_IS_DRAWN = "() => document.readyState === 'complete' && document.fonts.status === 'loaded'"
_AREA = """(selector) => {
  try {
    const shown = (one) => one.checkVisibility() && one.getBoundingClientRect().height > 0;
    const element = [...document.querySelectorAll(selector)].find(shown);
    element.scrollIntoView({ behavior: "instant" });
    const box = element.getBoundingClientRect();
    return [box.left + scrollX, box.top + scrollY, Math.min(box.width, 4000), Math.min(box.height, 8000)];
  } catch {
    return []; // the snapshot reports a selector that is bad or matches nothing
  }
}"""


async def save_screenshot(tab: Tab, files: SavedFiles, deadline: Deadline, selector: str | None = None) -> str | None:
    """Of the window, or of the first element that `selector` shows. None if the page cannot be drawn."""
    deadline = deadline.earlier(0.3).within(_SCREENSHOT_SECONDS)
    drawn_by = deadline.earlier(_SCREENSHOT_SECONDS).within(_DRAWING_SECONDS)
    with contextlib.suppress(TimeoutError, CommandFailed, PageChanged):
        async with asyncio.timeout(deadline.left):
            while not await tab.ask(bool, _IS_DRAWN) and drawn_by.left:  # images and fonts get a moment
                await tab.change(0.05)
            area = await tab.ask(list[float], _AREA, selector) if selector else []
            # The name says nothing of the site, since an ephemeral call must leave no history.
            return str(await asyncio.to_thread(files.save, "screenshot.png", await tab.screenshot(area=area)))
    return None
