"""A real Chromium whose every request ends at a loopback proxy, which forwards nothing."""

import contextlib
import os
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

from selenium import webdriver
from selenium.webdriver.chrome.service import Service

from chromesearch.content.snapshot import snapshot_script

SNAPSHOT = snapshot_script()
CHROME = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
DRIVER = shutil.which("chromedriver")
FLAGS = [
    "--headless",
    "--window-size=1280,900",
    "--blink-settings=imagesEnabled=false",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-features=HttpsUpgrades",
    "--proxy-bypass-list=<-loopback>",
]


def _place(url):
    return unquote(url.partition("#")[0]).rstrip("/?")


class _Proxy(BaseHTTPRequestHandler):
    def do_GET(self):
        body, headers = self.server.pages.get(_place(self.path), (b"", {}))
        self.send_response(200)
        for name, value in {"Content-Type": "text/html; charset=utf-8", "Cache-Control": "no-store", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        with contextlib.suppress(OSError):
            self.wfile.write(body)

    def log_message(self, *_):
        pass


class Browser:
    def __init__(self, driver, pages):
        self.driver = driver
        self._pages = pages

    def serve(self, url, body, headers=None):
        self._pages[_place(url)] = (body.encode() if isinstance(body, str) else body, headers or {})

    def snapshot(self, selector=None):
        """The snapshot of the open page, taken in an isolated world, with the milliseconds it took as `ms`."""
        send = self.driver.execute_cdp_cmd
        frame = send("Page.getFrameTree", {})["frameTree"]["frame"]["id"]
        world = send("Page.createIsolatedWorld", {"frameId": frame})["executionContextId"]
        timed = f"(o) => {{ const t = performance.now(); return {{...({SNAPSHOT})(o), ms: performance.now() - t}}; }}"
        call = {"functionDeclaration": timed, "arguments": [{"value": {"selector": selector}}], "returnByValue": True}
        reply = send("Runtime.callFunctionOn", {**call, "executionContextId": world})
        assert "exceptionDetails" not in reply, reply
        return reply["result"]["value"]


@contextlib.contextmanager
def open_browser():
    with ThreadingHTTPServer(("127.0.0.1", 0), _Proxy) as proxy:
        proxy.pages = {}
        proxy.handle_error = lambda *_: None
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        options = webdriver.ChromeOptions()
        options.binary_location = CHROME
        as_root = hasattr(os, "geteuid") and os.geteuid() == 0
        for flag in [*FLAGS, f"--proxy-server=http://127.0.0.1:{proxy.server_port}", *["--no-sandbox"] * as_root]:
            options.add_argument(flag)
        try:
            with webdriver.Chrome(options, Service(DRIVER)) as driver:
                yield Browser(driver, proxy.pages)
        finally:
            proxy.shutdown()
