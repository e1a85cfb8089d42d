"""The keeper's socket: taking requests, and knowing when to stop."""

from __future__ import annotations

import asyncio
import contextlib
import hmac
import json
import logging
import logging.handlers
import os
import signal
import socket
import sys
import threading
import time
from typing import Any

from chromesearch import __version__, limits, platforms
from chromesearch.call import Call
from chromesearch.deadline import Deadline
from chromesearch.keeper import transport
from chromesearch.keeper.client import Lifetime
from chromesearch.keeper.verbs import Verbs
from chromesearch.outcomes import Outcome, error, failed, ok, outcome_of, usage
from chromesearch.settings import LaunchSettings, SearchSettings
from chromesearch.store.profile import Profile

_REQUEST_SECONDS = 10
_RETIRE_SECONDS = 3
_TICK_SECONDS = 0.25
_OVERRUN_SECONDS = 1  # a verb keeps its own deadline; this ends one that has not


def serve(listener: socket.socket, token: str, profile: Profile, settings: LaunchSettings, lifetime: str) -> None:
    handler = logging.handlers.RotatingFileHandler(profile.log, "a", limits.LOG_BYTES, 1, "utf-8")
    logging.basicConfig(level=logging.WARNING, handlers=[handler], format="%(asctime)s %(name)s %(message)s")
    logging.getLogger("chromesearch").setLevel(logging.INFO)
    logging.raiseExceptions = False
    asyncio.new_event_loop().run_until_complete(Keeper(profile, settings, Lifetime(lifetime), token).run(listener))


