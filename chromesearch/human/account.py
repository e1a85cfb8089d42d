"""Whether a sign-in works, found by asking the site and not by trusting that a cookie exists."""

from __future__ import annotations

import asyncio

from chromesearch.browser.tab import Tab
from chromesearch.deadline import Deadline
from chromesearch.outcomes import Problem, Reason, failed, not_logged_in
from chromesearch.read.readiness import until_ready
from chromesearch.results import Account
from chromesearch.search.engine_page import see
from chromesearch.search.engines import load_engine
from chromesearch.search.records import PageKind, ResultsPage
from chromesearch.search.visitor import Visitor, serves_search
from chromesearch.store.signins import SignIns
from chromesearch.urls import host_of

# The home page names the account, and is not a search.
GOOGLE_HOME = "https://www.google.com/?hl=en"
_CHECK_SECONDS = 15
_UNCHECKED = "so the sign-in could not be checked"


async def account(visitor: Visitor, sign_ins: SignIns) -> Account:
    try:
        return Account(await google_account(visitor), sign_ins.others())
    except Problem as problem:
        return Account(None, sign_ins.others(), status=problem.status, reason=problem.reason, message=str(problem))


async def google_account(visitor: Visitor) -> str:
    if not visitor.is_signed_in("google"):
        advice = "Search works without it; to sign in, run login."
        raise not_logged_in(Reason.NEVER_SIGNED_IN, f"Not signed in to Google. {advice}")
    deadline = visitor.deadline.within(_CHECK_SECONDS)
    page = await visitor.use("google", lambda tab: _home_page(tab, deadline), may_open=_is_home_or_search)
    if page and page.account:
        return page.account
    if page and page.kind == PageKind.CHALLENGE:
        raise failed(Reason.CHALLENGED, f"Google showed a CAPTCHA, {_UNCHECKED}. Try again later.")
    if page and (page.signed_out or page.kind == PageKind.CONSENT):
        raise _expired()
    message = "Google's page shows neither an account nor a sign-in link. Please report this."
    raise failed(Reason.UNRECOGNISED_PAGE, message)


async def wants_sign_in(url: str, deadline: Deadline, tab: Tab) -> bool:
    """Whether `url` leads to a sign-in form, or refuses us."""
    deadline = deadline.within(_CHECK_SECONDS)
    try:
        async with asyncio.timeout(deadline.left):
            await tab.open(url)
            ready = await until_ready(tab, deadline.earlier(2))
    except TimeoutError:
        raise failed(Reason.TIMEOUT, f"{host_of(url)} did not answer in time, {_UNCHECKED}.") from None
    if ready and ready.look.wall:
        raise failed(Reason.CHALLENGED, f"{host_of(url)} put up a bot wall, {_UNCHECKED}.")
    status = tab.response.status if tab.response else 200
    if status >= 500:
        raise failed(Reason.HTTP_ERROR, f"{host_of(url)} answered HTTP {status}, {_UNCHECKED}.")
    return status in (401, 403) or bool(ready and ready.look.is_sign_in_form)


async def _home_page(tab: Tab, deadline: Deadline) -> ResultsPage | None:
    try:
        async with asyncio.timeout(deadline.left):
            await tab.open(GOOGLE_HOME)
            ready = await until_ready(tab, deadline.earlier(2))
            return (await see(tab, load_engine("google"))).page if ready else None
    except TimeoutError:
        raise failed(Reason.TIMEOUT, f"Google did not answer in time, {_UNCHECKED}.") from None
    except Problem as problem:
        if problem.reason == Reason.REFUSED_URL and host_of(tab.last_asked or "") == "accounts.google.com":
            raise _expired() from None
        raise


def _is_home_or_search(url: str) -> bool:
    return url.partition("?")[0] == GOOGLE_HOME.partition("?")[0] or serves_search(url)


def _expired() -> Problem:
    message = "Google does not accept the stored sign-in. Run login to sign in again."
    return not_logged_in(Reason.SESSION_EXPIRED, message)
