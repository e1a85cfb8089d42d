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

from chromesearch.browser.tab import PageChanged, Tab
from chromesearch.deadline import Deadline
from chromesearch.outcomes import Problem, Reason, Status, failed
from chromesearch.search import links
from chromesearch.search.visitor import Visitor
from chromesearch.store.record import read_record, write_record

_TABS = 2  # a burst is said to provoke a CAPTCHA
_FEW_LINKS = 4  # so few go through one tab
_LINK_SECONDS = 3.0
_LONGEST_HOLD_SECONDS = 90.0
_MOST_FAILURES = 3  # after which Google is left alone
_POLL_SECONDS = 0.05
_REFRESH = """() => {
  const refresh = document.querySelector("meta[http-equiv=refresh i]")?.content ?? "";
  const [, delay, url] = refresh.match(/^\\s*([\\d.]+)\\s*(?:[;,]\\s*(?:url *= *)?['"]?([^'"]*))?/i) ?? [];
  return [Number(delay) || 0, URL.parse(url ?? "", location.href)?.href ?? ""];
}"""


@dataclass
class _Link:
    wrapped: str
    ask_at: str  # the waiting page may name another address
    due: float  # on the wall clock, since it is kept on disk


class Resolver:
    def __init__(self, root: Path) -> None:
        self._path = root / "holds.json"
        self._holds = read_record(self._path, dict[str, float]) or {}

    async def target_of(self, visitor: Visitor, wrapped: str) -> str:
        """Waits out a hold, if there is time."""
        targets: dict[str, str] = {}
        await self.resolve(visitor, [wrapped], visitor.deadline.earlier(3).within(_LONGEST_HOLD_SECONDS), targets)
        if target := targets.get(wrapped):
            return target
        if (held := self._due(wrapped) - time.time()) > 0:
            message = f"Google holds this link for {held:.0f} s more. Try again then, or search with another engine."
            raise failed(Reason.LINK_HELD, message, retry_after_ms=round(held * 1000))
        raise failed(Reason.LINK_HELD, "Google did not say where this link leads. Search again, or use another engine.")

    async def resolve(self, visitor: Visitor, wrapped: Sequence[str], until: Deadline, targets: dict[str, str]) -> None:
        """Adds to `targets`, earlier links first, with their holds running side by side. Raises on a challenge."""
        visitor.pacing.check_rested("google", visitor.settings)
        waiting = [_Link(link, link, self._due(link)) for link in wrapped]
        failures = 0

        async def work(tab: Tab) -> None:
            nonlocal failures
            while failures < _MOST_FAILURES and (link := await _next_due(waiting, until)):
                target = await self._follow(visitor, tab, link)
                if target:
                    targets[link.wrapped] = target
                elif link.due > time.time():
                    waiting.append(link)
                    waiting.sort(key=lambda one: wrapped.index(one.wrapped))
                else:
                    failures += 1

        try:
            async with asyncio.TaskGroup() as tabs:
                for _ in range(_TABS if len(wrapped) > _FEW_LINKS else 1):
                    tabs.create_task(visitor.use("google", work, may_open=_is_on_the_way))
        except ExceptionGroup as group:
            raise group.exceptions[0] from None
        finally:
            self._save()

    async def _follow(self, visitor: Visitor, tab: Tab, link: _Link) -> str | None:
        """None if the link failed, or is held; then it has a new `due`."""
        try:
            async with asyncio.timeout(visitor.deadline.earlier(0.5).within(_LINK_SECONDS).left):
                await tab.open(link.ask_at)
                while (
                    tab.response and tab.response.status == 200 and not tab.holds_file and not links.is_sorry(tab.url)
                ):
                    with contextlib.suppress(PageChanged):
                        delay, onward = await tab.ask(tuple[float, str], _REFRESH)
                        if delay and links.is_wrapped(onward):
                            link.ask_at, link.due = onward, time.time() + delay
                            self._holds[_name(link.wrapped)] = link.due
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
        return None if links.is_wrapped(last) else links.destination(last, link.wrapped)

    def _due(self, wrapped: str) -> float:
        return min(self._holds.get(_name(wrapped), 0), time.time() + _LONGEST_HOLD_SECONDS)

    def _save(self) -> None:
        if self._holds:
            self._holds = {name: due for name, due in self._holds.items() if due > time.time()}
            with contextlib.suppress(OSError):  # this keeper still knows them
                write_record(self._path, self._holds)


async def _next_due(waiting: list[_Link], until: Deadline) -> _Link | None:
    """Takes the first link that may be asked for, waiting for one if it comes in time."""
    while waiting and until.left:
        if link := next((one for one in waiting if one.due <= time.time()), None):
            waiting.remove(link)
            return link
        if (wait := min(one.due for one in waiting) - time.time()) >= until.left:
            break
        await asyncio.sleep(wait)
    return None


def _is_on_the_way(url: str) -> bool:
    return links.is_wrapped(url) or links.is_sorry(url)


def _name(wrapped: str) -> str:
    return hashlib.blake2s(wrapped.encode(errors="replace"), digest_size=12).hexdigest()
