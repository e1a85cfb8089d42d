"""Starting Chrome through Selenium, here or on a Grid. Everything in this file blocks."""

from __future__ import annotations

import contextlib
import hashlib
import logging
import os
import secrets
import shutil
import socket
import subprocess
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import psutil
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.chrome.options import Options
from selenium.webdriver.chrome.remote_connection import ChromeRemoteConnection
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.proxy import Proxy, ProxyType
from selenium.webdriver.remote.client_config import ClientConfig
from selenium.webdriver.remote.command import Command
from selenium.webdriver.remote.errorhandler import ErrorHandler
from urllib3.exceptions import HTTPError

from chromesearch import platforms
from chromesearch.browser import data_folder, flags, processes, upkeep
from chromesearch.browser.discovery import Browser, Versions, find_browsers, too_old
from chromesearch.browser.driver import Driver, find_driver
from chromesearch.browser.identity import Identity, known_hints, learn_hints
from chromesearch.outcomes import Problem, Reason, error, failed
from chromesearch.results import RunningBrowser
from chromesearch.settings import PROXY_VARIABLES, LaunchSettings
from chromesearch.store.profile import Profile

_START_SECONDS = 30
_EXIT_SECONDS = 5
_EXIT_CHECK_SECONDS = 0.15
_FAILURES = (WebDriverException, HTTPError, OSError, psutil.Error)
_SANDBOX_FIX = (
    "Chrome's sandbox cannot start for this build. Install your system's Chrome or Chromium package, "
    "or give this one an AppArmor profile that allows user namespaces."
)

log = logging.getLogger(__name__)


@dataclass
class Session:
    """A started Chrome. `end` waits for it to exit, and ends whatever is left."""

    socket_url: str
    end: Callable[[], None]
    facts: RunningBrowser | None = None  # the rest is known only on this machine
    driver: psutil.Process | None = None
    browser: psutil.Process | None = None
    downloads: Path | None = None
    identity: Identity | None = None  # for each page and worker to be given


class _QuickService(Service):
    """Selenium's own start polls every 50 ms and more, and its stop asks over a port that we have closed."""

    def start(self) -> None:
        self._start_process(self.path)
        end = time.monotonic() + _START_SECONDS
        while time.monotonic() < end:
            self.assert_process_still_running()
            with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", self.port), 1):
                return
            time.sleep(0.003)
        raise WebDriverException("chromedriver did not open its port")

    def send_remote_shutdown_command(self) -> None:
        return


