"""Walking the real launch path, and naming the fix for each step that fails."""

from __future__ import annotations

import os
import socket
import sys
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit

from chromesearch import __version__, platforms
from chromesearch.browser.discovery import Versions, find_browsers
from chromesearch.client import Client
from chromesearch.host.hosts import Host
from chromesearch.host.skill import installed_version, skill_folder
from chromesearch.keeper.messages import Lifetime
from chromesearch.outcomes import Failure, Problem, Reason, Status
from chromesearch.pdf.records import ocr_is_installed
from chromesearch.requests import Launch
from chromesearch.results import Check, Checkup, KeeperStatus

_KNOWN_QUERY = "python programming language"
_LAUNCH_MS = 150_000  # a driver may have to be downloaded
_ENGINE_MS = 15_000
_STEP_OF_REASON = {
    Reason.NO_DRIVER: "driver",
    Reason.DRIVER_MISMATCH: "driver",
    Reason.DOWNLOAD_FAILED: "driver",
    Reason.NO_SANDBOX: "sandbox",
    Reason.PROFILE_NOT_WRITABLE: "profile",
    Reason.PROFILE_TOO_NEW: "profile",
    Reason.UNSAFE_PROFILE: "profile",
    Reason.DISK_FULL: "profile",
}


def examine(client: Client, with_engines: bool) -> Checkup:
    checkup = Checkup(__version__, [*_launch_path(client), _proxy(client), _display(), *_pdf(), _ocr(), _skill()])
    if faults := [check.detail for check in checkup.checks if check.ok is False]:
        checkup.status, checkup.reason, checkup.message = Status.ERROR, Reason.UNHEALTHY, " ".join(faults)
    elif with_engines:
        checkup.checks += [_engine(client, name) for name in client.settings.search.engines]
        if broken := ", ".join(check.name for check in checkup.checks if check.ok is False):
            checkup.status, checkup.reason = Status.FAILED, Reason.ENGINES_FAILING
            checkup.message = (
                f"No results from {broken}. If the reason is unrecognised_page, please report this output."
            )
    return checkup


def _launch_path(client: Client) -> Iterator[Check]:
    try:
        browser = next(
            find_browsers(client.settings.launch.chrome, client.settings.home, Versions(client.connection.profile))
        )
    except Problem as problem:
        yield Check("browser", False, str(problem))
        return
    yield Check("browser", True, f"{browser.path}, version {browser.version}")
    launched = client.send(Launch(deadline=_LAUNCH_MS), lifetime=Lifetime.IDLE)
    if not isinstance(launched, KeeperStatus) or not (facts := launched.browser):
        step = _STEP_OF_REASON.get(launched.reason or Reason.BUG, "launch")
        yield Check(step, False, launched.message or "Chrome ended as soon as it had started.")
        return
    if platforms.is_everyday_app(Path(facts.path)):
        fix = "Unset CHROME_PATH if it names that app, and run install-browser."
        harm = "While it runs for us, macOS may send it the person's Dock clicks and links."
        yield Check("own app", None, f"{facts.path} is the person's own app. {harm} {fix}")
    yield Check("driver", True, f"{facts.driver}, {'patched' if facts.driver_patched else 'not patched'}")
    if client.connection.profile.anonymous:
        yield Check("profile", None, launched.notes[-1])
    else:
        yield Check("profile", True, launched.profile)
    if facts.sandbox:
        yield Check("sandbox", True, "Chrome's sandbox is on.")
    else:
        fix = "Run as an ordinary user." if platforms.is_root() else "Run launch outside any sandbox."
        yield Check("sandbox", None, f"Chrome's sandbox is off. {fix}")
    if facts.driver_port_closed:
        yield Check("driver port", True, "Nothing listens on TCP.")
    else:
        risk = "This system does not let us close chromedriver's port, so other local programs can use it."
        yield Check("driver port", None, f"{risk} On a shared machine, run launch --kill when done.")


def _proxy(client: Client) -> Check:
    if not (proxy := client.settings.launch.parsed_proxy):
        return Check("proxy", True, "None is set.")
    server = urlsplit(proxy.server)
    try:
        socket.create_connection((server.hostname, server.port or 0), timeout=5).close()
    except OSError as cause:
        fix = "Start it, or correct GSEARCH_PROXY or HTTPS_PROXY."
        return Check("proxy", False, f"{proxy.server} does not answer ({cause.strerror or cause}). {fix}")
    return Check("proxy", True, f"{proxy.server} answers.")


def _display() -> Check:
    if platforms.has_display(platforms.display_of(os.environ)):
        return Check("display", True, "There is a screen for human checks and sign-in.")
    return Check("display", None, "There is no screen. Pass human checks with verify --link; login needs ssh -X.")


def _pdf() -> Iterator[Check]:
    if found := platforms.has_cpp_runtime():
        yield Check("pdf", True, "Microsoft's C++ library is installed.")
    elif found is not None:
        fix = "Install it with: winget install Microsoft.VCRedist.2015+.x64"
        yield Check("pdf", False, f"Reading PDFs needs Microsoft's C++ library, MSVCP140.dll. {fix}")


def _ocr() -> Check:
    if ocr_is_installed():
        return Check("ocr", True, "Scanned pages are read.")
    fix = f'Add the extra in a clone, with: "{sys.executable}" -m pip install ".[ocr]" (or: uv tool install ".[ocr]")'
    return Check("ocr", None, f"Scanned pages are only given as images. {fix}")


def _skill() -> Check:
    folders = (skill_folder(host, in_project) for in_project in (True, False) for host in Host)
    installed = {str(folder): version for folder in folders if (version := installed_version(folder))}
    for folder, version in installed.items():
        if version != __version__:
            return Check("skill", None, f"{folder} is from version {version}. Run install-skill for it again.")
    if installed:
        return Check("skill", True, ", ".join(installed))
    return Check("skill", None, "No agent's skills folder has it. Run install-skill, unless you use the DSH bundle.")


def _engine(client: Client, name: str) -> Check:
    found = client.search(_KNOWN_QUERY, engine=name, max=3, max_age=0, deadline=_ENGINE_MS)
    if not isinstance(found, Failure):
        return Check(name, True, f"{len(found.results)} results were read.")
    saved = f" The page is in {found.saved_page}." if found.saved_page else ""
    return Check(name, False, f"{found.reason}: {found.message}{saved}")
