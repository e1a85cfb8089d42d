"""Walking the real launch path, and naming the fix for each step that fails."""

from __future__ import annotations

import os
import socket
from collections.abc import Iterator
from urllib.parse import urlsplit

from chromesearch import __version__, platforms
from chromesearch.browser.discovery import Versions, find_browsers
from chromesearch.deadline import Deadline
from chromesearch.host.skill import installed_version, skill_folder
from chromesearch.keeper.client import Client
from chromesearch.outcomes import Outcome, Problem, Status, error, failed, ok, outcome_of

_KNOWN_QUERY = "python programming language"
_LAUNCH_MS = 150_000  # a driver may have to be downloaded
_ENGINE_MS = 15_000
_STEP_OF_REASON = {
    "no_driver": "driver",
    "driver_mismatch": "driver",
    "download_failed": "driver",
    "no_sandbox": "sandbox",
    "profile_not_writable": "profile",
    "profile_too_new": "profile",
    "unsafe_profile": "profile",
    "disk_full": "profile",
}


def examine(client: Client, with_engines: bool) -> Outcome:
    checks = [*_launch_path(client), _proxy(client), _display(), _skill()]
    faults = [check for check in checks if check["ok"] is False]
    if faults:
        return error("unhealthy", " ".join(fault["detail"] for fault in faults)).outcome(checks=checks)
    engines = [_engine(client, name) for name in client.settings.search.engines] if with_engines else []
    if broken := [check["name"] for check in engines if not check["ok"]]:
        message = f"No results from {', '.join(broken)}. If the reason is unrecognised_page, please report this output."
        return failed("engines_failing", message).outcome(checks=checks + engines)
    return ok(version=__version__, checks=checks + engines)


def _check(name: str, passed: bool | None, detail: str) -> Outcome:
    """`passed` is None for something to know that stops nothing."""
    return {"name": name, "ok": passed, "detail": detail}


def _launch_path(client: Client) -> Iterator[Outcome]:
    try:
        browser = next(find_browsers(client.settings.launch.chrome, client.settings.home, Versions(client.profile)))
    except Problem as problem:
        yield _check("browser", False, problem.message)
        return
    yield _check("browser", True, f"{browser.path}, version {browser.version}")
    try:
        launched = client.request("launch", {}, Deadline.after(_LAUNCH_MS))
    except (Problem, OSError) as cause:
        launched = outcome_of(cause)
    if launched["status"] != Status.OK:
        yield _check(_STEP_OF_REASON.get(launched["reason"], "launch"), False, launched["message"])
        return
    facts = launched["browser"]
    yield _check("driver", True, f"{facts['driver']}, {'patched' if facts['driverPatched'] else 'not patched'}")
    if client.profile.anonymous:
        yield _check("profile", None, launched["notes"][-1])
    else:
        yield _check("profile", True, launched["profile"])
    if facts["sandbox"]:
        yield _check("sandbox", True, "Chrome's sandbox is on.")
    else:
        fix = "Run as an ordinary user." if platforms.is_root() else "Run launch outside any sandbox."
        yield _check("sandbox", None, f"Chrome's sandbox is off. {fix}")
    if facts["driverPortClosed"]:
        yield _check("driver port", True, "Nothing listens on TCP.")
    else:
        risk = "This system does not let us close chromedriver's port, so other local programs can use it."
        yield _check("driver port", None, f"{risk} On a shared machine, run launch --kill when done.")


def _proxy(client: Client) -> Outcome:
    if not (proxy := client.settings.launch.parsed_proxy):
        return _check("proxy", True, "None is set.")
    server = urlsplit(proxy.server)
    try:
        socket.create_connection((server.hostname, server.port or 0), timeout=5).close()
    except OSError as cause:
        fix = "Start it, or correct GSEARCH_PROXY or HTTPS_PROXY."
        return _check("proxy", False, f"{proxy.server} does not answer ({cause.strerror or cause}). {fix}")
    return _check("proxy", True, f"{proxy.server} answers.")


def _display() -> Outcome:
    if platforms.has_display(platforms.display_of(os.environ)):
        return _check("display", True, "There is a screen for human checks and sign-in.")
    return _check("display", None, "There is no screen. Pass human checks with verify --link; login needs ssh -X.")


def _skill() -> Outcome:
    for folder in (skill_folder(in_project=True), skill_folder()):
        if (version := installed_version(folder)) == __version__:
            return _check("skill", True, str(folder))
        if version:
            return _check("skill", None, f"{folder} is from version {version}. Run install-skill.")
    return _check("skill", None, "Not installed for DSH. Run install-skill.")


def _engine(client: Client, name: str) -> Outcome:
    values = {"query": _KNOWN_QUERY, "engine": name, "max": 3, "max_age": 0, "verify": False}
    found = client.request("search", values, Deadline.after(_ENGINE_MS))
    if found["status"] == Status.OK:
        return _check(name, True, f"{len(found['results'])} results were read.")
    saved = f" The page is in {found['savedPage']}." if "savedPage" in found else ""
    return _check(name, False, f"{found['reason']}: {found['message']}{saved}")
