"""A driven Chrome says of itself what the plain sign-in window says."""

import json
from pathlib import Path

import pytest

from tests.standins.mirror import running
from tests.standins.pages import PASS_BUTTON, page, wall
from tests.standins.tool import outcome_of, wait_until
from tests.standins.web import Reply

SITE, FRAMED = "https://site.example", "https://other.example"
SPEAKERS = ("page", "frame", "worker", "shared", "service")
ASK_FOR_HINTS = {
    "Accept-CH": "Sec-CH-UA-Arch, Sec-CH-UA-Bitness, Sec-CH-UA-Full-Version-List, Sec-CH-UA-Platform-Version"
}
TELL = """async function tell(who) {
  const wanted = ["architecture", "bitness", "formFactors", "fullVersionList", "platformVersion", "uaFullVersion"];
  const { userAgent, platform, languages, webdriver, hardwareConcurrency, plugins } = navigator;
  const said = { userAgent, platform, languages, webdriver, hardwareConcurrency, plugins: plugins?.length };
  said.hints = await navigator.userAgentData.getHighEntropyValues(wanted);
  said.globals = Object.getOwnPropertyNames(self).sort();
  if (who == "page") said.fits = innerHeight < outerHeight && innerWidth <= outerWidth && outerHeight <= screen.height;
  await fetch("/said/" + who, { method: "POST", body: JSON.stringify(said) });
}
"""
SPEAKING = f"""<iframe src="{FRAMED}/"></iframe><script>{TELL} tell("page"); fetch("/until-all-have");
  new Worker("/worker.js"); new SharedWorker("/shared.js"); navigator.serviceWorker.register("/service.js")</script>"""


def heard(web):
    """What each part of the page said, and the headers that it said it with."""
    told = [request for request in web.seen if "/said/" in request.url]
    return {request.url.rpartition("/")[2]: json.loads(request.body) | headers_of(request) for request in told}


def headers_of(request):
    about_the_browser = ("sec-ch-", "user-agent", "accept-language")
    return {
        name.lower(): value for name, value in request.headers.items() if name.lower().startswith(about_the_browser)
    }


def all_heard(web):
    said = wait_until(lambda: len(heard(web)) == len(SPEAKERS) and heard(web), 40)
    assert not [request.url for request in web.seen if "Headless" in str(request.headers)]
    return said


def visit(web, tool, path, *flags, **variables):
    web.seen.clear()
    with tool.start("fetch", SITE + path, "--max-age", "0", *flags, **variables) as call:
        try:
            return all_heard(web)
        finally:
            call.kill()


@pytest.fixture(autouse=True)
def _speaking_site(web):
    web[f"{SITE}/"] = Reply(page("<p>Harbour.</p>" + SPEAKING), headers=ASK_FOR_HINTS)
    # Its first visitor is the headless Chrome, and its second the window.
    in_window = Reply(wall(PASS_BUTTON + SPEAKING).body, 403, headers=ASK_FOR_HINTS)
    web[f"{SITE}/walled"] = lambda _: in_window if web.requests(f"{SITE}/walled")[1:] else wall()
    web[f"{SITE}/until-all-have"] = Reply(delay=40)
    web[f"{FRAMED}/"] = page(f'<script>{TELL} tell("frame")</script>')
    for worker in SPEAKERS[2:]:
        web[f"{SITE}/{worker}.js"] = Reply(f'{TELL} tell("{worker}")', content_type="text/javascript")


def test_pages_frames_workers_and_the_hand_off_window_match_the_sign_in_window(web, fresh, person, tmp_path):
    # A driver that cannot be patched, as Edge's and a snap's are not.
    driver = tmp_path / "chromedriver"
    driver.write_text(running("chromedriver"))
    driver.chmod(0o755)
    fresh.env["CHROMEDRIVER_PATH"] = str(driver)
    headless = visit(web, fresh, "/", "--patient")
    assert fresh("launch", "--status")["browser"]["driverPatched"] is False

    web[f"{SITE}/sign-in"] = page("<p>Harbour.</p>")
    with fresh.start("login", f"{SITE}/sign-in") as login:
        person.sees("Harbour")
        web.seen.clear()
        web[f"{SITE}/sign-in"] = web.routes[f"{SITE}/"]
        person.until(lambda: web.requests(f"{SITE}/sign-in"), "key", "F5")
        plain = all_heard(web)
        web[f"{SITE}/sign-in"] = page("<p>Harbour.</p>")
        fresh("login", "--done")
        outcome_of(login)
    assert plain["page"]["hints"]["fullVersionList"] and plain["page"]["sec-ch-ua-bitness"] and plain["page"]["fits"]
    assert headless == plain

    assert visit(web, fresh, "/walled", "--verify") == plain


@pytest.mark.parametrize("flags", [[], ["--ephemeral"]])
def test_a_second_visit_has_the_same_hints_in_its_workers_and_its_navigation(web, tool, flags):
    first, second = (visit(web, tool, "/", "--patient", *flags) for _ in range(2))
    assert first == second and all(said["hints"]["architecture"] for said in first.values())
    assert flags or headers_of(web.requests(f"{SITE}/")[0]) == headers_of(web.requests(f"{SITE}/said/page")[0])


def test_the_browser_is_asked_once_and_a_user_agent_of_the_users_own_stays(web, fresh):
    fresh("launch")
    record = Path(fresh.profile, "hints.json").stat()
    fresh("launch", "--kill")
    fresh("launch")
    assert Path(fresh.profile, "hints.json").stat().st_mtime_ns == record.st_mtime_ns
    assert list((fresh.profile / "scratch").iterdir()) == []
    assert not [request.url for request in web.seen if "Headless" in str(request.headers)]
    fresh.env["GSEARCH_CHROME_ARGS"] += " --user-agent=Mine/1"
    assert {said["userAgent"] for said in visit(web, fresh, "/", "--patient").values()} == {"Mine/1"}
