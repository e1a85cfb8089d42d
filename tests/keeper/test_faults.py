import psutil
import pytest

from tests.standins.pages import FACT, article_page, page
from tests.standins.tool import outcome_of, survivors, verdict, wait_until
from tests.standins.web import Reply

URL, BAD = "https://site.example/", "https://site.example/bad"


@pytest.fixture(autouse=True)
def _good_page(web):
    web[URL] = article_page()


@pytest.mark.parametrize(
    ("script", "timeout", "reason"),
    [
        ("for (;;);", 2000, "timeout"),
        ("const all = []; for (;;) all.push(new Array(1e6).fill(0.5))", 30000, "page_crashed"),
        ("const all = []; for (;;) all.push(new Uint8Array(1e8).fill(1))", 30000, "page_crashed"),
        ("let at = document.body; for (let n = 2000; n--; ) at = at.appendChild(at.cloneNode())", 20000, "too_large"),
    ],
    ids=["r18 endless loop", "eats the heap", "eats buffers", "too deep"],
)
def test_a_hostile_page_costs_only_itself(web, tool, script, timeout, reason):
    web[BAD] = article_page(more=f"<script>{script}</script>")
    assert verdict(tool.fetch(BAD, "--timeout", timeout)) == ("failed", reason)
    assert FACT in tool.fetch(URL)["text"]


@pytest.mark.parametrize("victim", ["chrome", "driver", "keeper"])
def test_r18_a_killed_process_is_replaced_and_leaves_nothing_behind(web, fresh, victim):
    web[f"{URL}in"] = Reply(page("In."), headers={"Set-Cookie": "session=1"})
    fresh.fetch(f"{URL}in")
    fresh("launch", "--kill")
    web[BAD] = lambda _: Reply(delay=30) if len(web.requests(BAD)) == 1 else article_page()
    call = fresh.start("fetch", BAD)
    wait_until(lambda: web.requests(BAD))
    status, (_, *below) = fresh("launch", "--status"), fresh.processes()
    pids = {"chrome": status["browser"]["pid"], "driver": status["browser"]["driverPid"], "keeper": status["pid"]}
    psutil.Process(pids[victim]).kill()
    assert verdict(outcome_of(call)) == (("ok", None) if victim == "keeper" else ("error", "browser_crashed"))
    assert FACT in fresh.fetch(URL)["text"]
    assert web.requests(URL)[-1].cookies == "session=1"
    wait_until(lambda: not survivors(below))


def test_a_frozen_keeper_gives_a_timeout_and_can_be_killed(fresh):
    fresh("launch")
    processes = fresh.processes()
    processes[0].suspend()
    assert verdict(fresh.fetch(URL, "--deadline", "500")) == ("failed", "timeout")
    assert fresh("launch", "--kill")["running"] is False
    wait_until(lambda: not survivors(processes))


def test_a_deadline_that_passes_while_the_keeper_starts_is_a_timeout(fresh):
    assert verdict(fresh.fetch(URL, "--deadline", "1")) == ("failed", "timeout")
    assert fresh("launch")["running"]


def test_a_caller_that_dies_takes_its_work_with_it(web, tool):
    web[BAD] = Reply(delay=30)
    with tool.start("fetch", BAD) as call:
        wait_until(lambda: web.requests(BAD))
        assert tool("launch", "--status")["queue"] == 1
        call.kill()
    wait_until(lambda: tool("launch", "--status")["queue"] == 0, 10)


@pytest.mark.linux
def test_an_interrupted_caller_still_prints_json(web, tool):
    web[BAD] = Reply(delay=30)
    call = tool.start("fetch", BAD)
    wait_until(lambda: web.requests(BAD))
    call.terminate()
    assert verdict(outcome_of(call)) == ("error", "interrupted")


def test_the_deadline_returns_the_pages_that_finished(web, tool):
    web[BAD] = Reply(delay=30)
    tool.fetch(URL)
    pages = tool.fetch(URL, BAD, "--deadline", "3000")["pages"]
    assert list(map(verdict, pages)) == [("ok", None), ("failed", "timeout")]


def test_damaged_state_heals(fresh):
    fresh.profile.mkdir()
    for name in ("cache.db", "pacing.json", "pending.json", "files.json", "versions.json", "keeper.json"):
        (fresh.profile / name).write_bytes(b"\x00garbage" * 1000)
    assert [fresh("fetch", URL)["cached"] for _ in range(2)] == [False, True]
