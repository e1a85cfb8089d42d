"""Whether a sign-in works, found by asking the site and not by trusting that a cookie exists."""

from __future__ import annotations

import asyncio

from chromesearch.browser.tab import Tab
from chromesearch.call import Call
from chromesearch.deadline import Deadline
from chromesearch.outcomes import Outcome, Problem, Status, failed, ok
from chromesearch.read.readiness import until_ready
from chromesearch.search.ask import Asker
from chromesearch.search.engines import load_engine
from chromesearch.search.records import PageKind, Visit
from chromesearch.search.settle import see
from chromesearch.store.signins import SignIns
from chromesearch.urls import host_of

# The home page names the account, and is not a search.
GOOGLE_HOME = "https://www.google.com/?hl=en"
_CHECK_SECONDS = 15


def not_logged_in(reason: str, message: str) -> Problem:
    return Problem(Status.NOT_LOGGED_IN, reason, message)


async def account(asker: Asker, sign_ins: SignIns, call: Call) -> Outcome:
    try:
        return ok(account=await google_account(asker, call), sites=sign_ins.others())
    except Problem as problem:
        return problem.outcome(account=None, sites=sign_ins.others())


async def google_account(asker: Asker, call: Call) -> str:
    if not asker.is_signed_in("google", call):
        raise not_logged_in(
            "never_signed_in", "Not signed in to Google. Search works without it; to sign in, run login."
        )
    deadline = call.deadline.within(_CHECK_SECONDS)
    async with asker.tab("google", call, Visit(GOOGLE_HOME)) as tab:
        searches = tab.traffic.rules.may_open
        tab.traffic.rules.may_open = lambda url: url.partition("?")[0] == "https://www.google.com/" or searches(url)
        try:
            async with asyncio.timeout(deadline.left):
                await tab.open(GOOGLE_HOME)
                ready = await until_ready(tab, deadline.earlier(2))
                page = (await see(tab, load_engine("google"))).page if ready else None
        except TimeoutError:
            raise failed("timeout", "Google did not answer in time, so the sign-in could not be checked.") from None
        except Problem as problem:
            if problem.reason != "refused_url" or host_of(tab.traffic.visited[-1]) != "accounts.google.com":
                raise
            raise _expired() from None
        if page and page.account:
            return page.account
        if page and page.kind == PageKind.CHALLENGE:
            raise failed("challenged", "Google showed a CAPTCHA, so the sign-in could not be checked. Try again later.")
        if page and (page.signed_out or page.kind == PageKind.CONSENT):
            raise _expired()
    raise failed("unrecognised_page", "Google's page shows neither an account nor a sign-in link. Please report this.")


async def wants_sign_in(tab: Tab, url: str, deadline: Deadline) -> bool:
    """Whether `url` leads to a sign-in form, or refuses us."""
    deadline = deadline.within(_CHECK_SECONDS)
    try:
        async with asyncio.timeout(deadline.left):
            await tab.open(url)
            ready = await until_ready(tab, deadline.earlier(2))
    except TimeoutError:
        raise failed(
            "timeout", f"{host_of(url)} did not answer in time, so the sign-in could not be checked."
        ) from None
    if ready and ready.look.wall:
        raise failed("challenged", f"{host_of(url)} put up a bot wall, so the sign-in could not be checked.")
    status = tab.traffic.response.status if tab.traffic.response else 200
    if status >= 500:
        raise failed("http_error", f"{host_of(url)} answered HTTP {status}, so the sign-in could not be checked.")
    return status in (401, 403) or bool(ready and ready.look.is_sign_in_form)


def _expired() -> Problem:
    return not_logged_in("session_expired", "Google does not accept the stored sign-in. Run login to sign in again.")
