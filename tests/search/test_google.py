import json
from pathlib import Path

import pytest

from tests.standins import serps
from tests.standins.engines import GOOGLE, GOTO, QUERY, SORRY, URLS, challenge_google, numbered, tried, urls_of
from tests.standins.pages import FACT, article_page, page
from tests.standins.tool import verdict
from tests.standins.web import Reply, redirect

SOURCES = [("Stream docs", "https://nodejs.example/api/stream.html")]


@pytest.fixture
def google(tool):
    return lambda *arguments: tool.search("--engine", "google", *arguments)


def test_results_come_in_order_with_the_overview_and_without_ads_or_panels(web, google):
    overview = serps.google_overview("<p>Streams move data in pieces.</p>", SOURCES)
    web[GOOGLE] = serps.google(ads=serps.ADS, questions=numbered([9]), overview=overview)
    found = google("nodejs", "streams")
    assert (found["query"], found["engine"], urls_of(found)) == (QUERY, "google", URLS)
    assert found["aiOverview"] == {
        "present": True,
        "text": "Streams move data in pieces.",
        "references": [{"title": "Stream docs", "url": SOURCES[0][1]}],
    }
    assert google(QUERY, "--no-ai-overview")["aiOverview"] is None


def test_an_overview_that_arrives_late_and_in_pieces_is_whole(web, google):
    pieces = [serps.google_overview("<p>First.</p>"), serps.google_overview("<p>First.</p><p>Second.</p>", SOURCES)]
    script = f"{json.dumps(pieces)}.forEach((html, n) => setTimeout(() => box.innerHTML = html, 400 * (n + 1)))"
    web[GOOGLE] = serps.google(overview=f'<div id="box">{serps.google_overview()}</div><script>{script}</script>')
    overview = google(QUERY)["aiOverview"]
    assert (overview["text"], len(overview["references"])) == ("First.\n\nSecond.", 1)


def test_a_captcha_gives_exit_2_and_a_screenshot_and_never_the_users_address(web, tool, google):
    challenge_google(web)
    found = google(QUERY)
    assert verdict(found) == ("verification_required", "captcha")
    assert Path(found["screenshot"]).read_bytes().startswith(b"\x89PNG")
    assert serps.USER_IP not in json.dumps(found) + (tool.profile / "keeper.log").read_text()


def test_a_search_for_captcha_is_not_a_captcha(web, google):
    web[GOOGLE] = serps.google([("Unusual traffic CAPTCHA", "https://a.example/sorry/index", "Not a robot: captcha.")])
    assert urls_of(google("captcha")) == ["https://a.example/sorry/index"]


def test_consent_is_refused(web, google):
    consent = "https://consent.google.com"
    web[GOOGLE] = lambda _: serps.google() if web.requests(f"{consent}/save") else redirect(f"{consent}/m")
    web[f"{consent}/m"] = serps.google_consent()
    web[f"{consent}/save"] = redirect(f"{GOOGLE}?q=x")
    assert urls_of(google(QUERY)) == URLS
    assert [b"set_eom=true" in request.body for request in web.requests(f"{consent}/save")] == [True]


def test_a_script_gate_that_moves_on_is_followed(web, google):
    web[GOOGLE] = lambda request: serps.google() if "sei" in request.query else serps.google_script_gate("?q=x&sei=1")
    assert urls_of(google(QUERY)) == URLS


def test_r2_verifying_your_request_is_a_challenge_and_is_not_cached(web, tool):
    web[GOOGLE] = serps.google_verifying()
    assert tool("search", "--engine", "google", "r2 nodejs streams")["status"] == "verification_required"
    web[GOOGLE] = serps.google()
    assert tool("search", "--engine", "google", "r2 nodejs streams")["cached"] is False


def test_no_results_needs_the_engine_to_say_so(web, google):
    web[GOOGLE] = serps.google_no_results()
    assert google("qzxv")["status"] == "no_results"
    web[GOOGLE] = page(f"<p>A new layout, for ada@mail.example at {serps.USER_IP}.</p>")
    found = google(QUERY)
    saved = Path(found["savedPage"]).read_text()
    assert verdict(found) == ("failed", "unrecognised_page")
    assert ("new layout" in saved, serps.USER_IP in saved, "ada@" in saved) == (True, False, False)


def test_r1_goto_links_are_resolved_without_loading_their_targets(web, google):
    answers = {
        "a": redirect("https://one.example/a?utm_source=google"),
        "b": serps.script_redirect("https://two.example/b?x=1&y=2"),
        "c": Reply(status=429),
    }
    web[GOTO] = lambda request: answers[request.query["url"]]
    results = [(f"Node.js streams {token}", f"/goto?url={token}", "On nodejs streams.") for token in "cabd"]
    web[GOOGLE] = serps.google(results, overview=serps.google_overview("<p>So.</p>", [("B", "/goto?url=b")]))
    found = google(QUERY, "--max", "3")
    assert urls_of(found) == [f"{GOTO}?url=c", "https://one.example/a", "https://two.example/b?x=1&y=2"]
    assert [hit.get("unresolved") for hit in found["results"]] == [True, None, None]
    assert found["aiOverview"]["references"] == [{"title": "B", "url": "https://two.example/b?x=1&y=2"}]
    assert [request.query["url"] for request in web.requests(GOTO)] == ["c", "a", "b"]
    assert not web.requests("https://one.example") + web.requests("https://two.example")


