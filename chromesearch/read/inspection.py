"""The inspect verb: what a developer would see in the console and on the screen."""

from __future__ import annotations

import asyncio
import contextlib
from dataclasses import replace
from typing import Any

import msgspec

from chromesearch.browser import console
from chromesearch.browser.guard import is_loopback
from chromesearch.browser.pool import Pool
from chromesearch.browser.rules import Rules
from chromesearch.browser.tab import PageChanged, Tab
from chromesearch.browser.tabs import Tabs
from chromesearch.call import Call
from chromesearch.deadline import Deadline
from chromesearch.outcomes import Reason, Status, failed, usage
from chromesearch.read.readiness import until_ready
from chromesearch.read.screenshot import save_screenshot
from chromesearch.requests import Inspect
from chromesearch.results import Inspection
from chromesearch.store.files import SavedFiles
from chromesearch.urls import web_url

_READY_SECONDS = 3.0
_SECRET_CHARS = 8  # a shorter cookie value is a setting, and would be found all over the text
_PREVIEW = "() => [document.title, (document.body?.innerText ?? '').slice(0, 2000)]"
_LOCAL_ONLY = "--eval with --signed-in works on loopback addresses only, since it could act as the person."
_FROM_THE_PAGE = ("bodyPreview", "evalResult", "evalError", "console", "pageErrors", "networkErrors")


async def inspect(pool: Pool, files: SavedFiles, request: Inspect, call: Call) -> Inspection:
    url, log = web_url(request.url), console.Console()
    if request.eval and request.signed_in and not is_loopback(url):
        raise usage(_LOCAL_ONLY)
    tabs = Tabs(pool, call, allow_private=request.allow_private, ephemeral=not request.signed_in)
    rules = Rules(tabs.guard(url if is_loopback(url) else None), fresh=True)
    if refusal := await rules.guard.refusal(url):
        raise refusal
    seen = Inspection(
        title=None,
        final_url=None,
        http_status=None,
        body_preview=None,
        eval_result=None,
        screenshot=None,
        console=log.messages,
        page_errors=log.page_errors,
        network_errors=log.network_errors,
    )
    async with tabs.once(rules) as tab:
        await log.attach(tab)
        deadline = call.deadline.within((request.timeout + request.wait) / 1000)
        try:
            async with asyncio.timeout(deadline.left):
                if request.mobile and pool.running:
                    await console.as_phone(tab, pool.running.version)
                await tab.open(url)
                await _look(tab, request, deadline, files, seen)
        except TimeoutError:
            _fail(seen, Reason.TIMEOUT, "The page did not load, or does not respond.")
    if log.dropped:
        seen.notes.append(f"{log.dropped} later entries were left out.")
    return await _without_cookie_values(seen, pool) if request.signed_in else seen


async def _look(tab: Tab, request: Inspect, deadline: Deadline, files: SavedFiles, seen: Inspection) -> None:
    await until_ready(tab, deadline.earlier(5).within(_READY_SECONDS))
    if tab.holds_file:
        raise failed(Reason.NOT_A_PAGE, "That address serves a file, not a page. Read it with fetch.")
    await asyncio.sleep(min(request.wait / 1000, deadline.earlier(3).left))
    if request.eval:
        if request.signed_in:
            if not is_loopback(tab.url):
                raise usage(_LOCAL_ONLY)
            await tab.obey(replace(tab.rules, may_open=is_loopback))
        seen.eval_result, seen.eval_error = await console.evaluate(tab, request.eval, deadline.earlier(2).left)
    seen.screenshot = await save_screenshot(tab, files, deadline)
    while seen.title is None:
        await tab.arrival()
        with contextlib.suppress(PageChanged):
            seen.title, seen.body_preview = await tab.ask(tuple[str, str], _PREVIEW)
    seen.final_url, seen.http_status = tab.url, tab.response.status if tab.response else None
    if seen.http_status and seen.http_status >= 400:
        _fail(seen, Reason.HTTP_ERROR, f"The page answered HTTP {seen.http_status}; what it showed is below.")


def _fail(seen: Inspection, reason: Reason, message: str) -> None:
    seen.status, seen.reason, seen.message = Status.FAILED, reason, message


async def _without_cookie_values(seen: Inspection, pool: Pool) -> Inspection:
    async with pool.chrome() as chrome:
        secrets = [cookie.value for cookie in await chrome.cookies() if len(cookie.value) >= _SECRET_CHARS]
    fields = msgspec.to_builtins(seen)
    masked = {name: _masked(value, secrets) for name, value in fields.items() if name in _FROM_THE_PAGE}
    return msgspec.convert(fields | masked, Inspection)


def _masked(value: Any, secrets: list[str]) -> Any:
    if isinstance(value, dict):
        return {name: _masked(part, secrets) for name, part in value.items()}
    if isinstance(value, list):
        return [_masked(part, secrets) for part in value]
    for secret in secrets if isinstance(value, str) else ():
        value = value.replace(secret, "[cookie]")
    return value
