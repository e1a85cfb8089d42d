"""The keeper's socket: taking requests, and knowing when to stop."""

from __future__ import annotations

import asyncio
import contextlib
import hmac
import json
import logging
import logging.handlers
import os
import shutil
import signal
import socket
import threading
import time
from pathlib import Path
from typing import Any

import msgspec

from chromesearch import __version__, limits, platforms
from chromesearch.call import Call
from chromesearch.deadline import Deadline
from chromesearch.keeper import installation, transport
from chromesearch.keeper.messages import HEARTBEAT_SECONDS, LATE_SECONDS, Control, Envelope, Lifetime, encode
from chromesearch.keeper.verbs import REQUESTS, Verbs
from chromesearch.options import parse
from chromesearch.outcomes import Failure, Outcome, Reason, error, failed, failure_of, usage
from chromesearch.requests import Launch
from chromesearch.results import KeeperStatus, Page, Retired, parts_of
from chromesearch.settings import LaunchSettings
from chromesearch.store.profile import Profile

_REQUEST_SECONDS = 10
_RETIRE_SECONDS = 3
_TICK_SECONDS = 0.25
_BORROWED_SECONDS = 3  # how long the person's own macOS app is kept after a call
_LONG_TEXT_CHARS = 100_000


def serve(
    listener: socket.socket, token: str, profile: Profile, settings: LaunchSettings, lifetime: Lifetime, caller: int
) -> None:
    """`caller` is a pipe from whoever started us."""
    handler = logging.handlers.RotatingFileHandler(profile.log, "a", limits.LOG_BYTES, 1, "utf-8")
    handler.rotator = _rotate_in_place
    logging.basicConfig(level=logging.WARNING, handlers=[handler], format="%(asctime)s %(name)s %(message)s")
    logging.getLogger("chromesearch").setLevel(logging.INFO)
    logging.raiseExceptions = False
    asyncio.new_event_loop().run_until_complete(Keeper(profile, settings, lifetime, token).run(listener, caller))


def _rotate_in_place(log: str, older: str) -> None:
    """The log is our standard error too, and Windows does not rename a file that is open."""
    shutil.copyfile(log, older)
    os.truncate(log, 0)


