"""Keeping the session cookies of a window that the person closes. Many sign-ins live in them."""

from __future__ import annotations

import asyncio
import logging

from chromesearch.browser.chrome import Chrome
from chromesearch.browser.rules import Rules
from chromesearch.browser.tunnel import CommandFailed

_SETTING_SECONDS = 10
_POLL_SECONDS = 0.05
_CONTINUE_WHERE_YOU_LEFT_OFF = "chrome.settingsPrivate.setPref('session.restore_on_startup', 1).then(() => true)"

log = logging.getLogger(__name__)


async def keep_session_cookies(chrome: Chrome) -> None:
    """Chrome heeds `--restore-last-session` only as it starts, and after that goes by the setting.

    On Windows and macOS it resets that setting unless it made the change itself, so its own page makes it.
    """
    try:
        async with chrome.tab(Rules()) as tab, asyncio.timeout(_SETTING_SECONDS):
            await tab.send("Page.navigate", url="chrome://settings/onStartup")
            while True:
                said = await tab.send("Runtime.evaluate", expression=_CONTINUE_WHERE_YOU_LEFT_OFF, awaitPromise=True)
                if said["result"].get("value"):
                    return
                await asyncio.sleep(_POLL_SECONDS)
    except (TimeoutError, CommandFailed) as cause:
        log.warning("Closing the sign-in window may lose its session cookies: %r", cause)
