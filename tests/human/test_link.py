import http.client
import json
import os
import shutil
from urllib.parse import urlsplit

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains

from tests.standins.pages import FACT, SLIDER, article_page, guard_with_wall
from tests.standins.tool import wait_until
from tests.standins.web import CHROME_ARGS

pytestmark = pytest.mark.linux

URL = "https://walled.example/report"
WORD_BOX = """<script>let word = "";
onkeypress = (event) => document.forms[0].action = "/pass?" + (word += event.key)</script>"""


@pytest.fixture
def own_browser(web):
    """The person's browser, at the far end of the tunnel."""
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    flags = ["--headless", "--window-size=1100,1000", f"--proxy-server={web.origin}", *CHROME_ARGS.split()]
    for flag in flags + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as browser:
        yield browser


def status_of(link, method="GET", **headers):
    parts = urlsplit(link)
    connection = http.client.HTTPConnection(parts.netloc, timeout=10)
    connection.request(method, parts.path, "[]" if method == "POST" else None, headers)
    return connection.getresponse().status


def test_the_person_passes_through_the_link_and_nobody_else_gets_in(web, fresh, own_browser, tmp_path):
    guard_with_wall(web, URL, article_page(), SLIDER + WORD_BOX)
    assert fresh("verify", "--link")["reason"] == "nothing_pending"
    assert fresh.fetch(URL, "--verify")["status"] == "blocked"
    with fresh.start("verify", "--link") as serving:
        try:
            link = json.loads(serving.stdout.readline())["link"]
            origin = link.rsplit("/", 2)[0]
            assert status_of(f"{origin}/{'x' * 43}/") == 403
            assert status_of(link, Host="rebound.example:80") == 403
            assert status_of(link, Origin="https://foreign.example") == 403

            own_browser.get(link)
            picture = own_browser.find_element("tag name", "img")
            wait_until(picture.is_displayed)
            own_browser.save_screenshot(tmp_path / "link.png")
            cookie = "visitor=" + own_browser.get_cookie("visitor")["value"]
            assert status_of(link) == 410
            assert status_of(f"{link}step", "POST", Origin=origin) == 403
            assert status_of(f"{link}step", "POST", Origin="https://foreign.example", Cookie=cookie) == 403
            assert status_of(f"{link}step", "POST", Origin=origin, Cookie=cookie) == 200

            hand = ActionChains(own_browser, duration=30).send_keys("Ok7")
            hand.move_to_element_with_offset(picture, -200, 0).click_and_hold()
            for _ in range(5):
                hand.move_by_offset(70, 0)
            hand.release().perform()
            wait_until(lambda: "passed" in own_browser.find_element("tag name", "h1").text)
            assert serving.wait(20) == 0
        finally:
            serving.terminate()
    assert web.requests("https://walled.example/pass")[0].url.endswith("?Ok7")
    resumed = fresh("verify")
    assert FACT in resumed["text"] and resumed["verifiedViaHuman"]
