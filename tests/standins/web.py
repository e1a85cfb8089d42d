"""A stand-in for the web: a loopback proxy that answers every URL itself and forwards nothing.

Chrome really navigates to https://www.google.com/search?q=..., so the product needs no switch for tests.
Asked directly, it is an ordinary loopback server.
"""

import base64
import contextlib
import functools
import ssl
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import trustme

CHROME_ARGS = "--ignore-certificate-errors --disable-background-networking --disable-component-update --disable-quic"
ASSET_TYPES = {"css": "text/css", "js": "text/javascript"}


@dataclass
class Reply:
    """`body` may be an iterator of chunks. `hang_up` drops the connection without an answer."""

    body: object = b""
    status: int = 200
    content_type: str = "text/html; charset=utf-8"
    delay: float = 0.0
    headers: dict = field(default_factory=dict)
    hang_up: bool = False


@dataclass
class Request:
    url: str
    method: str
    headers: object
    body: bytes
    at: float = field(default_factory=time.monotonic)

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.url).query))

    @property
    def cookies(self):
        return self.headers.get("Cookie", "")


def redirect(url, **headers):
    return Reply(status=302, headers={"Location": url, **{k.replace("_", "-"): v for k, v in headers.items()}})


@functools.cache
def _tls():
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    trustme.CA().issue_cert("stand-in.example").configure_cert(context)
    return context


class Web(ThreadingHTTPServer):
    """`web[url] = reply` serves a URL, whatever its query. A reply is text, a `Reply`, or a function of the request."""

    daemon_threads = True
    request_queue_size = 256

    def __init__(self, login=None, scheme="http"):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.routes = {}
        self.seen = []
        self.login = login
        self.scheme = scheme
        self.origin = f"{scheme}://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def __setitem__(self, url, reply):
        self.routes[url] = reply

    def requests(self, prefix):
        return [request for request in self.seen if request.url.startswith(prefix) and "favicon" not in request.url]

    def handle_error(self, *_):
        """Browsers drop connections all the time."""

    def answer(self, request):
        self.seen.append(request)
        path = request.url.partition("?")[0]
        reply = self.routes.get(path, self.routes.get("*"))
        reply = reply(request) if callable(reply) else reply
        if reply is None:
            kind = ASSET_TYPES.get(path.rpartition(".")[2])
            return Reply(content_type=kind) if kind else Reply(status=404)
        return reply if isinstance(reply, Reply) else Reply(reply)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    tunnelled = False

    def handle(self):
        if self.server.scheme == "https":
            self._start_tls()
        elif self.server.scheme == "socks5":
            self.rfile.read(self.rfile.read(2)[1])  # the ways to sign in
            self.wfile.write(b"\x05\x00")
            self.rfile.read(self.rfile.read(5)[4] + 2)  # the host's name and port
            self.wfile.write(b"\x05\x00\x00\x01" + bytes(6))
        super().handle()

    def _start_tls(self):
        self.request = _tls().wrap_socket(self.request, server_side=True)
        self.setup()

    def do_CONNECT(self):
        if self._is_let_in():
            self.send_response(200)
            self.end_headers()
            self._start_tls()
            self.tunnelled, self.close_connection = True, False

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        url = self.path
        if url.startswith("/"):
            url = f"{'https' if self.tunnelled else 'http'}://{self.headers['Host']}{url}"
        elif not self._is_let_in():
            return
        self._send(self.server.answer(Request(url, self.command, self.headers, body)))

    do_POST = do_OPTIONS = do_GET

    def log_message(self, *_):
        """`seen` is the log."""

    def _is_let_in(self):
        login = self.server.login
        if login and self.headers.get("Proxy-Authorization") != f"Basic {base64.b64encode(login.encode()).decode()}":
            self._send(Reply(status=407, headers={"Proxy-Authenticate": 'Basic realm="stand-in"'}))
            return False
        return True

    def _send(self, reply):
        time.sleep(reply.delay)
        if reply.hang_up:
            self.close_connection = True
            return
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        framing = {"Content-Length": len(body)} if isinstance(body, bytes) else {"Connection": "close"}
        self.send_response(reply.status)
        headers = {"Content-Type": reply.content_type, "Cache-Control": "no-store", **framing, **reply.headers}
        for name, values in headers.items():
            for value in values if isinstance(values, list) else filter(None, [str(values)]):
                self.send_header(name, value)
        self.end_headers()
        with contextlib.suppress(OSError):
            for chunk in [body] if isinstance(body, bytes) else body:
                self.wfile.write(chunk)
