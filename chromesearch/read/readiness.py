"""Watching a page until it has settled. settling.py makes the decision."""

from __future__ import annotations

from typing import NamedTuple

from chromesearch.browser.ledger import Entry, Load
from chromesearch.browser.pulse import Pulse
from chromesearch.browser.tab import PageChanged, Tab
from chromesearch.browser.worlds import script
from chromesearch.deadline import Deadline
from chromesearch.read import settling
from chromesearch.read.expectation import expectation_of
from chromesearch.read.look import Look, look_at
from chromesearch.read.settling import Awaits, Expectation, History, Verdict

_PULSE_SECONDS = 0.25
_LOOK_SECONDS = 1.0  # between looks at a page that is still loading
_HELD_UP_SECONDS = 1.0
_FINAL_STATUSES = (404, 410, 500, 502, 504)  # no wall uses these, so there is nothing to wait for


class Ready(NamedTuple):
    look: Look
    unfinished: bool  # something that could change its text was still on its way
    watch: Watch


async def until_ready(
    tab: Tab, deadline: Deadline, frame: str | None = None, wanted: str | None = None, patient: bool = False
) -> Ready | None:
    """None if a file or an error page came instead. At `deadline`, the page as it then is.

    `wanted` is a selector to wait for. If `patient`, everything that the page asks for is waited for.
    """
    while True:
        await tab.arrival()
        if tab.holds_file or tab.shows_error_page:
            return None
        try:
            return await Watch(tab, frame, wanted, patient).until_ready(deadline)
        except PageChanged:
            if frame and not deadline.left:
                return None


class Watch:
    """One document's wait. Raises `PageChanged` when the tab moves on."""

    def __init__(self, tab: Tab, frame: str | None = None, wanted: str | None = None, patient: bool = False) -> None:
        self._has_settled = False
        self._tab = tab
        self._frame = frame
        self._wanted = wanted
        self._patient = patient
        self._documents = tab.documents
        self._history = History()
        self._expectation = Expectation(calm=0, awaits=Awaits.ALL if patient else Awaits.TEXT)
        self._calm = 0.0
        self._look: Look | None = None
        self._looked_at = History()

    @property
    def has_news(self) -> bool:
        """Whether a request has started since the page seemed ready."""
        started = (entry for entry in self._tab.open_requests(self._frame) if entry.id not in self._history.opened_at)
        return any(map(self._awaits, started))

    async def after_scrolling(self, deadline: Deadline) -> Ready:
        """The page has settled once, so its looks no longer count."""
        self._has_settled, self._calm = True, settling.CALM_SECONDS
        self._history = self._history._replace(stalled=0, was_waiting=True)
        self._tab.stir(self._frame)
        return await self.until_ready(deadline)

    async def until_ready(self, deadline: Deadline) -> Ready:
        while not (ready := await self.step(deadline)):
            pass
        return ready

    async def until_parsed(self, deadline: Deadline) -> bool:
        """Whether all of the document has come and its own scripts have run."""
        while not (await self._pulse(deadline, until_parsed=True)).parsed:
            if not deadline.left or self._history.stalled >= 2 * settling.STALL_SECONDS:
                return False
        return True

    async def step(self, deadline: Deadline) -> Ready | None:
        """Watch for a moment. None if the page needs longer."""
        pulse = await self._pulse(deadline)
        history = self._history
        is_loading = not pulse.parsed or bool(settling.awaited(history, pulse, self._expectation))
        status = self._tab.response.status if self._tab.response and not self._frame else 200
        is_time_to_look = history.age >= self._looked_at.age + _LOOK_SECONDS or not deadline.left
        if is_loading and status == 200 and not is_time_to_look and not self._tab.pdfs:
            return None
        look = await self._fresh_look(is_loading)
        if look.status in _FINAL_STATUSES or (look.wall and pulse.parsed) or (self._tab.pdfs and look.draws):
            return Ready(look, False, self)
        self._expectation = Expectation() if self._has_settled else expectation_of(look, history, self._patient)
        self._calm = settling.calm_needed(history, pulse, self._expectation)
        verdict = settling.verdict(history, pulse, self._expectation)
        if verdict == Verdict.WAIT and deadline.left:
            if pulse.calm >= self._calm:
                self._calm = pulse.calm + settling.CALM_SECONDS  # for a timer, or the load event
            return None
        return Ready(look, verdict != Verdict.DONE and (is_loading or bool(history.unprompted)), self)

    async def _pulse(self, deadline: Deadline, until_parsed: bool = False) -> Pulse:
        tab = self._tab
        ignored = {entry.id for entry in tab.open_requests(self._frame) if until_parsed or not self._awaits(entry)}
        pulse = await tab.pulse(
            self._frame, 0 if until_parsed else self._calm, min(_PULSE_SECONDS, deadline.left), ignored
        )
        if tab.is_navigating or tab.was_refused or tab.documents != self._documents:
            raise PageChanged
        self._history = settling.recorded(self._history, pulse)
        styles = [entry.url for entry in pulse.open if entry.load == Load.STYLE]
        if styles and not pulse.parsed and self._history.stalled >= _HELD_UP_SECONDS:
            await tab.run(script(__package__, "pass_styles.js"), styles, self._frame)
        return pulse

    def _awaits(self, entry: Entry) -> bool:
        return bool(settling.awaited(self._history, Pulse(open=(entry,)), self._expectation))

    async def _fresh_look(self, is_loading: bool) -> Look:
        """One is kept only while the page shows all that it should and its text stays the same."""
        now, then = self._history, self._looked_at
        is_plain = self._expectation.calm == settling.CALM_SECONDS and not self._expectation.is_due
        if not (self._look and is_plain and not is_loading and (now.mark, now.size) == (then.mark, then.size)):
            self._look, self._looked_at = await look_at(self._tab, self._frame, self._wanted), now
        return self._look
