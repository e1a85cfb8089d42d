import json
from pathlib import Path

import pytest

from tests.standins.pages import FACT, page
from tests.standins.web import Reply

URL = "https://long.example/"
SECTIONS = "".join(
    f"<h2>Chapter {n}</h2>" + f"<p>Chapter {n} tells of the weather on the coast, at length.</p>" * 50
    for n in range(100)
)
LONG = page(f"<article><h1>Almanac</h1>{SECTIONS}<h2>Ferries</h2><p>{FACT}</p></article>")


@pytest.fixture(autouse=True)
def _long_page(web):
    web[URL] = LONG


def test_r15_parts_join_exactly_with_one_load(web, tool):
    whole = tool.fetch(URL, "--max-chars", "0")["text"]
    web[URL] = page("<p>It has changed since.</p>")
    parts = [tool("fetch", URL)]
    assert (parts[0]["truncated"], parts[0]["textLength"]) == (True, len(whole))
    assert 4000 < len(parts[0]["text"]) <= 8000 < 280_000 < len(whole)
    while parts[-1]["nextOffset"]:
        parts.append(tool("fetch", URL, "--offset", parts[-1]["nextOffset"], "--max-chars", "70000"))
    assert "".join(part["text"] for part in parts) == whole
    assert len(web.requests(URL)) == 1


def test_outline_and_focus_lead_to_the_answer(tool):
    last = tool.fetch(URL, "--outline")["outline"][-1]
    assert tool("fetch", URL, "--offset", last["offset"])["text"].strip() == f"## Ferries\n\n{FACT}"
    focused = tool("fetch", URL, "--focus", "how many passengers did the ferry carry", "--max-chars", "500")["text"]
    assert FACT in focused and len(focused) <= 500


def test_the_default_budget_shrinks_evenly_to_fit_the_output(web, tool):
    web["*"] = page("<article>" + "<p>灯塔看守人在三月记录了四千八百艘船只，并把潮汐写进了日志。</p>" * 500)
    read = tool.fetch(*(f"https://long.example/{n}" for n in range(4)))
    assert 30_000 < len(json.dumps(read, ensure_ascii=False).encode()) <= 40_000
    assert len({(one["nextOffset"], one["truncated"]) for one in read["pages"]}) == 1


def test_under_dsh_any_output_fits_and_the_rest_is_in_a_file(tool, tmp_path, monkeypatch):
    monkeypatch.setattr(tool, "cwd", tmp_path)
    read = tool.fetch(URL, "--max-chars", "0", DSH_SHELL="1")
    whole = json.loads(Path(read["overflowFile"]).read_text())["text"]
    assert len(json.dumps(read)) <= 40_000
    assert read["text"] + tool("fetch", URL, "--offset", read["nextOffset"], "--max-chars", "0")["text"] == whole


def editions(web):
    def edition(_):
        number = len(web.requests(URL))
        return page("<article>" + "".join(f"<p>Edition {number} says that tide {n} was late.</p>" for n in range(300)))

    web[URL] = edition


@pytest.mark.parametrize("flags", [["--screenshot"], ["--html"], ["--max-age", "0", "--max-chars", "500"]])
def test_parts_come_from_one_copy_though_another_call_loaded_the_page_again(web, tool, flags):
    editions(web)
    first = tool.fetch(URL)
    assert "Edition 2" in tool("fetch", URL, *flags)["text"]
    second = tool("fetch", URL, "--offset", first["nextOffset"])
    assert ("Edition 2" in second["text"], "notes" in second) == (False, False)


def test_an_offset_that_two_copies_named_follows_the_later_and_says_so(web, tool):
    editions(web)
    offset = tool.fetch(URL)["nextOffset"]
    assert tool.fetch(URL)["nextOffset"] == offset
    second = tool("fetch", URL, "--offset", offset)
    assert "Edition 2" in second["text"] and "changed between two reads" in second["notes"][0]


def test_the_deadline_never_throws_away_what_was_read(web, tool):
    texts = [f"https://long.example/{n}.txt" for n in range(3)]
    notes = "".join(f"Note {n} tells of the weather on the coast, at length.\n\n" for n in range(150_000))
    web["*"], web["https://dead.example/"] = Reply(notes + FACT, content_type="text/plain"), Reply(delay=60)
    tool.fetch(*texts)
    pages = tool("fetch", *texts, "https://dead.example/", "--focus", "ferry passengers", "--deadline", "2000")["pages"]
    assert [one["status"] for one in pages] == ["ok", "ok", "ok", "failed"]