class Launcher:
    def __init__(self, settings: LaunchSettings, profile: Profile) -> None:
        self._settings = settings
        self._profile = profile
        self._versions = Versions(profile)
        self._working: tuple[Browser, bool] | None = None

    def start(self, name: str, display: Mapping[str, str] | None, on_handover: Callable[[], object]) -> Session:
        """Start Chrome on the data folder `name`, with a window if given a display.

        `on_handover` is called when all that is left is to wait for the driver.
        """
        try:
            return self._start_any(partial(self._start, name, display, on_handover))
        except Problem as problem:
            if problem.reason != Reason.DRIVER_MISMATCH:
                raise
        self._versions.forget()
        return self._start_any(partial(self._start, name, display, on_handover))

    def start_plain(self, name: str, url: str, display: Mapping[str, str]) -> psutil.Popen:
        """An ordinary window that nothing drives."""
        browser, sandbox = self._browser()
        folder = self._cleared_folder(name, browser)
        data_folder.turn_on_safe_browsing(folder)
        process = psutil.Popen(
            [str(browser.path), *flags.plain_flags(self._settings, folder, sandbox), url],
            env=_environment(display),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            **platforms.tied_to_parent(),
        )
        processes.remember(folder / "processes.json", [process])
        return process

    def folder(self, name: str, browser: Browser | None = None) -> Path:
        if not (browser or self._browser()[0]).is_snap:
            return self._profile.root / name
        digest = hashlib.sha256(os.fsencode(self._profile.root)).hexdigest()[:12]
        return Path.home() / "snap/chromium/common/chromesearch" / digest / name

    def _browser(self) -> tuple[Browser, bool]:
        found = find_browsers(self._settings.chrome, self._profile.home, self._versions)
        return self._working or (next(found), not platforms.is_root())

    def _cleared_folder(self, name: str, browser: Browser) -> Path:
        folder = self.folder(name, browser)
        data_folder.prepare(folder)
        return folder

    def _start_any(self, start: Callable[[Browser, Driver, bool], Session]) -> Session:
        browsers = find_browsers(self._settings.chrome, self._profile.home, self._versions)
        for browser in browsers:
            try:
                if upkeep.renew(browser, self._settings, self._profile):
                    return self._start_any(start)
                return self._start_one(browser, start)
            except Problem as problem:
                if problem.reason == Reason.NO_SANDBOX:
                    continue
                # What was downloaded to spare the person's app must not leave them with no browser.
                if not browser.is_everyday_app and (app := next((b for b in browsers if b.is_everyday_app), None)):
                    return self._start_one(app, start)
                raise
        raise error(Reason.NO_SANDBOX, _SANDBOX_FIX)

    def _start_one(self, browser: Browser, start: Callable[[Browser, Driver, bool], Session]) -> Session:
        driver = find_driver(browser, self._settings, self._profile, self._versions)
        upkeep.relieve(browser, self._settings, self._profile)
        sandbox = self._working[1] if self._working else not platforms.is_root()
        try:
            return start(browser, driver, sandbox)
        except Problem as problem:
            if sandbox and self._profile.anonymous and problem.reason != Reason.DRIVER_MISMATCH:
                # The host's sandbox confines us instead, and this profile holds no sign-in.
                return start(browser, driver, False)
            raise

    def _start(
        self,
        name: str,
        display: Mapping[str, str] | None,
        on_handover: Callable[[], object],
        browser: Browser,
        driver: Driver,
        sandbox: bool,
    ) -> Session:
        folder = self._cleared_folder(name, browser)
        headed = display is not None or self._settings.headed
        options = _options(
            flags.driven_flags(self._settings, browser, folder, sandbox, headed), browser.is_edge, headed
        )
        options.binary_location = str(browser.path)
        secret = secrets.token_hex(16)
        service = _QuickService(
            str(driver.path),
            service_args=["--enable-chrome-logs", f"--url-base={secret}"],
            env=_environment(display),
            log_output=subprocess.PIPE,
            popen_kw=platforms.driver_spawning(),
        )
        service.path = str(driver.path)  # SE_CHROMEDRIVER is not one of our settings
        started: list[psutil.Process] = []

        def end(patience: float = _EXIT_SECONDS) -> None:
            everyone = processes.family(*started)
            processes.wait_for_exit(started[1:], patience)
            processes.kill(everyone)
            service.stop()

        said = bytearray()
        try:
            service.start()
            started.append(psutil.Process(service.process.pid))
            _drain(service.process, said)
            with _ended_if_chrome_exits(started[0]):
                connection = _connection(f"http://127.0.0.1:{service.port}/{secret}")
                on_handover()
                capabilities = _start_session(connection, options)
            started += started[0].children()
        except _FAILURES as cause:
            with contextlib.suppress(AttributeError):  # the driver itself did not start
                end(0)
            raise _start_problem(browser, cause, said.decode(errors="replace")) from None
        processes.remember(folder / "processes.json", started)
        if capabilities["browserVersion"].partition(".")[0] != browser.major:
            self._versions.forget()
        self._working = browser, sandbox
        facts = RunningBrowser(
            path=str(browser.path),
            version=capabilities["browserVersion"],
            driver=str(driver.path),
            driver_patched=driver.patched,
            sandbox=sandbox and "--no-sandbox" not in self._settings.chrome_args,
            headed=headed,
            pid=started[-1].pid,
            driver_pid=started[0].pid,
            driver_port_closed=False,
        )
        url = capabilities["webSocketUrl"].replace("localhost", "127.0.0.1", 1)
        identity = self._identity(browser, facts)
        return Session(url, end, facts, started[0], started[-1], folder / data_folder.DOWNLOADS, identity)

    def _identity(self, browser: Browser, running: RunningBrowser) -> Identity | None:
        if not (agent := flags.corrected_user_agent(self._settings, browser, running.headed)):
            return None
        record, build = self._profile.root / "hints.json", f"{running.path} {running.version}"
        if not (hints := known_hints(record, build)):
            folder = self.folder(f"{data_folder.SCRATCH}/{secrets.token_hex(4)}", browser)
            command = [running.path, *flags.asking_flags(self._settings, folder, running.sandbox)]
            hints = learn_hints(record, build, command, _environment(None), folder)
            shutil.rmtree(folder, ignore_errors=True)
        return Identity(agent, hints) if hints else None


