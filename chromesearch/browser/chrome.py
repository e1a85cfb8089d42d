"""One running Chrome: its tabs, its cookies and its end."""

from __future__ import annotations

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator, Callable, Coroutine, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any

import msgspec

from chromesearch import limits
from chromesearch.browser import processes
from chromesearch.browser.downloads import Downloads
from chromesearch.browser.driver_port import close_port
from chromesearch.browser.flags import HEIGHT, WIDTH
from chromesearch.browser.gate import Gate
from chromesearch.browser.rules import Rules
from chromesearch.browser.tab import Tab
from chromesearch.browser.tunnel import CommandFailed, Message, Tunnel, browser_lost
from chromesearch.cookies import Cookie
from chromesearch.outcomes import Problem
from chromesearch.proxy import Proxy
from chromesearch.tasks import Tasks
from chromesearch.urls import origin_of

if TYPE_CHECKING:
    from chromesearch.browser.launcher import Session

_HOLD_PAGES = {
    "autoAttach": True,
    "waitForDebuggerOnStart": True,
    "flatten": True,
    "filter": [{"type": "page"}, {"type": "shared_worker"}],
}
# A tab that is behind another gets one frame a second, and many pages draw their text frame by frame.
_OWN_WINDOW = {"newWindow": True, "background": True, "width": WIDTH, "height": HEIGHT}
_COMMAND_SECONDS = 15
_CLOSING_SECONDS = 2
_WATCH_SECONDS = 0.5
_TIDY_AFTER_TABS = 25
# Chrome's main processes grow with use, so it is restarted between calls past either mark.
_WORN_AFTER_TABS = 500
_WORN_AT_BYTES = 1024 * limits.MB

Rehearsal = Callable[[Tab], Coroutine[Any, Any, None]]

log = logging.getLogger(__name__)


