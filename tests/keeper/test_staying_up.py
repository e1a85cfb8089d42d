import asyncio
import json
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from chromesearch.browser import chrome
from chromesearch.browser.turns import Turns
from chromesearch.call import Call
from chromesearch.deadline import Deadline
from chromesearch.read.reader import Reader
from chromesearch.requests import Fetch
from chromesearch.store.cache import Cache
from chromesearch.store.files import SavedFiles
from tests.standins import serps
from tests.standins.engines import GOOGLE, QUERY
from tests.standins.pages import FACT, article_page, page
from tests.standins.tool import ROOT, verdict, wait_until
from tests.standins.web import Reply

URL = "https://site.example/"
DEAD = [f"https://dead{n}.example/" for n in range(30)]


def test_one_call_of_dead_hosts_leaves_tabs_for_the_others(web, fresh):
    web["*"], web[URL], web[GOOGLE] = Reply(delay=90), article_page(), serps.google()
    with fresh.start("fetch", *DEAD, "--timeout", "80000") as hog:
        wait_until(lambda: len(web.requests("https://dead")) >= 10, 40)
        assert FACT in fresh.fetch(URL, "--deadline", "20000")["text"]
        assert fresh.search(QUERY, "--deadline", "20000")["engine"] == "google"
        hog.kill()


def test_a_page_that_never_got_a_tab_is_not_blamed(web, fresh):
    web["*"] = Reply(delay=60)
    fresh("launch")
    pages = fresh.fetch(*DEAD, "--deadline", "4000")["pages"]
    assert "every tab was busy" in pages[-1]["message"] and "every tab" not in pages[0]["message"]


def test_turns_go_to_the_call_that_has_fewest():
    async def holders():
        turns, holding = Turns(usual=4, most=6, easy=4), []

        async def hold(owner):
            async with turns.take(owner, Deadline()):
                holding.append(owner)
                await asyncio.Event().wait()

        tasks = [asyncio.create_task(hold(owner)) for owner in "aaaaaabbbc"]
        await asyncio.sleep(0)
        before = "".join(holding)
        tasks[0].cancel()
        await asyncio.wait(tasks, timeout=0.1)  # Windows's clock ticks every 16 ms
        return before, "".join(holding)

    assert asyncio.run(holders()) == ("aaaabb", "aaaabbc")


def test_a_call_gets_more_than_its_easy_tabs_only_while_the_machine_has_room():
    async def held():
        load, holding = [True], []
        turns = Turns(usual=6, most=8, easy=2, is_saturated=lambda: load[0])

        async def hold(owner):
            async with turns.take(owner, Deadline()):
                holding.append(owner)
                await asyncio.Event().wait()

        tasks = [asyncio.create_task(hold(owner)) for owner in "aaaaaaab"]
        await asyncio.wait(tasks, timeout=0.3)
        while_busy, load[0] = "".join(holding), False
        async with asyncio.timeout(10):
            while len(holding) < 6:
                await asyncio.sleep(0.01)
        return while_busy, "".join(holding)

    assert asyncio.run(held()) == ("aab", "aabaaa")


def test_a_worn_chrome_is_replaced_without_holding_anyone_up_or_losing_a_page(web, pool, tmp_path, monkeypatch):
    monkeypatch.setattr(chrome, "_WORN_AFTER_TABS", 3)
    monkeypatch.setattr("chromesearch.browser.slot._LULL_SECONDS", 0.5)
    slow = f"{URL}slow"
    web["*"], web[slow] = article_page(), lambda _: Reply(article_page(), delay=0 if web.requests(slow)[1:] else 100)
    reader = Reader(pool, Cache(tmp_path / "cache.db", ""), SavedFiles(tmp_path))

    async def work():
        def read(url):
            return asyncio.create_task(reader.fetch(Fetch(url, max_age=0, timeout=90_000), Call()))

        waiting, pages, chromes = read(slow), [], set()
        try:
            while not waiting.done():
                pages.append(await read(URL))
                chromes.add(pool.running and pool.running.pid)
            return [*pages, await waiting], chromes - {None}
        finally:
            await pool.stop()

    pages, chromes = asyncio.run(asyncio.wait_for(work(), 60))
    assert all(FACT in one.text for one in pages) and len(chromes) > 1


@pytest.mark.parametrize("name", ["Default/Preferences", "Local State"])
def test_a_settings_file_of_chromes_that_was_cut_short_is_repaired_and_the_sign_ins_stay(web, fresh, name):
    web[URL] = Reply(article_page(), headers={"Set-Cookie": "session=1"})
    fresh.fetch(URL)
    fresh("launch", "--kill")
    damaged = fresh.profile / "web" / name
    damaged.write_bytes(damaged.read_bytes()[:200])
    assert FACT in fresh.fetch(URL)["text"]
    assert web.requests(URL)[-1].cookies == "session=1"


@pytest.mark.linux
def test_a_keeper_whose_environment_was_removed_gives_way(web, fresh, tmp_path):
    """The other environment has its own copy of the package, and borrows our libraries."""
    other = tmp_path / "other"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", other], check=True)
    libraries = Path(sysconfig.get_path("purelib", vars={"base": other}))
    shutil.copytree(ROOT / "chromesearch", libraries / "chromesearch")
    (libraries / "ours.pth").write_text(sysconfig.get_path("purelib"))
    subprocess.run([other / "bin/python", "-P", "-m", "chromesearch", "launch"], env=fresh.env, check=True)
    first = fresh("launch", "--status")["pid"]
    shutil.rmtree(other)
    web[URL], web[GOOGLE] = page(f"<p>{FACT}</p><script>setTimeout(() => 0)</script>"), serps.google()
    assert verdict(fresh.search(QUERY)) == verdict(fresh.fetch(URL)) == ("ok", None)
    status = fresh("launch", "--status")
    assert (status["pid"] != first, status["lifetime"]) == (True, "pinned"), json.dumps(status)
