"""The inspect verb: what a developer would see in the console and on the screen."""

from __future__ import annotations

import asyncio
import contextlib
import json
from typing import Any

from chromesearch.browser.guard import is_loopback
from chromesearch.browser.pool import Pool
from chromesearch.browser.rules import Rules
from chromesearch.browser.tab import PageChanged, Tab
from chromesearch.browser.tunnel import CommandFailed, Message
from chromesearch.call import Call
from chromesearch.deadline import Deadline
from chromesearch.options import Inspecting
from chromesearch.outcomes import Outcome, failed, ok, usage
from chromesearch.read.page import save_screenshot
from chromesearch.read.readiness import until_ready
from chromesearch.store.files import SavedFiles
from chromesearch.urls import web_url

PHONE = (390, 844)
_PHONE_AGENT = (
    "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{}.0.0.0 Mobile Safari/537.36"
)
_MOST_ENTRIES = 100
_ENTRY_CHARS = 1000
_READY_SECONDS = 3.0
_SECRET_CHARS = 8  # a shorter cookie value is a setting, and would be found all over the text
_PREVIEW = "() => ({title: document.title, url: location.href, text: (document.body?.innerText ?? '').slice(0, 2000)})"
_LOCAL_ONLY = "--eval with --signed-in works on loopback addresses only, since it could act as the person."


class _Log:
    def __init__(self) -> None:
        self.entries: dict[str, list[Any]] = {"console": [], "pageErrors": [], "networkErrors": []}
        self.dropped = 0
        self._urls: dict[str, str] = {}

    def on_event(self, name: str, event: Message) -> None:
        if name == "Runtime.consoleAPICalled":
            text = " ".join(map(_shown, event["args"]))[:_ENTRY_CHARS]
            self._add("console", {"level": event["type"], "text": text})
        elif name == "Runtime.exceptionThrown":
            self._add("pageErrors", _thrown(event["exceptionDetails"]))
        elif name == "Network.requestWillBeSent":
            self._urls[event["requestId"]] = event["request"]["url"][:_ENTRY_CHARS]
        elif name == "Network.responseReceived" and event["response"]["status"] >= 400:
            self._failed(event, {"status": event["response"]["status"]})
        elif name == "Network.loadingFailed" and not event.get("canceled"):
            guarded = "BLOCKED_BY_CLIENT" in event["errorText"]
            self._failed(event, {"error": "private address: pass --allow-private" if guarded else event["errorText"]})

    def _failed(self, event: Message, how: Message) -> None:
        url = self._urls.pop(event["requestId"], "")
        if url and not url.endswith("/favicon.ico"):  # Chrome asks for that by itself
            self._add("networkErrors", {"url": url, **how})

    def _add(self, kind: str, entry: Any) -> None:
        if len(self.entries[kind]) < _MOST_ENTRIES:
            self.entries[kind].append(entry)
        else:
            self.dropped += 1


async def inspect(pool: Pool, files: SavedFiles, call: Call) -> Outcome:
    options, url = Inspecting.pick(call.values), web_url(call.values["url"])
    if options.eval and options.signed_in and not is_loopback(url):
        raise usage(_LOCAL_ONLY)
    rules, log = Rules(pool.guard(options.allow_private, url if is_loopback(url) else None)), _Log()
    if refusal := await rules.guard.refusal(url):
        raise refusal
    async with pool.tab(rules, ephemeral=not options.signed_in) as tab:
        tab.on_event = log.on_event
        await asyncio.gather(tab.send("Runtime.enable"), tab.send("Network.enable"))
        deadline = call.deadline.within((options.timeout + options.wait) / 1000)
        try:
            async with asyncio.timeout(deadline.left):
                if options.mobile:
                    await _as_phone(tab, (pool.facts or {}).get("version", "").partition(".")[0])
                await tab.open(url)
                outcome = await _look(tab, options, deadline, files) | log.entries
        except TimeoutError:
            outcome = failed("timeout", "The page did not load, or does not respond.").outcome(**log.entries)
    if log.dropped:
        outcome["notes"] = [f"{log.dropped} later entries were left out."]
    return await _without_cookie_values(outcome, pool) if options.signed_in else outcome


async def _as_phone(tab: Tab, major: str) -> None:
    await tab.resize(*PHONE, mobile=True)
    await tab.send("Emulation.setUserAgentOverride", userAgent=_PHONE_AGENT.format(major), platform="Linux armv81")
    await tab.send("Emulation.setTouchEmulationEnabled", enabled=True)


async def _look(tab: Tab, options: Inspecting, deadline: Deadline, files: SavedFiles) -> Outcome:
    await until_ready(tab, deadline.earlier(5).within(_READY_SECONDS))
    if tab.traffic.holds_file:
        raise failed("not_a_page", "That address serves a file, not a page. Read it with fetch.")
    await asyncio.sleep(min(options.wait / 1000, deadline.earlier(3).left))
    evaluated: Outcome = {"evalResult": None}
    if options.eval:
        if options.signed_in:
            if not is_loopback(tab.url):
                raise usage(_LOCAL_ONLY)
            tab.traffic.rules.may_open = is_loopback
        evaluated = await _evaluate(tab, options.eval, deadline.earlier(2))
    screenshot, preview = await save_screenshot(tab, files, deadline), None
    while preview is None:
        await tab.arrival()
        with contextlib.suppress(PageChanged):
            preview = await tab.run(_PREVIEW)
    status = tab.traffic.response.status if tab.traffic.response else None
    seen = {"title": preview["title"], "finalUrl": tab.url, "httpStatus": status, "bodyPreview": preview["text"]}
    seen |= evaluated | {"screenshot": screenshot}
    if status and status >= 400:
        return failed("http_error", f"The page answered HTTP {status}; what it showed is below.").outcome(**seen)
    return ok(**seen)


async def _evaluate(tab: Tab, expression: str, deadline: Deadline) -> Outcome:
    try:
        async with asyncio.timeout(deadline.left):
            reply = await tab.send("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
    except (CommandFailed, TimeoutError) as cause:
        return {"evalResult": None, "evalError": str(cause) or "It did not finish in time."}
    if details := reply.get("exceptionDetails"):
        return {"evalResult": None, "evalError": _thrown(details)}
    return {"evalResult": reply["result"].get("value", reply["result"].get("unserializableValue"))}


async def _without_cookie_values(outcome: Outcome, pool: Pool) -> Outcome:
    async with pool.chrome() as chrome:
        values = [cookie["value"] for cookie in await chrome.cookies() if len(cookie["value"]) >= _SECRET_CHARS]
    for field in ("bodyPreview", "evalResult", "evalError", "console", "pageErrors", "networkErrors"):
        if field in outcome:
            outcome[field] = _masked(outcome[field], values)
    return outcome


def _masked(value: Any, secrets: list[str]) -> Any:
    if isinstance(value, dict):
        return {name: _masked(part, secrets) for name, part in value.items()}
    if isinstance(value, list):
        return [_masked(part, secrets) for part in value]
    for secret in secrets if isinstance(value, str) else ():
        value = value.replace(secret, "[cookie]")
    return value


def _shown(argument: Message) -> str:
    if "value" in argument:
        return argument["value"] if isinstance(argument["value"], str) else json.dumps(argument["value"])
    if (preview := argument.get("preview")) and argument.get("subtype") in (None, "array"):
        return "{" + ", ".join(f"{part['name']}: {part.get('value')}" for part in preview["properties"]) + "}"
    return str(argument.get("description", argument["type"]))


def _thrown(details: Message) -> str:
    return (_shown(details["exception"]) if "exception" in details else str(details["text"]))[:_ENTRY_CHARS]
