"""One tab: the interface that searching, reading, inspecting and the hand-off are written against."""

from __future__ import annotations

import asyncio
import base64
import contextlib
from collections.abc import Awaitable, Callable, Collection, Coroutine, Sequence
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from chromesearch import limits
from chromesearch.browser.downloads import broke_off, too_large
from chromesearch.browser.gate import Gate
from chromesearch.browser.ledger import Entry, Load
from chromesearch.browser.pulse import PageSide, Pulse
from chromesearch.browser.response import Response
from chromesearch.browser.rules import Rules
from chromesearch.browser.traffic import Opening, Traffic
from chromesearch.browser.tunnel import CLOSED, CRASHED, CommandFailed, Listener, Message, Tunnel, browser_lost
from chromesearch.browser.workers import Workers
from chromesearch.browser.worlds import WORLD, ScriptFailed, Worlds, script
from chromesearch.outcomes import Problem, Reason, failed
from chromesearch.proxy import Proxy
from chromesearch.tasks import Tasks
from chromesearch.urls import host_of, origin_of, without_login

T = TypeVar("T")
Download = Callable[[Callable[[], Awaitable[None]], Path], Awaitable[None]]

# A frame from another site, or a worker, is held at its start until its requests are guarded too.
_HOLD_CHILDREN = {
    "autoAttach": True,
    "waitForDebuggerOnStart": True,
    "flatten": True,
    "filter": [{"type": kind} for kind in ("iframe", "worker", "worklet", "service_worker")],
}
_INERT_SECONDS = 0.02


def _pulse_scripts() -> tuple[str, str]:
    return script(__package__, "pulse.js"), script(__package__, "timings.js")


class PageChanged(Exception):
    """The document went away while a script ran in it. Wait for the next one and look again."""


