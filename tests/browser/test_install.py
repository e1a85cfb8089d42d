"""A loopback mirror with Chrome for Testing's manifests and archive layout. Its programs are shell scripts."""

import json
import os
import subprocess
import time
from pathlib import Path

import pytest

from chromesearch import platforms
from chromesearch.browser.discovery import Versions, any_browser, find_browsers
from chromesearch.browser.driver import find_driver
from chromesearch.outcomes import Problem
from chromesearch.settings import LaunchSettings
from chromesearch.store.profile import Profile
from tests.standins.mirror import PLATFORM, archive, offer_release, running
from tests.standins.pages import FACT, article_page
from tests.standins.tool import outcome_of, verdict, wait_until
from tests.standins.web import Reply

pytestmark = pytest.mark.linux

OLD, NEW = "900.0.1.2", "901.0.3.4"


def stub(version):
    return f"#!/bin/sh\necho Stub {version}\n"


@pytest.fixture
def mirror(loopback, fresh):
    def release(version, host):
        downloads = {}
        for program in ("chrome", "chromedriver"):
            path = f"/{version}/{PLATFORM}/{program}-{PLATFORM}.zip"
            loopback[loopback.origin + path] = Reply(archive(program, stub(version)), content_type="application/zip")
            downloads[program] = [{"platform": PLATFORM, "url": host + path}]
        return {"version": version, "revision": "1", "downloads": downloads}

    google = "https://storage.googleapis.com/chrome-for-testing-public"
    manifests = {
        "last-known-good-versions": {"channels": {"Stable": {"channel": "Stable", **release(NEW, google)}}},
        "latest-versions-per-milestone": {"milestones": {one[:3]: release(one, google) for one in (OLD, NEW)}},
        "known-good-versions": {"versions": [release(one, loopback.origin) for one in (OLD, NEW)]},
    }
    for name, manifest in manifests.items():
        loopback[f"{loopback.origin}/{name}-with-downloads.json"] = json.dumps({"timestamp": "2027", **manifest})
    fresh.env["GSEARCH_MIRROR"] = loopback.origin
    loopback.browser_zip = f"{loopback.origin}/{NEW}/{PLATFORM}/chrome-{PLATFORM}.zip"
    return loopback


def test_two_installs_at_once_download_once_and_keep_modes_and_links(fresh, mirror):
    first, second = map(outcome_of, [fresh.start("install-browser") for _ in range(2)])
    assert (first["version"], first["browser"]) == (NEW, second["browser"])
    assert len(mirror.requests(mirror.browser_zip)) == 1
    assert subprocess.check_output([first["driver"]], text=True) == f"Stub {NEW}\n"
    assert Path(first["browser"]).with_name("Current").is_symlink()
    assert fresh("install-browser", "--force")["downloaded"] is True
    assert fresh("install-browser", "--if-missing")["browser"] == first["browser"]


def test_a_cut_off_or_interrupted_download_leaves_nothing_and_the_next_one_works(fresh, mirror):
    whole = mirror.routes[mirror.browser_zip]
    mirror[mirror.browser_zip] = Reply(iter([whole.body[:99]]), headers={"Content-Length": len(whole.body)})
    cut_off = fresh("install-browser")
    assert verdict(cut_off) == ("error", "download_failed") and "GSEARCH_MIRROR" in cut_off["message"]
    mirror[mirror.browser_zip] = Reply(delay=30)
    with fresh.start("install-browser") as installing:
        wait_until(lambda: len(mirror.requests(mirror.browser_zip)) == 2)
        installing.kill()
    assert not list((fresh.profile / "browsers").glob("9*"))
    mirror[mirror.browser_zip] = whole
    assert fresh("install-browser")["version"] == NEW


def test_an_archive_that_links_out_of_its_folder_is_refused(fresh, mirror):
    mirror[mirror.browser_zip] = Reply(archive("chrome", stub(NEW), link="../../.."))
    assert fresh("install-browser")["reason"] == "download_failed"


def test_downloads_go_through_the_proxy(web, fresh, mirror):
    web.routes |= {url.replace(mirror.origin, "http://mirror.example"): reply for url, reply in mirror.routes.items()}
    assert fresh("install-browser", GSEARCH_MIRROR="http://mirror.example/")["version"] == NEW


def test_an_installed_browser_is_preferred_and_reads_a_page(web, fresh, mirror):
    version = subprocess.check_output(["chromedriver", "--version"], text=True).split()[1]
    chrome, driver = archive("chrome", running("chromium")), archive("chromedriver", running("chromedriver"))
    offer_release(mirror, version, chrome=chrome, chromedriver=driver)
    installed = fresh("install-browser")
    web["https://site.example/"] = article_page()
    assert FACT in fresh.fetch("https://site.example/")["text"]
    assert fresh("launch", "--status")["browser"]["path"] == installed["browser"]


