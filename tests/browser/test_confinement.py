"""Each flag and preference that a security claim rests on, tested by its effect."""

import json
import os
import shutil
import socket
import subprocess
import sys
import urllib.error
import urllib.request

import psutil
import pytest

from chromesearch.browser.driver_port import deafen
from tests.standins.pages import FACT, article_page, page
from tests.standins.tool import survivors, wait_until
from tests.standins.web import Reply, redirect

SITE = "https://site.example"


def reporting(expression):
    """A page that shows what `expression` comes to."""
    show = "(said) => app.textContent = 'Said ' + JSON.stringify(said)"
    return page(f'<main id="app"></main><script>Promise.resolve({expression}).then({show})</script>')


def said(tool, *flags):
    return json.loads(tool.fetch(f"{SITE}/", *flags)["text"].removeprefix("Said ").replace("\\", ""))


@pytest.mark.parametrize("flags", [[], ["--ephemeral"]])
def test_a_page_gets_no_permission_even_on_a_profile_that_granted_it(web, fresh, flags):
    granted = {"profile": {"default_content_setting_values": {"geolocation": 1, "notifications": 1}}}
    (fresh.profile / "web/Default").mkdir(parents=True)
    (fresh.profile / "web/Default/Preferences").write_text(json.dumps(granted))
    web[f"{SITE}/"] = reporting(
        """Promise.all([
          navigator.permissions.query({name: "geolocation"}).then((one) => one.state),
          new Promise((done) => navigator.geolocation.getCurrentPosition(() => done("given"), (no) => done(no.code))),
          Notification.requestPermission(),
          navigator.clipboard.readText().then(() => "given", (no) => no.name),
          navigator.mediaDevices.getUserMedia({video: true}).then(() => "given", () => "refused"),
        ])"""
    )
    state, position, notifications, clipboard, camera = said(fresh, *flags)
    assert (state != "granted", position, notifications != "granted") == (True, 1, True)
    assert (clipboard, camera) == ("NotAllowedError", "refused")


def test_webrtc_sends_nothing_past_the_proxy(web, tool):
    with socket.socket(type=socket.SOCK_DGRAM) as listener:
        listener.bind(("127.0.0.1", 0))
        web[f"{SITE}/"] = reporting(
            f"""new Promise(async (done) => {{
              const urls = "stun:127.0.0.1:{listener.getsockname()[1]}";
              const link = new RTCPeerConnection({{iceServers: [{{urls}}]}});
              const found = [];
              link.onicecandidate = ({{candidate}}) => candidate ? found.push(candidate.candidate) : done(found);
              link.createDataChannel("x");
              await link.setLocalDescription();
            }})"""
        )
        assert said(tool) == []
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.recv(1)


def test_a_page_cannot_make_chrome_save_a_file_even_while_we_download_one(web, fresh, tmp_path):
    def slowly():
        yield b"a,b\n" * 1000
        wait_until(lambda: web.requests(f"{SITE}/tried"))
        yield b"end\n"

    save = (
        "Object.assign(document.createElement('a'), {href: URL.createObjectURL(new Blob(['planted'])), download: 'x'})"
    )
    web[f"{SITE}/"] = article_page(
        more=f"<script>fetch('/wait').then(() => {save}.click() || fetch('/tried'))</script>"
    )
    web[f"{SITE}/wait"], web[f"{SITE}/a.csv"] = Reply(delay=1), Reply(slowly(), content_type="text/csv")
    fresh.env["HOME"] = str(tmp_path)
    assert [one["status"] for one in fresh.fetch(f"{SITE}/", f"{SITE}/a.csv")["pages"]] == ["ok", "ok"]
    fresh("launch", "--kill")
    assert [path for path in tmp_path.rglob("*") if path.is_file() and path.read_bytes() == b"planted"] == []


def test_a_download_that_chrome_tries_again_cannot_be_led_to_a_private_address(web, tool, loopback):
    broken = Reply(iter([b"a,b\n" * 500]), content_type="text/csv", headers={"Content-Length": 9999})
    web[f"{SITE}/a.csv"] = lambda _: redirect(loopback.origin) if web.requests(f"{SITE}/a.csv")[1:] else broken
    assert (tool.fetch(f"{SITE}/a.csv")["reason"], loopback.seen) == ("network", [])