def test_a_goto_link_that_leads_to_sorry_is_a_challenge(web, google):
    web[GOOGLE] = serps.google([("Node.js streams", "/goto?url=a", "On nodejs streams.")])
    web[GOTO], web[SORRY] = redirect(SORRY), Reply(serps.google_challenge(), 429)
    assert tried(google(QUERY)) == [("google", "captcha")]


def test_r5_more_than_ten_results_come_by_paging_and_a_shortfall_is_explained(web, google):
    first = serps.google(numbered(range(10)), next_link="/search?q=x&start=10")
    web[GOOGLE] = lambda request: serps.google(numbered(range(9, 17))) if "start" in request.query else first
    found = google(QUERY, "--max", "20")
    assert urls_of(found) == [url for _, url, _ in numbered(range(17))]
    assert "17 of 20" in found["notes"][0]


def test_controls_reach_the_engine_and_sites_are_enforced(web, google):
    web[GOOGLE] = serps.google()
    found = google(QUERY, "--since", "week", "--gl", "de", "--hl", "fr", "--exclude-site", "blog.example")
    asked = web.requests(GOOGLE)[0].query
    assert (asked["q"], asked["tbs"], asked["gl"], asked["hl"]) == (f"{QUERY} -site:blog.example", "qdr:w", "de", "fr")
    assert urls_of(found) == [URLS[0], URLS[2]]


def test_fetch_top_spends_one_budget_on_the_answer_and_reports_a_failed_page(web, google):
    web[GOOGLE] = serps.google([(f"Ferry passengers {n}", f"https://site{n}.example/", "Ferry.") for n in range(3)])
    filler = "".join(f"<p>Note {n} is about the weather on the coast, and nothing else.</p>" for n in range(200))
    web["https://site0.example/"] = page(f"<article><h1>Notes</h1>{filler}<p>{FACT}</p></article>")
    web["https://site2.example/"] = article_page("Nothing.")
    pages = google("ferry passengers in June", "--fetch-top", "3", "--fetch-max-chars", "600")["pages"]
    assert [one["status"] for one in pages] == ["ok", "failed", "ok"]
    assert FACT in pages[0]["text"]
    assert sum(len(one.get("text", "")) for one in pages) <= 1800


def test_fetch_top_spends_8000_characters_in_all_by_default(web, google):
    web[GOOGLE] = serps.google([(f"Ferry times {n}", f"https://site{n}.example/", "Ferry.") for n in range(3)])
    for site in range(3):
        notes = "".join(f"<p>Ferry {site}-{n} keeps to its times, whatever the weather.</p>" for n in range(300))
        web[f"https://site{site}.example/"] = page(f"<article>{notes}</article>")
    texts = [one["text"] for one in google("ferry times", "--fetch-top", "3")["pages"]]
    assert all(texts) and 6000 < sum(map(len, texts)) <= 8000


def with_everything():
    top = (
        serps.google_respelled(QUERY, "nodjes streams")
        + serps.google_featured("Streams are <b>lazy</b>.")
        + serps.google_stories([("Big news", "https://daily.example/1", "")])
        + serps.google_questions(["What is a stream?"])
    )
    missing = "carry data.</span></div></div><div><span>Missing:</span> <s>streams</s> <s>$20</s>"
    return serps.google(top=top).replace("carry data.</span></div>", missing)


def test_googles_own_answers_and_what_it_changed_are_reported(web, google):
    web[GOOGLE] = with_everything()
    found = google("nodjes streams", "--no-ai-overview")
    assert found["correctedQuery"] == QUERY
    assert found["answer"] == {
        "kind": "featured_snippet",
        "text": "Streams are **lazy**.",
        "url": "https://acme.example/leaders",
    }
    assert found["topStories"] == [
        {"title": "Big news", "url": "https://daily.example/1", "source": "The Daily", "date": "3 hours ago"}
    ]
    assert found["relatedQuestions"] == ["What is a stream?"]
    assert found["notes"] == ["Google says that words are missing from some results: 'streams' from 2."]
    web[GOOGLE] = serps.google()
    plain = google(QUERY)
    assert [plain[name] for name in ("correctedQuery", "answer", "topStories", "relatedQuestions")] == [
        None,
        None,
        [],
        [],
    ]


def test_excluded_sites_give_no_answer_and_no_story(web, google):
    web[GOOGLE] = with_everything()
    found = google(QUERY, "--exclude-site", "acme.example", "--exclude-site", "daily.example")
    assert (found["answer"], found["topStories"], urls_of(found)) == (None, [], URLS)


def test_another_querys_correction_is_a_note(web, google):
    web[GOOGLE] = lambda request: serps.google() if request.query["q"] == QUERY else with_everything()
    found = google(QUERY, "--also", "nodjes")
    assert (found["correctedQuery"], found["answer"]) == (None, None)
    assert found["notes"] == [f"google searched for '{QUERY}' in place of 'nodjes'."]


def test_a_person_sees_the_answers_too(web, tool):
    web[GOOGLE] = with_everything()
    text = tool.start("search", "--max-age", "0", "--text", "nodjes streams").communicate()[0].decode()
    assert text.startswith(f"Searched instead for: {QUERY}\n\nFeatured snippet\n\nStreams are **lazy**.")
    assert "- Big news · The Daily · 3 hours ago\n  https://daily.example/1" in text
    assert "People also ask\n\n- What is a stream?" in text


def test_news_is_not_answered_from_the_web_searchs_cache(web, tool):
    web[GOOGLE] = lambda request: serps.google_news() if "tbm" in request.query else serps.google()
    dates = [tool("search", "dated nodejs streams", *flag)["results"][0]["date"] for flag in ([], ["--news"])]
    assert dates == [None, "3 hours ago"]
