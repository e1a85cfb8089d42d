"""macOS gives the person's clicks and links to any running copy of their browser's app, so we get out of its way.

An app is known by its layout, so here it is a script that runs the real Chromium.
"""

import subprocess
from pathlib import Path

import pytest

from chromesearch import platforms
from chromesearch.browser import processes
from chromesearch.browser.launcher import Launcher
from chromesearch.settings import LaunchSettings
from chromesearch.store.profile import Profile
from tests.standins.mirror import archive, offer_release, running
from tests.standins.pages import FACT, article_page
from tests.standins.tool import wait_until
from tests.standins.web import CHROME_ARGS

pytestmark = pytest.mark.linux


@pytest.fixture
def app(tmp_path):
    program = tmp_path / "Google Chrome.app/Contents/MacOS/Google Chrome"
    program.parent.mkdir(parents=True)
    program.write_text(running("chromium"))
    program.chmod(0o755)
    return program


def test_chrome_for_testing_is_another_app():
    names = ("Google Chrome", "Microsoft Edge", "Google Chrome for Testing")
    apps = [Path(f"/Applications/{name}.app/Contents/MacOS/{name}") for name in names]
    assert list(map(platforms.is_everyday_app, [*apps, Path("/usr/bin/chromium")])) == [True, True, False, False]


def test_the_persons_app_is_let_go_soon_after_each_call_and_doctor_says_why(web, fresh, app):
    web["*"], fresh.env["CHROME_PATH"] = article_page(), str(app)
    assert "install-browser" in next(one for one in fresh("doctor")["checks"] if one["name"] == "own app")["detail"]
    wait_until(lambda: fresh("launch", "--status")["browser"] is None, 15)
    assert FACT in fresh.fetch("https://site.example/")["text"]
    assert not (fresh.profile / "browsers").exists()  # the user chose this one


@pytest.mark.parametrize("downloaded_one_works", [True, False])
def test_a_browser_of_our_own_is_fetched_meanwhile_and_used_though_it_is_older(
    web, loopback, app, tmp_path, monkeypatch, downloaded_one_works
):
    major = subprocess.check_output(["chromedriver", "--version"], text=True).split()[1].partition(".")[0]
    version, then = f"{major}.0.0.0", running("chromium") if downloaded_one_works else "exit 1"
    chrome = archive("chrome", f'#!/bin/sh\n[ "$1" = --version ] && echo {version} && exit\n{then}')
    offer_release(loopback, version, chrome=chrome, chromedriver=archive("chromedriver", running("chromedriver")))
    monkeypatch.setattr(platforms, "system_browsers", lambda: [app])
    settings = LaunchSettings(proxy=web.origin, mirror=loopback.origin, chrome_args=tuple(CHROME_ARGS.split()))

    def started_browser():
        session = Launcher(settings, Profile(tmp_path, tmp_path)).start("web", None, lambda: None)
        processes.kill(processes.family(session.driver))
        session.end()
        return Path(session.facts.path)

    assert started_browser() == app
    (ours,) = wait_until(lambda: list(tmp_path.glob("browsers/[0-9]*/chrome-*/chrome")))
    assert started_browser() == (ours if downloaded_one_works else app)
