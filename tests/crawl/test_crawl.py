import asyncio
import gzip
import json
import threading

import pytest

from chromesearch import AsyncClient, Client
from tests.crawl.site import DOCS, SITE, any_doc, asked, crawl, doc, plain
from tests.standins.pages import PROSE, page
from tests.standins.tool import verdict, wait_until
from tests.standins.web import redirect

ANSWER = "The mooring fee for a yacht is 42 crowns a night."
TOPICS = [(f"topic{number}", f"Subject {number}") for number in range(60)]


@pytest.fixture(autouse=True)
def _every_page_exists(web):
    web["*"] = any_doc


def titles(outcome):
    return [one["title"] for one in outcome["pages"]]


def test_a_question_is_answered_from_two_links_away_without_reading_the_rest(web, tool):
    web[DOCS] = doc("Home", *TOPICS, ("prices/", "Prices and fees"))
    web[f"{DOCS}prices/"] = doc("Prices", ("fuel", "Fuel"), ("night", "Mooring a yacht"))
    web[f"{DOCS}prices/night"] = doc("Nights", text=ANSWER)
    outcome = crawl(tool, "--focus", "What is the mooring fee for a yacht?", "--jobs", "1", "--max-chars", "600")
    assert asked(web)[:3] == ["/docs/", "/docs/prices/", "/docs/prices/night"] and outcome["visited"] < 10
    (best,) = (one for one in outcome["pages"] if ANSWER in one["text"])
    assert best["passages"][0]["url"].startswith(f"{DOCS}prices/night")
    assert sum(len(one["text"]) for one in outcome["pages"]) <= 600 and "stopped helping" in outcome["notes"][0]


def test_find_gives_every_pages_matches_those_that_only_a_sitemap_names_too(web, tool):
    web[DOCS] = doc("Home", "a", "b")
    web[f"{DOCS}a"], web[f"{DOCS}orphan"] = doc("A", text="E-1042, and e-1042 again."), doc("O", text="See E-1042.")
    web[f"{SITE}/sitemap.xml"] = plain(f"<urlset><url><loc>{DOCS}orphan</loc></url></urlset>", "application/xml")
    outcome = crawl(tool, "--find", "E-1042")
    assert [(one["title"], one["matchCount"]) for one in outcome["pages"]] == [("A", 2), ("O", 1)]
    assert (outcome["matchCount"], outcome["visited"], outcome["unvisited"]) == (3, 4, 0)
    assert (crawl(tool, "--find", "E-9")["matchCount"], crawl(tool, "--find", "E-9")["pages"]) == (0, [])


def chapter(number):
    pager = f'<p><a href="s{number - 1}">Previous</a> | <a rel="next" href="s{min(number + 1, 3)}">Next</a></p>'
    notice = '<p>This manual is for release 4 of the harbour, and <a href="/5/">a newer one</a> is out by now.</p>'
    body = f'{notice}<h1>Section {number}</h1>{PROSE}<p>It ends with fact {number}, and <a href="aside">more</a>.</p>'
    return page(f"<main>{body}{pager}</main>", f"Section {number}")


def test_a_chapter_reads_in_order_without_what_each_page_repeats(web, tool):
    for number in (1, 2, 3):
        web[f"{DOCS}s{number}"] = chapter(number)
    outcome = crawl(tool, "--max-pages", "3", "--max-chars", "0", url=f"{DOCS}s1")
    assert titles(outcome) == ["Section 1", "Section 2", "Section 3"]
    text = "\n".join(one["text"] for one in outcome["pages"])
    assert "fact 3" in text and "Previous" not in text and "release 4" not in text

    size = len(outcome["pages"][0]["text"]) + 300
    first, cut, named = crawl(tool, "--max-pages", "3", "--max-chars", str(size), url=f"{DOCS}s1")["pages"]
    assert (first["truncated"], cut["truncated"], named["text"]) == (False, True, "")
    rest = tool.fetch(cut["url"], "--offset", str(cut["nextOffset"]))["text"]
    assert (cut["text"] + rest).startswith(outcome["pages"][1]["text"])


def test_pages_are_read_side_by_side_where_the_pace_allows(web, tool):
    together = threading.Barrier(3, timeout=15)
    web[DOCS] = doc("Home", "a", "b", "c")
    for name in "abc":
        web[DOCS + name] = lambda _, name=name: [together.wait(), doc(name)][1]
    assert titles(crawl(tool)) == ["Home", "a", "b", "c"]


