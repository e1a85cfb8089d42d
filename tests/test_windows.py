"""What only Windows gets wrong. `make test-windows` runs these under Wine."""

import ctypes
import io
import json
import os
import subprocess
import sys
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from chromesearch.browser import processes
from chromesearch.browser.discovery import Browser, Versions
from chromesearch.browser.driver import find_driver
from chromesearch.browser.launcher import _ended_if_chrome_exits
from chromesearch.outcomes import failure_of
from chromesearch.settings import LaunchSettings
from chromesearch.store.files import SavedFiles
from chromesearch.store.profile import Profile
from chromesearch.store.record import read_record, write_record
from tests.standins.mirror import PLATFORM, offer_release
from tests.standins.pages import FACT, article_page
from tests.standins.programs import windows_chrome, windows_program
from tests.standins.tool import survivors, verdict, wait_until

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")

URL, VERSION = "https://site.example/", "900.0.1.2"


def console_of(pid):
    """The processes that share its console."""
    code = f"""import ctypes
kernel, pids = ctypes.windll.kernel32, (ctypes.c_ulong * 99)()
kernel.FreeConsole(); kernel.AttachConsole({pid})
print(pids[:kernel.GetConsoleProcessList(pids, 99)])"""
    return json.loads(subprocess.check_output([sys.executable, "-c", code]))


def test_an_approved_launch_under_dsh_leaves_a_keeper_with_a_console_of_its_own(web, fresh):
    web[URL] = article_page()
    keeper = fresh("launch", DSH_SHELL="1")["pid"]
    assert FACT in fresh.fetch(URL, DSH_SHELL="1")["text"]
    status = fresh("launch", "--status")
    assert (status["pid"], status["lifetime"]) == (keeper, "pinned")
    assert keeper in console_of(keeper) and os.getpid() not in console_of(keeper)


def test_a_keeper_for_one_call_shares_its_console_and_its_children_do_not_hang_on_its_pipe(fresh):
    command = [*fresh.command, "launch", "--foreground"]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE}
    with psutil.Popen(command, env=fresh.env, creationflags=subprocess.CREATE_NO_WINDOW, **pipes) as caller:
        status = json.loads(caller.stdout.readline())
        started = fresh.processes()
        assert (status["lifetime"], status["pid"] in console_of(caller.pid)) == ("call", True)
        # Asking the driver its version and patching it each took a child.
        assert status["browser"]["driverPatched"] or "edge" in status["browser"]["path"]
        caller.kill()
    wait_until(lambda: not survivors(started), 40)


def test_a_patched_driver_is_not_taken_for_a_browser(tmp_path):
    browser, profile = Browser(windows_chrome(tmp_path / "app", VERSION, ""), VERSION), Profile(tmp_path, tmp_path)
    driver = find_driver(browser, LaunchSettings(), profile, Versions(profile))
    assert driver.patched and b"window.cdc_" not in driver.path.read_bytes()
    assert list(driver.path.parent.iterdir()) == [driver.path]


def test_a_chrome_that_ends_at_once_is_reported_at_once():
    """This driver, like the real one on a pipe, goes on waiting. It is the real Python, so it has no other child."""
    code = "import subprocess, sys, time; subprocess.run([sys.executable, '-c', 'import time; time.sleep(1)']); "
    code += "time.sleep(60)"
    with psutil.Popen([sys._base_executable, "-c", code]) as driver, _ended_if_chrome_exits(driver):
        assert driver.wait(30) != 0


def test_records_are_replaced_and_read_while_others_have_them_open(tmp_path):
    path = tmp_path / "record.json"
    write_record(path, {"n": 0})

    def use(n):
        write_record(path, {"n": n})
        return read_record(path, dict[str, int])

    reader = path.open()
    threading.Timer(0.3, reader.close).start()
    with ThreadPoolExecutor(6) as threads:
        assert None not in threads.map(use, range(120))
    assert list(tmp_path.iterdir()) == [path]


def test_a_record_that_stays_open_is_not_called_a_denial(fresh):
    fresh.profile.mkdir()
    with (fresh.profile / "chromesearch.json").open("w"):
        failure = fresh("launch")
    assert verdict(failure) == ("error", "system_error") and "keeping a file open" in failure["message"]


def test_a_saved_file_that_the_person_has_open_does_not_stop_the_next(tmp_path):
    files = SavedFiles(tmp_path, max_files=1)
    with files.save("first", b"1").open():
        assert files.save("second", b"2").read_bytes() == b"2"


def test_a_denial_in_any_language_has_the_phrase_that_dsh_knows():
    assert failure_of(ctypes.WinError(5, "拒绝访问。")).denied == "Permission denied"


def test_a_process_is_still_known_when_the_time_of_boot_wavers(tmp_path, monkeypatch):
    with psutil.Popen([sys._base_executable, "-c", "input()"], stdin=subprocess.PIPE) as left:
        processes.remember(tmp_path / "processes.json", [left])
        monkeypatch.setattr(psutil, "boot_time", lambda booted=psutil.boot_time(): booted + 1)  # noqa: B008
        processes.end_remembered(tmp_path / "processes.json")
        assert left.poll() is not None


def test_a_downloaded_chrome_is_opened_to_its_sandbox(fresh, loopback, tmp_path):
    told = tmp_path / "told.txt"
    setup = windows_program(f"import sys\nopen({str(told)!r}, 'w').write(sys.argv[1])\nsys.exit(78)")
    chrome = io.BytesIO()
    with zipfile.ZipFile(chrome, "w") as zipped:
        zipped.writestr(f"chrome-{PLATFORM}/chrome.exe", "")
        zipped.writestr(f"chrome-{PLATFORM}/setup.exe", setup)
    offer_release(loopback, VERSION, chrome=chrome.getvalue(), chromedriver=chrome.getvalue())
    assert Path(fresh("install-browser", GSEARCH_MIRROR=loopback.origin)["browser"]).is_file()
    flag, _, folder = told.read_text().partition("=")
    assert (flag, Path(folder).name) == ("--configure-browser-in-directory", f"chrome-{PLATFORM}")


def test_doctor_looks_for_the_library_that_pdfs_need(tool):
    assert next(check for check in tool("doctor")["checks"] if check["name"] == "pdf")["ok"] is True


def test_the_person_is_told_to_close_the_sign_in_window(fresh):
    with fresh.start("login", URL) as login:
        assert b"close the window" in login.communicate(timeout=90)[1]
