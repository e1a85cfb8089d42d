"""Waiting until a page's content is there, and no longer.

A page that already shows plenty of text gives what is still loading a short time, and longer only if it shows a
gap or a spinner. A thin page may be a shell, so it waits for its requests, its spinner and its redirect.
"""

from __future__ import annotations

import re
import time
from typing import NamedTuple

from chromesearch.browser.tab import PageChanged, Tab
from chromesearch.deadline import Deadline
from chromesearch.read.look import DATA, Look, look_at

_PLENTY_CHARS = 600
_PLACEHOLDER_CHARS = 60
_BARE_CHARS = 10
_POLL_SECONDS = 0.03
# What is still loading this long after the document is a straggler. On a slow line it is a few round trips instead.
_LEAST_PATIENCE = 0.5
_MOST_PATIENCE = 5.0
_ROUND_TRIPS = 4
_FEW_REQUESTS = 4  # on a page with so few, each is likely to matter
_MANY_REQUESTS = 20  # on a page with more, a gap is nearly always a widget's or an advert's
_SIMPLE_PAGE_SECONDS = 0.15  # more, for those
_ONLY_SCRIPT_SECONDS = 1.5  # more, for such a page's blocking or deferred script
_GAP_SECONDS = 0.8  # more, for a script that has a gap to fill
_SPINNER_SECONDS = 2.5  # more, for data that the page shows it is waiting for
_THIN_REQUEST_SECONDS = 8.0
_THIN_QUIET_SECONDS = 0.3  # a script's next step often follows its last after a short timer
_SHELL_SECONDS = 5.0  # with no request to explain a spinner or an empty page
_REVEAL_SECONDS = 2.0
_REFRESH_SECONDS = 5.0
_TIMER_SECONDS = 3.0
_FINAL_STATUSES = (404, 410, 500, 502, 504)  # no wall uses these, so there is nothing to wait for
_WAIT_WORDS = re.compile(
    r"^\W*((now |still )?loading|redirecting|please wait|one moment|just a moment|you are being redirected|cargando"
    r"|chargement|wird geladen|carregando|загрузка|(页面|数据)?(正在)?(加载|载入|跳转)中?|请稍[候后等]|読み込み中|로딩)"
    r"(\W*|.{0,40}(\.\.\.|…))$",
    re.IGNORECASE | re.MULTILINE,
)
_ONGOING = re.compile(r"^[a-z]+ing\b.{0,30}(\.\.\.|…)$", re.IGNORECASE | re.MULTILINE)  # but also "Coming soon…"


class Ready(NamedTuple):
    look: Look
    unfinished: bool  # it was read while something that could change its text was still on its way

    @property
    def is_placeholder(self) -> bool:
        is_nearly_empty = _amount(self.look) < _PLACEHOLDER_CHARS and self.look.content < _PLENTY_CHARS
        return is_nearly_empty and bool(_WAIT_WORDS.search(self.look.text))


async def until_ready(
    tab: Tab, deadline: Deadline, frame: str | None = None, wanted: str | None = None, patient: bool = False
) -> Ready | None:
    """None if a file or an error page came instead. At `deadline`, the page as it then is.

    `wanted` is a selector to wait for. If `patient`, nothing is a straggler.
    """
    watch = None
    while True:
        await tab.arrival()
        if tab.traffic.holds_file or tab.shows_error_page:
            return None
        if watch is None or watch.document != tab.documents:
            watch = _Watch(tab.documents, time.monotonic() if frame else tab.arrived_at, patient)
        # Looking costs the page time, and nothing can be late yet.
        early = min(deadline.left, tab.arrived_at + _LEAST_PATIENCE / 2 - time.monotonic())
        if not tab.parsed and early > 0:
            await tab.change(early)
            continue
        parsed = tab.parsed
        try:
            look = await look_at(tab, frame, wanted, watch.stalled_styles)
        except PageChanged:
            if frame and not deadline.left:
                return None
            continue
        if tab.traffic.navigating:
            continue
        parsed = look.state == "complete" or (look.state != "loading" if frame else parsed)
        if watch.is_done(look, parsed):
            awaited_data = look.is_loading(*DATA) and (look.awaits_text or look.busy or _amount(look) < _PLENTY_CHARS)
            return Ready(look, not parsed or awaited_data or look.is_loading("Stylesheet"))
        if not deadline.left:
            return Ready(look, unfinished=True)
        await tab.change(min(deadline.left, watch.next_look))


