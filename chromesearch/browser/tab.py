"""One tab: the interface that searching, reading, inspecting and the hand-off are written against."""

from __future__ import annotations

import asyncio
import base64
import contextlib
import json
import time
from collections.abc import Callable, Coroutine
from functools import cache
from importlib.resources import files
from typing import Any

from chromesearch.browser.flags import HEIGHT, WIDTH
from chromesearch.browser.rules import Rules
from chromesearch.browser.traffic import Traffic
from chromesearch.browser.tunnel import CLOSED, CRASHED, CommandFailed, Message, Tunnel, browser_lost
from chromesearch.outcomes import Problem, failed
from chromesearch.proxy import Proxy
from chromesearch.urls import host_of

# A frame from another site is held at its start until its requests are guarded too.
_HOLD_FRAMES = {"autoAttach": True, "waitForDebuggerOnStart": True, "flatten": True, "filter": [{"type": "iframe"}]}
_WORLD = "chromesearch"


class PageChanged(Exception):
    """The document went away while a script ran in it. Wait for the next one and look again."""


@cache
def script(package: str, name: str) -> str:
    return files(package).joinpath(name).read_text("utf-8").strip().removesuffix(";")


class Tab:
    def __init__(self, tunnel: Tunnel, context: str, session: str, proxy: Proxy | None) -> None:
        self.context = context
        self.traffic = Traffic(tunnel, session, context, proxy)
        self.url = "about:blank"
        self.documents = 0
        self.arrived_at = 0.0
        self.parsed = False  # the document's own and deferred scripts have run
        self.gone: Problem | None = None
        self.on_event: Callable[[str, Message], None] = lambda _name, _event: None
        self._tunnel = tunnel
        self._session = session
        self._frame_sessions: dict[str, str] = {}
        self._worlds: dict[str, int] = {}
        self._failure: str | None = None
        self._opening = False
        self._navigation: asyncio.Task[None] | None = None
        self._text_only_script: str | None = None
        self._changed = asyncio.Event()
        self._tasks: set[asyncio.Task[None]] = set()
        self._listen(session)

    async def prepare(self, windowed: bool) -> None:
        steps = [self._follow(self._session)]
        if not windowed:
            # A background tab would get no animation frames, and some pages render in one.
            steps += [self._emulate_focus(), self.resize(WIDTH, HEIGHT)]
        await asyncio.gather(*steps)

    async def obey(self, rules: Rules) -> None:
        """Takes full effect from the next document."""
        self.traffic.rules = rules
        if rules.text_only and self._text_only_script is None:
            source = script(__package__, "text_only.js")
            added = await self.send("Page.addScriptToEvaluateOnNewDocument", source=source, worldName=_WORLD)
            self._text_only_script = added["identifier"]
        elif not rules.text_only and self._text_only_script is not None:
            added_script, self._text_only_script = self._text_only_script, None
            await self.send("Page.removeScriptToEvaluateOnNewDocument", identifier=added_script)

    async def send(self, method: str, frame: str | None = None, /, **params: Any) -> Message:
        self._raise_if_gone()
        try:
            return await self._tunnel.cdp(self._frame_sessions.get(frame or "", self._session), method, **params)
        except CommandFailed:
            self._raise_if_gone()
            raise

    async def open(self, url: str, form: dict[str, str] | None = None) -> None:
        """Go to `url`, posting `form` if given, and return once a document or a file has arrived."""
        self.start_opening(url, form)
        await self.arrival()

    def start_opening(self, url: str, form: dict[str, str] | None = None) -> None:
        self.traffic.form, self.traffic.refusal, self.traffic.response = form, None, None
        self._opening, self._failure = True, None
        if self._navigation:
            self._navigation.cancel()  # or its end would be taken for this one's
        self._navigation = self._spawn(self._navigate(url))

    async def arrival(self) -> None:
        """Wait out any navigation, and raise if it failed. The caller sets the deadline."""
        while True:
            self._raise_if_gone()
            if self.traffic.refusal:
                raise self.traffic.refusal
            if self.traffic.holds_file:
                return
            if not self._opening and not self.traffic.navigating:
                break
            await self.change(None)
        if self._failure and not self.traffic.response:
            raise self._network_problem(self._failure)

    @property
    def shows_error_page(self) -> bool:
        """Chrome shows its own page, or none, for a response with an error status and no body."""
        return self._failure is not None

    async def change(self, seconds: float | None) -> None:
        """Return at the next navigation event, or after `seconds`."""
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._changed.wait(), seconds)
        self._changed.clear()

    async def run(self, function: str, argument: Any = None, frame: str | None = None) -> Any:
        """Call a JavaScript function in our own world, which the page can neither see nor tamper with."""
        frame, documents = frame or self.context, self.documents
        try:
            if frame not in self._worlds:
                world = await self.send("Page.createIsolatedWorld", frame, frameId=frame, worldName=_WORLD)
                self._worlds[frame] = world["executionContextId"]
            # One string crosses the driver much faster than a structure.
            call = f"JSON.stringify(({function}\n)({json.dumps(argument)}) ?? null)"
            reply = await self.send("Runtime.evaluate", frame, expression=call, contextId=self._worlds[frame])
        except CommandFailed:
            reply = None
        if reply is None or documents != self.documents:
            self._worlds.pop(frame, None)
            await self.change(0.02)
            raise PageChanged
        if details := reply.get("exceptionDetails"):
            cause = details.get("exception", {}).get("description", details["text"]).partition("\n")[0]
            raise failed("unreadable_page", f"Reading {self.url} failed: {cause}")
        return json.loads(reply["result"]["value"])

    async def resize(self, width: int, height: int, mobile: bool = False) -> None:
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": mobile}
        await self.send("Emulation.setDeviceMetricsOverride", **metrics)

    async def screenshot(self, kind: str = "png") -> bytes:
        async with self._tunnel.front:  # a tab that is behind another is not always drawn
            await self.send("Page.bringToFront")
            shot = await self.send("Page.captureScreenshot", format=kind, optimizeForSpeed=True)
        return base64.b64decode(shot["data"])

    def forget(self) -> None:
        """Stop listening, before the tab is closed."""
        for key in (self._session, *self._frame_sessions.values()):
            self._tunnel.listeners.pop(key, None)
        for task in self._tasks:
            task.cancel()

    async def _follow(self, session: str) -> None:
        await asyncio.gather(
            self.traffic.watch(session),
            self._tunnel.cdp(session, "Page.enable"),
            self._tunnel.cdp(session, "Target.setAutoAttach", **_HOLD_FRAMES),
            self._tunnel.cdp(session, "Runtime.runIfWaitingForDebugger"),
        )

    async def _emulate_focus(self) -> None:
        await self.send("Emulation.setFocusEmulationEnabled", enabled=True)

    async def _dismiss(self, session: str, kind: str) -> None:
        """Nothing is accepted on the user's behalf; only leaving the page is."""
        await self._tunnel.cdp(session, "Page.handleJavaScriptDialog", accept=kind == "beforeunload")

    async def _navigate(self, url: str) -> None:
        documents = self.documents
        try:
            reply = await self.send("Page.navigate", url=url)
        except CommandFailed:
            reply = {"errorText": "net::ERR_INVALID_URL"}
        if reply.get("errorText"):
            self._failure, self.traffic.navigating = reply["errorText"], False
        while reply.get("loaderId") and not self._failure and not self.gone and documents == self.documents:
            await asyncio.sleep(0.001)  # the reply comes just before the document's own event
        self._opening = False

    def _network_problem(self, code: str) -> Problem:
        url = self.traffic.visited[-1] if self.traffic.visited else "the page"
        if "INVALID_URL" in code or "UNSAFE_" in code:
            return failed("refused_url", f"Chrome refuses to open {url} ({code}).")
        through_proxy = any(word in code for word in ("PROXY", "TUNNEL", "SOCKS"))
        advice = "Check the proxy (GSEARCH_PROXY)." if through_proxy else "Check the address and the connection."
        return failed("network", f"{host_of(url) or url} could not be loaded ({code}). {advice}")

    def _raise_if_gone(self) -> None:
        if self.gone:
            raise self.gone

    def _listen(self, session: str) -> None:
        self._tunnel.listeners[session] = lambda name, event: self._on(session, name, event)

    def _spawn(self, step: Coroutine[Any, Any, None], wakes: bool = True) -> asyncio.Task[None]:
        def done(task: asyncio.Task[None]) -> None:
            self._tasks.discard(task)
            if wakes:
                self._changed.set()
            if not task.cancelled():
                with contextlib.suppress(CommandFailed, Problem):  # the request or the tab has gone
                    task.result()

        task = asyncio.create_task(step)
        self._tasks.add(task)
        task.add_done_callback(done)
        return task

    def _on(self, session: str, name: str, event: Message) -> None:
        self.on_event(name, event)
        if name == "Fetch.requestPaused":
            self._spawn(self.traffic.on_paused(session, event), wakes=event["resourceType"] == "Document")
        elif name == "Fetch.authRequired":
            self._spawn(self.traffic.on_authentication(session, event))
        elif name == "Target.attachedToTarget":
            self._frame_sessions[event["targetInfo"]["targetId"]] = event["sessionId"]
            self._listen(event["sessionId"])
            self._spawn(self._follow(event["sessionId"]), wakes=False)
        elif name == "Page.javascriptDialogOpening":
            self._spawn(self._dismiss(session, event["type"]))
        elif name == "Page.frameNavigated":
            self._on_document(event["frame"])
        elif name == "Page.frameStoppedLoading" and event["frameId"] == self.context:
            self.traffic.navigating = False  # also the end of a navigation that brought no document
            self._changed.set()
        elif name == "Page.domContentEventFired" and session == self._session:
            self.parsed = True
            self._changed.set()
        elif name in (CLOSED, CRASHED) and session == self._session:
            self._on_gone(crashed=name == CRASHED)
        elif name == CLOSED:
            self._tunnel.listeners.pop(session, None)
            self._frame_sessions = {frame: one for frame, one in self._frame_sessions.items() if one != session}

    def _on_document(self, frame: Message) -> None:
        self._worlds.pop(frame["id"], None)
        if frame["id"] != self.context or (not self.traffic.visited and frame["url"] == "about:blank"):
            return
        self.url = frame.get("unreachableUrl") or frame["url"] + frame.get("urlFragment", "")
        self.documents += 1
        self.arrived_at, self.parsed = time.monotonic(), False
        self._failure = (self._failure or "net::ERR_FAILED") if "unreachableUrl" in frame else None
        self.traffic.navigating = False
        self._changed.set()

    def _on_gone(self, crashed: bool) -> None:
        if self._tunnel.lost:
            self.gone = browser_lost()
        elif crashed:
            self.gone = failed("page_crashed", f"{self.url} crashed its tab, perhaps by using too much memory.")
        else:
            self.gone = failed("page_closed", f"The tab that showed {self.url} was closed.")
        self._changed.set()
