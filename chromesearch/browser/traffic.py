"""Every request of a tab pauses here: it is guarded, dropped if only text is wanted, and entered in the ledger."""

from __future__ import annotations

import base64
from collections.abc import AsyncIterator, Mapping
from urllib.parse import urlencode

from chromesearch.browser.extras import is_extra
from chromesearch.browser.ledger import Entry, Ledger, Load, route_of
from chromesearch.browser.response import Response, response_of
from chromesearch.browser.rules import Rules
from chromesearch.browser.tunnel import Message, Tunnel
from chromesearch.outcomes import Problem, Reason, failed
from chromesearch.proxy import Proxy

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
_CHUNK_BYTES = 1 << 18

Verdict = tuple[str, Message]
_GO_ON: Verdict = "Fetch.continueRequest", {}
_REFUSED: Verdict = "Fetch.failRequest", {"errorReason": "BlockedByClient"}
_ABORTED: Verdict = "Fetch.failRequest", {"errorReason": "Aborted"}


class Traffic:
    def __init__(self, tunnel: Tunnel, session: str, main_frame: str, proxy: Proxy | None) -> None:
        self._tunnel = tunnel
        self._session = session
        self._main_frame = main_frame
        self._proxy = proxy
        self._authenticated: set[str] = set()
        self._held: str | None = None
        self.rules = Rules()
        self.ledger = Ledger()
        self.form: Mapping[str, str] | None = None
        self.expects_file = False
        self.dropping = False
        self.navigating = False
        self.visited: list[str] = []
        self.response: Response | None = None
        self.refusal: Problem | None = None
        self.frames: dict[str, str] = {}  # by the address first asked for; adverts and widgets are left out
        self.pdfs: list[str] = []  # that the page frames or draws

    @property
    def holds_file(self) -> bool:
        """The response is not a page, and waits to be read with `file_body`."""
        return self._held is not None

    def expect(self, form: Mapping[str, str] | None, as_file: bool) -> None:
        self.form, self.expects_file = form, as_file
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
            self.refusal = failed(Reason.PROXY_AUTH, f"The proxy wants a user name and password. {advice}")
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
        held, self._held = self._held, None
        await self._tunnel.cdp(
            self._session,
            "Fetch.fulfillRequest",
            requestId=held,
            responseCode=200,
            responseHeaders=_listed({"Content-Type": f"text/html; charset={charset or ''}"}),
            body=base64.b64encode(html).decode(),
        )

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
        form, self.form = self.form, None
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
        # A redirect goes on under its first entry, and a preflight under that of the request that follows.
        is_new = "redirectedRequestId" not in event and request["method"] != "OPTIONS"
        if is_new:  # before the guard, whose lookup takes time
            route = route_of(request["method"], url, request.get("postData", ""))
            self.ledger.enter(Entry(event["requestId"], load, url, event["frameId"], route))
        if await self.rules.guard.refusal(url):
            self.ledger.close(lambda entry: entry.id == event["requestId"])
            return _REFUSED
        return self._watched(event) if load in (Load.FRAME, Load.DATA) and request["method"] != "OPTIONS" else _GO_ON

    def _load_of(self, event: Message) -> Load:
        request = event["request"]
        load = _LOADS.get(event["resourceType"], Load.EXTRA)
        if load != Load.EXTRA and is_extra(
            request["url"], request["headers"], self.visited[-1] if self.visited else ""
        ):
            return Load.EXTRA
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
        self.ledger.clear()
        self.response, self.pdfs = response, []
        # Any other status may be a challenge, which gets everything that it asks for.
        self.dropping = self.rules.text_only and response.status == 200
        if response.is_file or (self.expects_file and response.has_content):
            self._held = event["requestId"]
            return None
        return _GO_ON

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
        return _GO_ON


def _listed(headers: Mapping[str, str]) -> list[dict[str, str]]:
    return [{"name": name, "value": value} for name, value in headers.items()]