class _Watch:
    """The history of one document."""

    def __init__(self, document: int, arrived: float, patient: bool) -> None:
        self.document = document
        self.stalled_styles: list[str] = []
        self._arrived = arrived
        self._patient = patient
        self._patience = _LEAST_PATIENCE
        self._changed = self._active = time.monotonic()
        self._amount = -1

    @property
    def _age(self) -> float:
        return time.monotonic() - self._arrived

    @property
    def next_look(self) -> float:
        pause, patience_left = _POLL_SECONDS * (1 + self._age), self._patience - self._age
        return min(pause, patience_left) if patience_left > 0 else pause

    def is_done(self, look: Look, parsed: bool) -> bool:
        now = time.monotonic()
        round_trip = max(look.usual_seconds, look.first_byte_seconds)
        self._patience = min(max(_LEAST_PATIENCE, _ROUND_TRIPS * round_trip), _MOST_PATIENCE)
        # A slow sheet is still waited for; it only stops holding up the parser meanwhile.
        held_up = not parsed and not self._patient and self._age > self._patience / 2
        self.stalled_styles = [one.url for one in look.in_flight if held_up and one.kind == "Stylesheet"]
        if (amount := look.content - sum(map(str.isdigit, look.text))) != self._amount:  # a clock is no change
            self._amount, self._changed = amount, now
        if look.in_flight:
            self._active = now

        if look.status in _FINAL_STATUSES:
            return True
        if look.scrolling or (look.state == "loading" and not (look.past_content and look.received)):
            return False
        if look.wall:
            return parsed
        if not look.has_wanted and look.scripted and self._age < _SHELL_SECONDS:
            return False
        if self._patient:
            return look.state == "complete" and now - self._active > 2 * _THIN_QUIET_SECONDS and self._is_filled(look)
        if _amount(look) >= _PLENTY_CHARS:
            return self._full_page_is_done(look, parsed)
        return parsed and self._thin_page_is_done(look, now)

    def _is_filled(self, look: Look) -> bool:
        return not (look.busy or _amount(look) < _PLENTY_CHARS) or self._age > _SHELL_SECONDS

    def _full_page_is_done(self, look: Look, parsed: bool) -> bool:
        shows_a_gap = look.awaits_text or look.busy
        is_simple = look.requests <= _FEW_REQUESTS
        if is_simple and shows_a_gap and self._awaits_timer(look):
            return False
        if look.is_loading(*DATA) and (shows_a_gap or _says_wait(look)):
            more = _SPINNER_SECONDS
        elif look.is_loading("Script") and is_simple and not parsed:
            more = _ONLY_SCRIPT_SECONDS
        elif look.is_loading("Script") and look.awaits_text and look.requests <= _MANY_REQUESTS:
            more = _GAP_SECONDS
        else:
            more = _SIMPLE_PAGE_SECONDS if is_simple else 0
        if self._age >= self._patience + more:
            return True
        loading = look.is_loading("Script", "Stylesheet", *DATA) or look.loading_frame
        return parsed and not loading and look.refresh_seconds != 0

    def _thin_page_is_done(self, look: Look, now: float) -> bool:
        if look.refresh_seconds is not None and self._age < look.refresh_seconds + 1 <= _REFRESH_SECONDS + 1:
            return False
        is_waiting = look.busy or _says_wait(look) or _amount(look) + look.other < _BARE_CHARS
        is_shell = is_waiting and look.content < _PLENTY_CHARS
        if look.in_flight or look.loading_frame:
            # A shell waits for any request. A short page that says something gives up on one that hangs.
            if is_waiting:
                return not is_shell and self._age > _THIN_REQUEST_SECONDS
            patience = _SHELL_SECONDS if look.is_loading(*DATA) else _REVEAL_SECONDS
            return now - self._changed > patience or self._age > _THIN_REQUEST_SECONDS
        if not look.scripted:
            return True
        if self._awaits_timer(look):
            return False
        quiet = now - max(self._changed, self._active)
        if is_shell and _amount(look) < _PLENTY_CHARS / 4:
            return quiet > _SHELL_SECONDS or self._age > _THIN_REQUEST_SECONDS
        if self._age > _REVEAL_SECONDS:
            return now - self._active > _THIN_QUIET_SECONDS  # some pages never stop changing
        may_reveal = is_waiting or look.hidden > max(_PLENTY_CHARS, 2 * look.content)
        return quiet > _THIN_QUIET_SECONDS and not may_reveal

    def _awaits_timer(self, look: Look) -> bool:
        return any(self._age < delay + _THIN_QUIET_SECONDS for delay in look.timers if delay <= _TIMER_SECONDS)


def _amount(look: Look) -> int:
    return look.main if look.has_main else look.content


def _says_wait(look: Look) -> bool:
    return bool(_WAIT_WORDS.search(look.text) or _ONGOING.search(look.text))
