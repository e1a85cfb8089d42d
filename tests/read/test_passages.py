import pytest
from PIL import Image

from tests.standins.pages import FACT, NAV, PROSE, page
from tests.standins.web import Reply

URL = "https://manual.example/guide"
LINKED = "".join(
    f'<p>Pier {n} is run by <a href="https://ports.example/a/long/address/{n}">its own pilots</a>, who keep a log of '
    "every crossing of the sound and of the state of the tide.</p>"
    for n in range(40)
)
MANUAL = page(
    f'{NAV}<main><h1>Guide</h1>{PROSE}<h2 id="settings">Settings</h2><dl>'
    f'<dt id="delay">commit_delay</dt><dd><p>Waits before a flush.</p>{PROSE}</dd>'
    f'<dt id="buffer">wal_buffer</dt><dd>{PROSE}<p>The default is <code>256kB</code>, or else error E42.</p></dd></dl>'
    f'<h2 id="piers">Piers</h2>{LINKED}<p><a name="total"></a>{FACT} Error E42 means fog.</p></main>'
)


@pytest.fixture(autouse=True)
def _manual(web):
    web[URL] = MANUAL


def test_a_passage_is_labelled_citable_and_no_dead_end(tool):
    read = tool.fetch(URL, "--focus", "default of wal_buffer", "--max-chars", "400")
    assert read["text"].startswith("## Settings > wal_buffer\n\n") and "`256kB`" in read["text"]
    assert (read["truncated"], read["nextOffset"]) == (True, None)
    passage = read["passages"][-1]
    assert (passage["heading"], passage["url"]) == ("Guide > Settings > wal_buffer", f"{URL}#buffer")
    assert "256kB" in tool("fetch", URL, "--offset", passage["offset"])["text"][: passage["length"]]


def test_find_counts_every_match_and_says_when_there_is_none(tool):
    read = tool.fetch(URL, "--find", "error e42")
    assert (read["matchCount"], read["truncated"]) == (2, False)
    assert [passage["heading"] for passage in read["passages"]] == ["Guide > Settings > wal_buffer", "Guide > Piers"]
    none = tool("fetch", URL, "--find", "ports.example/a")
    assert (none["matchCount"], none["text"], "--links" in none["notes"][0]) == (0, "", True)


def test_find_reads_on_with_its_flags_unchanged(tool):
    asked = "fetch", URL, "--find", "its own pilots", "--max-chars", "2000"
    parts = [tool(*asked, "--max-age", "0")]
    while parts[-1]["truncated"]:
        parts.append(tool(*asked, "--offset", parts[-1]["nextOffset"]))
    text = "".join(part["text"] for part in parts)
    assert text.count("its own pilots") == parts[0]["matchCount"] == 40 and "https:" not in text


@pytest.mark.parametrize("flags", [["--find", " "], ["--find", "a", "--focus", "b"], ["--find", "a", "--outline"]])
def test_find_refuses_what_makes_no_sense(tool, flags):
    assert tool("fetch", URL, *flags)["status"] == "usage"


def test_several_urls_share_one_budget_and_a_page_with_no_passage_says_so(web, tool):
    web[other := "https://manual.example/other"] = page(
        "<main>" + "<p>Report 1 is on bread and cheese.</p>" * 30 + "</main>"
    )
    pages = tool.fetch(other, URL, "--focus", "passengers in June", "--max-chars", "600")["pages"]
    assert FACT in pages[1]["text"] and len(pages[1]["text"]) <= 600
    assert (pages[0]["text"], pages[0]["passages"], "no passage" in pages[0]["notes"][0]) == ("", [], True)
    assert tool("fetch", other, URL, "--find", "Report 1 ")["matchCount"] == 33


def test_a_question_that_nothing_matches_gets_the_opening(tool):
    read = tool.fetch(URL, "--focus", "xyzzy", "--max-chars", "500")
    assert read["text"].startswith("# Guide") and "No word of the question" in read["notes"][0]


def test_plain_parts_fill_the_budget_join_exactly_and_keep_the_pages_offsets(tool):
    whole = tool.fetch(URL, "--plain", "--max-chars", "0")["text"]
    assert "run by its own pilots, who" in whole
    parts = [tool("fetch", URL, "--plain", "--max-chars", "3000")]
    while parts[-1]["nextOffset"]:
        parts.append(tool("fetch", URL, "--plain", "--max-chars", "3000", "--offset", parts[-1]["nextOffset"]))
    assert "".join(part["text"] for part in parts) == whole
    assert all(2700 < len(part["text"]) <= 3000 for part in parts[:-1])
    assert tool("fetch", URL, "--offset", parts[-1]["offset"])["text"][:10] == parts[-1]["text"][:10]


