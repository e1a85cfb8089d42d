"""Under Wine: a Chrome in Program Files whose driver passes everything on to a real one outside Wine.

Run as `windows_chrome ADDRESS VERSION FLAG...`, it installs itself. Paths on drive Z: are translated on the way.
"""

import contextlib
import json
import os
import re
import shutil
import sys
import threading
import urllib.request
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect
from websockets.sync.server import serve


def outside_wine(message):
    """A path's backslashes are doubled for each JSON string that it lies in."""
    return re.sub(r'Z:((?:\\+[^\\"]+)+)', lambda path: re.sub(r"\\+", "/", path[1]), message)


def ask(method, url, body=None):
    request = urllib.request.Request(url, body, {"Content-Type": "application/json"}, method=method)
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
        return json.load(reply)


def carry(session, ours):
    """Like Chrome, this process ends once it has been told to close and has done so."""
    with connect(session, proxy=None, max_size=None, ping_interval=None) as theirs:

        def answers():
            with contextlib.suppress(ConnectionClosed):
                for message in theirs:
                    ours.send(message)

        threading.Thread(target=answers, daemon=True).start()
        with contextlib.suppress(ConnectionClosed):
            for message in ours:
                theirs.send(outside_wine(message))
                if "Browser.close" in message:
                    break
        ask("DELETE", session.replace("ws:", "http:"))
        os._exit(0)


def drive(address, flags):
    class NewSession(BaseHTTPRequestHandler):
        def do_POST(self):
            asked = json.loads(outside_wine(self.rfile.read(int(self.headers["Content-Length"])).decode()))
            options = asked["capabilities"]["alwaysMatch"]["goog:chromeOptions"]
            del options["binary"]
            options["args"] += flags
            answer = ask("POST", f"{address}/session", json.dumps(asked).encode())
            capabilities = answer["value"]["capabilities"]
            session = capabilities["webSocketUrl"]
            relay = serve(lambda ours: carry(session, ours), "127.0.0.1", 0, max_size=None, ping_interval=None)
            threading.Thread(target=relay.serve_forever, daemon=True).start()
            capabilities["webSocketUrl"] = f"ws://127.0.0.1:{relay.socket.getsockname()[1]}"
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(answer).encode())

    port = next(int(flag.partition("=")[2]) for flag in sys.argv if flag.startswith("--port="))
    HTTPServer(("127.0.0.1", port), NewSession).serve_forever()


if __name__ == "__main__":
    from tests.standins.programs import windows_chrome

    address, version, *flags = sys.argv[1:]
    folder = Path(os.environ["PROGRAMFILES"], "Google/Chrome/Application")
    shutil.rmtree(folder, ignore_errors=True)
    windows_chrome(folder, version, f"import runpy\nrunpy.run_path({__file__!r})['drive']({address!r}, {flags!r})\n")