class Chrome:
    def __init__(self, session: Session, tunnel: Tunnel, proxy: Proxy | None) -> None:
        self.facts = session.facts
        self.rehearsal: Rehearsal | None = None  # given one, a spare tab is kept and readied with it
        self.interrupted = False
        self._session = session
        self._tunnel = tunnel
        self._proxy = proxy
        self._gate = Gate(tunnel)
        self._downloads = Downloads(tunnel, session.downloads) if session.downloads else None
        self._spare: asyncio.Task[Tab] | None = None
        self._rehearsing: asyncio.Task[None] | None = None
        self._chores = Tasks(CommandFailed, Problem)
        self._open_tabs = 0
        self._tabs_served = 0
        self._in_use: set[Tab] = set()
        self._pages: set[str] = set()  # every one but the driver's own
        self._sessions: dict[str, str] = {}  # of the pages that nobody has claimed yet
        self._creating: set[asyncio.Task[Message]] = set()
        self._chores.start(self._watch())

    @classmethod
    async def attach(cls, session: Session, proxy: Proxy | None) -> Chrome:
        try:
            chrome = cls(session, await Tunnel.connect(session.socket_url), proxy)
            async with chrome._answering():
                await chrome._tunnel.open()
                tunnel = chrome._tunnel
                tunnel.listeners[""] = chrome._on_browser_event
                await asyncio.gather(tunnel.cdp(None, "Target.setAutoAttach", **_HOLD_PAGES), chrome._gate.shut())
        except BaseException:
            await asyncio.to_thread(session.end)
            raise
        if session.driver and session.facts:
            session.facts.driver_port_closed = await asyncio.to_thread(close_port, session.driver)
        return chrome

    @property
    def alive(self) -> bool:
        browser = self._session.browser
        return not self._tunnel.lost and (browser is None or processes.is_running(browser))

    @property
    def worn(self) -> bool:
        browser = self._session.browser
        bloated = browser is not None and processes.resident_bytes(browser) > _WORN_AT_BYTES
        return bloated or self._tabs_served >= _WORN_AFTER_TABS

    @contextlib.asynccontextmanager
    async def tab(self, rules: Rules, ephemeral: bool = False, cookies: Iterable[Cookie] = ()) -> AsyncIterator[Tab]:
        """A new tab. An `ephemeral` one has its own empty cookie jar and cache, gone when it closes."""
        jar: str | None = None
        tab: Tab | None = None
        self._open_tabs += 1
        self._tabs_served += 1
        try:
            async with self._answering():
                if ephemeral:
                    jar = (await self._tunnel.cdp(None, "Target.createBrowserContext"))["browserContextId"]
                await self.set_cookies(cookies, jar)
                opening = None if ephemeral else self._spare
                if opening:
                    self._spare = None
                opening = opening or self._chores.start(self._new_tab(jar))
                try:
                    tab = await asyncio.shield(opening)
                except asyncio.CancelledError:
                    self._chores.start(self._close_when_open(opening))
                    raise
                if tab.gone:  # the spare's renderer ended while it waited
                    self._chores.start(self._close(tab))
                    tab = await self._new_tab(jar)
                if self._rehearsing:
                    self._rehearsing.cancel()
                await tab.obey(rules)
            self._in_use.add(tab)
            yield tab
        finally:
            self._in_use -= {tab}
            self._open_tabs -= 1
            self._chores.start(self._close(tab, jar))
            self.keep_spare()

    def keep_spare(self) -> None:
        """Opening a tab takes as long as reading a small page, so one is kept ready."""
        if self.rehearsal and self._spare is None and not self._tunnel.lost:
            self._spare = self._chores.start(self._new_spare())

    async def front_tab(self, rules: Rules) -> Tab:
        """A tab in front of the one that Chrome opened with, which the driver marks. It lasts as long as Chrome."""
        async with self._answering():
            tab = await self._new_tab(None, own_window=False)
            await tab.obey(rules)
        return tab

    async def answers_within(self, seconds: float) -> bool:
        with contextlib.suppress(Problem):
            async with self._answering(seconds):
                await self._tunnel.cdp(None, "Browser.getVersion")
        return self.alive

    async def cookies(self) -> list[Cookie]:
        async with self._answering():
            return msgspec.convert((await self._tunnel.cdp(None, "Storage.getCookies"))["cookies"], list[Cookie])

    async def set_cookies(self, cookies: Iterable[Cookie], jar: str | None = None) -> None:
        """One at a time, so that a cookie which Chrome refuses does not take the rest with it."""
        where = {"browserContextId": jar} if jar else {}
        async with self._answering():
            for cookie in cookies:
                with contextlib.suppress(CommandFailed):
                    await self._tunnel.cdp(None, "Storage.setCookies", cookies=[msgspec.to_builtins(cookie)], **where)

    async def delete_cookies(self, cookies: Iterable[Cookie]) -> None:
        await self.set_cookies(msgspec.structs.replace(cookie, expires=1) for cookie in cookies)

    async def clear_storage(self, origins: Iterable[str]) -> None:
        async with self.tab(Rules()) as tab, self._answering():
            for origin in map(origin_of, origins):
                await tab.send("Storage.clearDataForOrigin", origin=origin, storageTypes="all")
            await tab.send("Network.clearBrowserCache")

    async def interrupt(self) -> None:
        """Close every tab that is in use."""
        self.interrupted = True
        with contextlib.suppress(Problem):
            async with self._answering():
                await asyncio.gather(*(self._close_target(tab.target) for tab in self._in_use))

    async def close(self) -> None:
        """Let Chrome exit by itself, since only then does it save its newest cookies."""
        with contextlib.suppress(CommandFailed, Problem, TimeoutError):
            await asyncio.wait_for(self._close_pages(), _CLOSING_SECONDS)  # first, since the gate ends with Chrome
        if self._session.browser:
            self._chores.start(self._tunnel.cdp(None, "Browser.close"))
        await asyncio.to_thread(self._session.end)
        self._tunnel.abandon()

    @contextlib.asynccontextmanager
    async def _answering(self, seconds: float = _COMMAND_SECONDS) -> AsyncIterator[None]:
        """A browser that fails or ignores its own housekeeping commands is given up, and the next call restarts it."""
        try:
            async with asyncio.timeout(seconds):
                yield
        except (TimeoutError, CommandFailed) as cause:
            log.warning("Giving up on Chrome: %r", cause)
            self._tunnel.abandon()
            raise browser_lost() from None

    async def _new_tab(self, jar: str | None, own_window: bool = True) -> Tab:
        where = ({"browserContextId": jar} if jar else {}) | (_OWN_WINDOW if own_window else {})
        creating = self._chores.start(self._tunnel.cdp(None, "Target.createTarget", url="about:blank", **where))
        self._creating.add(creating)
        try:
            target = (await creating)["targetId"]
        finally:
            self._creating.discard(creating)
        return await self._prepared(target, self._sessions.pop(target), jar)  # Chrome attaches, then answers

    async def _prepared(self, target: str, session: str, jar: str | None = None) -> Tab:
        download = partial(self._downloads.save, target, jar) if self._downloads else None
        tab = Tab(self._tunnel, self._gate, target, session, self._proxy, download)
        tab.observe(self._on_tab_event)
        await asyncio.gather(self._identify(session), tab.prepare())
        return tab

    def _on_tab_event(self, name: str, event: Message) -> None:
        """This comes before the tab lets its new child run. A dedicated worker takes after its frame."""
        if name == "Target.attachedToTarget" and event["targetInfo"]["type"] in ("iframe", "service_worker"):
            self._chores.start(self._identify(event["sessionId"]))

    async def _identify(self, session: str) -> None:
        if identity := self._session.identity:
            with contextlib.suppress(CommandFailed):  # it has gone
                await self._tunnel.cdp(session, "Emulation.setUserAgentOverride", **msgspec.to_builtins(identity))

    async def _new_spare(self) -> Tab:
        tab = await self._new_tab(None)
        await tab.obey(Rules(text_only=True))  # as most will want
        if self.rehearsal and not self._open_tabs:
            self._rehearsing = self._chores.start(self.rehearsal(tab))
        return tab

    async def _close_when_open(self, opening: asyncio.Task[Tab]) -> None:
        await self._close(await opening)

    async def _close(self, tab: Tab | None, jar: str | None = None) -> None:
        if tab:
            # A service worker would answer the next visit from its own store, unseen by the guard.
            with contextlib.suppress(CommandFailed, Problem, TimeoutError):
                if not jar and tab.documents:
                    origin = origin_of(tab.url)
                    clearing = tab.send("Storage.clearDataForOrigin", origin=origin, storageTypes="service_workers")
                    await asyncio.wait_for(clearing, 0.2)
            tab.forget()
            await self._close_target(tab.target)
        if jar:
            await self._tunnel.cdp(None, "Target.disposeBrowserContext", browserContextId=jar)

    async def _close_target(self, target: str) -> None:
        with contextlib.suppress(CommandFailed):
            await self._tunnel.cdp(None, "Target.closeTarget", targetId=target)

    async def _close_pages(self) -> None:
        while left := self._pages & {target["targetId"] for target in await self._tunnel.targets()}:
            await asyncio.gather(*map(self._close_target, left), asyncio.sleep(0.005))

    def _on_browser_event(self, name: str, event: Message) -> None:
        if self._downloads:
            self._downloads.on_event(name, event)
        if name == "Fetch.requestPaused":
            self._chores.start(self._gate.on_paused(event))
        elif name == "Target.attachedToTarget" and event["targetInfo"]["type"] == "shared_worker":
            self._chores.start(self._identify(event["sessionId"]))
            self._chores.start(self._tunnel.cdp(event["sessionId"], "Runtime.runIfWaitingForDebugger"))
        elif name == "Target.attachedToTarget" and event["waitingForDebugger"]:
            self._pages.add(target := event["targetInfo"]["targetId"])
            self._sessions[target] = event["sessionId"]
            self._chores.start(self._close_unless_ours(target, event["sessionId"]))

    async def _close_unless_ours(self, target: str, session: str) -> None:
        """A pop-up would be outside the guard. It is held, so it has asked for nothing yet."""
        created = await asyncio.gather(*self._creating, return_exceptions=True)
        if {"targetId": target} not in created and target in self._sessions:
            del self._sessions[target]
            # It may share its opener's thread, which stands still until it is let go.
            await self._tunnel.cdp(session, "Fetch.enable", patterns=[{}])
            await asyncio.gather(
                self._tunnel.cdp(session, "Runtime.runIfWaitingForDebugger"), self._close_target(target)
            )

    async def _watch(self) -> None:
        """The driver does not say when Chrome dies, and V8's own limit does not count buffers or the DOM."""
        tidied_at = 0
        while self.alive:
            served = self._tabs_served
            await asyncio.sleep(_WATCH_SECONDS)
            if not self._open_tabs and served == self._tabs_served >= tidied_at + _TIDY_AFTER_TABS:
                tidied_at = served
                self._chores.start(self._tunnel.collect_garbage())
            if self._open_tabs and self._session.browser:
                await asyncio.to_thread(processes.kill_children_over, self._session.browser, limits.RENDERER_BYTES)
        self._tunnel.abandon()
