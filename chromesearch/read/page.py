"""From an open tab to a page's text, or to the true reason why there is none."""

from __future__ import annotations

import asyncio
import contextlib
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from chromesearch.browser.tab import PageChanged, Tab, script
from chromesearch.browser.tunnel import CommandFailed
from chromesearch.deadline import Deadline
from chromesearch.options import Reading
from chromesearch.outcomes import Problem, Status, failed, usage
from chromesearch.read.document import Document
from chromesearch.read.look import is_sign_in_url
from chromesearch.read.readiness import Ready, until_ready
from chromesearch.read.walls import Wall
from chromesearch.store.files import SavedFiles
from chromesearch.urls import host_of

_SNAPSHOT_SECONDS = 2.0  # kept back from the wait, so that a slow page is still read
_CLEARING_SECONDS = 6.0
_FRAME_SECONDS = 2.0
_SCREENSHOT_SECONDS = 10.0
_DRAWING_SECONDS = 2.0
_NOTICE_CHARS = 200
_HTML = """(selector) => (selector ? [...document.querySelectorAll(selector)] : [document.documentElement])
    .map((element) => element.outerHTML).join("\\n")"""
_IS_DRAWN = "() => document.readyState === 'complete' && document.fonts.status === 'loaded'"


class Walled(Problem):
    def __init__(self, wall: Wall, url: str, **fields: Any) -> None:
        advice = "A person can pass it: run verify." if wall.passable else "It has nothing to pass; use another source."
        message = f"{host_of(url)} put up a bot wall ({wall.name}). {advice}"
        super().__init__(Status.BLOCKED, "bot_wall" if wall.passable else "access_denied", message, **fields)
        self.wall = wall


async def read_page(tab: Tab, url: str, reading: Reading, deadline: Deadline, files: SavedFiles) -> Document | None:
    """None if the tab holds a file instead."""
    waiting = deadline.earlier(_SNAPSHOT_SECONDS)
    while True:
        ready = await _past_passing_walls(tab, waiting, reading)
        if tab.traffic.holds_file:
            return None
        if ready and ready.look.text.startswith("%PDF-") and not tab.traffic.expects_file:
            tab.traffic.expects_file = True  # it was served as a page
            await tab.open(ready.look.url)
            continue
        with contextlib.suppress(PageChanged):
            return await _read(tab, url, await _judged(tab, url, ready, deadline, files), reading, deadline, files)


async def save_screenshot(tab: Tab, files: SavedFiles, deadline: Deadline) -> str | None:
    """Gives images and fonts a moment to arrive. None if the page cannot be drawn."""
    deadline = deadline.earlier(0.3).within(_SCREENSHOT_SECONDS)
    drawn_by = deadline.earlier(_SCREENSHOT_SECONDS).within(_DRAWING_SECONDS)
    with contextlib.suppress(TimeoutError, CommandFailed, PageChanged):
        async with asyncio.timeout(deadline.left):
            while not await tab.run(_IS_DRAWN) and drawn_by.left:
                await tab.change(0.05)
            return str(files.save(f"{host_of(tab.url)}.png", await tab.screenshot()))
    return None


async def _past_passing_walls(tab: Tab, deadline: Deadline, reading: Reading) -> Ready | None:
    settled = partial(until_ready, tab, deadline, wanted=reading.selector, patient=reading.patient)
    ready = await settled()
    if ready and (wall := ready.look.wall) and wall.passable:
        await tab.obey(replace(tab.traffic.rules, text_only=False))
        if tab.traffic.dropping:  # a challenge gets everything that it asks for
            await tab.open(ready.look.url.partition("#")[0])
            ready = await settled()
    clearing = deadline.within(_CLEARING_SECONDS)
    while ready and (wall := ready.look.wall) and wall.may_clear and clearing.left:
        await tab.change(min(0.2, clearing.left))
        ready = await settled()
    return ready


