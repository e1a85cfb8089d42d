"""A second Chrome that shows one challenge to the person, and watches for them to pass it. We never touch it."""

from __future__ import annotations

import asyncio
import contextlib
import shutil
import subprocess
from collections.abc import Mapping
from typing import Literal, NamedTuple

from chromesearch import platforms
from chromesearch.browser.guard import Guard
from chromesearch.browser.pool import Pool
from chromesearch.browser.rules import Rules
from chromesearch.browser.tab import PageChanged, Tab
from chromesearch.browser.tabs import GOOGLE, WEB
from chromesearch.browser.tunnel import CommandFailed
from chromesearch.browser.worlds import script
from chromesearch.cookies import Cookie
from chromesearch.outcomes import Challenge, Problem, Reason
from chromesearch.read.look import look_at
from chromesearch.read.walls import REFUSING_STATUSES
from chromesearch.requests import Access
from chromesearch.search import links
from chromesearch.search.engine_page import see
from chromesearch.search.engines import load_engine
from chromesearch.search.records import PageKind
from chromesearch.settings import SearchSettings
from chromesearch.urls import host_of, site_of, within

OPEN_SECONDS = 900
_POLL_SECONDS = 0.25
_BLANK_CHARS = 200
_BLANK_PASS_LOOKS = 8  # a challenge may be blank for a moment while it redraws itself


class Passed(NamedTuple):
    cookies: tuple[Cookie, ...]  # those that are new
    by_person: bool  # false if this Chrome was let through without a check


class Window:
    """With no display it is headless, and the person reaches it through `verify --link`."""

    def __init__(
        self,
        pool: Pool,
        challenge: Challenge,
        access: Access,
        settings: SearchSettings,
        display: Mapping[str, str] | None,
    ) -> None:
        self.challenge = challenge
        self.relayed = display is None
        self.tab: Tab | None = None
        self.shown = asyncio.Event()
        self.result: asyncio.Future[Passed | Problem | None] = asyncio.get_running_loop().create_future()
        self._pool = pool
        self._access = access
        self._settings = settings
        self._display = display
        self._task = asyncio.create_task(self._run())

    async def close(self) -> None:
        if not self.result.done():
            self._task.cancel()
        await asyncio.wait([self._task])

    async def _run(self) -> None:
        """The result is None if the window closed or expired, and a problem if it never opened or went astray."""
        try:
            async with asyncio.timeout(OPEN_SECONDS):
                await self._show()
        except Problem as problem:
            self._finish(problem if problem.reason == Reason.REFUSED_URL or not self.shown.is_set() else None)
        except (TimeoutError, CommandFailed):
            pass
        finally:
            self._finish(None)
            self.shown.set()

    def _finish(self, result: Passed | Problem | None) -> None:
        self.tab = None
        if not self.result.done():
            self.result.set_result(result)

    async def _show(self) -> None:
        challenge, access = self.challenge, self._access
        home = GOOGLE if challenge.signed_in else WEB
        given = [] if access.ephemeral else await self._cookies_of_site(home)
        own_instance = self._settings.own_instance(challenge.engine)
        rules = Rules(Guard(access.allow_private, own_instance, self._pool.proxy))
        async with self._pool.scratch(self._display) as chrome:
            await chrome.set_cookies(given)
            tab = await chrome.front_tab(rules)
            await tab.open(challenge.url)
            self.tab = tab
            self.shown.set()
            if self._display:
                await asyncio.to_thread(_notify, f"{host_of(challenge.url)} asks you to pass a check.", self._display)
            by_person = await self._until_passed(tab)
            known = {one.identity for one in given}
            new = [one for one in await chrome.cookies() if one.identity not in known and not one.is_google_sign_in]
            if not access.ephemeral:
                async with self._pool.chrome(home) as main:
                    await main.set_cookies(new)
            self._finish(Passed(tuple(new), by_person))

    async def _cookies_of_site(self, name: str) -> list[Cookie]:
        site = await asyncio.to_thread(site_of, host_of(self.challenge.url))
        async with self._pool.chrome(name) as chrome:
            cookies = await chrome.cookies()
        return [one for one in cookies if within(one.domain, site) and not one.is_google_sign_in]

    async def _until_passed(self, tab: Tab) -> bool:
        challenged_in, clear_looks, first = None, 0, tab.documents
        while True:
            try:
                await tab.arrival()
                state = await self._state(tab)
            except PageChanged:
                continue  # a pass is followed by a navigation
            except Problem as problem:
                # A page that may keep trying would pass the guard at the moment when the person closes Chrome.
                if tab.gone or problem.reason == Reason.REFUSED_URL:
                    raise
                state = "unsure"  # the person can reload a page that failed
            clear_looks = clear_looks + 1 if state == "blank" else 0
            if state == "passed" or (clear_looks >= _BLANK_PASS_LOOKS and challenged_in != tab.documents):
                return challenged_in is not None or tab.documents != first
            if state == "challenged":
                challenged_in = tab.documents
                with contextlib.suppress(PageChanged):
                    await tab.run(script(__package__, "banner.js"), None if self.relayed else host_of(tab.url))
            await tab.change(_POLL_SECONDS)

    async def _state(self, tab: Tab) -> Literal["challenged", "passed", "blank", "unsure"]:
        if tab.holds_file or self._left_for_target(tab):
            return "passed"
        if tab.shows_error_page:
            return "unsure"
        if self.challenge.engine:
            kind = (await see(tab, load_engine(self.challenge.engine, self._settings.searxng_url))).page.kind
            if kind != PageKind.UNRECOGNISED:
                return "passed" if kind in (PageKind.RESULTS, PageKind.NO_RESULTS) else "challenged"
        look = await look_at(tab)
        if look.wall:
            return "challenged"
        if self.challenge.engine or look.state == "loading" or look.status in REFUSING_STATUSES:
            return "unsure"
        moved_on_to_text = tab.documents > 1 and look.all > 0 and not look.busy
        return "passed" if moved_on_to_text or look.all >= _BLANK_CHARS else "blank"

    def _left_for_target(self, tab: Tab) -> bool:
        return links.is_wrapped(self.challenge.url) and not links.is_google(tab.url)


def _notify(text: str, display: Mapping[str, str]) -> None:
    command = platforms.notification_command(text)
    if command and (program := shutil.which(command[0])):
        with contextlib.suppress(OSError, subprocess.TimeoutExpired):
            subprocess.run([program, *command[1:]], env=dict(display), capture_output=True, timeout=2)