class Tab:
    def __init__(
        self, tunnel: Tunnel, gate: Gate, target: str, session: str, proxy: Proxy | None, download: Download | None
    ) -> None:
        self.target = target  # also the id of its main frame
        self.url = "about:blank"
        self.documents = 0
        self.gone: Problem | None = None
        self._tunnel = tunnel
        self._session = session
        self._download = download
        self._traffic = Traffic(tunnel, gate, session, target, proxy)
        self._worlds = Worlds(tunnel, target)
        self._workers = Workers(tunnel, self._traffic.ledger)
        self._children: dict[str, str] = {}  # the session of each frame or worker that has its own
        self._origins: dict[str, str] = {}  # by frame
        self._stirred: set[str] = set()
        self._observers: list[Listener] = []
        self._calls: set[asyncio.Timeout] = set()  # of our scripts, that await an answer
        self._failure: str | None = None
        self._left_at = 0
        self._opening = False
        self._stopped = False
        self._navigation: asyncio.Task[None] | None = None
        self._text_only_script: str | None = None
        self._changed = asyncio.Event()
        self._tasks = Tasks(CommandFailed, Problem)  # the request or the tab may go
        self._listen(session)

    # What has happened

    @property
    def rules(self) -> Rules:
        return self._traffic.rules

    @property
    def response(self) -> Response | None:
        return self._traffic.response

    @property
    def last_asked(self) -> str | None:
        """The last address that this opening led to, even if it was refused."""
        return self._traffic.visited[-1] if self._traffic.visited else None

    @property
    def is_navigating(self) -> bool:
        return self._opening or self._traffic.navigating

    @property
    def was_refused(self) -> bool:
        """The page tried to go where it may not. `arrival` says why."""
        return self._traffic.refusal is not None

    @property
    def holds_file(self) -> bool:
        """The response is not a page, and waits to be read with `save_file`."""
        return self._traffic.holds_file

    @property
    def shows_error_page(self) -> bool:
        """Chrome shows its own page, or none, for a response with an error status and no body."""
        return self._failure is not None

    @property
    def drops_extras(self) -> bool:
        return self._traffic.dropping

    @property
    def pdfs(self) -> tuple[str, ...]:
        """Those that the page has framed, or fetched to draw."""
        return tuple(self._traffic.pdfs)

    def frame_at(self, source: str) -> str | None:
        return self._traffic.frames.get(source.partition("#")[0])

    # Going somewhere

    async def obey(self, rules: Rules) -> None:
        """Takes full effect from the next document."""
        self._traffic.rules = rules
        await self._keep_to_text(rules.text_only)

    async def open(self, url: str, opening: Opening = Opening()) -> None:  # noqa: B008
        """Go to `url` and return once a document or a file has arrived."""
        self._traffic.expect(url, opening)
        self._opening, self._failure = True, None
        if self._navigation:
            self._navigation.cancel()  # or its end would be taken for this one's
        # With its password, the address would pass that on to every link on the page.
        self._navigation = self._spawn(self._navigate(without_login(url)))
        await self.arrival()

    async def leave(self) -> None:
        """Put a blank page in place of any that could still act."""
        if self.documents != self._left_at or self.is_navigating:
            self._left_at = self.documents
            await self.open("about:blank")

    async def arrival(self) -> None:
        """Wait out any navigation, and raise if it failed or was refused. The caller sets the deadline."""
        while True:
            self._raise_if_gone()
            if refusal := self._traffic.refusal:
                self._traffic.refusal = None
                self._opening = self._traffic.navigating = False  # though Chrome has yet to say so
                raise refusal
            if self.holds_file:
                return
            if not self.is_navigating:
                break
            await self.change(None)
        if self._failure and not self.response:
            raise self._network_problem(self._failure)

    async def change(self, seconds: float | None) -> None:
        """Return at the next navigation event, or after `seconds`."""
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._changed.wait(), seconds)
        self._changed.clear()

    # Reading what is there

    async def save_file(self, target: Path) -> bool:
        """Write the held response to `target`. False if there was no way to tell that it is whole."""
        assert self.response
        headers = self.response.headers
        length = headers.get("Content-Length", "")
        promised = int(length) if length.isdecimal() and "Content-Encoding" not in headers else None
        if promised and promised > limits.FILE_BYTES:
            raise too_large()
        try:
            if self._download:
                await self._download(self._traffic.release_as_attachment, target)
            else:
                await self._traffic.stream_to(target)
        except CommandFailed:
            raise broke_off(0) from None
        if promised not in (None, size := target.stat().st_size):
            raise broke_off(size)
        return promised is not None or self._download is not None

    async def preload(self, *functions: str) -> None:
        """Send ahead the functions that the next page will be asked, with those that take its pulse."""
        await self._worlds.preload(self._session, *_pulse_scripts(), *functions)

    async def run(
        self, function: str, argument: object = None, frame: str | None = None, helpers: Sequence[str] = ()
    ) -> None:
        await self._call(function, argument, frame, *helpers)

    async def ask(self, returns: type[T], function: str, argument: object = None, frame: str | None = None) -> T:
        """Call a JavaScript function out of the page's sight. Raises `PageChanged`."""
        return msgspec.convert(await self._call(function, argument, frame), returns)

    async def pulse(self, frame: str | None, calm: float, longest: float, ignored: Collection[str] = ()) -> Pulse:
        """Watch until only `ignored` entries are open and the page has been `calm`. Raises `PageChanged`."""
        frame, ledger, (watching, timings) = frame or self.target, self._traffic.ledger, _pulse_scripts()
        belongs, stopped = self._family_of(frame), self._stopped
        await self._workers.consult()
        awaited = [entry for entry in ledger.open_in(belongs) if entry.id not in ignored]
        # Only the frame's own requests end in its sight.
        if self._workers or any(entry.frame != frame for entry in awaited):
            longest = min(longest, _INERT_SECONDS * 2) if awaited else longest
        question = {"awaited": [entry.url for entry in awaited], "calm": calm, "longest": longest}
        question["stirred"] = frame in self._stirred
        self._stirred.discard(frame)
        page = msgspec.convert(await self._call(watching, question, frame, timings), PageSide)
        if stopped and frame == self.target and not page.received:
            raise failed(Reason.NETWORK, f"The page from {host_of(self.url)} broke off before its end. Try again.")
        ledger.close_timed(page.finished)
        for inner in {entry.frame for entry in ledger.open_in(belongs) if entry.load != Load.FRAME} - {frame}:
            with contextlib.suppress(PageChanged):
                ledger.close_timed(url for url, _ in await self._call(timings, None, inner))
        await self._workers.consult()
        if page.inert and (awaited or calm or not page.parsed):
            await self.change(_INERT_SECONDS)
            page.passed, page.calm = _INERT_SECONDS, calm
        entries = ledger.open_in(belongs), ledger.take_closed(belongs)
        if any(entry.url not in page.finished and entry.load != Load.EXTRA for entry in entries[1]) and not page.inert:
            self.stir(frame)  # it ended out of the page's sight
            page.calm = 0
        return Pulse(
            *entries,
            page.parsed,
            page.loaded,
            page.passed,
            page.calm,
            page.size,
            page.mark,
            page.timed,
            bool(self._workers),
        )

    def stir(self, frame: str | None = None) -> None:
        """The page's calm starts again."""
        self._stirred.add(frame or self.target)

    def open_requests(self, frame: str | None = None) -> tuple[Entry, ...]:
        """As of the last pulse, and any that have started since."""
        return self._traffic.ledger.open_in(self._family_of(frame or self.target))

    async def screenshot(self, kind: str = "png", area: Sequence[float] = ()) -> bytes:
        """`area` is a left, a top, a width and a height on the page."""
        clip = dict(zip(("x", "y", "width", "height", "scale"), (*area, 1), strict=False))
        part = {"clip": clip, "captureBeyondViewport": True} if area else {}
        shot = await self.send("Page.captureScreenshot", format=kind, optimizeForSpeed=True, **part)
        return base64.b64decode(shot["data"])

    # For the rest of this package

    async def prepare(self) -> None:
        """Several windows cannot all have the focus, and a page may wait until it does."""
        focus = self.send("Emulation.setFocusEmulationEnabled", enabled=True)
        await asyncio.gather(self._follow_frame(self._session), focus)

    async def send(self, method: str, /, **params: Any) -> Message:
        self._raise_if_gone()
        try:
            return await self._tunnel.cdp(self._session, method, **params)
        except CommandFailed:
            self._raise_if_gone()
            raise

    def observe(self, listener: Listener) -> None:
        self._observers.append(listener)

    def forget(self) -> None:
        """Stop listening, before the tab is closed."""
        for session in (self._session, *self._children.values()):
            self._tunnel.listeners.pop(session, None)
            self._workers.remove(session)
        for task in self._tasks:
            task.cancel()

    async def _call(self, function: str, argument: object, frame: str | None, *helpers: str) -> Any:
        frame, documents = frame or self.target, self.documents
        self._raise_if_gone()
        self._calls.add(call := asyncio.timeout(None))
        try:
            async with call:
                session = self._children.get(frame, self._session)
                answer = await self._worlds.call(session, frame, function, argument, *helpers)
            if documents == self.documents:
                return answer
        except (CommandFailed, TimeoutError):
            self._raise_if_gone()
        except ScriptFailed as cause:
            raise failed(Reason.UNREADABLE_PAGE, f"Reading {self.url} failed: {cause}") from None
        finally:
            self._calls.discard(call)
        self._worlds.forget(frame)
        await self.change(0.02)
        raise PageChanged

    def _family_of(self, frame: str) -> Callable[[str], bool]:
        """Frames of one origin are read as one page."""
        origin = self._origins.get(frame)
        return lambda other: other == frame or self._origins.get(other, "") == origin

    async def _keep_to_text(self, wanted: bool) -> None:
        if wanted and self._text_only_script is None:
            source = script(__package__, "text_only.js")
            added = await self.send("Page.addScriptToEvaluateOnNewDocument", source=source, worldName=WORLD)
            self._text_only_script = added["identifier"]
        elif not wanted and self._text_only_script is not None:
            added_script, self._text_only_script = self._text_only_script, None
            await self.send("Page.removeScriptToEvaluateOnNewDocument", identifier=added_script)

    async def _follow_frame(self, session: str) -> None:
        await asyncio.gather(
            self._traffic.watch(session),
            self._tunnel.cdp(session, "Page.enable"),
            self._release(session),
        )

    async def _follow_worker(self, session: str, kind: str) -> None:
        """A dedicated worker's requests pause in its frame's session."""
        if kind == "service_worker":
            await self._traffic.watch(session)
        elif kind == "worker":
            await self._tunnel.cdp(session, "Network.enable", maxTotalBufferSize=0, maxResourceBufferSize=0)
        await self._release(session)

    async def _release(self, session: str) -> None:
        await asyncio.gather(
            self._tunnel.cdp(session, "Target.setAutoAttach", **_HOLD_CHILDREN),
            self._tunnel.cdp(session, "Runtime.runIfWaitingForDebugger"),
        )

    async def _dismiss(self, session: str, kind: str) -> None:
        """Nothing is accepted on the user's behalf; only leaving the page is."""
        await self._tunnel.cdp(session, "Page.handleJavaScriptDialog", accept=kind == "beforeunload")

    async def _navigate(self, url: str) -> None:
        documents = self.documents
        try:
            reply = await self.send("Page.navigate", url=url)
        except CommandFailed:
            reply = {"errorText": "net::ERR_INVALID_URL"}
        if reply.get("errorText") or url == "about:blank":
            self._failure, self._traffic.navigating = reply.get("errorText"), False
        is_awaited = reply.get("loaderId") and url != "about:blank"
        while is_awaited and not self._failure and not self.gone and documents == self.documents:
            await asyncio.sleep(0.001)  # the reply comes just before the document's own event
        self._opening = False

    def _network_problem(self, code: str) -> Problem:
        url = self.last_asked or "the page"
        if "INVALID_URL" in code or "UNSAFE_" in code:
            return failed(Reason.REFUSED_URL, f"Chrome refuses to open {url} ({code}).")
        through_proxy = any(word in code for word in ("PROXY", "TUNNEL", "SOCKS"))
        advice = "Check the proxy (GSEARCH_PROXY)." if through_proxy else "Check the address and the connection."
        return failed(Reason.NETWORK, f"{host_of(url) or url} could not be loaded ({code}). {advice}")

    def _raise_if_gone(self) -> None:
        if self.gone:
            raise self.gone

    def _listen(self, session: str) -> None:
        self._tunnel.listeners[session] = lambda name, event: self._on(session, name, event)

    def _spawn(self, step: Coroutine[Any, Any, None], wakes: bool = True) -> asyncio.Task[None]:
        task = self._tasks.start(step)
        if wakes:
            task.add_done_callback(lambda _: self._changed.set())
        return task

    def _on(self, session: str, name: str, event: Message) -> None:
        for observer in self._observers:
            observer(name, event)
        self._workers.on_event(session, name, event)
        match name:
            case "Fetch.requestPaused":
                is_document = event["resourceType"] == "Document"
                if is_document and "responseStatusCode" not in event:
                    self._origins[event["frameId"]] = origin_of(event["request"]["url"])
                self._spawn(self._on_paused(session, event), wakes=is_document)
            case "Page.frameRequestedNavigation" if event["frameId"] != self.target:
                self._on_frame_request(event["frameId"], event["url"].partition("#")[0])
            case "Fetch.authRequired":
                self._spawn(self._traffic.on_authentication(session, event))
            case "Target.attachedToTarget":
                self._on_child(session, event["sessionId"], event["targetInfo"])
            case "Page.javascriptDialogOpening":
                self._spawn(self._dismiss(session, event["type"]))
            case "Page.frameNavigated":
                self._on_document(event["frame"])
            case "Page.frameStoppedLoading":
                self._on_stopped(event["frameId"])
            case "Page.frameDetached" if event.get("reason") != "swap":
                self._traffic.ledger.close(lambda entry: entry.frame == event["frameId"])
            case "Page.domContentEventFired":
                self._changed.set()
            case _ if name in (CLOSED, CRASHED):
                self._on_end(session, crashed=name == CRASHED)

    async def _on_paused(self, session: str, event: Message) -> None:
        try:
            await self._traffic.on_paused(session, event)
        finally:
            # Chrome holds our scripts back during a navigation, and a page can start one after another.
            while self.was_refused and self._calls:
                self._calls.pop().reschedule(0)

    def _on_frame_request(self, frame: str, url: str) -> None:
        """The renderer says this before it answers us again, whereas the request itself may pause later."""
        if url.startswith("http"):
            self._origins[frame], self._traffic.frames[url] = origin_of(url), frame
            self._traffic.ledger.enter(Entry(frame, Load.FRAME, url, frame))

    def _on_child(self, parent: str, session: str, target: Message) -> None:
        self._children[target["targetId"]] = session
        self._listen(session)
        if target["type"] == "iframe":
            self._worlds.forget(target["targetId"])
            self._spawn(self._follow_frame(session), wakes=False)
            return
        if target["type"] == "worker":
            own = next((frame for frame, one in self._children.items() if one == parent), self.target)
            self._workers.add(session, parent, own)
        self._spawn(self._follow_worker(session, target["type"]), wakes=False)

    def _on_document(self, frame: Message) -> None:
        self._worlds.forget(frame["id"])
        if frame["id"] != self.target:
            self._traffic.ledger.close(lambda entry: entry.frame == frame["id"])
        elif frame["url"] != "about:blank":
            self.url = frame.get("unreachableUrl") or frame["url"] + frame.get("urlFragment", "")
            self.documents += 1
            self._failure = (self._failure or "net::ERR_FAILED") if "unreachableUrl" in frame else None
            self._traffic.navigating = self._stopped = False
            self._changed.set()

    def _on_stopped(self, frame: str) -> None:
        """Also the end of a navigation that brought no document."""
        self._traffic.ledger.close(lambda entry: entry.frame == frame and entry.load == Load.FRAME)
        if frame == self.target:
            self._traffic.navigating, self._stopped = False, True
            self._changed.set()

    def _on_end(self, session: str, crashed: bool) -> None:
        if session != self._session:
            self._workers.remove(session)
            if not crashed:
                self._tunnel.listeners.pop(session, None)
                self._children = {child: one for child, one in self._children.items() if one != session}
        elif self._tunnel.lost:
            self.gone = browser_lost()
        elif crashed:
            self.gone = failed(Reason.PAGE_CRASHED, f"{self.url} crashed its tab, perhaps by using too much memory.")
        else:
            self.gone = failed(Reason.PAGE_CLOSED, f"The tab that showed {self.url} was closed.")
        self._changed.set()
