import json

import pytest

from chromesearch.outcomes import Problem
from chromesearch.proxy import parse_proxy
from tests.standins.pages import FACT, article_page
from tests.standins.tool import Tool
from tests.standins.web import CHROME_ARGS, Reply, Web

URL = "https://site.example/"


def test_r21_control_traffic_never_uses_the_proxy(web, fresh, loopback):
    web["*"], loopback["*"] = Reply(status=502), article_page()
    ambient = dict.fromkeys(("http_proxy", "HTTPS_PROXY", "ALL_PROXY"), web.origin) | {"GSEARCH_PROXY": None}
    assert FACT in fresh.fetch(loopback.origin, "--allow-private", **ambient)["text"]
    assert fresh.fetch(URL, **ambient)["httpStatus"] == 502
    assert not [request for request in web.seen if "127.0.0.1" in request.url or "localhost" in request.url]


def test_r21_a_proxy_password_works_and_is_never_printed(tmp_path):
    with Web(login="ada:p@ss/word") as web, Tool(web, tmp_path) as tool:
        web[URL] = article_page()
        right, wrong = (web.origin.replace("//", f"//ada:{word}@") for word in ("p%40ss%2Fword", "wrongword"))
        assert tool.fetch(URL)["reason"] == "proxy_auth"
        assert tool.fetch(URL, "--proxy", wrong)["reason"] == "proxy_auth"
        assert FACT in tool.fetch(URL, "--proxy", right)["text"]
        tool("doctor", "--proxy", right)
        commands = [process.cmdline() for process in tool.processes()]
        said = json.dumps([tool.printed, commands]) + (tmp_path / "keeper.log").read_text()
        assert not [word for word in ("p@ss", "p%40ss", "wrongword") if word in said]


def test_no_proxy_hosts_go_direct(web, fresh, loopback):
    loopback["*"] = article_page()
    fresh.env |= {
        "NO_PROXY": ".direct.example",
        "GSEARCH_CHROME_ARGS": f"{CHROME_ARGS} '--host-resolver-rules=MAP www.direct.example 127.0.0.1'",
    }
    assert FACT in fresh.fetch(f"http://www.direct.example:{loopback.server_port}/", "--allow-private")["text"]
    assert not web.requests("http://www.direct.example")


@pytest.mark.parametrize(
    ("typed", "server"),
    [
        ("host:8080", "http://host:8080"),
        ("SOCKS5H://host", "socks5://host:1080"),
        ("https://a:b@[::1]/", "https://[::1]:443"),
    ],
)
def test_proxies_as_people_type_them(typed, server):
    assert parse_proxy(typed).server == server


@pytest.mark.parametrize(
    "typed", ["socks5://ada:secret@host:1", "ftp://ada:secret@host", "http://ada:secret@host:port"]
)
def test_a_proxy_that_chrome_cannot_use_is_refused_without_its_password(typed):
    with pytest.raises(Problem) as raised:
        parse_proxy(typed)
    assert raised.value.reason == "bad_proxy" and "secret" not in str(raised.value)


@pytest.mark.parametrize("scheme", ["https", "socks5"])
def test_other_kinds_of_proxy(tmp_path, scheme):
    with Web(scheme=scheme) as web, Tool(web, tmp_path) as tool:
        web["http://site.example/"] = article_page()
        assert FACT in tool.fetch("http://site.example/")["text"]
