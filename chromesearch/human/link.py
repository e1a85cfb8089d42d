"""The caller's half of `verify --link`: a one-use page on loopback. The keeper itself never listens on TCP."""

from __future__ import annotations

import contextlib
import json
import re
import secrets
import threading
from collections.abc import Callable, Sequence
from http.cookies import CookieError, SimpleCookie
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files

import msgspec

from chromesearch.outcomes import Outcome
from chromesearch.requests import Gesture, Request, StepLink
from chromesearch.results import LinkOffer, LinkOpened, LinkState, LinkView

_BODY_BYTES = 100_000
_POLL_SECONDS = 0.5
_FAREWELL_SECONDS = 3
_ADVICE = "The person runs `tunnel` on their own computer, opens `link` there and passes the check. Then run verify."
_LOOPBACK_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\]):\d+")  # any port: a tunnel may use another
_POLICY = "default-src 'none'; img-src data:; connect-src 'self'; frame-ancestors 'none'; "


class LinkServer(ThreadingHTTPServer):
    """The first browser to open the link gets a cookie, and from then on only that browser is served."""

    daemon_threads = True

    def __init__(self, opened: LinkOpened, send: Callable[[Request], Outcome | None]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.site = opened.site
        self._opened = opened
        self._send = send
        self.token = secrets.token_urlsafe(32)
        self.visitor: str | None = None
        self.claiming = threading.Lock()
        self.told_the_end = threading.Event()

    @property
    def offer(self) -> LinkOffer:
        port = self.server_port
        link, tunnel = f"http://127.0.0.1:{port}/{self.token}/", f"ssh -N -L {port}:127.0.0.1:{port} USER@THIS_MACHINE"
        return LinkOffer(link, tunnel, self.site, self._opened.expires_in_ms, notes=[_ADVICE])

    def step(self, gestures: Sequence[Gesture] = (), draw: bool = False, close: bool = False) -> LinkView:
        view = self._send(StepLink(self._opened.handle, list(gestures), draw, close))
        return view if isinstance(view, LinkView) else LinkView(LinkState.CLOSED)

    def serve_until_ended(self) -> LinkState:
        """If this is interrupted, the challenge's tab is closed."""
        state = LinkState.OPEN
        threading.Thread(target=self.serve_forever, daemon=True).start()
        try:
            while (state := self.step().state) == LinkState.OPEN:
                self.told_the_end.wait(_POLL_SECONDS)
            self.told_the_end.wait(_FAREWELL_SECONDS)
            return state
        finally:
            if state == LinkState.OPEN:
                self.step(close=True)
            self.shutdown()
            self.server_close()

    def handle_error(self, *_: object) -> None:
        """A dropped connection is not worth a traceback."""


class _Handler(BaseHTTPRequestHandler):
    server: LinkServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    timeout = 30

    def do_GET(self) -> None:
        if not self._is_addressed_rightly(""):
            return self._refuse()
        with self.server.claiming:
            if self.server.visitor and not self._is_the_visitor():
                return self._refuse(410, "This link has been used. Run verify --link again for a new one.")
            self.server.visitor = self.server.visitor or secrets.token_urlsafe(32)
        nonce = secrets.token_urlsafe()
        page = files(__package__).joinpath("link.html").read_text("utf-8").replace("NONCE", nonce)
        headers = {
            "Set-Cookie": f"visitor={self.server.visitor}; Path=/{self.server.token}/; HttpOnly; SameSite=Strict",
            "Content-Security-Policy": f"{_POLICY}script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'",
        }
        return self._send(200, "text/html", page, headers)

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        from_our_page = self._is_addressed_rightly("step") and "Origin" in self.headers and self._is_the_visitor()
        if not from_our_page or not length.isdecimal() or int(length) > _BODY_BYTES:
            return self._refuse()
        try:
            gestures = msgspec.json.decode(self.rfile.read(int(length)), type=list[Gesture])
        except ValueError:
            return self._refuse(400, "Not a list of events.")
        view = self.server.step(gestures, draw=not gestures)
        self._send(
            200,
            "application/json",
            json.dumps({"state": view.state, "picture": view.picture, "site": self.server.site}),
        )
        if view.state != LinkState.OPEN:
            self.server.told_the_end.set()
        return None

    def log_message(self, *_: object) -> None:
        """The default would print the token."""

    def _is_addressed_rightly(self, rest: str) -> bool:
        host = self.headers.get("Host", "")
        return (
            bool(_LOOPBACK_HOST.fullmatch(host))
            and self.headers.get("Origin", f"http://{host}") == f"http://{host}"
            and secrets.compare_digest(self.path.encode(), f"/{self.server.token}/{rest}".encode())
        )

    def _is_the_visitor(self) -> bool:
        with contextlib.suppress(CookieError, KeyError):
            shown = SimpleCookie(self.headers.get("Cookie", ""))["visitor"].value
            return self.server.visitor is not None and secrets.compare_digest(
                shown.encode(), self.server.visitor.encode()
            )
        return False

    def _refuse(self, status: int = 403, text: str = "Refused.") -> None:
        self._send(status, "text/plain", text, {"Connection": "close"})

    def _send(self, status: int, kind: str, text: str, headers: dict[str, str] | None = None) -> None:
        body = text.encode()
        self.send_response(status)
        always = {
            "Content-Type": f"{kind}; charset=utf-8",
            "Content-Length": str(len(body)),
            "Cache-Control": "no-store",
        }
        for name, value in (always | {"Referrer-Policy": "same-origin"} | (headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)
