"""Google's encrypted links, when it holds them behind a timed waiting page."""

import pytest

from tests.standins import serps
from tests.standins.engines import BRAVE, DUCKDUCKGO, GOOGLE, GOTO, QUERY, SORRY, Holds, numbered, tried, urls_of
from tests.standins.pages import FACT, article_page
from tests.standins.tool import verdict
from tests.standins.web import Reply, redirect

HITS = numbered(range(6))
TARGETS = [url for _, url, _ in HITS]
LONGER_THAN_A_SEARCH = 9


def serve(web, holds, hits=HITS, sources=(), top=""):
    overview = serps.google_overview("<p>So.</p>", [(url, holds.wrap(url)) for url in sources]) if sources else ""
    web[GOOGLE] = serps.google(hits, wrap=holds.wrap, overview=overview, top=top)
    return holds


@pytest.mark.parametrize("path", ["/goto", "/url"])
def test_holds_run_side_by_side_hits_first_and_none_is_asked_early(web, tool, path):
    holds = serve(web, Holds(web, free=1, seconds=1, path=path), sources=["https://source.example/", TARGETS[3]])
    found = tool.search("--engine", "google", QUERY)
    assert (urls_of(found), found.get("notes")) == (TARGETS, None)
    assert [one["url"] for one in found["aiOverview"]["references"]] == ["https://source.example/", TARGETS[3]]
    assert set(holds.asked[:4]) < set(TARGETS)
    assert (holds.too_soon, len(holds.asked)) == (0, 1 + 2 * 6)
    assert not web.requests("https://www.google.com/pressed") + web.requests("https://site")


def test_a_long_hold_gives_the_site_and_a_note_and_fetch_waits_it_out(web, tool):
    holds = serve(web, Holds(web, seconds=LONGER_THAN_A_SEARCH), HITS[:2])
    web[TARGETS[1]] = article_page()
    found = tool.search("--engine", "google", QUERY)
    assert [(hit["site"], hit["unresolved"]) for hit in found["results"]] == [
        ("site0.example", True),
        ("site1.example", True),
    ]
    assert "2 of these links" in found["notes"][0]
    page = tool.fetch(found["results"][1]["url"])
    assert (page["finalUrl"], FACT in page["text"], holds.too_soon) == (TARGETS[1], True, 0)


def test_a_hold_that_outlasts_the_deadline_fails_and_outlives_the_keeper(web, fresh):
    holds = Holds(web, seconds=300)
    link = f"https://www.google.com{holds.wrap(TARGETS[0])}"
    for _ in range(2):
        held = fresh.fetch(link)
        assert (verdict(held), 200_000 < held["retryAfterMs"] <= 300_000) == (("failed", "link_held"), True)
        fresh("launch", "--kill")
    assert len(holds.asked) == 1


def test_a_link_that_is_held_again_and_again_is_given_up(web, tool):
    web[GOOGLE] = serps.google(HITS[:1], wrap=lambda _: "/goto?url=again")
    web[GOTO] = serps.google_waiting('<meta http-equiv="refresh" content="1">')
    assert tool.search("--engine", "google", QUERY)["results"][0]["unresolved"] is True
    assert len(web.requests(GOTO)) == 3


def test_fetch_top_reads_a_held_hit(web, tool):
    holds = serve(web, Holds(web, seconds=LONGER_THAN_A_SEARCH), HITS[:1])
    web[TARGETS[0]] = article_page()
    found = tool.search("--engine", "google", QUERY, "--fetch-top", "1")
    assert (urls_of(found), FACT in found["pages"][0]["text"], holds.too_soon) == (TARGETS[:1], True, 0)
    assert "notes" not in found


def test_sites_are_held_to_the_one_that_is_shown(web, tool):
    serve(web, Holds(web, seconds=60))
    web[GOOGLE] = web.routes[GOOGLE].replace("https://site5.example › page", "20 comments")
    only = tool.search("--engine", "google", QUERY, "--site", "site2.example")
    assert [hit["site"] for hit in only["results"]] == ["site2.example"]
    assert "left them out" in only["notes"][0]
    without = tool.search("--engine", "google", QUERY, "--exclude-site", "site2.example")
    assert [hit["site"] for hit in without["results"]] == [f"site{n}.example" for n in (0, 1, 3, 4)]
    assert verdict(tool.search("--engine", "google", QUERY, "--site", "other.example")) == ("failed", "link_held")


def test_auto_fills_up_from_the_next_engine_and_keeps_googles_answer(web, tool):
    serve(web, Holds(web, free=1, seconds=60), HITS[:4], top=serps.google_definition("stream", {"noun": ["a flow."]}))
    web[DUCKDUCKGO] = serps.duckduckgo(numbered([1, 9]))
    found = tool.search(QUERY)
    assert tried(found) == [("google", None), ("duckduckgo", None)]
    assert [hit["site"] for hit in found["results"]] == [f"site{n}.example" for n in (0, 1, 9, 2, 3)]
    assert [hit.get("unresolved", False) for hit in found["results"]] == [False, False, False, True, True]
    assert found["answer"]["kind"] == "definition"


def test_the_links_of_answers_and_stories_are_resolved_or_marked(web, tool):
    holds = Holds(web, free=2, seconds=60)
    story = serps.google_stories([("Big news", "https://daily.example/1", "")], holds.wrap)
    serve(web, holds, HITS[:1], top=serps.google_panel("A runtime.", holds.wrap("https://wiki.example/")) + story)
    found = tool("search", "answered nodejs streams")
    assert (found["answer"]["url"], found["topStories"][0]["unresolved"]) == ("https://wiki.example/", True)
    assert tool("search", "answered nodejs streams")["cached"] is False


def test_another_engines_goto_hit_that_leads_to_sorry_is_asked_once_and_rests_google(web, fresh):
    fresh.env["GSEARCH_COOLDOWN"] = "300"
    web[BRAVE] = serps.brave([("Node.js streams", f"{GOTO}?url=a", "On nodejs streams."), *HITS[:2]])
    web[GOTO], web[SORRY] = redirect(SORRY), Reply(serps.google_challenge(), 429)
    for _ in range(2):
        found = fresh.search("--engine", "brave", QUERY, "--fetch-top", "1")
        assert (found["results"][0]["unresolved"], verdict(found["pages"][0])) == (True, ("rate_limited", "cooldown"))
    assert len(web.requests(GOTO)) == 1


def test_a_challenge_at_a_sources_link_leaves_the_hits(web, tool):
    web[GOOGLE] = serps.google(HITS, overview=serps.google_overview("<p>So.</p>", [("Source", "/goto?url=s")]))
    web[GOTO], web[SORRY] = redirect(SORRY), Reply(serps.google_challenge(), 429)
    found = tool.search("--engine", "google", QUERY)
    assert (urls_of(found), found["aiOverview"]["references"][0]["unresolved"]) == (TARGETS, True)


def test_googles_consent_page_is_not_a_links_target(web, tool):
    web[GOOGLE], web[GOTO] = (
        serps.google(HITS[:1], wrap=lambda _: "/goto?url=c"),
        redirect("https://consent.google.com/m"),
    )
    assert tool.search("--engine", "google", QUERY)["results"][0]["unresolved"] is True
