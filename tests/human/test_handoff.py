import json
import os
from pathlib import Path

import pytest

from tests.standins import pdfs, serps
from tests.standins.engines import DUCKDUCKGO, QUERY, URLS, challenge_google, urls_of
from tests.standins.pages import FACT, PASS_BUTTON, SLIDER, article_page, guard_with_wall, page
from tests.standins.tool import outcome_of, verdict, wait_until
from tests.standins.web import Reply

URL = "https://walled.example/report"
PASS = "https://walled.example/pass"


def test_a_passed_captcha_gives_the_results_lifts_the_cooldown_and_notifies(web, fresh, person, tmp_path):
    notifier = tmp_path / "notify-send"
    notifier.write_text(f'#!/bin/sh\necho "$@" > {tmp_path}/notified\n')
    notifier.chmod(0o755)
    fresh.env |= {"GSEARCH_COOLDOWN": "300", "PATH": f"{tmp_path}:{os.environ['PATH']}"}
    challenge_google(web, PASS_BUTTON)
    call = fresh.start("search", "--engine", "google", "--verify", QUERY)
    person.clicks("google", until=lambda: web.requests("https://www.google.com/pass"))
    found = outcome_of(call)
    assert (urls_of(found), found["verifiedViaHuman"]) == (URLS, True)
    assert "www.google.com" in (tmp_path / "notified").read_text()
    wait_until(lambda: not person.windows())
    assert fresh("launch", "--kill")["cooldowns"] == {}
    again = fresh.search("--engine", "google", QUERY)
    assert (urls_of(again), again["verifiedViaHuman"]) == (URLS, False)


def test_a_passed_slider_gives_the_pdf_even_to_an_ephemeral_call(web, fresh, person):
    guard_with_wall(web, URL, Reply(pdfs.simple(1), content_type="application/pdf"), SLIDER)
    call = fresh.start("fetch", URL, "--verify", "--ephemeral")
    person.drags("Check", until=lambda: web.requests(PASS))
    read = outcome_of(call)
    assert (read["kind"], read["verifiedViaHuman"]) == ("pdf", True)
    assert [path for path in (fresh.profile / "files").iterdir() if str(path) not in json.dumps(read)] == []
    assert not [path for path in fresh.profile.glob("*.*") if path.is_file() and b"walled.example" in path.read_bytes()]
    assert fresh.fetch(URL)["status"] == "blocked"


def test_a_closed_window_ends_the_wait(web, fresh, person):
    guard_with_wall(web, URL, article_page())
    call = fresh.start("fetch", URL, "--verify")
    person.closes("Check")
    assert verdict(outcome_of(call, 20)) == ("blocked", "window_closed")


def test_at_its_deadline_the_window_stays_and_verify_resumes(web, fresh, person):
    guard_with_wall(web, URL, article_page())
    fresh("launch")
    waiting = fresh.fetch(URL, "--verify", "--deadline", "6000")
    assert (*verdict(waiting), waiting["windowOpen"]) == ("verification_required", "awaiting_person", True)
    person.clicks("Check", until=lambda: web.requests(PASS))
    wait_until(lambda: not person.windows())
    resumed = fresh("verify")
    assert (FACT in resumed["text"], resumed["verifiedViaHuman"], resumed["pending"]) == (True, True, [])


def test_two_callers_share_one_window_while_other_calls_go_on(web, fresh, person):
    guard_with_wall(web, URL, article_page())
    web["https://open.example/"] = article_page()
    calls = [fresh.start("fetch", f"{URL}?{n}", "--verify") for n in range(2)]
    assert all(b"Waiting for the person" in call.stderr.readline() for call in calls)
    person.sees("Check")
    assert FACT in fresh.fetch("https://open.example/")["text"]
    assert len(person.windows()) == 1
    person.clicks("Check", until=lambda: web.requests(PASS))
    assert [outcome_of(call)["verifiedViaHuman"] for call in calls] == [True, True]


def test_several_pages_return_at_once_and_leave_the_walled_one_to_verify(web, fresh, person):
    guard_with_wall(web, URL, article_page())
    web["https://open.example/"] = article_page()
    pages = fresh.fetch("https://open.example/", URL, "--verify")["pages"]
    assert ([one["status"] for one in pages], person.windows()) == (["ok", "blocked"], [])
    fresh("launch", "--kill")
    call = fresh.start("verify")
    person.clicks("Check", until=lambda: web.requests(PASS))
    assert outcome_of(call)["url"] == URL


def test_no_window_opens_for_cron_for_a_denial_or_when_another_engine_answers(web, fresh, person):
    guard_with_wall(web, URL, article_page())
    challenge_google(web)
    web[DUCKDUCKGO] = serps.duckduckgo()
    web["https://denied.example/"] = Reply(page("<h1>Access Denied</h1>Reference #18.86ca2c17.17"), 403)
    assert verdict(fresh.fetch(URL)) == ("blocked", "bot_wall")
    assert verdict(fresh.fetch("https://denied.example/", "--verify")) == ("blocked", "access_denied")
    assert fresh.search(QUERY, "--verify")["engine"] == "duckduckgo"
    assert not person.windows() and fresh("launch", "--status")["pending"] == ["walled.example"]


def test_r23_with_no_display_it_returns_at_once_with_a_screenshot_and_the_next_step(web, tool):
    challenge_google(web)
    found = outcome_of(tool.start("search", "--engine", "google", "--verify", "--max-age", "0", QUERY), 30)
    assert found["status"] == "verification_required" and Path(found["screenshot"]).is_file()
    assert "verify --link" in found["message"] and "exemption" not in json.dumps(found)


@pytest.mark.parametrize(
    "opener",
    ['<a href="{}" target="_blank" STYLE>Terms</a>', "<a onclick=\"window.open('{}')\" STYLE>Terms</a>"],
    ids=["link", "window.open"],
)
def test_a_pop_up_reaches_nothing_and_the_check_goes_on(web, fresh, person, loopback, opener):
    cover = 'id="cover" style="position:fixed;inset:0;z-index:9;background:#eee"'
    gone = (
        "<script>cover.addEventListener('click', () => setTimeout(() => (cover.remove(), fetch('/clicked'))))</script>"
    )
    guard_with_wall(
        web, URL, article_page(), PASS_BUTTON + opener.format(loopback.origin).replace("STYLE", cover) + gone
    )
    call = fresh.start("fetch", URL, "--verify")
    person.clicks("Check", until=lambda: web.requests("https://walled.example/clicked"))
    person.clicks("Check", until=lambda: web.requests(PASS))
    assert (outcome_of(call)["verifiedViaHuman"], loopback.seen) == (True, [])


def test_a_check_that_makes_for_a_private_address_loses_its_window(web, fresh, person, loopback):
    astray = f"<script>onclick = () => setInterval(() => location = '{loopback.origin}', 250)</script>"
    guard_with_wall(web, URL, article_page(), PASS_BUTTON.replace("<button", '<button type="button"') + astray)
    call = fresh.start("fetch", URL, "--verify")
    person.clicks("Check", until=lambda: call.poll() is not None)
    assert verdict(outcome_of(call)) == ("failed", "refused_url")
    wait_until(lambda: not person.windows())
    assert not loopback.seen
