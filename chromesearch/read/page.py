"""From an open tab to a page's text, or to the true reason why there is none."""

from __future__ import annotations

import asyncio
import contextlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from msgspec import Struct

from chromesearch.browser.tab import PageChanged, Tab
from chromesearch.browser.traffic import Opening
from chromesearch.content.snapshot import snapshot_script
from chromesearch.deadline import Deadline
from chromesearch.outcomes import Challenge, Failure, Problem, Reason, Status, failed, usage
from chromesearch.read.document import Document
from chromesearch.read.gathering import gather
from chromesearch.read.look import LITTLE_TEXT, Look, is_sign_in_url
from chromesearch.read.readiness import Ready, until_ready
from chromesearch.read.screenshot import save_screenshot
from chromesearch.read.walls import Wall
from chromesearch.requests import Fetch
from chromesearch.results import Kind, Missing
from chromesearch.store.files import SavedFiles
from chromesearch.urls import host_of, without_login

_SNAPSHOT_SECONDS = 2.0  # kept back from the wait, so that a slow page is still read
_CLEARING_SECONDS = 6.0
_NOTICE_CHARS = 200
_HTML = """(selector) => (selector ? [...document.querySelectorAll(selector)] : [document.documentElement])
    .map((element) => element.outerHTML).join("\\n")"""

# One thread, so that a page whose time has run out is dropped from the queue, and the loop has one rival at most.
_extractor = ThreadPoolExecutor(1, "extractor")


class _Snapshot(Struct):
    html: str
    frames: list[str]
    error: str | None = None