@pytest.mark.parametrize("downloader", ["ours", "selenium manager"])
def test_r22_the_driver_follows_the_installed_browser(mirror, tmp_path, monkeypatch, downloader):
    monkeypatch.setenv("SE_DRIVER_MIRROR_URL", f"{mirror.origin}/")
    browser, profile = tmp_path / "chrome", Profile(tmp_path, tmp_path)
    settings = LaunchSettings(mirror=mirror.origin if downloader == "ours" else None)

    def driver_version():
        versions = Versions(profile)
        driver = find_driver(next(find_browsers(str(browser), tmp_path, versions)), settings, profile, versions)
        return subprocess.check_output([driver.path], text=True).split()[1]

    for version in (OLD, NEW):
        browser.write_text(stub(version))
        browser.chmod(0o755)
        assert driver_version() == version
        asked = len(mirror.seen)
        assert (driver_version(), len(mirror.seen)) == (version, asked)


@pytest.mark.parametrize(("variable", "reason"), [("CHROME_PATH", "no_browser"), ("CHROMEDRIVER_PATH", "no_driver")])
def test_a_wrong_path_is_a_clear_error(fresh, variable, reason):
    failure = fresh.fetch("https://site.example/", **{variable: "/nowhere/chrome"})
    assert verdict(failure) == ("error", reason) and f"{variable} names /nowhere/chrome" in failure["message"]


def test_a_browser_with_no_usable_sandbox_gets_the_fix(fresh, tmp_path):
    version = subprocess.check_output(["chromedriver", "--version"], text=True).split()[1]
    browser = tmp_path / "chrome"
    browser.write_text(
        f'#!/bin/sh\n[ "$1" = --version ] && echo {version} && exit\necho "No usable sandbox!" >&2\nexit 1\n'
    )
    browser.chmod(0o755)
    assert verdict(fresh("launch", "--chrome", browser)) == ("error", "no_sandbox")


def test_other_tools_caches_come_last_and_newest_first(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    folders = ["puppeteer/chrome/linux-99.0.0.0", "puppeteer/chrome/linux-100.0.0.0", "ms-playwright/chromium-1200"]
    for number, folder in enumerate(folders):
        program = tmp_path / ".cache" / folder / "chrome-linux64/chrome"
        program.parent.mkdir(parents=True)
        program.write_text(stub(f"90{number}.0.0.0"))
        program.chmod(0o755)
    found = list(find_browsers(None, tmp_path, Versions(Profile(tmp_path, tmp_path))))
    assert [browser.major for browser in found[-3:]] == ["901", "900", "902"] and len(found) > 3


def plant(profile, version, days_old):
    program = profile / f"browsers/{version}/chrome-{PLATFORM}/chrome"
    program.parent.mkdir(parents=True)
    program.write_text(stub(version))
    program.chmod(0o755)
    os.utime(program.parents[1], (time.time() - days_old * 86_400,) * 2)
    return program


def test_a_newer_system_browser_outranks_an_installed_one(fresh):
    plant(fresh.profile, "140.0.0.1", 1)
    assert "/browsers/" not in fresh("install-browser", "--if-missing")["browser"]


def test_an_installed_browser_is_renewed_when_it_is_next_started(fresh, mirror):
    plant(fresh.profile, OLD, 40)
    assert NEW in fresh("launch")["message"]  # which is a stub, and does not start
    assert fresh("install-browser")["downloaded"] is False


def test_an_installed_browser_that_is_still_the_newest_is_not_downloaded_again(fresh, mirror):
    program = plant(fresh.profile, NEW, 100)
    assert (fresh("install-browser")["downloaded"], mirror.requests(mirror.browser_zip)) == (False, [])
    assert program.parents[1].stat().st_mtime > time.time() - 600


def test_an_old_installed_browser_that_cannot_be_renewed_is_refused(fresh, loopback):
    plant(fresh.profile, OLD, 100)
    assert verdict(fresh("launch", GSEARCH_MIRROR=loopback.origin)) == ("error", "browser_outdated")


def test_a_chrome_that_is_too_old_is_refused_if_named_and_passed_over_if_found(fresh, tmp_path, monkeypatch):
    old = plant(tmp_path, "132.0.6834.83", 1)
    refused = fresh("launch", "--chrome", old)
    assert verdict(refused) == ("error", "browser_outdated") and "132.0.6834.83, and 133 or later" in refused["message"]
    profile = Profile(tmp_path, tmp_path)
    assert old not in [browser.path for browser in find_browsers(None, tmp_path, Versions(profile))]
    monkeypatch.setattr(platforms, "system_browsers", list)
    monkeypatch.setattr(os, "environ", {"PATH": "", "HOME": str(tmp_path)})
    with pytest.raises(Problem, match="133 or later"):
        next(find_browsers(None, tmp_path, Versions(profile)))
    assert any_browser(None, profile) is None  # so `make setup` downloads one
