"""Waiting until a page's content is there, and no longer.

A page that already shows plenty of text waits only for requests that are on time. A thin one may be a shell,
so it waits for its requests, its spinner and its redirect.
"""

from __future__ import annotations

import re
import time
from typing import NamedTuple

from chromesearch.browser.tab import PageChanged, Tab
from chromesearch.browser.traffic import Request
from chromesearch.deadline import Deadline
from chromesearch.read.look import Look, look_at

_PLENTY_CHARS = 600
_BARE_CHARS = 10
_POLL_SECONDS = 0.03
# A request is a straggler past this, or past a multiple of what this page's others took on a slow line.
_LEAST_PATIENCE = 0.5
_MOST_PATIENCE = 5.0
_TIMES_USUAL = 3
_SPINNER_BESIDE_CONTENT_SECONDS = 3.0
_THIN_REQUEST_SECONDS = 8.0
_THIN_QUIET_SECONDS = 0.3  # a script's next step often follows its last after a short timer
_SHELL_SECONDS = 5.0  # with no request to explain a spinner or an empty page
_REVEAL_SECONDS = 2.5
_REFRESH_SECONDS = 5.0
_WAIT_WORDS = re.compile(
    r"^\W*((now |still )?loading|redirecting|please wait|one moment|just a moment|you are being redirected|cargando"
    r"|chargement|wird geladen|carregando|загрузка|(页面|数据)?(正在)?(加载|载入|跳转)中?|请稍[候后等]|読み込み中|로딩)"
    r"(\W*|.{0,40}(\.\.\.|…))$",
    re.IGNORECASE | re.MULTILINE,
)


class Ready(NamedTuple):
    look: Look
    unfinished: bool  # it was read while something that could change its text was still on its way

    @property
    def is_placeholder(self) -> bool:
        return _amount(self.look) < 60 and self.look.content < _PLENTY_CHARS and _says_wait(self.look)


async def until_ready(
    tab: Tab, deadline: Deadline, frame: str | None = None, wanted: str | None = None
) -> Ready | None:
    """None if a file or an error page came instead. At `deadline`, the page as it then is."""
    watch = _Watch(tab.documents)
    while True:
        await tab.arrival()
        if tab.traffic.holds_file or tab.shows_error_page:
            return None
        if watch.document != tab.documents:
            watch = _Watch(tab.documents)
        # Looking costs the page time, and nothing can be late yet.
        early = min(deadline.left, tab.arrived_at + _LEAST_PATIENCE - time.monotonic())
        if not tab.parsed and early > 0:
            await tab.change(early)
            continue
        parsed = tab.parsed if frame is None else None
        try:
            look = await look_at(tab, frame, wanted, watch.stalled_styles)
        except PageChanged:
            if frame and not deadline.left:
                return None
            continue
        if tab.traffic.navigating:
            continue
        parsed = look.state == "complete" or (look.state != "loading" if parsed is None else parsed)
        if watch.is_done(look, parsed):
            return Ready(look, not parsed or any(request.kind == "Stylesheet" for request in look.in_flight))
        if not deadline.left:
            return Ready(look, unfinished=True)
        await tab.change(min(deadline.left, _POLL_SECONDS * (1 + watch.age)))


class _Watch:
    """The history of one document."""

    def __init__(self, document: int) -> None:
        self.document = document
        self.stalled_styles: list[str] = []
        self._started = self._changed = self._active = time.monotonic()
        self._plenty_since: float | None = None
        self._amount = -1

    @property
    def age(self) -> float:
        return time.monotonic() - self._started

    def is_done(self, look: Look, parsed: bool) -> bool:
        now = time.monotonic()
        usual = max(look.usual_seconds, look.first_byte_seconds)
        patience = min(max(_LEAST_PATIENCE, _TIMES_USUAL * usual), _MOST_PATIENCE)
        late = [request for request in look.in_flight if now - request.started > patience]
        self.stalled_styles = [] if parsed else [request.url for request in late if request.kind == "Stylesheet"]
        if look.content != self._amount:
            self._amount, self._changed = look.content, now
        if look.in_flight:
            self._active = now

        if look.state == "loading" and not (look.past_content and look.received):
            return False
        if look.wall:
            return parsed
        if not look.has_wanted and look.scripted and self.age < _SHELL_SECONDS:
            return False
        if _amount(look) >= _PLENTY_CHARS:
            self._plenty_since = self._plenty_since or now
            return self._full_page_is_done(look, parsed, late, now - self._plenty_since, patience)
        return parsed and self._thin_page_is_done(look, now)

    def _full_page_is_done(self, look: Look, parsed: bool, late: list[Request], waited: float, patience: float) -> bool:
        if look.refresh_seconds == 0 and waited < patience:
            return False
        fetching = any(request.kind in ("XHR", "Fetch") for request in look.in_flight)
        if fetching and (look.busy or _says_wait(look)):
            return waited > _SPINNER_BESIDE_CONTENT_SECONDS
        if waited > 2 * patience:
            return True  # it polls, or never stops loading
        on_time = [request for request in look.in_flight if request not in late and request.kind != "Document"]
        if on_time or look.loading_frame:
            return False
        # Deferred scripts that have come must get their turn; only a late script is not waited for.
        return parsed or any(request.kind == "Script" for request in late)

    def _thin_page_is_done(self, look: Look, now: float) -> bool:
        if look.refresh_seconds is not None and self.age < look.refresh_seconds + 1 <= _REFRESH_SECONDS + 1:
            return False
        if look.status >= 400 and look.content >= _BARE_CHARS and not look.scripted:
            return True
        is_shell = look.busy or _says_wait(look) or _amount(look) < _BARE_CHARS
        if look.in_flight or look.loading_frame:
            # A shell waits for any request. A short page that says something gives up on one that hangs.
            if is_shell:
                return False if look.content < _PLENTY_CHARS else self.age > _THIN_REQUEST_SECONDS
            return now - self._changed > _REVEAL_SECONDS or self.age > _THIN_REQUEST_SECONDS
        if not look.scripted:
            return True
        quiet = now - max(self._changed, self._active)
        if is_shell and look.content < _PLENTY_CHARS:
            return quiet > _SHELL_SECONDS or self.age > _THIN_REQUEST_SECONDS
        if is_shell or look.hidden > max(_PLENTY_CHARS, 2 * look.content):
            return quiet > _REVEAL_SECONDS or self.age > _SHELL_SECONDS
        return quiet > _THIN_QUIET_SECONDS or self.age > _REVEAL_SECONDS


def _amount(look: Look) -> int:
    return look.main if look.has_main else look.content


def _says_wait(look: Look) -> bool:
    return bool(_WAIT_WORDS.search(look.text))
