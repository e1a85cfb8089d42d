"""Part of a page, a gate, or another query's hits are never passed off as the answer."""

import json
import threading

import pytest

from tests.standins import serps
from tests.standins.engines import BING, GOOGLE, QUERY, URLS, numbered, urls_of
from tests.standins.tool import verdict
from tests.standins.web import Reply

HORSES = [(f"Horse breeds {n}", f"https://horse{n}.example/", "Ponies and mares.") for n in range(10)]


def halves(html):
    at = html.rindex('<li class="b_algo">', 0, html.index("part 5"))
    return html[:at], html[at:]


def test_a_stylesheet_that_stalls_the_parser_costs_no_hits(web, tool):
    web[BING] = '<link rel="stylesheet" href="/late.css">'.join(halves(serps.bing(numbered(range(10)))))
    web["https://www.bing.com/late.css"] = Reply(content_type="text/css", delay=5)
    found = tool.search("--engine", "bing", "--max", "10", QUERY)
    assert (len(found["results"]), found.get("notes")) == (10, None)


def test_a_page_that_comes_slowly_is_waited_for(web, tool):
    top, rest = halves(serps.bing(numbered(range(10))))

    def slowly():
        yield top.encode()
        threading.Event().wait(1.5)
        yield rest.encode()

    web[BING] = lambda _: Reply(slowly())
    assert len(tool.search("--engine", "bing", "--max", "10", QUERY)["results"]) == 10


def test_a_page_that_never_ends_says_so_and_is_not_cached(web, tool):
    web[BING] = '<script src="/never.js"></script>'.join(halves(serps.bing(numbered(range(10)))))
    web["https://www.bing.com/never.js"] = Reply(content_type="text/javascript", delay=30)
    for _ in range(2):
        found = tool("search", "--engine", "bing", "--max", "10", "--timeout", "4000", "endless nodejs streams")
        assert (len(found["results"]), found["cached"]) == (5, False)
        assert found["notes"] == ["bing's page did not finish loading, so it may have had more results."]


def test_hits_that_google_has_yet_to_fade_in_are_read(web, tool):
    veil = '<div id="rso" style="visibility:hidden;opacity:0">'
    folded = '<div style="display:none"><a href="https://folded.example/"><h3>Folded</h3></a></div>'
    web[GOOGLE] = serps.google().replace('<div id="rso">', veil + folded)
    assert urls_of(tool.search("--engine", "google", QUERY)) == URLS


def test_an_off_topic_later_page_is_left_out(web, tool):
    first = serps.bing(numbered(range(10)), next_link="/search?q=x&first=11")
    web[BING] = lambda request: serps.bing(HORSES) if "first" in request.query else first
    found = tool.search("--engine", "bing", "--max", "20", QUERY)
    assert len(found["results"]) == 10
    assert found["notes"] == ["A later page of bing could not be used (unrelated_results)."]


def test_a_shortfall_is_noted_only_against_a_count_that_was_given(web, tool):
    web[GOOGLE] = serps.google(numbered(range(7)), next_link="/search?q=x&start=10")
    assert "notes" not in tool.search(QUERY)
    assert tool.search(QUERY, "--max", "8")["notes"] == ["7 of 8 results came back. No more could be had."]


def test_pages_that_were_not_read_are_not_said_to_be_lacking(web, tool):
    def one_hit(request):
        start = int(request.query.get("start", 0))
        return serps.google(numbered([start]), next_link=f"/search?q=x&start={start + 1}")

    web[GOOGLE] = one_hit
    assert tool.search(QUERY, "--max", "8")["notes"] == ["google has more pages, but only 4 are read."]


@pytest.mark.parametrize(
    "opens",
    [
        '<meta http-equiv="refresh" content="4;url=/search?q=x&open=1">',
        "<script>setTimeout(() => location.replace('/search?q=x&open=1'), 4000)</script>",
        f"<script>setTimeout(() => wait.outerHTML = {json.dumps(serps.google())}, 1000)</script>",
    ],
    ids=["refresh", "script", "in place"],
)
def test_verifying_your_request_is_waited_out_in_any_language(web, tool, opens):
    web[GOOGLE] = lambda request: serps.google() if "open" in request.query else serps.google_waiting(opens)
    assert urls_of(tool.search("--engine", "google", QUERY)) == URLS
    assert not web.requests("https://www.google.com/pressed")


@pytest.mark.parametrize(
    "head", ["", '<meta http-equiv="refresh" content="1;url=/search?q=x">'], ids=["stays", "reloads"]
)
def test_one_that_does_not_clear_is_left_to_the_person(web, tool, head):
    web[GOOGLE] = serps.google_waiting(head)
    assert verdict(tool.search("--engine", "google", QUERY)) == ("verification_required", "script_gate")
    assert not web.requests("https://www.google.com/pressed")
    assert len(web.requests(GOOGLE)) <= 6
