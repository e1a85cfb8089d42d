"""The login verb: signing in, importing a sign-in, and signing out."""

from __future__ import annotations

import asyncio
import contextlib
import shutil
from dataclasses import replace
from pathlib import Path

from chromesearch import platforms
from chromesearch.browser.cookies import belongs_to, is_googles
from chromesearch.browser.pool import GOOGLE, WEB, Pool
from chromesearch.browser.rules import Rules
from chromesearch.call import Call
from chromesearch.deadline import Deadline
from chromesearch.human import plain_window
from chromesearch.human.account import google_account, not_logged_in, wants_sign_in
from chromesearch.options import SigningIn
from chromesearch.outcomes import Outcome, Problem, error, ok, outcome_of, usage
from chromesearch.search.ask import Asker
from chromesearch.store.cache import Cache
from chromesearch.store.signins import GOOGLE_SITE, SignIns
from chromesearch.urls import host_of, site_of, typed_domain, web_url

GOOGLE_SIGN_IN = "https://accounts.google.com/ServiceLogin?continue=https%3A%2F%2Fwww.google.com%2F"
_GOOGLE_SESSION_COOKIES = {"SID", "__Secure-1PSID"}
_UNFINISHED = {
    "window_closed": "The window was closed before a sign-in was seen.",
    "timeout": "Time ran out before a sign-in was seen.",
}


