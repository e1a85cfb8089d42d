"""The Chromes of one profile, started on demand and shared by every call."""

from __future__ import annotations

import asyncio
import contextlib
import os
import shutil
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from chromesearch import limits
from chromesearch.browser import processes
from chromesearch.browser.chrome import Chrome, Rehearsal
from chromesearch.browser.data_folder import SCRATCH
from chromesearch.browser.slot import Slot
from chromesearch.browser.tab import Tab
from chromesearch.browser.tabs import GOOGLE, WEB, Order
from chromesearch.browser.turns import Turns
from chromesearch.cookies import is_googles
from chromesearch.results import RunningBrowser
from chromesearch.settings import LaunchSettings
from chromesearch.store.profile import Profile

if TYPE_CHECKING:
    from chromesearch.browser.launcher import Launcher

# Serves other calls while a person is signing in on the real folder.
_STAND_IN = f"{SCRATCH}/stand-in"

T = TypeVar("T")


class Pool:
    def __init__(
        self,
        settings: LaunchSettings,
        profile: Profile,
        rehearsal: Rehearsal | None = None,
        while_starting: Callable[[], None] = lambda: None,
    ) -> None:
        """With a `rehearsal` a spare tab is kept. `while_starting` is other work for the time that Chrome takes."""
        self.profile = profile
        self.proxy = settings.parsed_proxy
        self._settings = settings
        self._rehearsal = rehearsal
        self._while_starting = while_starting
        self._slots = {name: Slot(partial(self._start_shared, name)) for name in (WEB, _STAND_IN, GOOGLE)}
        self._lent: set[str] = set()
        self._turns = Turns(limits.OPEN_TABS, limits.MOST_OPEN_TABS)
        # Linux ends a child when the thread that started it ends, so these threads last.
        self._starters = ThreadPoolExecutor(4, "starter")

    @cached_property
    def launcher(self) -> Launcher:
        from chromesearch.browser.launcher import Launcher  # Selenium is slow to import; a cached answer needs none

        return Launcher(self._settings, self.profile)

    @property
    def running(self) -> RunningBrowser | None:
        chromes = (slot.chrome for slot in self._slots.values())
        return next((chrome.facts for chrome in chromes if chrome and chrome.alive), None)

    def is_lent(self, folder: str) -> bool:
        return folder in self._lent

    @contextlib.asynccontextmanager
    async def tab(self, order: Order) -> AsyncIterator[Tab]:
        async with (
            self._turns.take(order.owner, order.deadline),
            self.chrome(order.folder) as chrome,
            chrome.tab(order.rules, order.ephemeral, order.cookies) as tab,
        ):
            yield tab

    def chrome(self, folder: str = WEB) -> contextlib.AbstractAsyncContextManager[Chrome]:
        return self._slots[_STAND_IN if self.is_lent(folder) else folder].use()

    async def alone(self, folder: str, work: Callable[[Chrome], Awaitable[None]]) -> None:
        """Change what a folder holds with no page open, and save it. This goes on even if the caller gives up."""
        await self._slots[folder].alone(work)

    @contextlib.asynccontextmanager
    async def scratch(self, display: Mapping[str, str] | None, seed: Path | None = None) -> AsyncIterator[Chrome]:
        """A second Chrome on a throwaway folder, with a window if given a display and with `seed`'s cookies."""
        name = f"{SCRATCH}/{os.urandom(4).hex()}"
        folder = await self.in_thread(lambda: self.launcher.folder(name))
        if seed:
            await asyncio.to_thread(_copy_cookies, seed, folder)
        starting = asyncio.ensure_future(self._start(name, display))
        try:
            yield await asyncio.shield(starting)
        finally:
            with contextlib.suppress(Exception):
                await (await starting).close()
            await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)

    @contextlib.asynccontextmanager
    async def lend(self, name: str) -> AsyncIterator[Path]:
        """Stop the Chrome on a folder and keep off it, so that it can be opened undriven, or deleted."""
        self._lent.add(name)
        try:
            async with self._slots[name].kept_off():
                yield await self.in_thread(lambda: self.launcher.folder(name))
        finally:
            self._lent.discard(name)

    async def in_thread(self, work: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._starters, work)

    async def stop(self) -> None:
        await asyncio.gather(*(slot.stop() for slot in self._slots.values()))

    def sweep(self) -> None:
        """End and delete whatever a killed keeper left. Blocks."""
        for record in list(self.profile.root.glob(f"{SCRATCH}/*/processes.json")):
            processes.end_remembered(record)
            shutil.rmtree(record.parent, ignore_errors=True)

    async def _start_shared(self, name: str) -> Chrome:
        chrome = await self._start(name, None)
        try:
            if name == WEB:
                await _remove_google_sign_in(chrome)
        except BaseException:
            await chrome.close()
            raise
        chrome.rehearsal = self._rehearsal
        return chrome

    async def _start(self, name: str, display: Mapping[str, str] | None) -> Chrome:
        loop, launcher, handed_over = asyncio.get_running_loop(), self.launcher, asyncio.Event()
        start = partial(launcher.start, name, display, lambda: loop.call_soon_threadsafe(handed_over.set))
        starting = loop.run_in_executor(self._starters, start)
        starting.add_done_callback(lambda _: handed_over.set())
        await handed_over.wait()  # until then the launcher needs the interpreter
        await asyncio.to_thread(self._while_starting)
        return await Chrome.attach(await starting, self.proxy)


async def _remove_google_sign_in(chrome: Chrome) -> None:
    """Signing in to another site "with Google" leaves Google's own cookies behind."""
    googles = [cookie for cookie in await chrome.cookies() if is_googles(cookie.domain)]
    if any(cookie.is_google_sign_in for cookie in googles):
        await chrome.delete_cookies(googles)


def _copy_cookies(source: Path, target: Path) -> None:
    for name in ("Local State", "Default/Cookies", "Default/Network/Cookies"):
        (target / name).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with contextlib.suppress(OSError):  # absent, or locked on Windows
            shutil.copyfile(source / name, target / name)