class Keeper:
    def __init__(self, profile: Profile, settings: LaunchSettings, lifetime: Lifetime, token: str) -> None:
        self._profile = profile
        self._settings = settings
        self._fingerprints = settings.fingerprints()
        self._lifetime = lifetime
        self._token = token
        self._verbs = Verbs(profile, settings, brief=lifetime == Lifetime.CALL)
        self._calls: set[asyncio.Task[Outcome]] = set()
        self._used = time.monotonic()
        self._released = False
        self._stopping = asyncio.Event()
        self._stopped = asyncio.Event()
        self._connections: set[asyncio.Task[Any] | None] = set()

    async def run(self, listener: socket.socket) -> None:
        loop = asyncio.get_running_loop()
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(self._stopping.set))
        if self._lifetime == Lifetime.CALL:
            threading.Thread(target=self._wait_for_release, args=(loop,), daemon=True).start()
        self._verbs.open()
        server = await asyncio.start_server(self._on_connection, sock=listener, limit=limits.REQUEST_BYTES, backlog=512)
        while not self._stopping.is_set():
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._stopping.wait(), _TICK_SECONDS)
            await self._rest_if_idle()
        transport.remove_address(self._profile.root)
        server.close()
        for call in self._calls:
            call.cancel()
        await self._verbs.close()
        self._stopped.set()
        if answering := set(filter(None, self._connections)):
            await asyncio.wait(answering, timeout=1)

    @property
    def _busy(self) -> bool:
        return bool(self._calls) or self._verbs.busy

    def _wait_for_release(self, loop: asyncio.AbstractEventLoop) -> None:
        """The caller's end of our stdin closes when it is done, or dies."""
        os.read(sys.stdin.fileno(), 1)
        self._released = True
        loop.call_soon_threadsafe(self._stop_if_released)

    def _stop_if_released(self) -> None:
        if self._released and not self._calls:
            self._stopping.set()

    async def _rest_if_idle(self) -> None:
        self._stop_if_released()
        if not self._profile.lock.exists():  # the profile was deleted, so nobody can reach us
            self._stopping.set()
        elif self._busy:
            self._used = time.monotonic()
        elif self._settings.idle and time.monotonic() - self._used > self._settings.idle:
            if self._lifetime == Lifetime.IDLE:
                self._stopping.set()
            else:
                await self._verbs.pool.stop()

    async def _on_connection(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._connections.add(asyncio.current_task())
        try:
            request = json.loads(await asyncio.wait_for(reader.readline(), _REQUEST_SECONDS))
            trusted = hmac.compare_digest(str(request["token"]).encode(), self._token.encode())
            if trusted and (outcome := await self._answer(request, reader, writer)):
                writer.write(transport.encode({"outcome": outcome}))
                writer.transport.set_write_buffer_limits(0)
                await writer.drain()
        except (OSError, ValueError, KeyError, TypeError):
            pass  # not a request, or its caller has gone
        finally:
            writer.close()
            self._connections.discard(asyncio.current_task())

    async def _answer(
        self, request: dict[str, Any], reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> Outcome | None:
        """None sends the caller on to the next keeper."""
        match request["verb"]:
            case "status":
                return self._status()
            case "kill":
                self._stopping.set()
                await self._stopped.wait()
                return self._status()
            case "retire":
                return await self._retire()
        if self._stopping.is_set():
            return None
        if refusal := self._refusal(request):
            return refusal
        if request.get("pin") and self._lifetime == Lifetime.IDLE:
            self._lifetime = Lifetime.PINNED
        work = asyncio.create_task(self._work(request, writer))
        self._calls.add(work)
        hung_up = asyncio.ensure_future(reader.read(1))
        try:
            while not (work.done() or hung_up.done()):
                writer.write(transport.encode({"progress": ""}))
                await asyncio.wait([work, hung_up], timeout=transport.HEARTBEAT_SECONDS, return_when="FIRST_COMPLETED")
            if work.done() and work.cancelled():
                return error("keeper_stopped", "The keeper was stopped during the call. Try again.").outcome()
            return work.result() if work.done() else None
        finally:
            work.cancel()
            hung_up.cancel()
            self._calls.discard(work)
            self._used = time.monotonic()

    def _refusal(self, request: dict[str, Any]) -> Outcome | None:
        differing = [name for name, mark in request.get("launch", {}).items() if self._fingerprints.get(name) != mark]
        if request["version"] != __version__:
            differing.append(f"version, {__version__}")
        if differing:
            message = (
                f"The running keeper has another {' and '.join(differing)}. Run launch --kill, or use its settings."
            )
            return error("settings_conflict", message).outcome()
        if len(self._calls) >= limits.QUEUED_CALLS:
            message = f"{limits.QUEUED_CALLS} calls are already waiting. Try again shortly, or use batch."
            return failed("queue_full", message, retryAfterMs=2000).outcome()
        return None

    async def _work(self, request: dict[str, Any], writer: asyncio.StreamWriter) -> Outcome:
        try:
            seconds = request.get("seconds")
            call = Call(
                request["verb"],
                dict(request["values"]),
                Deadline.after(None if seconds is None else seconds * 1000),
                SearchSettings(*request.get("search", ())),
                platforms.display_of(request.get("display", {})),
                bool(request.get("background")),
                lambda news: writer.write(transport.encode({"progress": news})),
            )
            if call.verb not in self._verbs.table:
                raise usage(f"The keeper has no verb {call.verb!r}.")
            async with asyncio.timeout(None if seconds is None else seconds + _OVERRUN_SECONDS):
                outcome = await self._verbs.table[call.verb](call)
        except TimeoutError:
            return failed("timeout", "The deadline passed. Try again, or raise --deadline.").outcome()
        except Exception as cause:
            return outcome_of(cause)
        if call.verb == "launch":
            return self._status() | {"queue": len(self._calls) - 1}
        if (facts := self._verbs.pool.facts) and not facts["sandbox"]:
            outcome["sandbox"] = False
        return outcome

    async def _retire(self) -> Outcome:
        """Make way for a keeper with other settings, if nobody needs this one."""
        patience = Deadline().within(_RETIRE_SECONDS)
        while self._busy and patience.left:
            await asyncio.sleep(0.02)
        if self._busy or self._lifetime == Lifetime.CALL:
            return error("settings_conflict", "The keeper is in use.").outcome()
        self._stopping.set()
        await self._stopped.wait()
        return ok(pinned=self._lifetime == Lifetime.PINNED)

    def _status(self) -> Outcome:
        proxy = self._settings.parsed_proxy
        return ok(
            running=not self._stopping.is_set(),
            browser=self._verbs.pool.facts,
            profile=str(self._profile.root),
            **self._verbs.pacing.report(),
            queue=len(self._calls),
            pending=self._verbs.handoffs.waiting,
            pid=os.getpid(),
            lifetime=self._lifetime,
            proxy=proxy and proxy.server,
        )