def test_links_come_once_each_with_the_navigation(web, tool):
    links = tool.fetch(URL, "--links")["links"]
    assert (len(links), links[0]) == (65, {"text": "Part 0 of the site", "url": "https://manual.example/part0"})
    web[f"{URL}.md"] = Reply("[One](a.md), [again](a.md) and [up](#top).", content_type="text/markdown")
    assert tool.fetch(f"{URL}.md", "--links")["links"] == [{"text": "One", "url": "https://manual.example/a.md"}]


def test_the_outline_lists_definitions(tool):
    read = tool.fetch(URL, "--outline")
    assert [(entry["level"], entry["title"]) for entry in read["outline"]] == [
        (1, "Guide"),
        (2, "Settings"),
        (3, "commit_delay"),
        (3, "wal_buffer"),
        (2, "Piers"),
    ]
    assert (read["truncated"], read["nextOffset"]) == (False, None)


def test_a_long_outline_comes_in_parts_that_fit_the_output(web, tool):
    web[URL] = Reply("".join(f"## Chapter {n}\n\nText.\n\n" for n in range(1500)), content_type="text/markdown")
    parts = [tool.fetch(URL, "--outline")]
    while parts[-1]["truncated"]:
        parts.append(tool("fetch", URL, "--outline", "--offset", parts[-1]["nextOffset"]))
    assert [entry["title"] for part in parts for entry in part["outline"]] == [f"Chapter {n}" for n in range(1500)]
    assert all(len(str(part)) < 40_000 for part in parts)


def test_fragments_start_at_their_place_and_share_one_load(web, tool):
    fragments = "piers", "buffer", "total", ":~:text=waits%20before", "nowhere"
    *found, missed = tool.fetch(*(f"{URL}#{name}" for name in fragments))["pages"]
    whole = tool("fetch", URL, "--max-chars", "0")["text"]
    assert [one["text"][:9] for one in found] == ["## Piers\n", "wal_buffe", FACT[:9], "Waits bef"]
    assert all(whole.startswith(one["text"], one["offset"]) and "notes" not in one for one in found)
    assert (missed["offset"], missed["url"], "#nowhere" in missed["notes"][0]) == (0, f"{URL}#nowhere", True)
    assert len(web.requests(URL)) == 1


def test_on_a_page_with_scripts_only_a_fragment_that_names_nothing_is_loaded_again(web, tool):
    web[URL] = MANUAL.replace("</body>", "<script>addEventListener('click', () => {})</script></body>")
    tool.fetch(f"{URL}#piers")
    assert tool("fetch", f"{URL}#delay")["text"].startswith("commit_delay") and len(web.requests(URL)) == 1
    assert "#nowhere was not found" in tool.fetch(f"{URL}#nowhere")["notes"][0]


@pytest.mark.parametrize("route", ["/tides", "!/tides", "tides"])
def test_a_hash_route_is_loaded_as_it_is(web, tool, route):
    draw = "const draw = () => { app.innerHTML = `<p>Showing ${location.hash || 'home'}. </p>`.repeat(40) }"
    web[URL] = page(f'<main id="app"></main><script>{draw}; draw(); addEventListener("hashchange", draw)</script>')
    read = tool.fetch(f"{URL}#{route}")
    assert f"Showing #{route}." in read["text"] and "notes" not in read
    assert "Showing home." in tool.fetch(URL)["text"]


def test_a_source_file_has_no_headings_and_keeps_its_brackets(web, tool):
    source = "# Sends it\n" + "wait()\n" * 200 + "handlers[0](/x/)\n"
    web[f"{URL}.js"] = Reply(source, content_type="text/plain")
    read = tool.fetch(f"{URL}.js", "--find", "[0](/x/)")
    assert "handlers[0](/x/)" in read["text"] and "heading" not in read["passages"][0]


@pytest.mark.parametrize("script", ["", "<script>setInterval(() => fetch('/beat'), 300)</script>"])
def test_a_selector_that_matches_no_text_says_how_to_see_it(web, tool, script):
    web[URL] = page(f"<main>{PROSE}</main>{script}", head='<link rel="next" href="/two">')
    read = tool.fetch(URL, "--selector", "link[rel=next]")
    assert (read["reason"], "--html" in read["message"]) == ("no_text", True)
    assert 'href="/two"' in tool.fetch(URL, "--selector", "link[rel=next]", "--html")["html"]


def test_a_screenshot_shows_the_selected_element(web, tool):
    web[URL] = page(f'{LINKED}<div id="chart" style="width:300px;height:120px;background:#f00"></div>{LINKED}')
    with Image.open(tool.fetch(URL, "--selector", "#chart", "--screenshot")["screenshot"]) as picture:
        assert (picture.size, picture.convert("RGB").getpixel((150, 60))) == ((300, 120), (255, 0, 0))
