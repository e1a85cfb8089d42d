"""Having Chrome save a held response. Only so does it say whether a body of unknown length arrived whole."""

from __future__ import annotations

import asyncio
import contextlib
import shutil
from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from pathlib import Path

from chromesearch import limits
from chromesearch.browser.tunnel import CLOSED, CommandFailed, Message, Tunnel, browser_lost
from chromesearch.outcomes import Problem, Reason, failed
from chromesearch.tasks import Tasks


def too_large() -> Problem:
    return failed(Reason.TOO_LARGE, f"The file is over the limit of {limits.FILE_BYTES // limits.MB} MB.")


def broke_off(received: int) -> Problem:
    return failed(Reason.NETWORK, f"The download broke off after {received:,} bytes. Try again.")


@dataclass
class _Download:
    guid: str = ""
    received: int = 0
    ended: asyncio.Future[Problem | None] = field(default_factory=asyncio.Future)

    def end(self, problem: Problem | None) -> None:
        if not self.ended.done():
            self.ended.set_result(problem)


class Downloads:
    """Chrome may save only while we wait for a file, and any download that a page starts then is cancelled."""

    def __init__(self, tunnel: Tunnel, folder: Path) -> None:
        self._tunnel = tunnel
        self._folder = folder
        self._wanted: dict[str, _Download] = {}  # by frame
        self._jars: Counter[str | None] = Counter()
        self._cancellations = Tasks()

    async def save(self, frame: str, jar: str | None, release: Callable[[], Awaitable[None]], target: Path) -> None:
        """`release` lets the frame's held response go on as an attachment."""
        download = self._wanted[frame] = _Download()
        self._jars[jar] += 1
        try:
            await self._behave(jar, behavior="allowAndName", downloadPath=str(self._folder), eventsEnabled=True)
            await release()
            if problem := await download.ended:
                raise problem
            await asyncio.to_thread(shutil.move, self._folder / download.guid, target)
        finally:
            del self._wanted[frame]
            self._jars[jar] -= 1
            self._discard(download.guid, jar)

    def on_event(self, name: str, event: Message) -> None:
        if name == "Browser.downloadWillBegin":
            download = self._wanted.get(event["frameId"])
            if download and not download.guid:
                download.guid = event["guid"]
            else:
                for jar in self._jars:
                    self._discard(event["guid"], jar)
        elif name == "Browser.downloadProgress":
            for download in self._wanted.values():
                if download.guid == event["guid"]:
                    self._on_progress(download, event["state"], int(event["receivedBytes"]))
        elif name == CLOSED:
            for download in self._wanted.values():
                download.end(browser_lost())

    def _on_progress(self, download: _Download, state: str, received: int) -> None:
        if received > limits.FILE_BYTES:
            download.end(too_large())
        elif state == "canceled" or received < download.received:  # Chrome starts again by itself, unguarded
            download.end(broke_off(download.received))
        elif state == "completed":
            download.end(None)
        download.received = received

    def _discard(self, guid: str, jar: str | None) -> None:
        async def discard() -> None:
            with contextlib.suppress(CommandFailed, Problem):
                if not self._jars[jar]:
                    await self._behave(jar, behavior="deny", eventsEnabled=True)
                await self._tunnel.cdp(None, "Browser.cancelDownload", guid=guid, **_in(jar))
            if guid:
                (self._folder / Path(guid).name).unlink(missing_ok=True)

        self._cancellations.start(discard())

    async def _behave(self, jar: str | None, **how: object) -> None:
        await self._tunnel.cdp(None, "Browser.setDownloadBehavior", **how, **_in(jar))


def _in(jar: str | None) -> dict[str, str]:
    return {"browserContextId": jar} if jar else {}