@pytest.mark.parametrize("start", [f"{SITE}/docs", "https://old.example/", f"{DOCS}intro.html"])
def test_the_folder_is_the_one_that_was_meant(web, tool, start):
    web["https://old.example/"] = redirect(f"{DOCS}intro.html")
    web[f"{SITE}/docs"] = web[f"{DOCS}intro.html"] = doc("Home", "/docs/api/a", "/docs/guide/b", "/blog/c")
    assert crawl(tool, url=start)["visited"] == 3
    assert titles(crawl(tool, "--include", "api/*", url=start)) == ["Home", f"{DOCS}api/a"]


def test_a_map_comes_from_llms_txt_and_sitemaps(web, tool):
    space = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"'
    listed = "".join(f"<url><loc>{url}</loc></url>" for url in (f"{DOCS}b?x=1&amp;y=2", f"{DOCS}a", f"{SITE}/shop"))
    web[f"{SITE}/robots.txt"] = plain(f"Sitemap: {SITE}/all.xml")
    web[f"{SITE}/all.xml"] = plain(
        f"<sitemapindex {space}><sitemap><loc>{SITE}/1.xml.gz</loc></sitemap></sitemapindex>", "text/xml"
    )
    web[f"{SITE}/1.xml.gz"] = plain(gzip.compress(f"<urlset {space}>{listed}</urlset>".encode()), "application/gzip")
    web[f"{SITE}/llms.txt"], web[DOCS] = plain("# Site\n\n- [Anchors](/docs/a): how to drop one\n"), doc("Home")
    assert crawl(tool, "--map")["urls"] == [
        {"url": DOCS, "title": "Home"},
        {"url": f"{DOCS}a", "title": "Anchors"},
        {"url": f"{DOCS}b?x=1&y=2", "title": None},
    ]


def test_else_a_map_comes_from_links_and_keeps_to_its_budget(web, tool):
    web[DOCS] = doc("Home", *TOPICS)
    outcome = crawl(tool, "--map", "--max-pages", "1")
    assert outcome["urls"][1:] == [{"url": DOCS + path, "title": label} for path, label in TOPICS]
    assert "pages" not in outcome and "may have more" in outcome["notes"][0]
    short = crawl(tool, "--map", "--max-pages", "1", "--max-chars", "100", "--focus", "subject 57")
    assert short["urls"][0]["title"] == "Subject 57" and "59 more" in short["notes"][0]


def test_killed_twice_a_crawl_writes_each_page_once_and_asks_again_only_for_what_was_in_hand(web, tool, tmp_path):
    out = tmp_path / "pages.jsonl"
    web[DOCS] = doc("Home", "p1")
    for number in range(1, 41):
        web[f"{DOCS}p{number}"] = doc(f"Page {number}", *(f"p{n}" for n in (2 * number, 2 * number + 1) if n <= 40))
    flags = ("--out", out, "--max-pages", "100")
    for lines in (8, 22):
        with tool.start("crawl", DOCS, "--max-age", "0", *flags) as running:
            wait_until(lambda lines=lines: out.exists() and out.read_bytes().count(b"\n") >= lines, 60)
            running.kill()
    with out.open("ab") as file:
        file.write(b'{"status": "ok", "ve')
    outcome = crawl(tool, *flags)
    assert (outcome["status"], outcome["visited"], outcome["unvisited"]) == ("ok", 41, 0)
    saved = [json.loads(line) for line in out.read_bytes().splitlines()]
    assert sorted(line["title"] for line in saved) == sorted(["Home", *(f"Page {n}" for n in range(1, 41))])
    assert len(asked(web)) <= 41 + 2 * 4
    assert "Nothing was read" in crawl(tool, *flags)["notes"][0]
    assert verdict(crawl(tool, *flags, url=f"{SITE}/blog/")) == ("usage", "bad_arguments")


def test_a_rerun_tries_again_what_may_succeed(web, tool, tmp_path):
    web[DOCS], web[f"{DOCS}a"], web[f"{DOCS}gone"] = doc("Home", "a", "gone"), plain("Oops"), None
    web.routes[f"{DOCS}a"].status = 500
    assert verdict(crawl(tool, "--out", tmp_path / "out")) == ("failed", "unfinished")
    web[f"{DOCS}a"] = doc("A")
    web.seen.clear()
    assert crawl(tool, "--out", tmp_path / "out")["status"] == "ok" and asked(web) == ["/docs/a"]


def test_both_clients_crawl_inside_a_running_loop(web, tool, monkeypatch):
    web[DOCS] = doc("Home", "a")
    for name, value in tool.env.items():
        monkeypatch.setenv(name, value)

    async def both():
        return Client().crawl(DOCS, max_age=0), await AsyncClient().crawl(DOCS, map=True, max_age=0)

    read, mapped = asyncio.run(both())
    assert [one.url for one in read.pages] == [one.url for one in mapped.urls] == [DOCS, f"{DOCS}a"]
