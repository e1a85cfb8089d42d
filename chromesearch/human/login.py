"""The login verb: signing in, importing a sign-in, and signing out."""

from __future__ import annotations

import asyncio
import contextlib
import shutil
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from chromesearch import platforms
from chromesearch.browser.chrome import Chrome
from chromesearch.browser.pool import Pool
from chromesearch.browser.rules import Rules
from chromesearch.browser.tabs import GOOGLE, WEB, Tabs
from chromesearch.call import Call
from chromesearch.cookies import Cookie, belongs_to, is_googles
from chromesearch.deadline import Deadline
from chromesearch.human import plain_window
from chromesearch.human.account import google_account, wants_sign_in
from chromesearch.human.plain_window import Ending
from chromesearch.outcomes import Outcome, Problem, Reason, Status, error, failure_of, not_logged_in, usage
from chromesearch.requests import ImportCookies, Imported, Login
from chromesearch.results import Account
from chromesearch.search.visitor import Visitor
from chromesearch.store.cache import Cache
from chromesearch.store.signins import GOOGLE_SITE, SignIns
from chromesearch.tasks import Tasks
from chromesearch.urls import host_of, site_of, web_url

GOOGLE_SIGN_IN = "https://accounts.google.com/ServiceLogin?continue=https%3A%2F%2Fwww.google.com%2F"
_GOOGLE_SESSION_COOKIES = {"SID", "__Secure-1PSID"}
_UNFINISHED = {
    Ending.CLOSED: (Reason.WINDOW_CLOSED, "The window was closed before a sign-in was seen."),
    Ending.TIMEOUT: (Reason.TIMEOUT, "Time ran out before a sign-in was seen."),
}


