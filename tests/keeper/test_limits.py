import contextlib
import json
import socket

import pytest

from chromesearch import __version__
from chromesearch.keeper.messages import encode
from tests.standins.tool import COMMAND, verdict, wait_until
from tests.standins.web import Reply

pytestmark = pytest.mark.linux

URL = "https://site.example/"


@pytest.mark.parametrize(
    "arguments",
    [("search", "x " * 50_000), ("fetch", URL + "x" * 100_000), ("batch", "/dev/zero")],
    ids=lambda one: one[0],
)
def test_too_much_is_refused_under_a_cap_on_memory_and_time(tool, monkeypatch, arguments):
    tool("launch")
    monkeypatch.setattr(tool, "command", ["sh", "-c", 'ulimit -v 500000; ulimit -t 5; exec "$0" "$@"', COMMAND])
    assert tool(*arguments)["reason"] == "too_large"


def send(tool, message):
    connection = socket.socket(socket.AF_UNIX)
    connection.connect(str(tool.profile / "keeper.sock"))
    connection.sendall(encode({"version": __version__, "token": ""} | message))
    return connection


def test_a_full_queue_is_refused_and_drains(web, fresh):
    web["*"] = Reply(delay=30)
    fresh("launch")
    with contextlib.ExitStack() as callers:
        for _ in range(200):
            callers.enter_context(send(fresh, {"verb": "fetch", "values": {"url": URL}}))
        wait_until(lambda: fresh("launch", "--status")["queue"] == 200)
        assert verdict(fresh.fetch(URL)) == ("failed", "queue_full")
    web["*"] = "<p>Back.</p>"
    wait_until(lambda: fresh("launch", "--status")["queue"] == 0)
    assert fresh.fetch(f"{URL}later")["text"].strip() == "Back."


def test_a_caller_of_another_version_is_told_so(tool):
    tool("launch")
    with send(tool, {"verb": "fetch", "version": "0.0.0"}) as connection:
        assert json.loads(connection.makefile().readline())["outcome"]["reason"] == "settings_conflict"


def test_a_caller_cannot_name_a_path_a_program_or_a_flag(web, tool, tmp_path):
    web[URL] = "<p>Here.</p>"
    before = tool("launch")["browser"]["pid"]
    given = {"url": URL, "out": str(tmp_path / "out"), "chrome_path": "/bin/false", "chrome_args": ["--headed"]}

    def outcome_of(verb):
        with send(tool, {"verb": verb, "values": given | {"screenshot": True}}) as connection:
            return next(reply["outcome"] for reply in map(json.loads, connection.makefile()) if "outcome" in reply)

    assert outcome_of("fetch")["screenshot"].startswith(str(tool.profile / "files"))
    assert [outcome_of(verb)["status"] for verb in ("crawl", "batch", "install-browser")] == ["usage"] * 3
    assert not (tmp_path / "out").exists() and tool("launch", "--status")["browser"]["pid"] == before
