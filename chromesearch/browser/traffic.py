"""Every request of a tab pauses here: it is guarded, dropped if only text is wanted, and entered in the ledger."""

from __future__ import annotations

import asyncio
import base64
from collections.abc import Mapping
from email.message import Message as Headers
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlencode, urlsplit

from chromesearch import limits
from chromesearch.browser.downloads import too_large
from chromesearch.browser.extras import is_aside, is_extra
from chromesearch.browser.gate import Gate
from chromesearch.browser.ledger import Entry, Ledger, Load, route_of
from chromesearch.browser.response import Response, response_of
from chromesearch.browser.rules import Rules
from chromesearch.browser.tunnel import Message, Tunnel
from chromesearch.outcomes import Problem, Reason, failed
from chromesearch.proxy import Proxy
from chromesearch.urls import origin_of

_LOADS = {
    "Script": Load.SCRIPT,
    "Other": Load.SCRIPT,  # a worker's
    "Stylesheet": Load.STYLE,
    "XHR": Load.DATA,
    "Fetch": Load.DATA,
    "EventSource": Load.STREAM,
    "Document": Load.FRAME,
}
_EVENT_STREAM = "text/event-stream"
_UNCACHED = {"Cache-Control": "no-cache"}
_CHUNK_BYTES = 1 << 18

Verdict = tuple[str, Message]
_GO_ON: Verdict = "Fetch.continueRequest", {}
_REFUSED: Verdict = "Fetch.failRequest", {"errorReason": "BlockedByClient"}
_ABORTED: Verdict = "Fetch.failRequest", {"errorReason": "Aborted"}


class Opening(NamedTuple):
    """How the next document is to be had."""

    form: Mapping[str, str] | None = None  # to post
    as_file: bool = False  # hold the response, whatever it says it is
    html: str | None = None  # to show in place of asking