class Logins:
    def __init__(self, pool: Pool, visitor: Callable[[Call], Visitor], sign_ins: SignIns, cache: Cache) -> None:
        self._pool = pool
        self._visitor = visitor
        self._sign_ins = sign_ins
        self._cache = cache
        self._session: asyncio.Task[Outcome] | None = None
        self._site = ""
        self._done = asyncio.Event()
        self._leaving = Tasks(Problem)

    @property
    def busy(self) -> bool:
        return self._session is not None and not self._session.done()

    async def login(self, request: Login, call: Call) -> Outcome:
        url = web_url(request.url) if request.url else None
        site = GOOGLE_SITE if url is None or is_googles(host_of(url)) else site_of(host_of(url))
        self._check_free(joins=request.done or (site == self._site and not request.logout))
        if request.logout:
            return await self._logout(request.sites or [site])
        if request.done:
            self._done.set()
        elif not self.busy:
            self._site, self._done = site, asyncio.Event()
            self._session = asyncio.create_task(self._sign_in(url, site, request, replace(call, deadline=Deadline())))
        if (session := self._session) is None:
            raise usage("No sign-in window is open. Run login first, or account to check.", Reason.NOTHING_PENDING)
        unseen = " and then close the window" if platforms.OPEN_FILES_ARE_LOCKED else ""
        call.progress(f"Waiting for the person to sign in to {self._site}{unseen}.")
        await asyncio.wait([session], timeout=call.deadline.earlier(0.5).timeout)
        if session.done():
            return session.result()
        advice = "Ask the person to sign in there, then run login --done."
        message = f"The sign-in window for {self._site} is still open. {advice}"
        raise not_logged_in(Reason.AWAITING_PERSON, message, window_open=True)

    async def import_cookies(self, request: ImportCookies, call: Call) -> Account:
        """Each import is tried in a tab of its own first, so a dead one never replaces a working sign-in."""
        self._check_free(joins=False)
        tabs, faults = Tabs(self._pool, call, allow_private=request.allow_private, ephemeral=True), []
        for entry in request.imports:
            url = web_url(entry.url or f"https://{entry.site}/")
            cookies = [
                one for one in entry.cookies if belongs_to(one.domain, entry.site) and not is_googles(one.domain)
            ]
            if cookies and not await tabs.use(
                partial(wants_sign_in, url, call.deadline), Rules(tabs.guard()), WEB, cookies
            ):
                await self._pool.alone(WEB, partial(self._take_over, entry, url, cookies))
            else:
                fault = f"{entry.source} {'is not signed in to' if cookies else 'has no cookies for'} {entry.site}"
                faults.append(f"{fault}, or keeps that sign-in outside cookies. Run: login {url}")
        outcome = Account(None, self._sign_ins.others())
        if faults:
            outcome.status, outcome.reason = Status.NOT_LOGGED_IN, Reason.IMPORT_FAILED
            outcome.message = " ".join(faults)
        return outcome

    async def close(self) -> None:
        if self._session:
            self._session.cancel()
        await asyncio.gather(*filter(None, [self._session]), *self._leaving, return_exceptions=True)

    def _check_free(self, joins: bool) -> None:
        if self._pool.profile.anonymous:
            raise error(Reason.ANONYMOUS_PROFILE, "Sign-ins never go into a workspace. Run login outside the sandbox.")
        if self.busy and not joins:
            advice = "Finish there, then login --done."
            raise error(Reason.LOGIN_BUSY, f"The sign-in window for {self._site} is open. {advice}")

    async def _sign_in(self, url: str | None, site: str, request: Login, call: Call) -> Outcome:
        try:
            if site == GOOGLE_SITE:
                return Account(await self._to_google(request, call), self._sign_ins.others())
            await self._to_site(str(url), site, request, call)
            return Account(None, self._sign_ins.others())
        except Exception as cause:
            return failure_of(cause)
        finally:
            await self._cache.drop_site(site)

    async def _to_google(self, request: Login, call: Call) -> str:
        async def has_session(_: Path, names: set[str]) -> bool:
            return bool(names & _GOOGLE_SESSION_COOKIES)

        try:
            return await google_account(self._visitor(call))
        except Problem as problem:
            if problem.reason == Reason.SESSION_EXPIRED:
                await self._forget_google()  # or its dead cookies would be taken for a new sign-in
            elif problem.reason != Reason.NEVER_SIGNED_IN:
                raise
        ending = await self._window(GOOGLE, GOOGLE_SIGN_IN, GOOGLE_SITE, request.wait, call.display, has_session)
        async with self._pool.chrome(GOOGLE) as chrome:
            has_cookies = any(cookie.name in _GOOGLE_SESSION_COOKIES for cookie in await chrome.cookies())
        if has_cookies:
            self._sign_ins.add(GOOGLE_SITE, "login", GOOGLE_SIGN_IN)
            try:
                return await google_account(self._visitor(call))
            except Problem as problem:
                if problem.reason != Reason.SESSION_EXPIRED:
                    raise
        await self._forget_google()
        raise _unfinished(ending, "Google does not show a signed-in account.")

    async def _to_site(self, url: str, site: str, request: Login, call: Call) -> None:
        tabs = Tabs(self._pool, call, allow_private=request.allow_private, ephemeral=False)
        rules, asks = Rules(tabs.guard(), fresh=True), partial(wants_sign_in, url, call.deadline)

        async def copy_is_let_in(folder: Path, _: set[str]) -> bool:
            with contextlib.suppress(Problem):
                async with self._pool.scratch(None, seed=folder) as chrome, chrome.tab(rules) as tab:
                    return not await asks(tab)
            return False

        if refusal := await rules.guard.refusal(url):
            raise refusal
        # Only a page that asked for a sign-in can show, by no longer asking, that there is one.
        asked = False
        with contextlib.suppress(Problem):
            asked = await tabs.use(asks, rules)
        ending = await self._window(WEB, url, site, request.wait, call.display, copy_is_let_in if asked else _never)
        if (not asked and ending != Ending.DONE) or await tabs.use(asks, rules):
            raise _unfinished(ending, f"{url} still asks for a sign-in. If it always does, give a page behind it.")
        self._sign_ins.add(site, "login", url)

    async def _window(
        self, name: str, url: str, site: str, wait: int, display: Mapping[str, str], is_signed_in: plain_window.Check
    ) -> Ending:
        if not platforms.has_display(display):
            advice = "Run login on a desktop or over ssh -X, or copy a site's sign-in with --import-from."
            raise not_logged_in(Reason.NO_DISPLAY, f"There is no screen here for the sign-in window. {advice}")
        until = Deadline.after(wait)
        return await plain_window.show(self._pool, name, url, site, display, until, self._done, is_signed_in)

    async def _take_over(self, entry: Imported, url: str, cookies: list[Cookie], chrome: Chrome) -> None:
        await chrome.delete_cookies(one for one in await chrome.cookies() if belongs_to(one.domain, entry.site))
        await chrome.set_cookies(cookies)
        self._sign_ins.add(entry.site, entry.source, url)
        await self._cache.drop_site(site_of(entry.site))

    async def _logout(self, sites: list[str]) -> Account:
        """It goes on to its end even if the caller gives up."""

        async def leave_all() -> None:
            for site in sites:
                await (self._forget_google() if is_googles(site) else self._pool.alone(WEB, partial(self._leave, site)))

        await asyncio.shield(self._leaving.start(leave_all()))
        return Account(None, self._sign_ins.others(), logged_out=sites)

    async def _leave(self, site: str, chrome: Chrome) -> None:
        listed = [one for one in self._sign_ins.others() if belongs_to(one.site, site)]
        cookies = [one for one in await chrome.cookies() if belongs_to(one.domain, site)]
        await chrome.delete_cookies(cookies)
        hosts = {site, f"www.{site}", *(one.domain.lstrip(".") for one in cookies)}
        await chrome.clear_storage([*(f"https://{host}" for host in hosts), *(one.url for one in listed)])
        for one in listed:
            self._sign_ins.remove(one.site)
        await self._cache.drop_site(site_of(site))

    async def _forget_google(self) -> None:
        self._sign_ins.remove(GOOGLE_SITE)
        async with self._pool.lend(GOOGLE) as folder:
            await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)
        await self._cache.drop_site(GOOGLE_SITE)


async def _never(_folder: Path, _names: set[str]) -> bool:
    return False


def _unfinished(ending: Ending, otherwise: str) -> Problem:
    reason, cause = _UNFINISHED.get(ending, (Reason.NOT_CONFIRMED, otherwise))
    return not_logged_in(reason, f"{cause} Run login again, and login --done once the person has signed in.")
