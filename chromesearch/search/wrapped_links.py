"""Resolving Google's encrypted links: Chrome follows each, and is stopped before it asks for the target.

Google may answer with a waiting page that names a delay. The link is then asked for again after it, never sooner.
"""

from __future__ import annotations

import asyncio
import contextlib
import hashlib
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from chromesearch.browser.tab import PageChanged, Tab
from chromesearch.deadline import Deadline
from chromesearch.outcomes import Problem, Reason, Status, failed
from chromesearch.search import links
from chromesearch.search.visitor import Visitor
from chromesearch.store.record import read_record, write_record

_TABS = 2  # a burst is said to provoke a CAPTCHA
_MOST_AT_ONCE = 4  # over all the searches that are running
_FEW_LINKS = 4  # so few go through one tab
_LINK_SECONDS = 3.0
_LONGEST_HOLD_SECONDS = 90.0
_MOST_HOLDS = 2  # that are waited out for one link
_MOST_FAILURES = 3  # after which Google is left alone
_POLL_SECONDS = 0.05
_REFRESH = """() => {
  const refresh = document.querySelector("meta[http-equiv=refresh i]")?.content ?? "";
  const [, delay, url] = refresh.match(/^\\s*([\\d.]+)\\s*(?:[;,]\\s*(?:url *= *)?['"]?([^'"]*))?/i) ?? [];
  return [Number(delay) || 0, url ?? ""];
}"""


@dataclass
class _Link:
    wrapped: str
    ask_at: str  # the waiting page may name another address
    holds: int = 0


class Patience(NamedTuple):
    """A hold is judged by what is left of it, so a slow machine waits for the same links as a fast one."""

    hold_seconds: float
    until: Deadline


class Resolver:
    def __init__(self, root: Path) -> None:
        self._path = root / "holds.json"
        self._holds = read_record(self._path, dict[str, float]) or {}  # when each ends, on the wall clock
        self._turns = asyncio.Semaphore(_MOST_AT_ONCE)

    async def target_of(self, visitor: Visitor, wrapped: str) -> str:
        """Waits out a hold, if there is time."""
        targets: dict[str, str] = {}
        await self.resolve(visitor, [wrapped], Patience(_LONGEST_HOLD_SECONDS, visitor.deadline.earlier(3)), targets)
        if target := targets.get(links.token_of(wrapped)):
            return target
        if held := self._held_for(wrapped):
            message = f"Google holds this link for {held:.0f} s more. Try again then, or search with another engine."
            raise failed(Reason.LINK_HELD, message, retry_after_ms=round(held * 1000))
        raise failed(Reason.LINK_HELD, "Google did not say where this link leads. Search again, or use another engine.")

    async def resolve(
        self, visitor: Visitor, wrapped: Sequence[str], patience: Patience, targets: dict[str, str]
    ) -> None:
        """Adds to `targets`, by token. Earlier links go first, and holds run side by side. Raises on a challenge."""
        visitor.pacing.check_rested("google", visitor.settings)
        waiting = [_Link(link, link) for link in wrapped]
        failures = 0

        async def work(tab: Tab) -> None:
            nonlocal failures
            while failures < _MOST_FAILURES and (link := await self._next_due(waiting, patience)):
                holds = link.holds
                async with self._turns:
                    target = await self._follow(visitor, tab, link)
                if target:
                    targets[links.token_of(link.wrapped)] = target
                elif link.holds == holds:
                    failures += 1
                elif link.holds <= _MOST_HOLDS:
                    waiting.append(link)
                    waiting.sort(key=lambda one: wrapped.index(one.wrapped))

        try:
            async with asyncio.TaskGroup() as tabs:
                for _ in range(_TABS if len(wrapped) > _FEW_LINKS else 1):
                    tabs.create_task(visitor.use("google", work, may_open=_is_on_the_way))
        except ExceptionGroup as group:
            raise group.exceptions[0] from None
        finally:
            self._save()

    async def _follow(self, visitor: Visitor, tab: Tab, link: _Link) -> str | None:
        """None if the link failed, or is held."""
        visitor.pacing.check_rested("google", visitor.settings)  # another search may have met a challenge
        try:
            async with asyncio.timeout(visitor.deadline.earlier(0.5).within(_LINK_SECONDS).left):
                await tab.open(link.ask_at)
                while (
                    tab.response and tab.response.status == 200 and not tab.holds_file and not links.is_sorry(tab.url)
                ):
                    with contextlib.suppress(PageChanged):
                        delay, href = await tab.ask(tuple[float, str], _REFRESH)
                        if delay and links.is_wrapped(onward := links.absolute(href, tab.url) or tab.url):
                            link.ask_at, link.holds = onward, link.holds + 1
                            self._holds[_name(link.wrapped)] = time.time() + delay
                            break
                    await tab.change(_POLL_SECONDS)  # for the script or refresh that moves on
                    await tab.arrival()
        except TimeoutError:
            pass
        except Problem as problem:
            if problem.status == Status.ERROR or tab.gone:
                raise
        last = tab.last_asked or link.wrapped
        if links.is_sorry(last):
            raise await visitor.challenged(tab, "google", link.wrapped)
        await tab.leave()  # or this page's own refresh would be taken for the next link's answer
        return None if links.is_wrapped(last) or links.is_consent(last) else links.destination(last, link.wrapped)

    async def _next_due(self, waiting: list[_Link], patience: Patience) -> _Link | None:
        """Takes the first link that may be asked for, waiting for one if it comes in time."""
        while waiting and patience.until.left:
            wait, first = min((self._held_for(link.wrapped), index) for index, link in enumerate(waiting))
            if not wait:
                return waiting.pop(first)
            if wait >= min(patience.hold_seconds, patience.until.left):
                break
            await asyncio.sleep(wait)
        return None

    def _held_for(self, wrapped: str) -> float:
        """Seconds."""
        return max(0.0, self._holds.get(_name(wrapped), 0) - time.time())

    def _save(self) -> None:
        if self._holds:
            self._holds = {name: due for name, due in self._holds.items() if due > time.time()}
            with contextlib.suppress(OSError):  # this keeper still knows them
                write_record(self._path, self._holds)


def _is_on_the_way(url: str) -> bool:
    return links.is_wrapped(url) or links.is_sorry(url)


def _name(wrapped: str) -> str:
    return hashlib.blake2s(links.token_of(wrapped).encode(errors="replace"), digest_size=12).hexdigest()
