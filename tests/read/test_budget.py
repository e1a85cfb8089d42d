import json
from pathlib import Path

import pytest

from tests.standins.pages import FACT, page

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
