"""Resolving Google's encrypted `/goto` links: Chrome follows each, and is stopped before it asks for the target."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Sequence
from urllib.parse import urlsplit

from chromesearch.browser.tab import Tab
from chromesearch.call import Call
from chromesearch.outcomes import Problem, Status
from chromesearch.search import links
from chromesearch.search.ask import Asker
from chromesearch.search.records import Visit

_LINK_SECONDS = 3.0
_MOST_FAILURES = 3  # after which Google is left alone


async def resolve(asker: Asker, wrapped: Sequence[str], call: Call) -> dict[str, str | None]:
    """Each link's target, or None. One at a time, since a burst is said to provoke a CAPTCHA. Raises `Challenged`."""
    targets: dict[str, str | None] = dict.fromkeys(wrapped)
    failures = 0
    async with asker.tab("google", call, Visit(wrapped[0])) as tab:
        tab.traffic.rules.may_open = lambda url: links.is_goto(url) or _is_sorry(url)
        for link in targets:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(call.deadline.earlier(1).within(_LINK_SECONDS).left):
                    targets[link] = await _follow(tab, link)
            if tab.traffic.visited and _is_sorry(tab.traffic.visited[-1]):
                raise await asker.challenged(tab, "google", link, call)
            failures += targets[link] is None
            if failures == _MOST_FAILURES:
                break
    return targets


async def _follow(tab: Tab, link: str) -> str | None:
    tab.traffic.visited.clear()
    tab.start_opening(link)
    try:
        while True:
            await tab.arrival()
            response = tab.traffic.response
            if tab.traffic.holds_file or (response and (response.status != 200 or _is_sorry(response.url))):
                return None
            await tab.change(None)  # for the script or refresh that moves on
    except Problem as problem:
        if problem.status == Status.ERROR:
            raise
        last = tab.traffic.visited[-1] if tab.traffic.visited else link
        return None if links.is_goto(last) or _is_sorry(last) else links.destination(last, link)


def _is_sorry(url: str) -> bool:
    return links.is_google(url) and urlsplit(url).path.startswith("/sorry")
