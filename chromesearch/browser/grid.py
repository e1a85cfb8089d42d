"""Tabs on a Selenium Grid. Each session is a new, empty Chrome, so no sign-in leaves this machine."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import AsyncIterator

from chromesearch.browser.chrome import Chrome
from chromesearch.browser.launcher import start_remote
from chromesearch.browser.tab import Tab
from chromesearch.browser.tabs import Order
from chromesearch.browser.tunnel import browser_lost
from chromesearch.settings import LaunchSettings
from chromesearch.tasks import Tasks

_PULSE_SECONDS = 3


class Grid:
    """One page at a time in each session, so there are as many sessions as pages being read."""

    def __init__(self, url: str, settings: LaunchSettings) -> None:
        self.proxy = settings.parsed_proxy
        self._url = url
        self._settings = settings
        self._free: list[Chrome] = []
        self._closing = Tasks()

    def is_lent(self, folder: str) -> bool:
        return False  # it never had any sign-in

    @contextlib.asynccontextmanager
    async def tab(self, order: Order) -> AsyncIterator[Tab]:
        chrome = self._free.pop() if self._free else await self._session()
        try:
            async with chrome.tab(order.rules, order.ephemeral, order.cookies) as tab:
                yield tab
        except TimeoutError:
            # The Grid does not say when a node is lost; the page just never comes.
            if not await chrome.answers_within(_PULSE_SECONDS):
                raise browser_lost() from None
            raise
        finally:
            if chrome.alive and not chrome.worn:
                self._free.append(chrome)
            else:
                self._closing.start(chrome.close())

    async def close(self) -> None:
        await asyncio.gather(*(chrome.close() for chrome in self._free), *self._closing)

    async def _session(self) -> Chrome:
        return await Chrome.attach(await asyncio.to_thread(start_remote, self._url, self._settings), self.proxy)
