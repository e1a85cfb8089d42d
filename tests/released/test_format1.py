"""What version 0.1.0 stored and printed. `format1/` was written by that release."""

import json
import shutil
import time
from pathlib import Path

from tests.standins import pdfs, serps
from tests.standins.engines import BRAVE, GOOGLE, QUERY
from tests.standins.pages import article_page, guard_with_wall
from tests.standins.tool import outcome_of, verdict
from tests.standins.web import Reply

STORED = Path(__file__).with_name("format1")
SITE = "https://site.example"


def restore(profile):
    """As if it had been closed a moment ago."""
    shutil.copytree(STORED / "profile", profile)
    pending, pacing = (json.loads((profile / name).read_text()) for name in ("pending.json", "pacing.json"))
    pending["walled.example"]["at"] = pacing["brave"]["rest_from"] = time.time()
    (profile / "pending.json").write_text(json.dumps(pending))
    (profile / "pacing.json").write_text(json.dumps(pacing))


def test_a_profile_keeps_its_sign_ins_and_cooldowns(web, fresh):
    restore(fresh.profile)
    web["https://shop.example/in"] = lambda request: article_page(f"Welcome, {request.cookies}.")
    assert "member=ada-lives-here" in fresh("fetch", "https://shop.example/in")["text"]
    assert [one["url"] for one in fresh("account")["sites"]] == ["https://shop.example/account"]
    assert verdict(fresh.search("--engine", "brave", QUERY, GSEARCH_COOLDOWN="300")) == ("rate_limited", "cooldown")
    assert json.loads((fresh.profile / "chromesearch.json").read_text()) == {"format": 1}


def test_a_check_that_was_waiting_is_finished_with_its_own_flags(web, fresh, person):
    restore(fresh.profile)
    guard_with_wall(web, "https://walled.example/report", article_page())
    call = fresh.start("verify")
    person.clicks("Check", until=lambda: web.requests("https://walled.example/pass"))
    read = outcome_of(call)
    assert read["verifiedViaHuman"] and 0 < len(read["text"]) <= 300


def test_a_half_finished_batch_resumes(web, tool, tmp_path):
    out = Path(shutil.copy(STORED / "out.jsonl", tmp_path))
    kept = [line for line in out.read_text("utf-8").splitlines()[:-1] if "/busy" not in line]
    web["*"] = article_page()
    tool.start("batch", STORED / "list.txt", "--out", out, "--max-age", "0").communicate()
    assert sorted(request.url for request in web.requests((SITE, GOOGLE))) == [f"{SITE}/busy", f"{SITE}/later"]
    lines = out.read_text("utf-8").splitlines()
    assert lines[:3] == kept
    assert sorted(json.loads(line)["item"] for line in lines) == sorted(
        (STORED / "list.txt").read_text("utf-8").splitlines()
    )


def has(record, names):
    assert set(names.split()) - set(record) == set()


def test_every_documented_field_of_a_search(web, tool):
    hits = [*serps.RESULTS, ("Node.js streams, held", "/goto?url=x", "On nodejs streams.")]
    web["*"], web[BRAVE], web["https://www.google.com/goto"] = article_page(), serps.brave(), Reply(status=429)
    web[GOOGLE] = serps.google(hits, overview=serps.google_overview("<p>So.</p>", [("Docs", SITE)]))
    found = tool.search(QUERY, "--engine", "google,brave", "--fetch-top", "1")
    has(found, "query engine results aiOverview attempts verifiedViaHuman cached fetchedAt pages")
    has(found["results"][-1], "title url snippet date sources unresolved")
    has(found["results"][0]["sources"][0], "engine query rank")
    has(found["aiOverview"], "present text references")
    has(found["aiOverview"]["references"][0], "title url")
    has(found["attempts"][0], "engine status reason")
    web[BRAVE] = Reply(status=429, headers={"Retry-After": "5"})
    has(tool.search(QUERY, "--engine", "brave"), "reason message retryAfterMs attempts")


def test_every_documented_field_of_a_fetch(web, tool):
    web[f"{SITE}/"], web[f"{SITE}/a.pdf"] = article_page(), Reply(pdfs.simple(1), content_type="application/pdf")
    for read in tool.fetch(f"{SITE}/", f"{SITE}/a.pdf")["pages"]:
        has(read, "url finalUrl httpStatus kind title byline published siteName text textLength offset truncated")
        has(read, "nextOffset file images pageCount screenshot verifiedViaHuman cached fetchedAt")
    has(tool("fetch", f"{SITE}/", "--outline")["outline"][0], "level title offset")
    has(tool("fetch", f"{SITE}/", "--focus", "ferry")["passages"][0], "offset length")
    has(tool("fetch", f"{SITE}/", "--html"), "html")


def test_every_documented_field_of_the_other_commands(web, fresh):
    restore(fresh.profile)
    web[f"{SITE}/"] = article_page()
    seen = fresh("inspect", f"{SITE}/", "--eval", "1")
    has(seen, "title finalUrl httpStatus bodyPreview console pageErrors networkErrors evalResult screenshot")
    has(fresh("inspect", f"{SITE}/", "--eval", "nothing()"), "evalError")
    has(fresh("verify"), "pending")
    has(account := fresh("account"), "account sites")
    has(account["sites"][0], "site source url since")
    has(fresh("launch"), "running browser profile cooldowns searchesLastHour queue")
    has(fresh("install-browser", "--if-missing"), "browser driver version")
    has(fresh("doctor")["checks"][0], "name ok detail")
    with fresh.start("verify", "--link") as serving:
        has(json.loads(serving.stdout.readline()), "link tunnel expiresInMs")
        serving.terminate()
