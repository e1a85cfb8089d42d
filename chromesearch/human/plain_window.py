"""An ordinary Chrome window, which nothing drives, in which the person types their own password."""

from __future__ import annotations

import asyncio
import contextlib
import sqlite3
import time
from collections.abc import Awaitable, Callable, Mapping
from enum import Enum, auto
from pathlib import Path

import psutil

from chromesearch.browser import processes
from chromesearch.browser.pool import Pool
from chromesearch.browser.session_cookies import keep_session_cookies
from chromesearch.deadline import Deadline
from chromesearch.urls import within

Check = Callable[[Path, set[str]], Awaitable[bool]]

_POLL_SECONDS = 0.2
_EXIT_SECONDS = 10
_EMPTY_SECONDS = 2  # longer than a tab is ever between two renderers


class Ending(Enum):
    NOTICED = auto()
    DONE = auto()
    CLOSED = auto()
    TIMEOUT = auto()


class _Tabs:
    """On macOS, Chrome goes on running after its last window is closed."""

    def __init__(self, browser: psutil.Process) -> None:
        self._browser = browser
        self._last_seen: float | None = None

    def are_closed(self) -> bool:
        asked = time.monotonic()
        if processes.shows_a_page(self._browser):
            self._last_seen = time.monotonic()
        return self._last_seen is not None and asked - self._last_seen > _EMPTY_SECONDS


async def show(
    pool: Pool,
    name: str,
    url: str,
    site: str,
    display: Mapping[str, str],
    until: Deadline,
    done: asyncio.Event,
    is_signed_in: Check,
) -> Ending:
    """`is_signed_in` is asked, with the cookies' names, whenever Chrome saves a change to the site's cookies. It does
    that about every 30 s.
    """
    # A driven start also finds the browser that works here, and writes our preferences.
    async with pool.chrome(name) as chrome:
        await keep_session_cookies(chrome)
    async with pool.lend(name) as folder:
        stored = _stored_cookies(folder, site)
        window = await pool.in_thread(lambda: pool.launcher.start_plain(name, url, display))
        tabs = _Tabs(window)
        try:
            while until.left:
                if done.is_set():
                    return Ending.DONE
                if window.poll() is not None or await asyncio.to_thread(tabs.are_closed):
                    return Ending.CLOSED
                if (now := _stored_cookies(folder, site)) is not None and now != stored:
                    stored = now
                    if await is_signed_in(folder, {cookie[0] for cookie in now}):
                        return Ending.NOTICED
                await asyncio.sleep(_POLL_SECONDS)
            return Ending.TIMEOUT
        finally:
            await asyncio.to_thread(processes.ask_to_exit, window, _EXIT_SECONDS)


def _stored_cookies(folder: Path, site: str) -> set[tuple[str, bytes]] | None:
    """Names and encrypted values. None while the file is missing, being written, or locked as it is on Windows."""
    for path in (folder / "Default/Network/Cookies", folder / "Default/Cookies"):
        with (
            contextlib.suppress(sqlite3.Error),
            contextlib.closing(sqlite3.connect(f"{path.as_uri()}?mode=ro&immutable=1", uri=True)) as database,
        ):
            rows = database.execute("SELECT host_key, name, CAST(encrypted_value AS BLOB) FROM cookies")
            return {(name, value) for host, name, value in rows if within(host, site)}
    return None