def test_a_password_in_a_url_signs_in_to_that_site_alone_and_is_never_printed(web, tool):
    wants = Reply(status=401, headers={"WWW-Authenticate": 'Basic realm="staff"'})
    inside = article_page(
        more='<p>See <a href="/next">the next report</a>.</p><script src="https://other.example/a.js"></script>'
    )
    web["https://staff.example/"] = lambda request: inside if "Authorization" in request.headers else wants
    web["https://other.example/a.js"] = wants
    read = tool.fetch("https://ada:hunter%402@staff.example/", "https://ada:hunter%402@staff.example/gone")
    assert "(https://staff.example/next)" in read["pages"][0]["text"] and "hunter" not in json.dumps(read)
    assert [request.headers["Authorization"] for request in web.requests("https://other.example")] == [None]


@pytest.mark.linux
def test_sites_get_processes_of_their_own_and_each_is_sandboxed_unless_we_are_root(web, fresh):
    def renderers():
        return [one for one in survivors(fresh.processes()) if "--type=renderer" in " ".join(one.cmdline())]

    frames = "".join(f'<iframe src="https://frame{n}.example/"></iframe>' for n in range(6))
    web["*"], web[f"{SITE}/"], web[f"{SITE}/hold"] = (
        page("In."),
        page(frames + "<script>fetch('/hold')</script>"),
        Reply(delay=30),
    )
    with fresh.start("fetch", f"{SITE}/", "--patient") as call:
        wait_until(lambda: web.requests(f"{SITE}/hold"))
        running = wait_until(lambda: (found := renderers())[7:] and found)
        with open(f"/proc/{running[0].pid}/status") as status:  # noqa: PTH123
            is_filtered = "NSpid" in (text := status.read()) and len(text.split("NSpid:")[1].split("\n")[0].split()) > 1
        call.kill()
    assert is_filtered == fresh("launch", "--status")["browser"]["sandbox"] == (os.geteuid() != 0)


def answers(port, path="/status"):
    try:
        return (
            urllib.request.build_opener(urllib.request.ProxyHandler({}))
            .open(f"http://127.0.0.1:{port}{path}", timeout=1)
            .status
        )
    except urllib.error.HTTPError as refusal:
        return refusal.code
    except OSError:
        return None


def flag_of(process, name):
    return next(word.partition("=")[2] for word in process.cmdline() if word.startswith(f"--{name}="))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not let us close it")
def test_the_drivers_port_answers_nobody_and_chrome_has_none(web, tool):
    web[f"{SITE}/"] = article_page()
    browser = tool("launch")["browser"]
    driver, chrome = psutil.Process(browser["driverPid"]), psutil.Process(browser["pid"])
    assert len(flag_of(driver, "url-base")) >= 32
    assert (browser["driverPortClosed"], answers(flag_of(driver, "port"))) == (True, None)
    assert [one for one in chrome.net_connections("tcp") if one.status == "LISTEN"] == []
    assert FACT in tool.fetch(f"{SITE}/")["text"]


@pytest.mark.linux
def test_a_driver_whose_port_cannot_be_shut_is_made_deaf():
    with subprocess.Popen(
        [shutil.which("chromedriver"), "--port=0", "--url-base=secret"], stdout=subprocess.DEVNULL
    ) as driver:
        try:
            sockets = wait_until(lambda: psutil.Process(driver.pid).net_connections("tcp4"))
            port = sockets[0].laddr.port
            assert (answers(port), answers(port, "/secret/status")) == (400, 200)
            assert deafen(
                driver.pid,
                [
                    tuple(one.laddr)
                    for one in psutil.Process(driver.pid).net_connections("tcp")
                    if one.status == "LISTEN"
                ],
            )
            assert answers(port, "/secret/status") is None and driver.poll() is None
        finally:
            driver.kill()