class PageReader:
    def __init__(self, tab: Tab, url: str, request: Fetch, deadline: Deadline, files: SavedFiles) -> None:
        self._tab = tab
        self._url = url
        self._request = request
        self._deadline = deadline
        self._waiting = deadline.earlier(_SNAPSHOT_SECONDS)
        self._files = files
        self._reopened: set[str] = set()

    async def read(self) -> Document | None:
        """None if the tab holds a file instead."""
        while True:
            ready = await self._past_passing_walls()
            if self._tab.holds_file:
                return None
            with contextlib.suppress(PageChanged):
                ready = await self._judged(ready)
                if not await self._reopen(ready.look):
                    return await self._document(ready)

    async def _settled(self, frame: str | None = None) -> Ready | None:
        wanted = None if frame else self._request.selector
        return await until_ready(self._tab, self._waiting, frame, wanted, self._request.patient)

    async def _past_passing_walls(self) -> Ready | None:
        tab, ready = self._tab, await self._settled()
        if ready and (wall := ready.look.wall) and wall.passable:
            await tab.obey(replace(tab.rules, text_only=False))
            if tab.drops_extras:  # a challenge gets everything that it asks for
                await tab.open(ready.look.url.partition("#")[0])
                ready = await self._settled()
        clearing = self._waiting.within(_CLEARING_SECONDS)
        while ready and (wall := ready.look.wall) and wall.may_clear and clearing.left:
            await tab.change(min(0.2, clearing.left))
            ready = await self._settled()
        return ready

    async def _judged(self, ready: Ready | None) -> Ready:
        """Raises unless the tab shows the page that was asked for."""
        response, url = self._tab.response, without_login(self._url)
        status = ready.look.status if ready else response.status if response else 0
        final_url = ready.look.url if ready else response.url if response else url
        if ready and (wall := ready.look.wall):
            raise await self._walled(wall, ready.look)
        if ready and ready.look.is_sign_in_form and not is_sign_in_url(url) and not self._request.asks_for_markup:
            message = f"{host_of(url)} shows a sign-in form. Ask the person to sign in, with: login {url}"
            raise failed(Reason.LOGIN_REQUIRED, message, final_url=final_url, http_status=status)
        if status >= 400:
            wait = response.retry_after if response else None
            title = f" ({ready.look.title[:100]})" if ready and ready.look.title else ""
            advice = (
                "Try again later." if status == 429 or status >= 500 else "Check the address, or use another source."
            )
            message = f"{host_of(final_url)} answered HTTP {status}{title}. {advice}"
            retry = None if wait is None else round(wait * 1000)
            raise failed(Reason.HTTP_ERROR, message, retry, final_url=final_url, http_status=status)
        if ready is None:
            message = f"{host_of(final_url)} answered HTTP {status} with no page."
            raise failed(Reason.NO_TEXT, message, final_url=final_url, http_status=status)
        return ready

    async def _walled(self, wall: Wall, look: Look) -> Problem:
        advice = "A person can pass it: run verify." if wall.passable else "It has nothing to pass; use another source."
        screenshot = await save_screenshot(self._tab, self._files, self._deadline)
        failure = Failure(
            Status.BLOCKED,
            Reason.BOT_WALL if wall.passable else Reason.ACCESS_DENIED,
            f"{host_of(look.url)} put up a bot wall ({wall.name}). {advice}",
            final_url=look.url.partition("?")[0],  # a challenge's token can encode the user's address
            http_status=look.status,
            screenshot=screenshot,
            challenge=Challenge(self._url, screenshot=screenshot) if wall.passable else None,
        )
        return Problem(failure)

    async def _reopen(self, look: Look) -> bool:
        """Ask again, as a file, for what Chrome misread or only showed a picture of."""
        is_misread = look.text.startswith("%PDF-") or look.is_misdecoded
        only_shows_pdf = len(self._tab.pdfs) == 1 and look.content < LITTLE_TEXT and not self._request.asks_for_markup
        target = look.url if is_misread else self._tab.pdfs[0] if only_shows_pdf else None
        if target is None or target in self._reopened:
            return False
        self._reopened.add(target)
        with contextlib.suppress(Problem):
            await self._tab.open(target.partition("#")[0], Opening(as_file=True))
        if not self._tab.holds_file:  # it is given only to the page
            await self._tab.open(look.url)
        return True

    async def _document(self, ready: Ready) -> Document:
        from chromesearch.content.extract import extract

        tab, request, look = self._tab, self._request, ready.look
        document = Document(without_login(self._url), look.url, look.status, Kind.PAGE, is_scripted=look.scripted)
        if request.screenshot:
            document.screenshot = await save_screenshot(tab, self._files, self._deadline, request.selector)
            document.notes += [] if document.screenshot else ["The page could not be drawn, so there is no screenshot."]
        if request.html:
            document.html = await tab.ask(str, _HTML, request.selector)
            content = document.html.encode(errors="replace")
            document.file = str(await asyncio.to_thread(self._files.save, f"{host_of(look.url)}.html", content))
        snapshot = await self._snapshot(ready, document)
        frames = await asyncio.gather(*(self._framed(source, document) for source in snapshot.frames))
        framed = {source: html for source, html in zip(snapshot.frames, frames, strict=True) if html}
        article = await asyncio.get_running_loop().run_in_executor(_extractor, extract, snapshot.html, look.url, framed)
        document.text, document.title, document.site_name = article.text, article.title, article.site_name
        document.byline, document.published = article.byline, article.published
        document.next_page, document.links = article.next_page, article.links
        document.anchors, document.terms = article.anchors, article.terms
        if article.is_not_found and not self._request.asks_for_markup:
            message = f"{host_of(look.url)} says that there is no such page. Check the address, or use another source."
            raise failed(Reason.NOT_FOUND, message, final_url=look.url, http_status=look.status)
        if article.is_teaser:
            advice = f"If the person subscribes, offer: login {document.url}"
            document.lacks(Missing.PAYWALL, f"Only the opening is shown; the rest is behind a paywall. {advice}")
        for pdf in tab.pdfs:
            document.lacks(Missing.FRAME, f"The page also shows a PDF. Fetch {pdf}")
        self._refuse_if_empty(document, ready)
        return document

    def _refuse_if_empty(self, document: Document, ready: Ready) -> None:
        look = ready.look
        if look.is_placeholder and not self._request.selector and len(document.text) < _NOTICE_CHARS:
            reason, message = Reason.TIMEOUT, f"{host_of(look.url)} never got past its loading message. Try again."
        elif document.text.strip() or document.screenshot or document.html:
            return
        elif self._request.selector:
            reason, message = Reason.NO_TEXT, "What --selector matches shows no text. Add --html for its markup."
        elif ready.unfinished:
            raise TimeoutError
        else:
            reason, message = Reason.NO_TEXT, "The page shows no text. Try --screenshot or --html."
        raise failed(reason, message, final_url=look.url, http_status=look.status, screenshot=document.screenshot)

    async def _snapshot(self, ready: Ready, document: Document, frame: str | None = None) -> _Snapshot:
        """With all that scrolling brings. What is still missing is noted in `document`."""
        patient, selector = self._request.patient, None if frame else self._request.selector
        source, more = snapshot_script(), "raise --timeout" if patient else "pass --patient"
        may_grow = ready.look.scripted and not ready.unfinished
        if may_grow and not await gather(self._tab, frame, ready.watch, self._waiting, patient):
            document.lacks(Missing.MORE_ON_SCROLL, f"The page loads more as it is scrolled. For more of it, {more}.")
        snapshot = await self._tab.ask(_Snapshot, source, {"selector": selector}, frame)
        if may_grow and ready.watch.has_news:  # on a busy machine a request can take a while to reach us
            ready = await ready.watch.until_ready(self._waiting)
            snapshot = await self._tab.ask(_Snapshot, source, {"selector": selector}, frame)
        if ready.unfinished:
            document.lacks(Missing.STILL_LOADING, f"The page was still loading. If something is missing, {more}.")
        match snapshot.error:
            case "bad_selector":
                raise usage(f"--selector {selector!r} is not a valid CSS selector.")
            case "no_match":
                raise failed(Reason.SELECTOR_NOT_FOUND, f"Nothing matches {selector!r}. Try --html or --outline.")
            case "too_large":
                raise failed(
                    Reason.TOO_LARGE, "The page is too large or too deeply nested. Read a part with --selector."
                )
        return snapshot

    async def _framed(self, source: str, document: Document) -> str | None:
        """A frame that was refused, is slow or is broken costs the page only its own text."""
        if not (frame := self._tab.frame_at(source)):
            return None  # an advert or a widget, which was not asked for
        with contextlib.suppress(TimeoutError, PageChanged, Problem):
            async with asyncio.timeout(self._deadline.earlier(_SNAPSHOT_SECONDS / 2).left):
                ready = await self._settled(frame)
                if ready and ready.look.url.startswith("http") and ready.look.status < 400 and not ready.look.wall:
                    return (await self._snapshot(ready, document, frame)).html
        if source not in self._tab.pdfs:
            document.lacks(Missing.FRAME, f"A frame could not be read. Fetch {source}")
        return None
