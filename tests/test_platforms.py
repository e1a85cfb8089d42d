from pathlib import Path

import pytest

from chromesearch import platforms
from chromesearch.browser import flags
from chromesearch.settings import LaunchSettings


def test_each_system_looks_in_its_own_places_chrome_first():
    windows = platforms.system_browsers("win32", {"PROGRAMFILES": "C:/P", "LOCALAPPDATA": "C:/L"})
    assert windows[0] == Path("C:/P/Google/Chrome/Application/chrome.exe")
    assert Path("C:/L/Microsoft/Edge/Application/msedge.exe") in windows
    assert platforms.system_browsers("darwin")[0] == Path(
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"
    )
    assert platforms.tool_caches("win32", {"LOCALAPPDATA": "C:/L"})[1][0] == Path("C:/L/ms-playwright")


@pytest.mark.parametrize(
    ("system", "machine", "name"),
    [
        ("linux", "x86_64", "linux64"),
        ("linux", "aarch64", "linux-arm64"),
        ("darwin", "arm64", "mac-arm64"),
        ("win32", "ARM64", "win64"),
    ],
)
def test_download_platforms(system, machine, name):
    assert platforms.download_platform(system, machine) == name


def test_windows_reads_the_version_from_the_folder(tmp_path):
    for name in ("99.0.1.2", "156.0.1.2", "SetupMetrics"):
        (tmp_path / name).mkdir()
    assert platforms.version_without_running(tmp_path / "chrome.exe", "win32") == "156.0.1.2"
    assert platforms.version_without_running(tmp_path / "chromedriver.exe", "win32") is None


def test_a_screen_is_a_display_on_linux_and_the_absence_of_ssh_elsewhere():
    assert [platforms.has_display(one, "linux") for one in ({}, {"WAYLAND_DISPLAY": "w"})] == [False, True]
    assert [platforms.has_display(one, "darwin") for one in ({}, {"SSH_CONNECTION": "s"})] == [True, False]


def test_a_caller_can_pass_only_harmless_display_variables():
    given = {"DISPLAY": ":0", "LD_PRELOAD": "x", "DBUS_SESSION_BUS_ADDRESS": "unix:path=/a;unixexec:path=/b"}
    assert platforms.display_of(given) == {"DISPLAY": ":0"}


def test_a_notifications_text_stays_an_argument():
    assert platforms.notification_command('" & x', "darwin")[-2:] == ["--", '" & x']
    assert platforms.signing_command(Path("d"), "darwin") == ["codesign", "--force", "--sign", "-", "d"]


def test_while_an_update_waits_on_windows_the_older_version_is_the_one_that_runs(tmp_path):
    for name in ("155.0.1.2", "156.0.1.2", "new_chrome.exe"):
        (tmp_path / name).touch()
    assert platforms.version_without_running(tmp_path / "chrome.exe", "win32") == "155.0.1.2"


def test_neither_kind_of_window_restarts_itself_or_clones_its_app():
    settings = LaunchSettings(chrome_args=("--disable-features=Mine",))
    for given in (flags.plain_flags(settings, Path(), True), flags.driven_flags(settings, None, None, True, False)):
        (features,) = (flag for flag in given if flag.startswith("--disable-features="))
        assert {"MacAppCodeSignClone", "Mine"} <= set(features.partition("=")[2].split(","))
        assert {"--do-not-de-elevate", "--edge-skip-compat-layer-relaunch"} <= set(given)