async def _judged(tab: Tab, url: str, ready: Ready | None, deadline: Deadline, files: SavedFiles) -> Ready:
    """Raises unless the tab shows the page that was asked for."""
    response = tab.traffic.response
    status = ready.look.status if ready else response.status if response else 0
    final_url = ready.look.url if ready else response.url if response else url
    facts: dict[str, Any] = {"finalUrl": final_url, "httpStatus": status}
    if ready and (wall := ready.look.wall):
        facts["finalUrl"] = final_url.partition("?")[0]  # a challenge's token can encode the user's address
        raise Walled(wall, final_url, **facts, screenshot=await save_screenshot(tab, files, deadline))
    if ready and ready.look.is_sign_in_form and _place(final_url) != _place(url) and not is_sign_in_url(url):
        advice = f"Ask the person to sign in, with: login {url}"
        raise failed("login_required", f"{host_of(url)} sent us to a sign-in form. {advice}", **facts)
    if status >= 400:
        if response and (wait := response.retry_after) is not None:
            facts["retryAfterMs"] = round(wait * 1000)
        title = f" ({ready.look.title[:100]})" if ready and ready.look.title else ""
        advice = "Try again later." if status == 429 or status >= 500 else "Check the address, or use another source."
        raise failed("http_error", f"{host_of(final_url)} answered HTTP {status}{title}. {advice}", **facts)
    if ready is None:
        raise failed("no_text", f"{host_of(final_url)} answered HTTP {status} with no page.", **facts)
    return ready


async def _read(tab: Tab, url: str, ready: Ready, reading: Reading, deadline: Deadline, files: SavedFiles) -> Document:
    from chromesearch.content.extract import extract

    look = ready.look
    snapshot = await _snapshot(tab, reading.selector)
    frames = await asyncio.gather(*(_frame_snapshot(tab, source, deadline) for source in snapshot["frames"]))
    framed = {source: html for source, html in zip(snapshot["frames"], frames, strict=True) if html}
    article = await asyncio.to_thread(extract, snapshot["html"], look.url, framed)
    document = Document(url, look.url, look.status, "page", **vars(article))
    if reading.html:
        document.html = await tab.run(_HTML, reading.selector)
        document.file = str(files.save(f"{host_of(look.url)}.html", document.html.encode(errors="replace")))
    if reading.screenshot:
        document.screenshot = await save_screenshot(tab, files, deadline)
        document.notes += [] if document.screenshot else ["The page could not be drawn, so there is no screenshot."]
    facts = {"finalUrl": look.url, "httpStatus": look.status, "screenshot": document.screenshot}
    if ready.is_placeholder and not reading.selector and len(document.text) < _NOTICE_CHARS:
        raise failed("timeout", f"{host_of(look.url)} never got past its loading message. Try again.", **facts)
    if not (document.text.strip() or document.screenshot or document.html):
        if ready.unfinished:
            raise TimeoutError
        raise failed("no_text", "The page shows no text. Try --screenshot or --html.", **facts)
    if ready.unfinished:
        advice = "" if reading.patient else " If something is missing, pass --patient."
        document.notes.append(f"Read before the page's slower scripts, styles or data had arrived.{advice}")
    return document


async def _snapshot(tab: Tab, selector: str | None, frame: str | None = None) -> dict[str, Any]:
    snapshot: dict[str, Any] = await tab.run(
        script("chromesearch.content", "snapshot.js"), {"selector": selector}, frame
    )
    match snapshot.get("error"):
        case "bad_selector":
            raise usage(f"--selector {selector!r} is not a valid CSS selector.")
        case "no_match":
            raise failed("selector_not_found", f"Nothing on the page matches {selector!r}. Try --html or --outline.")
        case "too_large":
            raise failed("too_large", "The page is too large or too deeply nested. Read a part with --selector.")
    return snapshot


async def _frame_snapshot(tab: Tab, source: str, deadline: Deadline) -> str | None:
    """A frame that was refused, is slow or is broken costs the page only its own text."""
    frame = tab.traffic.frames.get(source.partition("#")[0])
    limit = deadline.earlier(_SNAPSHOT_SECONDS / 2).within(_FRAME_SECONDS)
    with contextlib.suppress(TimeoutError, PageChanged, Problem):
        async with asyncio.timeout(limit.left + 0.5):
            while frame and (ready := await until_ready(tab, limit, frame)):
                if ready.look.url.startswith("http"):
                    usable = ready.look.status < 400 and not ready.look.wall
                    return (await _snapshot(tab, None, frame))["html"] if usable else None
                if ready.look.url != "about:blank" or not limit.left:
                    break
                await tab.change(0.03)
    return None


def _place(url: str) -> tuple[str, str]:
    return host_of(url).removeprefix("www."), urlsplit(url).path.rstrip("/")
