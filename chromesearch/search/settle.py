"""Watching an engine's page until it says what it is."""

from __future__ import annotations

import asyncio
import contextlib
import time
from typing import NamedTuple

from chromesearch.browser.tab import PageChanged, Tab, script
from chromesearch.deadline import Deadline
from chromesearch.read.look import DATA, look_at
from chromesearch.search.records import Engine, PageKind, ResultsPage

_POLL_SECONDS = 0.1
_LEAST_PAUSE_SECONDS = 0.01
_PARSER_SECONDS = 3.0  # a slow script at the foot of the page must not hold up the results above it
_MOVING_ON_SECONDS = 3.0  # for a gate, or a consent form that was answered
_RENDERING_SECONDS = 6.0
_RENDERED_QUIET_SECONDS = 1.5
_OVERVIEW_SECONDS = 6.0
_OVERVIEW_QUIET_SECONDS = 0.8
_CLICK = "(selector) => document.querySelector(selector)?.click()"


class Seen(NamedTuple):
    page: ResultsPage
    html: str
    at: float = 0
    overview_unfinished: bool = False


async def see(tab: Tab, engine: Engine, earlier: Seen | None = None) -> Seen:
    """Raises `PageChanged`."""
    at = time.monotonic()
    html = await tab.run(script(__package__, "snapshot.js"), earlier is not None)
    if earlier and html is None:
        return earlier._replace(at=at)
    return Seen(await asyncio.to_thread(engine.parse, html, tab.url), html, at)


async def settled(tab: Tab, engine: Engine, deadline: Deadline, wants_overview: bool) -> Seen:
    """Follows gates and the consent form. At `deadline`, the page as it then is."""
    rejected = False
    while True:
        await tab.arrival()
        if tab.traffic.holds_file or tab.shows_error_page:
            return Seen(ResultsPage(PageKind.UNRECOGNISED), "")
        with contextlib.suppress(PageChanged):
            seen = await _rendered(tab, engine, deadline)
            if seen.page.kind == PageKind.CONSENT and seen.page.reject_selector and not rejected:
                rejected, documents = True, tab.documents
                await tab.run(_CLICK, seen.page.reject_selector)
                await _while_unchanged(tab, documents, deadline.within(_MOVING_ON_SECONDS).left)
            if seen.page.kind == PageKind.RESULTS and wants_overview:
                return await _with_overview(tab, engine, seen, deadline.within(_OVERVIEW_SECONDS))
            return seen


async def _while_unchanged(tab: Tab, documents: int, seconds: float) -> None:
    """Wait for `seconds`, raising `PageChanged` as soon as the tab moves on."""
    until = Deadline().within(seconds)
    while not (tab.documents != documents or tab.traffic.navigating or tab.gone):
        if not until.left:
            return
        await tab.change(until.left)
    raise PageChanged


async def _rendered(tab: Tab, engine: Engine, deadline: Deadline) -> Seen:
    documents, parsing = tab.documents, deadline.within(_PARSER_SECONDS)
    while not tab.parsed and parsing.left:
        await tab.change(parsing.left)
        await _while_unchanged(tab, documents, 0)
    seen, started = await see(tab, engine), time.monotonic()
    active = started
    while deadline.left:
        now, kind = time.monotonic(), seen.page.kind
        if kind == PageKind.GATE:
            waiting = now - started < _MOVING_ON_SECONDS
        elif kind == PageKind.UNRECOGNISED or not tab.parsed:
            look = await look_at(tab)
            active = now if look.in_flight else active
            rendering = look.scripted and now - active < _RENDERED_QUIET_SECONDS and now - started < _RENDERING_SECONDS
            waiting = not look.received or (kind == PageKind.UNRECOGNISED and rendering)
        else:
            waiting = False
        if not waiting:
            break
        await _while_unchanged(tab, documents, _POLL_SECONDS)
        seen = await see(tab, engine, seen)
    return seen


async def _with_overview(tab: Tab, engine: Engine, seen: Seen, deadline: Deadline) -> Seen:
    """An overview arrives in pieces with no mark at the end, so it is done when it stops changing."""
    documents, changed, grew = tab.documents, time.monotonic(), False
    while seen.page.overview or seen.page.overview_pending:
        if not deadline.left:
            return seen._replace(overview_unfinished=True)
        await _while_unchanged(tab, documents, max(_LEAST_PAUSE_SECONDS, seen.at + _POLL_SECONDS - time.monotonic()))
        earlier, seen = seen, await see(tab, engine, seen)
        if (overview := seen.page.overview) != earlier.page.overview:
            changed, grew = time.monotonic(), True
        elif overview:
            quiet = time.monotonic() - changed
            if quiet >= _OVERVIEW_QUIET_SECONDS:
                break
            if overview.references and not grew and not await _is_fetching(tab):
                break
    return seen


async def _is_fetching(tab: Tab) -> bool:
    has_fetched = any(request.kind in DATA for request in tab.traffic.requests)
    return has_fetched and (await look_at(tab)).is_loading(*DATA)
