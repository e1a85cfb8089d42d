"""Every request of a tab pauses here: it is guarded, dropped if only text is wanted, and noted."""

from __future__ import annotations

import base64
import time
from collections.abc import AsyncIterator
from email.message import Message as Headers
from email.utils import mktime_tz, parsedate_tz
from typing import NamedTuple
from urllib.parse import urlencode

from chromesearch.browser.rules import Rules
from chromesearch.browser.trackers import is_tracker
from chromesearch.browser.tunnel import Message, Tunnel
from chromesearch.outcomes import Problem, failed
from chromesearch.proxy import Proxy

_PATTERNS = [{"requestStage": "Request"}, {"resourceType": "Document", "requestStage": "Response"}]
_PAGE_TYPES = ("text/html", "application/xhtml+xml")
_NOT_TEXT = ("Image", "Font", "Media", "Ping", "Prefetch", "Manifest", "TextTrack", "CSPViolationReport")
_AWAITED = ("Script", "Stylesheet", "XHR", "Fetch")
_CHUNK_BYTES = 1 << 18


class Response(NamedTuple):
    url: str
    status: int
    headers: Headers

    @property
    def retry_after(self) -> float | None:
        """Seconds; the header holds either those or a date."""
        value = self.headers.get("Retry-After", "").strip()
        if value.isdecimal():
            return float(value)
        date = parsedate_tz(value)
        return max(0.0, mktime_tz(date) - time.time()) if date else None


class Request(NamedTuple):
    url: str
    kind: str
    frame: str
    started: float


class Traffic:
    def __init__(self, tunnel: Tunnel, session: str, main_frame: str, proxy: Proxy | None) -> None:
        self._tunnel = tunnel
        self._session = session
        self._main_frame = main_frame
        self._proxy = proxy
        self._authenticated: set[str] = set()
        self._held: str | None = None
        self.rules = Rules()
        self.form: dict[str, str] | None = None
        self.expects_file = False
        self.dropping = False
        self.navigating = False
        self.visited: list[str] = []
        self.response: Response | None = None
        self.refusal: Problem | None = None
        self.requests: list[Request] = []
        self.frames: dict[str, str] = {}

    @property
    def holds_file(self) -> bool:
        """The response is not a page, and waits to be read with `file_body`."""
        return self._held is not None

    async def watch(self, session: str) -> None:
        await self._tunnel.cdp(session, "Fetch.enable", patterns=_PATTERNS, handleAuthRequests=True)

    async def on_paused(self, session: str, event: Message) -> None:
        is_page = event["resourceType"] == "Document" and event["frameId"] == self._main_frame
        if "responseStatusCode" in event or "responseErrorReason" in event:
            verdict = self._on_response(event, is_page)
        elif is_page:
            verdict = await self._on_navigation(event)
        else:
            verdict = await self._on_subresource(event)
        if verdict:
            await self._tunnel.cdp(session, verdict[0], requestId=event["requestId"], **verdict[1])

    async def on_authentication(self, session: str, event: Message) -> None:
        """The proxy's password goes to the proxy alone, and once for each request."""
        answer = {"response": "CancelAuth"}
        from_proxy = event["authChallenge"].get("source") == "Proxy"
        if from_proxy and self._proxy and self._proxy.username and event["requestId"] not in self._authenticated:
            self._authenticated.add(event["requestId"])
            answer = {
                "response": "ProvideCredentials",
                "username": self._proxy.username,
                "password": self._proxy.password,
            }
        elif from_proxy and event["frameId"] == self._main_frame and event["resourceType"] == "Document":
            advice = "Give the right ones as http://user:password@host:port in GSEARCH_PROXY."
            self.refusal = failed("proxy_auth", f"The proxy wants a user name and password. {advice}")
        await self._tunnel.cdp(
            session, "Fetch.continueWithAuth", requestId=event["requestId"], authChallengeResponse=answer
        )

    async def file_body(self) -> AsyncIterator[bytes]:
        opened = await self._tunnel.cdp(self._session, "Fetch.takeResponseBodyAsStream", requestId=self._held)
        while True:
            chunk = await self._tunnel.cdp(self._session, "IO.read", handle=opened["stream"], size=_CHUNK_BYTES)
            yield base64.b64decode(chunk["data"]) if chunk.get("base64Encoded") else chunk["data"].encode()
            if chunk["eof"]:
                return

    async def render_file(self, html: bytes, charset: str | None) -> None:
        """Show the held response as the page that its bytes turned out to be."""
        held, self._held = self._held, None
        await self._tunnel.cdp(
            self._session,
            "Fetch.fulfillRequest",
            requestId=held,
            responseCode=200,
            responseHeaders=[{"name": "Content-Type", "value": f"text/html; charset={charset or ''}"}],
            body=base64.b64encode(html).decode(),
        )

    async def _on_navigation(self, event: Message) -> tuple[str, Message]:
        url = event["request"]["url"]
        self.navigating = True
        self.response = None
        self.visited.append(url)
        if not self.rules.may_open(url):
            self.refusal = failed("refused_url", f"The page led to {url}, which this tab may not open.")
        elif refusal := await self.rules.guard.refusal(url):
            self.refusal = refusal
        if self.refusal:
            return "Fetch.failRequest", {"errorReason": "Aborted"}
        form, self.form = self.form, None
        changes: Message = {}
        added = {"Cache-Control": "max-age=0"} if self.rules.fresh else {}
        if form is not None:
            changes = {"method": "POST", "postData": base64.b64encode(urlencode(form).encode()).decode()}
            added["Content-Type"] = "application/x-www-form-urlencoded"
        if added:
            headers = event["request"]["headers"] | added
            changes["headers"] = [{"name": name, "value": value} for name, value in headers.items()]
        return "Fetch.continueRequest", changes

    async def _on_subresource(self, event: Message) -> tuple[str, Message]:
        url, kind = event["request"]["url"], event["resourceType"]
        page = self.visited[-1] if self.visited else ""
        needless = self.dropping and (kind in _NOT_TEXT or url.endswith("/favicon.ico") or is_tracker(url, page))
        if needless or await self.rules.guard.refusal(url):
            return "Fetch.failRequest", {"errorReason": "BlockedByClient"}
        if "redirectedRequestId" not in event:
            if kind == "Document":
                self.frames[url] = event["frameId"]
            if kind in _AWAITED or kind == "Document":
                frame = self._main_frame if kind == "Document" else event["frameId"]
                self.requests.append(Request(url, kind, frame, time.monotonic()))
        return "Fetch.continueRequest", {}

    def _on_response(self, event: Message, is_page: bool) -> tuple[str, Message] | None:
        status, listed = event.get("responseStatusCode"), event.get("responseHeaders", [])
        if not is_page or status is None:
            return "Fetch.continueRequest", {}
        headers = Headers()
        for header in listed:
            headers[header["name"]] = header["value"]
        if 300 <= status < 400 and "Location" in headers:
            return "Fetch.continueRequest", {}
        self.requests.clear()
        self.response = Response(event["request"]["url"], status, headers)
        # Any other status may be a challenge, which gets everything that it asks for.
        self.dropping = self.rules.text_only and status == 200
        if status not in (200, 203, 206):
            return "Fetch.continueRequest", {}
        is_file = headers.get_content_type() not in _PAGE_TYPES or headers.get_content_disposition() == "attachment"
        if is_file or self.expects_file:
            self._held = event["requestId"]
            return None
        return "Fetch.continueRequest", {}
