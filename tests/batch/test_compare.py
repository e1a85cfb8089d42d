import json

import pytest

from tests.standins import serps
from tests.standins.engines import GOOGLE, QUERY
from tests.standins.pages import article_page
from tests.standins.tool import verdict
from tests.standins.web import Reply

SITE = "https://site.example"


@pytest.fixture
def night(tool, tmp_path):
    """Runs a list, and compares it with the run before."""
    (tmp_path / "0").touch()
    runs = [tmp_path / "0"]

    def night(items, *flags):
        (tmp_path / "list").write_text("\n".join(items))
        runs.append(tmp_path / str(len(runs)))
        process = tool.start("batch", tmp_path / "list", "--compare", runs[-2], "--out", runs[-1], *flags)
        summary = json.loads(process.communicate(timeout=120)[0].splitlines()[-1])
        lines = {line["item"]: line for line in map(json.loads, runs[-1].read_bytes().splitlines())}
        assert sum(summary["changes"].values()) == len(items)
        return [(lines[item]["change"], lines[item].get("diff")) for item in items]

    return night


def test_pages_are_new_the_same_or_changed_with_a_short_diff(web, night):
    urls = [f"{SITE}/{name}" for name in ("same", "price", "gone", "added")]
    web["*"] = article_page("A berth costs 40 crowns.")
    assert night(urls[:3]) == [("new", None)] * 3
    web[urls[1]], web[urls[2]] = article_page("A berth costs 45 crowns."), Reply(status=404)
    assert night(urls) == [
        ("same", None),
        ("changed", "- A berth costs 40 crowns.\n+ A berth costs 45 crowns."),
        ("changed", "- ok\n+ failed http_error 404"),
        ("new", None),
    ]


def test_a_change_past_the_budget_or_in_a_file_is_a_change(web, night):
    urls = [f"{SITE}/page", f"{SITE}/data.bin"]
    web[urls[0]], web[urls[1]] = article_page("It costs 40."), Reply(b"\0\1", content_type="application/x-thing")
    night(urls, "--max-chars", "100")
    assert night(urls, "--max-chars", "100") == [("same", None)] * 2
    web[urls[0]], web[urls[1]] = article_page("It costs 45."), Reply(b"\0\2", content_type="application/x-thing")
    assert [(change, "outside `text`" in diff) for change, diff in night(urls, "--max-chars", "100")] == [
        ("changed", True)
    ] * 2


def test_hits_change_by_coming_and_going_and_not_by_their_order(web, night):
    first, second, third = serps.RESULTS
    web[GOOGLE] = serps.google([first, second])
    night([QUERY])
    web[GOOGLE] = serps.google([second, first])
    assert night([QUERY]) == [("same", None)]
    web[GOOGLE] = serps.google([third, first])
    ((change, diff),) = night([QUERY])
    assert change == "changed"
    assert [[hit["url"] for hit in diff[side]] for side in ("added", "removed")] == [[third[1]], [second[1]]]


@pytest.mark.parametrize("name", ["absent", "list", "out"])
def test_a_wrong_earlier_file_is_refused_before_anything_runs(web, tool, tmp_path, name):
    (tmp_path / "list").write_text(SITE + "\n")
    (tmp_path / "out").touch()
    outcome = tool("batch", tmp_path / "list", "--compare", tmp_path / name, "--out", tmp_path / "out")
    assert verdict(outcome) == ("usage", "bad_arguments") and "--compare" in outcome["message"]
    assert web.requests(SITE) == []
