"""What a developer's tools show of a tab and do to it: the console, failed requests, a phone's screen, evaluating."""

from __future__ import annotations

import asyncio
import json
from typing import NamedTuple, TypeVar

from chromesearch.browser.tab import Tab
from chromesearch.browser.tunnel import CommandFailed, Message
from chromesearch.results import ConsoleEntry, NetworkError

T = TypeVar("T")

_PHONE = {"width": 390, "height": 844}
_PHONE_AGENT = (
    "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{}.0.0.0 Mobile Safari/537.36"
)
_MOST_ENTRIES = 100
_ENTRY_CHARS = 1000


class Evaluated(NamedTuple):
    value: object = None
    error: str | None = None


class Console:
    def __init__(self) -> None:
        self.messages: list[ConsoleEntry] = []
        self.page_errors: list[str] = []
        self.network_errors: list[NetworkError] = []
        self.dropped = 0
        self._urls: dict[str, str] = {}

    async def attach(self, tab: Tab) -> None:
        tab.observe(self._on_event)
        await asyncio.gather(tab.send("Runtime.enable"), tab.send("Network.enable"))

    def _on_event(self, name: str, event: Message) -> None:
        if name == "Runtime.consoleAPICalled":
            self._add(self.messages, ConsoleEntry(event["type"], " ".join(map(_shown, event["args"]))[:_ENTRY_CHARS]))
        elif name == "Runtime.exceptionThrown":
            self._add(self.page_errors, _thrown(event["exceptionDetails"]))
        elif name == "Network.requestWillBeSent":
            self._urls[event["requestId"]] = event["request"]["url"][:_ENTRY_CHARS]
        elif name == "Network.responseReceived" and event["response"]["status"] >= 400:
            self._failed(event, status=event["response"]["status"])
        elif name == "Network.loadingFailed" and not event.get("canceled"):
            guarded = "BLOCKED_BY_CLIENT" in event["errorText"]
            self._failed(event, error="private address: pass --allow-private" if guarded else event["errorText"])

    def _failed(self, event: Message, status: int | None = None, error: str | None = None) -> None:
        url = self._urls.pop(event["requestId"], "")
        if url and not url.endswith("/favicon.ico"):  # Chrome asks for that by itself
            self._add(self.network_errors, NetworkError(url, status, error))

    def _add(self, entries: list[T], entry: T) -> None:
        if len(entries) < _MOST_ENTRIES:
            entries.append(entry)
        else:
            self.dropped += 1


async def as_phone(tab: Tab, version: str) -> None:
    await tab.send("Emulation.setDeviceMetricsOverride", **_PHONE, deviceScaleFactor=1, mobile=True)
    agent = _PHONE_AGENT.format(version.partition(".")[0])
    await tab.send("Emulation.setUserAgentOverride", userAgent=agent, platform="Linux armv81")
    await tab.send("Emulation.setTouchEmulationEnabled", enabled=True)


async def evaluate(tab: Tab, expression: str, seconds: float) -> Evaluated:
    """In the page's own world."""
    try:
        async with asyncio.timeout(seconds):
            reply = await tab.send("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
    except (CommandFailed, TimeoutError) as cause:
        return Evaluated(error=str(cause) or "It did not finish in time.")
    if details := reply.get("exceptionDetails"):
        return Evaluated(error=_thrown(details))
    return Evaluated(reply["result"].get("value", reply["result"].get("unserializableValue")))


def _shown(argument: Message) -> str:
    if "value" in argument:
        return argument["value"] if isinstance(argument["value"], str) else json.dumps(argument["value"])
    if (preview := argument.get("preview")) and argument.get("subtype") in (None, "array"):
        return "{" + ", ".join(f"{part['name']}: {part.get('value')}" for part in preview["properties"]) + "}"
    return str(argument.get("description", argument["type"]))


def _thrown(details: Message) -> str:
    return (_shown(details["exception"]) if "exception" in details else str(details["text"]))[:_ENTRY_CHARS]
