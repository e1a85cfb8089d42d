"""CDP, tunnelled through chromedriver's BiDi socket by an event-driven client.

Classic WebDriver runs one command at a time, and Selenium's BiDi client polls for each reply. BiDi's own mapper
would also attach to every tab, process all its network events, and release requests that we have paused. So we
open one session to the browser from the first, blank tab, and the mapper only carries its messages.
"""

from __future__ import annotations

import asyncio
import contextlib
import itertools
import json
import logging
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from websockets.exceptions import ConnectionClosed, WebSocketException

from chromesearch.outcomes import Problem, Reason, error

if TYPE_CHECKING:
    from websockets.asyncio.client import ClientConnection

Message = dict[str, Any]
Listener = Callable[[str, Message], None]
CLOSED, CRASHED = "closed", "Inspector.targetCrashed"
_CARRIED = "goog:cdp.Target.receivedMessageFromTarget"

log = logging.getLogger(__name__)


class CommandFailed(Exception):
    """Chrome refused one command, usually because the page or request that it named has gone."""


class _Awaited(NamedTuple):
    reply: asyncio.Future[Message]
    session: str | None
    tunnelled: bool


def browser_lost() -> Problem:
    return error(
        Reason.BROWSER_CRASHED, "Chrome or its driver ended during the call. Try again: it restarts by itself."
    )


class Tunnel:
    def __init__(self, socket: ClientConnection) -> None:
        self.listeners: dict[str, Listener] = {}  # by session
        self.lost = False
        self.first_tab = ""
        self._socket = socket
        self._carrier = self._browser_session = ""
        self._ids = itertools.count(1)
        self._awaited: dict[int, _Awaited] = {}
        self._reader = asyncio.create_task(self._read())

    @classmethod
    async def connect(cls, url: str) -> Tunnel:
        from websockets.asyncio.client import connect  # slow, and a cached answer needs none

        try:
            return cls(await connect(url, proxy=None, compression=None, max_size=None, ping_interval=None))
        except (OSError, WebSocketException):
            raise browser_lost() from None

    async def open(self) -> None:
        # Turning auto-attach off would detach the carrier too; a filter that admits nothing spares it.
        nothing = {"autoAttach": True, "waitForDebuggerOnStart": False, "flatten": True, "filter": [{"exclude": True}]}
        tree, browser, *_ = await asyncio.gather(
            self._bidi("browsingContext.getTree", {"maxDepth": 0}),
            self._mapper(None, "Target.getTargetInfo"),
            self._mapper(None, "Target.setAutoAttach", **nothing),
            self._bidi("session.subscribe", {"events": [_CARRIED, "browsingContext.contextDestroyed"]}),
        )
        self.first_tab = tree["contexts"][0]["context"]
        self._carrier = (await self._bidi("goog:cdp.getSession", {"context": self.first_tab}))["session"]
        attached, *_ = await asyncio.gather(
            self._mapper(self._carrier, "Target.attachToTarget", targetId=browser["targetInfo"]["targetId"]),
            self._mapper(self._carrier, "Target.setAutoAttach", **nothing),
            self._mapper(self._carrier, "Network.disable"),
            self._mapper(self._carrier, "Runtime.disable"),
        )
        self._browser_session = attached["sessionId"]

    async def cdp(self, session: str | None, method: str, /, **params: Any) -> Message:
        """With no session, the command goes to the browser itself."""
        number = next(self._ids)
        inner = {"id": number, "method": method, "params": params} | ({"sessionId": session} if session else {})
        carried = {"sessionId": self._browser_session, "message": json.dumps(inner)}
        outer = {"session": self._carrier, "method": "Target.sendMessageToTarget", "params": carried}
        return await self._exchange(number, "goog:cdp.sendCommand", outer, session, tunnelled=True)

    async def targets(self) -> list[Message]:
        return list((await self.cdp(None, "Target.getTargets"))["targetInfos"])

    async def collect_garbage(self) -> None:
        """The mapper's hidden page gathers 100 MB from the messages that it carries, and is never told to rest."""
        for target in await self.targets():
            if target["type"] == "other" and "Mapper" in target["title"]:
                attached = await self.cdp(None, "Target.attachToTarget", targetId=target["targetId"], flatten=True)
                await self.cdp(attached["sessionId"], "HeapProfiler.collectGarbage")
                await self.cdp(None, "Target.detachFromTarget", sessionId=attached["sessionId"])

    def abandon(self) -> None:
        """Fail everything that waits on this browser."""
        self.lost = True
        self._socket.transport.abort()
        for listener in list(self.listeners.values()):
            listener(CLOSED, {})
        for number in self._awaited:
            self._answer(number, {"error": "lost"})

    async def _mapper(self, session: str | None, method: str, /, **params: Any) -> Message:
        command = {"method": method, "params": params} | ({"session": session} if session else {})
        result: Message = (await self._bidi("goog:cdp.sendCommand", command))["result"]
        return result

    async def _bidi(self, method: str, params: Message) -> Message:
        return await self._exchange(next(self._ids), method, params, None, tunnelled=False)

    async def _exchange(
        self, number: int, method: str, params: Message, session: str | None, tunnelled: bool
    ) -> Message:
        if self.lost:
            raise browser_lost()
        reply: asyncio.Future[Message] = asyncio.get_running_loop().create_future()
        self._awaited[number] = _Awaited(reply, session, tunnelled)
        try:
            with contextlib.suppress(ConnectionClosed):  # the reader then fails every reply
                await self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
            message = await reply
        finally:
            del self._awaited[number]
        if (fault := message.get("error")) is None:
            result: Message = message["result"]
            return result
        if self.lost:
            raise browser_lost()
        raise CommandFailed(fault["message"] if isinstance(fault, dict) else message.get("message", fault))

    def _answer(self, number: int, message: Message) -> None:
        if (awaited := self._awaited.get(number)) and not awaited.reply.done():
            awaited.reply.set_result(message)

    async def _read(self) -> None:
        try:
            with contextlib.suppress(ConnectionClosed):
                async for text in self._socket:
                    self._on_bidi(json.loads(text))
        except Exception:
            log.exception("Reading from the driver failed")
        finally:
            self.abandon()

    def _on_bidi(self, message: Message) -> None:
        if message.get("method") == _CARRIED:
            self._on_cdp(json.loads(message["params"]["params"]["message"]))
        elif message.get("type") == "event":
            if message["params"].get("context") == self.first_tab:
                self.abandon()
        elif (awaited := self._awaited.get(message.get("id") or 0)) and (not awaited.tunnelled or "error" in message):
            self._answer(message["id"], message)

    def _on_cdp(self, message: Message) -> None:
        if "id" in message:
            self._answer(message["id"], message)
            return
        name, session, event = message["method"], message.get("sessionId"), message.get("params", {})
        if name == "Target.detachedFromTarget":
            name, session = CLOSED, event["sessionId"]
        if listener := self.listeners.get(session or ""):
            listener(name, event)
        if name in (CLOSED, CRASHED):  # such a session never answers
            for number, awaited in self._awaited.items():
                if awaited.session == session:
                    self._answer(number, {"error": name})