class Keeper:
    def __init__(self, profile: Profile, settings: LaunchSettings, lifetime: Lifetime, token: str) -> None:
        self._profile = profile
        self._settings = settings
        self._fingerprints = settings.fingerprints()
        self._lifetime = lifetime
        self._token = token
        self._installation = installation.stamp()
        self._verbs = Verbs(profile, settings, brief=lifetime == Lifetime.CALL)
        self._calls: set[asyncio.Task[Outcome]] = set()
        self._used = time.monotonic()
        self._released = False
        self._stopping = asyncio.Event()
        self._stopped = asyncio.Event()
        self._connections: set[asyncio.Task[Any] | None] = set()

    async def run(self, listener: socket.socket, caller: int = 0) -> None:
        loop = asyncio.get_running_loop()
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(self._stopping.set))
        if self._lifetime == Lifetime.CALL:
            threading.Thread(target=self._wait_for_release, args=(loop, caller), daemon=True).start()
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

    def _wait_for_release(self, loop: asyncio.AbstractEventLoop, caller: int) -> None:
        """The caller's end of the pipe closes when it is done, or dies."""
        os.read(caller, 1)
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
        elif self._settings.idle and time.monotonic() - self._used > _BORROWED_SECONDS and self._is_in_the_way:
            await self._verbs.pool.stop()

    @property
    def _is_in_the_way(self) -> bool:
        browser = self._verbs.pool.running
        return browser is not None and not browser.headed and platforms.is_everyday_app(Path(browser.path))

    async def _on_connection(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._connections.add(asyncio.current_task())
        try:
            line = await asyncio.wait_for(reader.readline(), _REQUEST_SECONDS)
            envelope = msgspec.convert(json.loads(line), Envelope)
            trusted = hmac.compare_digest(envelope.token.encode(), self._token.encode())
            if trusted and (outcome := await self._answer(envelope, reader, writer)):
                reply = {"outcome": outcome}
                writer.write(await asyncio.to_thread(encode, reply) if _is_long(outcome) else encode(reply))
                writer.transport.set_write_buffer_limits(0)
                await writer.drain()
        except (OSError, ValueError):
            pass  # not a request, or its caller has gone
        finally:
            writer.close()
            self._connections.discard(asyncio.current_task())

    async def _answer(
        self, envelope: Envelope, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> Outcome | None:
        """None sends the caller on to the next keeper."""
        match envelope.verb:
            case Control.STATUS:
                return self._status()
            case Control.KILL:
                self._stopping.set()
                await self._stopped.wait()
                return self._status()
            case Control.RETIRE:
                return await self._retire()
        if self._stopping.is_set():
            return None
        if refusal := self._refusal(envelope):
            return refusal
        if envelope.pin and self._lifetime == Lifetime.IDLE:
            self._lifetime = Lifetime.PINNED
        work = asyncio.create_task(self._work(envelope, writer))
        self._calls.add(work)
        hung_up = asyncio.ensure_future(reader.read(1))
        try:
            while not (work.done() or hung_up.done()):
                writer.write(encode({"progress": ""}))
                await asyncio.wait([work, hung_up], timeout=HEARTBEAT_SECONDS, return_when="FIRST_COMPLETED")
            if work.done() and work.cancelled():
                return error(Reason.KEEPER_STOPPED, "The keeper was stopped during the call. Try again.").failure
            return work.result() if work.done() else None
        finally:
            work.cancel()
            hung_up.cancel()
            self._calls.discard(work)
            self._used = time.monotonic()

    def _refusal(self, envelope: Envelope) -> Failure | None:
        differing = [name for name, mark in envelope.launch.items() if self._fingerprints.get(name) != mark]
        if envelope.version != __version__:
            differing.append(f"version, {__version__}")
        elif installation.stamp() != self._installation:
            differing.append("installation, which has since been changed or removed")
        if differing:
            message = (
                f"The running keeper has another {' and '.join(differing)}. Run launch --kill, or use its settings."
            )
            return error(Reason.SETTINGS_CONFLICT, message).failure
        if len(self._calls) >= limits.QUEUED_CALLS:
            message = f"{limits.QUEUED_CALLS} calls are already waiting. Try again shortly, or use batch."
            return failed(Reason.QUEUE_FULL, message, retry_after_ms=2000).failure
        return None

    async def _work(self, envelope: Envelope, writer: asyncio.StreamWriter) -> Outcome:
        try:
            if envelope.verb not in REQUESTS:
                raise usage(f"The keeper has no verb {envelope.verb!r}.")
            request, seconds = parse(REQUESTS[envelope.verb], envelope.values), envelope.seconds
            call = Call(
                Deadline.after(None if seconds is None else seconds * 1000),
                envelope.search,
                platforms.display_of(envelope.display),
                envelope.background,
                lambda news: writer.write(encode({"progress": news})),
            )
            # A verb keeps its own deadline; this ends one that has not.
            async with asyncio.timeout(None if seconds is None else seconds + LATE_SECONDS):
                outcome = await self._verbs.perform(request, call)
        except TimeoutError:
            return failed(Reason.TIMEOUT, "The deadline passed. Try again, or raise --deadline.").failure
        except Exception as cause:
            return failure_of(cause)
        if isinstance(request, Launch):
            return self._status(own_calls=1)
        outcome.sandbox = (browser := self._verbs.pool.running) is None or browser.sandbox
        return outcome

    async def _retire(self) -> Outcome:
        """Make way for a keeper with other settings, if nobody needs this one."""
        patience = Deadline().within(_RETIRE_SECONDS)
        while self._busy and patience.left:
            await asyncio.sleep(0.02)
        if self._busy or self._lifetime == Lifetime.CALL:
            return error(Reason.SETTINGS_CONFLICT, "The keeper is in use.").failure
        self._stopping.set()
        await self._stopped.wait()
        return Retired(pinned=self._lifetime == Lifetime.PINNED)

    def _status(self, own_calls: int = 0) -> KeeperStatus:
        proxy, pacing = self._settings.parsed_proxy, self._verbs.pacing
        return KeeperStatus(
            running=not self._stopping.is_set(),
            browser=self._verbs.pool.running,
            profile=str(self._profile.root),
            cooldowns=pacing.cooldowns(),
            searches_last_hour=pacing.searches_last_hour(),
            queue=len(self._calls) - own_calls,
            pending=self._verbs.handoffs.waiting,
            pid=os.getpid(),
            lifetime=self._lifetime,
            proxy=proxy.server if proxy else None,
        )


def _is_long(outcome: Outcome) -> bool:
    return sum(len(part.text) for part in parts_of(outcome) if isinstance(part, Page)) > _LONG_TEXT_CHARS
