"""The Chromes of one profile, started on demand and shared by every call.

`web` serves everything. `google` holds Google's sign-in and serves search only.
"""

from __future__ import annotations

import asyncio
import contextlib
import os
import shutil
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from chromesearch import limits
from chromesearch.browser import processes
from chromesearch.browser.chrome import Chrome
from chromesearch.browser.cookies import Cookie, is_google_sign_in, is_googles
from chromesearch.browser.guard import Guard
from chromesearch.browser.rules import Rules
from chromesearch.settings import LaunchSettings
from chromesearch.store.profile import Profile

if TYPE_CHECKING:
    from chromesearch.browser.launcher import Launcher
    from chromesearch.browser.tab import Tab

WEB, GOOGLE = "web", "google"
SCRATCH = "scratch"
# Serves other calls while a person is signing in on the real folder.
_STAND_IN = f"{SCRATCH}/stand-in"

T = TypeVar("T")


class TabSource(Protocol):
    """What reading needs of a pool, here or on a Grid."""

    @property
    def is_signed_out(self) -> bool:
        """Whether tabs lack, for now, the sign-ins that they would usually have."""

    def guard(self, allow_private: bool) -> Guard: ...

    def tab(
        self, rules: Rules, *, ephemeral: bool = False, cookies: Iterable[Cookie] = ()
    ) -> contextlib.AbstractAsyncContextManager[Tab]: ...


class _Slot:
    def __init__(self) -> None:
        self.chrome: Chrome | None = None
        self.turn = asyncio.Lock()
        self.users = 0
        self.unused = asyncio.Event()
        self.unused.set()
        self.lent = False


class Pool:
    def __init__(self, settings: LaunchSettings, profile: Profile, keep_warm: bool = True) -> None:
        self.settings = settings
        self.profile = profile
        self.while_starting: Callable[[], None] = lambda: None
        self._proxy = settings.parsed_proxy
        self._keep_warm = keep_warm
        self._slots: defaultdict[str, _Slot] = defaultdict(_Slot)
        self._tabs = asyncio.Semaphore(limits.OPEN_TABS)
        # Linux ends a child when the thread that started it ends, so these threads last.
        self._starters = ThreadPoolExecutor(4, "starter")

    @cached_property
    def launcher(self) -> Launcher:
        from chromesearch.browser.launcher import Launcher  # Selenium is slow to import; a cached answer needs none

        return Launcher(self.settings, self.profile)

    @property
    def facts(self) -> dict[str, Any] | None:
        running = (slot.chrome for _, slot in sorted(self._slots.items(), reverse=True))
        return next((chrome.facts for chrome in running if chrome and chrome.alive), None)

    @property
    def is_signed_out(self) -> bool:
        return self.is_lent(WEB)

    def is_lent(self, name: str) -> bool:
        return self._slots[name].lent

    def guard(self, allow_private: bool, allowed_origin: str | None = None) -> Guard:
        return Guard(allow_private, allowed_origin, self._proxy)

    @contextlib.asynccontextmanager
    async def tab(
        self,
        rules: Rules,
        name: str = WEB,
        *,
        ephemeral: bool = False,
        cookies: Iterable[Cookie] = (),
    ) -> AsyncIterator[Tab]:
        async with self._tabs, self.chrome(name) as chrome, chrome.tab(rules, ephemeral, cookies) as tab:
            yield tab

    @contextlib.asynccontextmanager
    async def chrome(self, name: str = WEB) -> AsyncIterator[Chrome]:
        while True:
            serving = _STAND_IN if self._slots[name].lent else name
            slot = self._slots[serving]
            # A start goes on when its caller gives up, so that the next call finds it done.
            chrome = await asyncio.shield(self._ensure_running(serving, slot))
            if chrome is slot.chrome:
                break
        slot.users += 1
        slot.unused.clear()
        try:
            yield chrome
        finally:
            slot.users -= 1
            if not slot.users:
                slot.unused.set()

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
        slot = self._slots[name]
        slot.lent = True
        try:
            async with slot.turn:
                await self._stop(slot)
                yield await self.in_thread(lambda: self.launcher.folder(name))
        finally:
            slot.lent = False

    async def in_thread(self, work: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._starters, work)

    async def stop(self, *names: str) -> None:
        """Stop the named Chromes, or all, once their tabs are done. Stopping is what saves fresh cookies."""
        for name in names or list(self._slots):
            async with self._slots[name].turn:
                await self._stop(self._slots[name])

    def sweep(self) -> None:
        """End and delete whatever a killed keeper left. Blocks."""
        for record in list(self.profile.root.glob(f"{SCRATCH}/*/processes.json")):
            processes.end_remembered(record)
            shutil.rmtree(record.parent, ignore_errors=True)

    async def _ensure_running(self, name: str, slot: _Slot) -> Chrome:
        async with slot.turn:
            if slot.chrome and (not slot.chrome.alive or slot.chrome.worn):
                await self._stop(slot)
            if slot.chrome is None:
                chrome = await self._start(name, None)
                try:
                    if name == WEB:
                        await _remove_google_sign_in(chrome)
                except BaseException:
                    await chrome.close()
                    raise
                chrome.keeps_spare = self._keep_warm
                slot.chrome = chrome
            return slot.chrome

    async def _start(self, name: str, display: Mapping[str, str] | None) -> Chrome:
        launcher = self.launcher
        starting = asyncio.get_running_loop().run_in_executor(self._starters, launcher.start, name, display)
        await asyncio.wait([starting], timeout=0.05)
        await asyncio.to_thread(self.while_starting)
        return await Chrome.attach(await starting, self._proxy)

    async def _stop(self, slot: _Slot) -> None:
        chrome, slot.chrome = slot.chrome, None
        if chrome:
            if chrome.alive:
                await slot.unused.wait()
            await chrome.close()


async def _remove_google_sign_in(chrome: Chrome) -> None:
    """Signing in to another site "with Google" leaves Google's own cookies behind."""
    googles = [cookie for cookie in await chrome.cookies() if is_googles(cookie["domain"])]
    if any(map(is_google_sign_in, googles)):
        await chrome.delete_cookies(googles)


def _copy_cookies(source: Path, target: Path) -> None:
    for name in ("Local State", "Default/Cookies", "Default/Network/Cookies"):
        (target / name).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with contextlib.suppress(OSError):  # absent, or locked on Windows
            shutil.copyfile(source / name, target / name)
