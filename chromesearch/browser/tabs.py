"""How one call gets its tabs, here or on a Grid."""

from __future__ import annotations

import contextlib
from collections.abc import Awaitable, Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

from chromesearch.browser.guard import Guard
from chromesearch.browser.rules import Rules
from chromesearch.browser.slot import Restarted
from chromesearch.browser.tab import Tab
from chromesearch.call import Call
from chromesearch.cookies import Cookie
from chromesearch.deadline import Deadline
from chromesearch.proxy import Proxy

T = TypeVar("T")

WEB, GOOGLE = "web", "google"  # the data folders: one for everything, one that holds Google's sign-in
_EVERY_BATCH = "batch"
_TELLING_SECONDS = 0.05  # a call that got no tab says so, before its deadline blames the page


@dataclass(frozen=True)
class Order:
    rules: Rules
    owner: Hashable
    deadline: Deadline
    folder: str = WEB
    ephemeral: bool = False
    cookies: Sequence[Cookie] = ()


class TabSource(Protocol):
    proxy: Proxy | None

    def is_lent(self, folder: str) -> bool:
        """Whether tabs lack, for now, the sign-ins that they would usually have."""

    def tab(self, order: Order) -> contextlib.AbstractAsyncContextManager[Tab]: ...


class Tabs:
    def __init__(self, source: TabSource, call: Call, *, allow_private: bool, ephemeral: bool) -> None:
        self.allow_private = allow_private
        self.ephemeral = ephemeral
        self.may_open = call.may_open
        self._source = source
        self._call = call

    def is_signed_out(self, folder: str = WEB) -> bool:
        return self._source.is_lent(folder)

    def guard(self, allowed_origin: str | None = None) -> Guard:
        return Guard(self.allow_private, allowed_origin, self._source.proxy)

    def once(
        self, rules: Rules, folder: str = WEB, cookies: Sequence[Cookie] = ()
    ) -> contextlib.AbstractAsyncContextManager[Tab]:
        owner = _EVERY_BATCH if self._call.background else self
        deadline = self._call.deadline.earlier(_TELLING_SECONDS)
        return self._source.tab(Order(rules, owner, deadline, folder, self.ephemeral, (*cookies, *self._call.cookies)))

    async def use(
        self, work: Callable[[Tab], Awaitable[T]], rules: Rules, folder: str = WEB, cookies: Sequence[Cookie] = ()
    ) -> T:
        """`work` starts again in a new tab if we restart Chrome under it."""
        while True:
            with contextlib.suppress(Restarted):
                async with self.once(rules, folder, cookies) as tab:
                    return await work(tab)
