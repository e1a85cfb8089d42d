"""One call's way to the engines: the right Chrome for each, at the right pace."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import TypeVar
from urllib.parse import urlsplit

from chromesearch.browser.rules import Rules
from chromesearch.browser.tab import Tab
from chromesearch.browser.tabs import GOOGLE, WEB, Tabs
from chromesearch.cookies import Cookie
from chromesearch.deadline import Deadline
from chromesearch.outcomes import Challenge, Failure, Problem, Reason, Status
from chromesearch.read.screenshot import save_screenshot
from chromesearch.search import links
from chromesearch.search.pacing import Pacing
from chromesearch.settings import SearchSettings
from chromesearch.store.files import SavedFiles
from chromesearch.urls import host_of

T = TypeVar("T")

_SIGNED_IN_PATHS = ("/search", "/httpservice/")


def serves_search(url: str) -> bool:
    """Where the Chrome that holds Google's sign-in may go."""
    if not links.is_google(url):
        return links.is_consent(url)
    path = urlsplit(url).path
    is_listed = any(path == one or (one.endswith("/") and path.startswith(one)) for one in _SIGNED_IN_PATHS)
    return is_listed or links.is_wrapped(url) or links.is_sorry(url)


@dataclass(frozen=True)
class Visitor:
    tabs: Tabs
    pacing: Pacing
    files: SavedFiles
    settings: SearchSettings
    deadline: Deadline
    has_google_sign_in: bool

    def is_signed_in(self, engine: str) -> bool:
        usable = not self.tabs.ephemeral and not self.tabs.is_signed_out(GOOGLE)
        return engine == "google" and usable and self.has_google_sign_in

    async def use(
        self,
        engine: str,
        work: Callable[[Tab], Awaitable[T]],
        may_open: Callable[[str], bool] | None = None,
        cookies: Mapping[str, str] = {},
        url: str = "",
    ) -> T:
        """`may_open` replaces the usual bounds of the tab. `cookies` are set for the host of `url`."""
        signed_in = self.is_signed_in(engine)
        bounds = may_open or (serves_search if signed_in else Rules.may_open)
        rules = Rules(self.tabs.guard(self.settings.own_instance(engine)), fresh=True, may_open=bounds)
        given = [Cookie(name, value, host_of(url), "/") for name, value in cookies.items()]
        return await self.tabs.use(work, rules, GOOGLE if signed_in else WEB, given)

    async def challenged(self, tab: Tab, engine: str, url: str, reason: Reason = Reason.CAPTCHA) -> Problem:
        if reason != Reason.CONSENT:
            self.pacing.refused(engine, self.settings, "challenge", tab.response.retry_after if tab.response else None)
        screenshot = await save_screenshot(tab, self.files, self.deadline)
        what = "a choice on its consent page" if reason == Reason.CONSENT else "a check that only a person can pass"
        message = f"{engine} asks for {what}. Run verify to show it to the person, or use another engine."
        challenge = Challenge(url, engine, self.is_signed_in(engine), screenshot)
        return Problem(
            Failure(Status.VERIFICATION_REQUIRED, reason, message, screenshot=screenshot, challenge=challenge)
        )