def start_remote(grid_url: str, settings: LaunchSettings) -> Session:
    """A new, empty Chrome on a Grid node."""
    from selenium.webdriver.remote.webdriver import WebDriver

    options = _options(flags.driven_flags(settings, None, None, sandbox=True, headed=False), edge=False, headed=False)
    try:
        driver = WebDriver(command_executor=_connection(grid_url), options=options)
    except _FAILURES as cause:
        raise failed(Reason.GRID_UNAVAILABLE, f"The Grid gave no Chrome session: {_first_line(cause)}") from None

    def end() -> None:
        with contextlib.suppress(*_FAILURES):
            driver.quit()

    if Browser(Path(), version := driver.capabilities["browserVersion"]).is_too_old:
        end()
        raise too_old("The Grid's Chrome", version)
    return Session(driver.capabilities["webSocketUrl"], end)


def _options(arguments: list[str], edge: bool, headed: bool) -> Options:
    options: Any = Options()
    if edge:
        from selenium.webdriver.edge.options import Options as EdgeOptions

        options = EdgeOptions()
    options.enable_bidi = True
    options.page_load_strategy = "none"
    options.unhandled_prompt_behavior = "dismiss"
    options.add_experimental_option("excludeSwitches", list(flags.EXCLUDED_SWITCHES))
    options.add_experimental_option("prefs", flags.PREFERENCES | {"safebrowsing.enabled": headed})
    for argument in arguments:
        options.add_argument(argument)
    return options  # type: ignore[no-any-return]


def _connection(url: str) -> ChromeRemoteConnection:
    direct = Proxy(raw={"proxyType": ProxyType.DIRECT})
    config = ClientConfig(remote_server_addr=url, proxy=direct, timeout=_START_SECONDS)
    return ChromeRemoteConnection(url, client_config=config)


def _start_session(connection: ChromeRemoteConnection, options: Options) -> Any:
    """Its capabilities. `WebDriver` would first import Selenium's BiDi client, which is a tenth of a cold call."""
    wanted = {"capabilities": {"alwaysMatch": options.to_capabilities()}}
    reply = connection.execute(Command.NEW_SESSION, wanted)  # type: ignore[no-untyped-call]
    ErrorHandler().check_response(reply)
    return reply["value"]["capabilities"]


def _environment(display: Mapping[str, str] | None) -> dict[str, str]:
    dropped = (*PROXY_VARIABLES, "GSEARCH_PROXY", *(platforms.DISPLAY_VARIABLES if display else ()))
    return {name: value for name, value in os.environ.items() if name not in dropped} | dict(display or {})


def _drain(process: subprocess.Popen[Any], opening: bytearray) -> None:
    """Keep the opening of the output, which explains a failed start, and discard the rest."""

    def read(stream: Any) -> None:
        with contextlib.suppress(OSError, ValueError), os.fdopen(os.dup(stream.fileno()), "rb", buffering=0) as copy:
            while chunk := copy.read(4096):
                opening.extend(chunk[: max(0, 8192 - len(opening))])

    for stream in (process.stdout, process.stderr):
        threading.Thread(target=read, args=(stream,), daemon=True).start()


@contextlib.contextmanager
def _ended_if_chrome_exits(driver: psutil.Process) -> Iterator[None]:
    """Over a pipe, chromedriver would wait a minute for a Chrome that has already failed."""
    over = threading.Event()

    def watch() -> None:
        children: set[psutil.Process] = set()  # Windows lists none that has ended
        while not over.wait(_EXIT_CHECK_SECONDS):
            with contextlib.suppress(psutil.Error):
                children.update(driver.children())
                if children and not any(map(processes.is_running, children)):
                    driver.kill()

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        over.set()


def _first_line(cause: Exception) -> str:
    return " ".join((getattr(cause, "msg", None) or str(cause)).split("Build info")[0].split())[:300]


def _start_problem(browser: Browser, cause: Exception, said: str) -> Problem:
    log.warning("%s did not start: %s\n%s", browser.path, _first_line(cause), said)
    if "only supports" in str(cause):
        return error(Reason.DRIVER_MISMATCH, f"{_first_line(cause)}. Unset CHROMEDRIVER_PATH to have a driver found.")
    if "No usable sandbox" in said or "SUID sandbox" in said or "namespace" in said:
        return error(Reason.NO_SANDBOX, _SANDBOX_FIX)
    last_words = [line.rpartition("] ")[2] for line in said.splitlines() if "ERROR" in line or "FATAL" in line]
    detail = last_words[-1] if last_words else _first_line(cause)
    return error(Reason.BROWSER_START_FAILED, f"{browser.path} did not start: {detail} Try another with CHROME_PATH.")
