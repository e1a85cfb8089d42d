import asyncio
import json
import os
import socket
import subprocess
import sys
import threading

import psutil
import pytest

from chromesearch.keeper import transport
from chromesearch.keeper.connection import Connection
from chromesearch.keeper.messages import Envelope, Lifetime, encode
from chromesearch.keeper.server import Keeper
from chromesearch.platforms import is_root
from chromesearch.results import KeeperStatus
from chromesearch.settings import LaunchSettings, SearchSettings, Settings
from chromesearch.store.profile import Profile
from tests.standins.pages import FACT, article_page, page
from tests.standins.tool import Tool, outcome_of, survivors, verdict, wait_until
from tests.standins.web import Reply

URL = "https://site.example/"


@pytest.mark.linux
def test_r16_r17_eight_cold_calls_share_one_chrome_and_one_patch_despite_stale_locks(web, fresh):
    (fresh.profile / "web").mkdir(parents=True)
    (fresh.profile / "keeper.lock").write_text("99999")
    (fresh.profile / "web/SingletonLock").symlink_to("another-machine-99999")
    with socket.socket(socket.AF_UNIX) as stale:
        stale.bind(str(fresh.profile / "keeper.sock"))
    web["*"] = lambda request: article_page(f"This is {request.url}")
    calls = [fresh.start("fetch", f"{URL}{n}") for n in range(8)]
    # Each call's pipes are read to their end, so one that the keeper held open would hang here.
    assert [outcome_of(call)["text"].split()[-1] for call in calls] == [f"{URL}{n}" for n in range(8)]
    browsers = [
        one
        for one in psutil.process_iter(["cmdline"])
        if f"--user-data-dir={fresh.profile}/web" in (one.info["cmdline"] or ())
    ]
    assert len([one for one in browsers if not any("--type=" in part for part in one.info["cmdline"])]) == 1
    assert (fresh.profile / "keeper.log").read_text().count("Patched") == 1


def test_chrome_looks_ordinary(web, tool):
    web[URL] = page("<script>document.write('webdriver ' + navigator.webdriver)</script>")
    assert tool.fetch(URL)["text"].strip() == "webdriver false"
    browser = tool("launch", "--status")["browser"]
    agent = web.requests(URL)[0].headers["User-Agent"]
    assert f" Chrome/{browser['version'].split('.')[0]}." in agent and "Headless" not in agent
    assert (browser["driverPatched"], browser["sandbox"]) == ("edge" not in browser["path"].lower(), not is_root())
    assert sys.platform == "win32" or tool.profile.stat().st_mode & 0o777 == 0o700


@pytest.mark.skipif(not is_root(), reason="only root can act as another user")
@pytest.mark.linux
def test_another_user_can_neither_read_the_profile_nor_reach_the_keeper(fresh):
    fresh.profile.mkdir(mode=0o777)
    fresh("launch")
    script = (
        "use IO::Socket::UNIX; print IO::Socket::UNIX->new('keeper.sock') ? 'in' : $!, '|', opendir(D, '.') ? 'in' : $!"
    )
    said = subprocess.check_output(["perl", "-e", script], cwd=fresh.profile, user=65534, env={"PATH": os.defpath})
    assert said == b"Permission denied|Permission denied"


def test_status_starts_nothing_and_kill_leaves_nothing(fresh):
    assert fresh("launch", "--status")["running"] is False and not fresh.profile.exists()
    assert fresh("launch")["running"] is True
    processes = fresh.processes()
    assert fresh("launch", "--kill")["running"] is False
    assert not survivors(processes)


def test_r18_idleness_ends_a_keeper_that_a_call_started_but_only_the_chrome_of_a_launched_one(web, fresh):
    web[URL], fresh.env["GSEARCH_IDLE"] = article_page(), "2"
    fresh.fetch(URL)
    processes = fresh.processes()
    wait_until(lambda: not survivors(processes))
    fresh("launch")
    wait_until(lambda: len(survivors(fresh.processes())) == 1)
    assert FACT in fresh.fetch(URL)["text"]


def test_foreground_prints_at_once_and_takes_the_keeper_with_it(fresh):
    with fresh.start("launch", "--foreground") as foreground:
        assert json.loads(foreground.stdout.readline())["running"] is True
        processes = fresh.processes()
        foreground.kill()
    wait_until(lambda: not survivors(processes))


def test_headed_shows_a_window(web, fresh, display):
    web[URL] = article_page()
    assert fresh("launch", "--headed", DISPLAY=display)["browser"]["headed"] is True
    assert FACT in fresh.fetch(URL)["text"]


def test_other_launch_settings_replace_an_idle_keeper_but_not_a_busy_one(web, fresh, loopback):
    web[URL], web[f"{URL}slow"], loopback[URL] = (
        article_page("First proxy."),
        Reply(delay=30),
        article_page("Second proxy."),
    )
    with fresh.start("fetch", f"{URL}slow") as busy:
        wait_until(lambda: web.requests(f"{URL}slow"))
        assert verdict(fresh.fetch(URL, "--proxy", loopback.origin)) == ("error", "settings_conflict")
        assert "First proxy." in fresh("fetch", URL, GSEARCH_PROXY=None, GSEARCH_CHROME_ARGS=None)["text"]
        busy.kill()
    assert "Second proxy." in fresh("fetch", URL, "--proxy", loopback.origin)["text"]


def test_a_long_profile_path_with_odd_characters_works(web, tmp_path):
    web[URL] = article_page()
    with Tool(web, tmp_path / ("配置 'x' $y " * 12).strip()) as tool:
        assert FACT in tool.fetch(URL)["text"]


def test_a_newer_profile_format_is_left_alone(fresh):
    fresh.profile.mkdir()
    (fresh.profile / "chromesearch.json").write_text('{"format": 2}')
    assert verdict(fresh("launch")) == ("error", "profile_too_new")


def test_the_loopback_transport_serves_only_callers_with_the_token(tmp_path):
    profile = Profile(tmp_path, tmp_path)
    profile.lock.touch()
    listener, token = transport.listen_on_loopback(tmp_path)
    answers = {}

    def callers():
        with socket.create_connection(listener.getsockname()) as stranger:
            stranger.sendall(encode({"verb": "status", "token": "guess"}))
            answers["stranger"] = stranger.recv(100)
        answers["mode"] = (tmp_path / "keeper.port").stat().st_mode & 0o777
        connection = Connection(Settings(tmp_path, LaunchSettings(), SearchSettings()))
        answers["owner"] = connection.status().running
        connection._ask_running(Envelope("kill"), KeeperStatus)

    threading.Thread(target=callers, daemon=True).start()
    asyncio.run(asyncio.wait_for(Keeper(profile, LaunchSettings(), Lifetime.IDLE, token).run(listener), 20))
    assert answers == {"stranger": b"", "mode": 0o666 if sys.platform == "win32" else 0o600, "owner": True}


def test_the_client_stays_light():
    heavy = "{'asyncio', 'selenium', 'lxml', 'psutil', 'filelock', 'sqlite3', 'rich'}"
    code = f"import sys, chromesearch.cli.main as m; m.build('fetch'); print(sorted({heavy} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
