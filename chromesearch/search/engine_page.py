"""Watching an engine's page until it says what it is."""

from __future__ import annotations

import asyncio
import contextlib
from typing import NamedTuple

from chromesearch.browser.ledger import Load
from chromesearch.browser.tab import PageChanged, Tab
from chromesearch.browser.worlds import script
from chromesearch.deadline import Deadline
from chromesearch.read.look import look_at
from chromesearch.read.readiness import Watch
from chromesearch.search.records import Engine, PageKind, ResultsPage

_MOVING_ON_SECONDS = 3.0  # for a gate, or a consent form that was answered
_WAITING_SECONDS = 8.0  # for a gate that asks for "a few seconds"
_MOST_GATES = 4  # one that keeps reloading itself will not open
_GATE_POLL_SECONDS = 0.2
_LONGEST_GATE_SECONDS = 15.0  # one that names a longer delay is left to the person, or to another engine
_OVERVIEW_SECONDS = 6.0
_OVERVIEW_QUIET_SECONDS = 0.8
_OVERVIEW_PULSE_SECONDS = 0.05
_CLICK = "(selector) => document.querySelector(selector)?.click()"


class Seen(NamedTuple):
    page: ResultsPage
    html: str
    is_partial: bool = False  # the parser had not reached the end
    overview_unfinished: bool = False


async def see(tab: Tab, engine: Engine, earlier: Seen | None = None) -> Seen:
    """Raises `PageChanged`."""
    html = await tab.ask(str, script(__package__, "snapshot.js"), earlier is not None)
    if earlier and not html:
        return earlier
    return Seen(await asyncio.to_thread(engine.parse, html, tab.url), html)


async def settled(tab: Tab, engine: Engine, deadline: Deadline, wants_overview: bool) -> Seen:
    """Follows gates and the consent form. At `deadline`, the page as it then is."""
    rejected, gates = False, 0
    while True:
        await tab.arrival()
        if tab.holds_file or tab.shows_error_page:
            return Seen(ResultsPage(PageKind.UNRECOGNISED), "")
        with contextlib.suppress(PageChanged):
            documents, seen = tab.documents, await _rendered(tab, engine, deadline)
            if seen.page.kind == PageKind.CONSENT and seen.page.reject_selector and not rejected:
                rejected = True
                await tab.run(_CLICK, seen.page.reject_selector)
                await _unless_it_moves_on(tab, documents, deadline.within(_MOVING_ON_SECONDS))
            if seen.page.kind == PageKind.GATE and (gates := gates + 1) <= _MOST_GATES:
                await _unless_it_opens(tab, engine, seen, documents, deadline)
            if seen.page.kind == PageKind.RESULTS and wants_overview:
                return await _with_overview(tab, engine, seen, deadline)
            return seen


async def _unless_it_opens(tab: Tab, engine: Engine, gate: Seen, documents: int, deadline: Deadline) -> None:
    """Wait, pressing nothing. Raises `PageChanged` when the gate moves on, or gives way where it is."""
    named = (await look_at(tab)).refresh_in or 0
    if named > _LONGEST_GATE_SECONDS:
        return
    until = deadline.within(max(named + _MOVING_ON_SECONDS, _WAITING_SECONDS * gate.page.asks_to_wait))
    while until.left:
        await _unless_it_moves_on(tab, documents, until.within(_GATE_POLL_SECONDS))
        if (gate := await see(tab, engine, gate)).page.kind != PageKind.GATE:
            raise PageChanged


async def _unless_it_moves_on(tab: Tab, documents: int, until: Deadline) -> None:
    """Wait, raising `PageChanged` as soon as the tab moves on."""
    while not (tab.documents != documents or tab.is_navigating or tab.gone):
        if not until.left:
            return
        await tab.change(until.left)
    raise PageChanged


async def _rendered(tab: Tab, engine: Engine, deadline: Deadline) -> Seen:
    """Hits that came in the document are all there once it is parsed. Those that a script draws need the ledger."""
    watch = Watch(tab)
    is_parsed = await watch.until_parsed(deadline)
    seen = await see(tab, engine)
    if is_parsed and seen.page.kind == PageKind.UNRECOGNISED:
        is_parsed = not (await watch.until_ready(deadline)).unfinished
        seen = await see(tab, engine, seen)
    return seen._replace(is_partial=not is_parsed)


async def _with_overview(tab: Tab, engine: Engine, seen: Seen, deadline: Deadline) -> Seen:
    """An overview arrives in pieces with no mark at the end, so it is done when it stops changing."""
    waited = quiet = 0.0
    grew = False
    while seen.page.overview or seen.page.overview_pending:
        if waited >= _OVERVIEW_SECONDS or not deadline.left:
            return seen._replace(overview_unfinished=True)
        tab.stir()
        pulse = await tab.pulse(None, _OVERVIEW_PULSE_SECONDS, _OVERVIEW_PULSE_SECONDS)
        earlier, seen = seen, (await see(tab, engine, seen))._replace(is_partial=seen.is_partial)
        waited, quiet = waited + pulse.passed, quiet + pulse.passed
        if (overview := seen.page.overview) != earlier.page.overview:
            quiet, grew = 0, True
        elif overview:
            is_fetching = any(entry.load in (Load.DATA, Load.STREAM) for entry in pulse.open)
            if quiet >= _OVERVIEW_QUIET_SECONDS or (overview.references and not grew and not is_fetching):
                break
    return seen