class Traffic:
    def __init__(self, tunnel: Tunnel, gate: Gate, session: str, main_frame: str, proxy: Proxy | None) -> None:
        self._tunnel = tunnel
        self._gate = gate
        self._session = session
        self._main_frame = main_frame
        self._proxy = proxy
        self._authenticated: set[str] = set()
        self._held: str | None = None
        self._opening = Opening()
        self._logins: dict[str, tuple[str, str]] = {}  # by origin
        self.rules = Rules()
        self.ledger = Ledger()
        self.dropping = False
        self.navigating = False
        self.visited: list[str] = []
        self.response: Response | None = None
        self.refusal: Problem | None = None
        self.frames: dict[str, str] = {}  # by the address first asked for; adverts and widgets are left out
        self.pdfs: list[str] = []  # that the page frames or draws

    @property
    def holds_file(self) -> bool:
        """The response is not a page, and waits to be read with `Tab.save_file`."""
        return self._held is not None

    def expect(self, url: str, opening: Opening) -> None:
        if (parts := urlsplit(url)).username is not None:
            self._logins[origin_of(url)] = unquote(parts.username), unquote(parts.password or "")
        self._opening = opening
        self.refusal = self.response = self._held = None
        self.visited = []

    async def watch(self, session: str) -> None:
        await self._tunnel.cdp(session, "Fetch.enable", patterns=[{}], handleAuthRequests=True)

    async def on_paused(self, session: str, event: Message) -> None:
        is_page = event["resourceType"] == "Document" and event["frameId"] == self._main_frame
        verdict: Verdict | None
        if "responseStatusCode" in event or "responseErrorReason" in event:
            verdict = self._on_page_response(event) if is_page else self._on_response(event)
        else:
            verdict = await (self._on_navigation(event) if is_page else self._on_request(event))
            if verdict[0] == _GO_ON[0] and event["resourceType"] == "Document":
                self._gate.admit(event)
        if verdict:
            await self._tunnel.cdp(session, verdict[0], requestId=event["requestId"], **verdict[1])

    async def on_authentication(self, session: str, event: Message) -> None:
        """A password goes only to the proxy or the origin that it was given for, and once for each request."""
        answer, challenge = {"response": "CancelAuth"}, event["authChallenge"]
        from_proxy = challenge.get("source") == "Proxy"
        login = self._logins.get(challenge["origin"])
        if from_proxy:
            login = (self._proxy.username, self._proxy.password) if self._proxy and self._proxy.username else None
        if login and (attempt := f"{from_proxy} {event['requestId']}") not in self._authenticated:
            self._authenticated.add(attempt)
            answer = {"response": "ProvideCredentials", "username": login[0], "password": login[1]}
        elif from_proxy and event["frameId"] == self._main_frame and event["resourceType"] == "Document":
            advice = "Give the right ones as http://user:password@host:port in GSEARCH_PROXY."
            self.refusal = failed(Reason.PROXY_AUTH, f"The proxy wants a user name and password. {advice}")
        await self._tunnel.cdp(
            session, "Fetch.continueWithAuth", requestId=event["requestId"], authChallengeResponse=answer
        )

    async def release_as_attachment(self) -> None:
        """With no validator left, Chrome cannot splice a second response on to a broken first."""
        headers = _listed({"Content-Type": "application/octet-stream", "Content-Disposition": "attachment"})
        await self._tunnel.cdp(
            self._session, "Fetch.continueResponse", requestId=self._held, responseCode=200, responseHeaders=headers
        )

    async def stream_to(self, target: Path) -> None:
        """For a Chrome whose disk is not ours. A body that breaks off just ends."""
        opened = await self._tunnel.cdp(self._session, "Fetch.takeResponseBodyAsStream", requestId=self._held)
        with target.open("wb") as file:
            while True:
                chunk = await self._tunnel.cdp(self._session, "IO.read", handle=opened["stream"], size=_CHUNK_BYTES)
                data = base64.b64decode(chunk["data"]) if chunk.get("base64Encoded") else chunk["data"].encode()
                await asyncio.to_thread(file.write, data)
                if file.tell() > limits.FILE_BYTES:
                    raise too_large()
                if chunk["eof"]:
                    return

    async def _on_navigation(self, event: Message) -> Verdict:
        url = event["request"]["url"]
        self.navigating = True
        self.response = None
        self.visited.append(url)
        if not self.rules.may_open(url):
            self.refusal = failed(Reason.REFUSED_URL, f"The page led to {url}, which this tab may not open.")
        elif refusal := await self.rules.guard.refusal(url):
            self.refusal = refusal
        if self.refusal:
            return _ABORTED
        (form, _, html), self._opening = self._opening, Opening(as_file=self._opening.as_file)
        if html is not None:
            headers = {"Content-Type": "text/html; charset=utf-8"}
            self._on_page(Response(url, 200, Headers()))
            page = {
                "responseCode": 200,
                "responseHeaders": _listed(headers),
                "body": base64.b64encode(html.encode(errors="replace")).decode(),
            }
            return "Fetch.fulfillRequest", page
        if form is None:
            return self._watched(event)
        method, changes = self._watched(event, {"Content-Type": "application/x-www-form-urlencoded"})
        return method, changes | {"method": "POST", "postData": base64.b64encode(urlencode(form).encode()).decode()}

    async def _on_request(self, event: Message) -> Verdict:
        request = event["request"]
        url, load = request["url"], self._load_of(event)
        if load == Load.EXTRA and self.dropping:
            self.frames.pop(url, None)
            return _REFUSED
        if "redirectedRequestId" not in event:  # a redirect goes on under its first entry
            # So does a preflight, under that of the request which follows it.
            self.ledger.close(lambda entry: entry.url == url and entry.route.startswith("OPTIONS "))
            route = route_of(request["method"], url, request.get("postData", ""))
            self.ledger.enter(Entry(event["requestId"], load, url, event["frameId"], route))
        if await self.rules.guard.refusal(url):
            self.ledger.close(lambda entry: entry.id == event["requestId"])
            return _REFUSED
        is_data = load in (Load.FRAME, Load.DATA) or (load == Load.ASIDE and event["resourceType"] != "Script")
        return self._watched(event) if is_data and request["method"] != "OPTIONS" else _GO_ON

    def _load_of(self, event: Message) -> Load:
        request, page_url = event["request"], self.visited[-1] if self.visited else ""
        load = _LOADS.get(event["resourceType"], Load.EXTRA)
        if load == Load.EXTRA or is_extra(request["url"], request["headers"], page_url):
            return Load.EXTRA
        if load in (Load.SCRIPT, Load.DATA) and is_aside(request["url"], page_url):
            return Load.ASIDE
        return Load.STREAM if request["headers"].get("Accept") == _EVENT_STREAM else load

    def _watched(self, event: Message, added: Mapping[str, str] = {}) -> Verdict:
        """Let a request for a document or data go, and pause its response too."""
        if self.rules.fresh and event["request"]["method"] == "GET":
            added = {**added, "Cache-Control": "max-age=0"}
        changes = {"headers": _listed(event["request"]["headers"] | added)} if added else {}
        return "Fetch.continueRequest", changes | {"interceptResponse": True}

    def _on_page_response(self, event: Message) -> Verdict | None:
        response = response_of(event)
        if response is None or response.is_redirect:
            return _GO_ON
        self._on_page(response)
        if response.is_file or (self._opening.as_file and response.has_content):
            self._held = event["requestId"]
            return None
        return _GO_ON

    def _on_page(self, response: Response) -> None:
        self.ledger.clear()
        self.response, self.pdfs = response, []
        # Any other status may be a challenge, which gets everything that it asks for.
        self.dropping = self.rules.text_only and response.status == 200

    def _on_response(self, event: Message) -> Verdict:
        response, is_frame = response_of(event), event["resourceType"] == "Document"
        if response is None or (not response.has_content and not response.is_redirect and not is_frame):
            self.ledger.close(lambda entry: entry.id == event["requestId"])
        elif response.is_pdf:
            self.pdfs += [response.url] * (response.url not in self.pdfs)
            if is_frame and self.dropping:
                return _ABORTED  # Chrome's own viewer shows us nothing
        elif response.headers.get_content_type() == _EVENT_STREAM:
            self.ledger.reclass(event["requestId"], Load.STREAM)
        elif not is_frame and response.has_content and "no-store" in response.headers.get("Cache-Control", ""):
            # Such a body never ends unless the page reads it. Chrome's cache has already seen the true header.
            headers = [one for one in event["responseHeaders"] if one["name"].lower() != "cache-control"]
            changes = {"responseCode": response.status, "responseHeaders": headers + _listed(_UNCACHED)}
            return "Fetch.continueResponse", changes | {"responsePhrase": event["responseStatusText"] or "OK"}
        return _GO_ON


def _listed(headers: Mapping[str, str]) -> list[dict[str, str]]:
    return [{"name": name, "value": value} for name, value in headers.items()]