class Logins:
    def __init__(self, pool: Pool, asker: Asker, sign_ins: SignIns, cache: Cache) -> None:
        self._pool = pool
        self._asker = asker
        self._sign_ins = sign_ins
        self._cache = cache
        self._session: asyncio.Task[Outcome] | None = None
        self._site = ""
        self._done = asyncio.Event()

    @property
    def busy(self) -> bool:
        return self._session is not None and not self._session.done()

    async def login(self, call: Call) -> Outcome:
        if self._pool.profile.anonymous:
            raise error("anonymous_profile", "Sign-ins never go into a workspace. Run login outside the sandbox.")
        options = SigningIn.pick(call.values)
        url = web_url(call.values["url"]) if call.values.get("url") else None
        site = GOOGLE_SITE if url is None or is_googles(host_of(url)) else site_of(host_of(url))
        if options.done:
            if self._session is None:
                raise usage("No sign-in window is open. Run login first, or account to check.", "nothing_pending")
            self._done.set()
        elif self.busy and (site != self._site or options.logout or call.values.get("imports")):
            raise error("login_busy", f"The sign-in window for {self._site} is open. Finish there, then login --done.")
        elif options.logout:
            return await self._logout([typed_domain(one) for one in options.site or ()] or [site])
        elif call.values.get("imports"):
            return await self._import(call, options)
        elif not self.busy:
            self._site, self._done = site, asyncio.Event()
            self._session = asyncio.create_task(self._sign_in(url, site, options, replace(call, deadline=Deadline())))
        return await self._result(call)

    async def close(self) -> None:
        if self._session:
            self._session.cancel()
            await asyncio.wait([self._session])

    async def _result(self, call: Call) -> Outcome:
        assert self._session
        session = self._session
        call.progress(f"Waiting for the person to sign in to {self._site}.")
        await asyncio.wait([session], timeout=call.deadline.earlier(0.5).timeout)
        if session.done():
            return session.result()
        advice = "Ask the person to sign in there, then run login --done."
        waiting = not_logged_in("awaiting_person", f"The sign-in window for {self._site} is still open. {advice}")
        return waiting.outcome(windowOpen=True)

    async def _sign_in(self, url: str | None, site: str, options: SigningIn, call: Call) -> Outcome:
        try:
            if site == GOOGLE_SITE:
                return self._signed_in(await self._to_google(options, call))
            await self._to_site(str(url), site, options, call)
            return self._signed_in()
        except Exception as cause:
            return outcome_of(cause)
        finally:
            self._cache.drop_site(site)

    async def _to_google(self, options: SigningIn, call: Call) -> str:
        async def has_session(_: Path, names: set[str]) -> bool:
            return bool(names & _GOOGLE_SESSION_COOKIES)

        try:
            return await google_account(self._asker, call)
        except Problem as problem:
            if problem.reason == "session_expired":
                await self._forget_google()  # or its dead cookies would be taken for a new sign-in
            elif problem.reason != "never_signed_in":
                raise
        ending = await self._window(GOOGLE, GOOGLE_SIGN_IN, GOOGLE_SITE, options, call, has_session)
        async with self._pool.chrome(GOOGLE) as chrome:
            has_cookies = any(cookie["name"] in _GOOGLE_SESSION_COOKIES for cookie in await chrome.cookies())
        if has_cookies:
            self._sign_ins.add(GOOGLE_SITE, "login", GOOGLE_SIGN_IN)
            try:
                return await google_account(self._asker, call)
            except Problem as problem:
                if problem.reason != "session_expired":
                    raise
        await self._forget_google()
        raise _unfinished(ending, "Google does not show a signed-in account.")

    async def _to_site(self, url: str, site: str, options: SigningIn, call: Call) -> None:
        rules = Rules(self._pool.guard(options.allow_private))

        async def asks() -> bool:
            async with self._pool.tab(rules) as tab:
                return await wants_sign_in(tab, url, call.deadline)

        async def copy_is_let_in(folder: Path, _: set[str]) -> bool:
            with contextlib.suppress(Problem):
                async with self._pool.scratch(None, seed=folder) as chrome, chrome.tab(rules) as tab:
                    return not await wants_sign_in(tab, url, call.deadline)
            return False

        if refusal := await rules.guard.refusal(url):
            raise refusal
        # Only a page that asked for a sign-in can show, by no longer asking, that there is one.
        asked = False
        with contextlib.suppress(Problem):
            asked = await asks()
        ending = await self._window(WEB, url, site, options, call, copy_is_let_in if asked else _never)
        if (not asked and ending != "done") or await asks():
            raise _unfinished(ending, f"{url} still asks for a sign-in. If it always does, give a page behind it.")
        self._sign_ins.add(site, "login", url)

    async def _window(
        self, name: str, url: str, site: str, options: SigningIn, call: Call, is_signed_in: plain_window.Check
    ) -> str:
        if not platforms.has_display(call.display):
            advice = "Run login on a desktop or over ssh -X, or copy a site's sign-in with --import-from."
            raise not_logged_in("no_display", f"There is no screen here for the sign-in window. {advice}")
        until = Deadline.after(options.wait)
        return await plain_window.show(self._pool, name, url, site, call.display, until, self._done, is_signed_in)

    async def _import(self, call: Call, options: SigningIn) -> Outcome:
        """Each import is tried in a tab of its own first, so a dead one never replaces a working sign-in."""
        rules, problems = Rules(self._pool.guard(options.allow_private)), []
        for entry in call.values["imports"]:
            site, source = entry["site"], entry["source"]
            url = web_url(entry.get("url") or f"https://{site}/")
            cookies = [
                one for one in entry["cookies"] if belongs_to(one["domain"], site) and not is_googles(one["domain"])
            ]
            async with self._pool.tab(rules, ephemeral=True, cookies=cookies) as tab:
                works = bool(cookies) and not await wants_sign_in(tab, url, call.deadline)
            if not works:
                fault = "is not signed in to" if cookies else "has no cookies for"
                problems.append(f"{source} {fault} {site}, or keeps that sign-in outside cookies. Run: login {url}")
                continue
            async with self._pool.chrome() as chrome:
                await chrome.delete_cookies(one for one in await chrome.cookies() if belongs_to(one["domain"], site))
                await chrome.set_cookies(cookies)
            self._sign_ins.add(site, source, url)
            self._cache.drop_site(site_of(site))
        await self._pool.stop(WEB)
        if problems:
            return not_logged_in("import_failed", " ".join(problems)).outcome(sites=self._sign_ins.others())
        return self._signed_in()

    async def _logout(self, sites: list[str]) -> Outcome:
        for site in sites:
            if is_googles(site):
                await self._forget_google()
                continue
            listed = [one for one in self._sign_ins.others() if belongs_to(one["site"], site)]
            async with self._pool.chrome() as chrome:
                cookies = [one for one in await chrome.cookies() if belongs_to(one["domain"], site)]
                await chrome.delete_cookies(cookies)
                hosts = {site, f"www.{site}", *(one["domain"].lstrip(".") for one in cookies)}
                await chrome.clear_storage([*(f"https://{host}" for host in hosts), *(one["url"] for one in listed)])
            for one in listed:
                self._sign_ins.remove(one["site"])
            self._cache.drop_site(site_of(site))
            await self._pool.stop(WEB)
        return self._signed_in() | {"loggedOut": sites}

    async def _forget_google(self) -> None:
        self._sign_ins.remove(GOOGLE_SITE)
        self._cache.drop_site(GOOGLE_SITE)
        async with self._pool.lend(GOOGLE) as folder:
            await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)

    def _signed_in(self, account: str | None = None) -> Outcome:
        return ok(account=account, sites=self._sign_ins.others())


async def _never(_folder: Path, _names: set[str]) -> bool:
    return False


def _unfinished(ending: str, otherwise: str) -> Problem:
    reason = ending if ending in _UNFINISHED else "not_confirmed"
    advice = "Run login again, and login --done once the person has signed in."
    return not_logged_in(reason, f"{_UNFINISHED.get(ending, otherwise)} {advice}")
