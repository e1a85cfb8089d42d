"""Chrome's flags and preferences, each with its reason."""

from __future__ import annotations

import socket
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from chromesearch import platforms
from chromesearch.browser.discovery import Browser
from chromesearch.browser.guard import FAKE_IP_NETWORKS, LOCAL_NETWORKS
from chromesearch.proxy import DIRECT, Proxy
from chromesearch.settings import LaunchSettings

WIDTH, HEIGHT = 1280, 1000  # of the window

_EVERY_LAUNCH = (
    # One key store for every launch on our folders, or Chrome discards the cookies.
    "--password-store=basic",
    "--use-mock-keychain",
    # Keeps session cookies, in which many sign-ins live. The saved tabs are deleted before each start.
    "--restore-last-session",
    "--no-first-run",
    "--no-default-browser-check",
    "--hide-crash-restore-bubble",
    "--disable-search-engine-choice-screen",
    # Nothing but the pages asked for runs.
    "--disable-component-update",
    "--disable-sync",
    "--disable-extensions",
    "--disk-cache-size=100000000",
    # From an administrator's terminal, Chrome and Edge would start another process in place of ours.
    "--do-not-de-elevate",
    "--edge-skip-compat-layer-relaunch",
    "--disable-features=MacAppCodeSignClone",  # a killed Chrome would leave a copy of its whole app behind
    f"--window-size={WIDTH},{HEIGHT}",
)
_UNDRIVEN = (
    "--allow-browser-signin=false",
    "--disable-features=SpareRendererForSitePerProcess",  # so that no renderer means no tab
)
_DRIVEN = (
    "--remote-debugging-pipe",  # a debugging port would be open to every local user
    "--disable-blink-features=AutomationControlled",  # the pipe alone sets navigator.webdriver
    "--disable-background-networking",  # the sign-in window needs it, for Safe Browsing's lists
    "--deny-permission-prompts",  # local network access among them
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",  # UDP would pass both the proxy and the guard
    "--js-flags=--max-old-space-size=1024",  # a page that eats memory crashes alone, and soon
    "--enable-unsafe-swiftshader",  # WebGL is drawn on machines with no GPU
    "--mute-audio",
    "--animation-duration-scale=0",  # of Chrome's own window, not of pages
)
_UNUSED_FEATURES = (
    # The address bar's own pages take 0.4 s of processor time at each start.
    "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup",
    "BackForwardCache",  # no tab goes back
    "MediaRouter",  # scans the local network
    "OptimizationHints",
    "AutofillServerCommunication",
    "Translate",
    "NetworkTimeServiceQuerying",
    "HttpsUpgrades",  # the URL asked for is the one opened
)
# Chromedriver's own defaults that we take back.
EXCLUDED_SWITCHES = (
    "enable-automation",
    "disable-popup-blocking",
    "enable-logging",
    "allow-pre-commit-input",
    "disable-client-side-phishing-detection",
)
_BLOCK = 2
PREFERENCES: dict[str, Any] = {
    "net.network_prediction_options": 2,  # prefetching and preconnecting would go round the guard
    "download_restrictions": 3,  # a page cannot make Chrome save a file; see downloads.py
    # The driver's own preferences grant these to every site, so no prompt would be there to deny.
    **{
        f"profile.{table}.{permission}": _BLOCK
        for table in ("default_content_setting_values", "default_content_settings")
        for permission in ("geolocation", "notifications")
    },
    "profile.content_settings.pattern_pairs": {},  # the camera and the microphone
    "credentials_enable_service": False,
    "signin.allowed": False,  # or Chrome would keep a token with which to restore Google's cookies
    "signin.allowed_on_next_startup": False,
}
_JOINED_FLAGS = ("--disable-features=", "--enable-features=", "--disable-blink-features=")


def plain_flags(settings: LaunchSettings, folder: Path, sandbox: bool) -> list[str]:
    """For the undriven window in which a person signs in."""
    return _merged(*_common(settings, folder, sandbox), *_UNDRIVEN, *settings.chrome_args)


def driven_flags(
    settings: LaunchSettings, browser: Browser | None, folder: Path | None, sandbox: bool, headed: bool
) -> list[str]:
    """On a Grid the browser and its folder are the node's."""
    flags = [*_common(settings, folder, sandbox), *_DRIVEN, "--disable-features=" + ",".join(_UNUSED_FEATURES)]
    # Public sites seem to have a fake-IP proxy's addresses, or a local proxy's own.
    public = [*FAKE_IP_NETWORKS, *_addresses_of(settings.parsed_proxy)]
    flags.append("--ip-address-space-overrides=" + ",".join(f"{address}=public" for address in public))
    if not headed:
        flags += ["--headless", "--screen-info={1920x1080}"]
    if browser and (agent := corrected_user_agent(settings, browser, headed)):
        flags.append(f"--user-agent={agent}")
    return _merged(*flags, *settings.chrome_args)


def asking_flags(settings: LaunchSettings, folder: Path, sandbox: bool) -> list[str]:
    """For the start that only asks the browser what it is. It can reach no host."""
    unused, offline = "--disable-features=" + ",".join(_UNUSED_FEATURES), "--host-resolver-rules=MAP * ~NOTFOUND"
    return _merged(*_common(settings, folder, sandbox), unused, *settings.chrome_args, offline)


def corrected_user_agent(settings: LaunchSettings, browser: Browser, headed: bool) -> str | None:
    """What this browser says of itself when it has a window. Clearance cookies are tied to it.

    None where it has one, or the user has chosen what it says.
    """
    if headed or any(flag.startswith("--user-agent=") for flag in settings.chrome_args):
        return None
    agent = f"AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{browser.major}.0.0.0 Safari/537.36"
    brand = f" Edg/{browser.major}.0.0.0" if browser.is_edge else ""
    return f"Mozilla/5.0 ({platforms.user_agent_platform()}) {agent}{brand}"


def _common(settings: LaunchSettings, folder: Path | None, sandbox: bool) -> list[str]:
    flags = list(_EVERY_LAUNCH)
    if folder:
        flags.append(f"--user-data-dir={folder}")
    if not sandbox:
        flags.append("--no-sandbox")
    if proxy := settings.parsed_proxy:
        # Chrome can refuse a private address only when it connects there itself.
        subdomains = [f"*.{rule}" for rule in proxy.bypass if rule[0].isalpha()]
        bypass = ";".join([*proxy.bypass, *subdomains, *LOCAL_NETWORKS])
        flags += [f"--proxy-server={proxy.server}", f"--proxy-bypass-list={bypass}"]
    elif settings.proxy == DIRECT:
        flags.append("--no-proxy-server")
    return flags


def _addresses_of(proxy: Proxy | None) -> list[str]:
    if proxy is None:
        return []
    server = urlsplit(proxy.server)
    try:
        found = socket.getaddrinfo(server.hostname, server.port, type=socket.SOCK_STREAM)
    except OSError:
        return []
    return [f"[{host}]:{server.port}" if ":" in str(host) else f"{host}:{server.port}" for *_, (host, *_) in found]


def _merged(*flags: str) -> list[str]:
    """Chrome reads only the last of a repeated flag, so the user's lists are joined to ours."""
    merged = [flag for flag in flags if not flag.startswith(_JOINED_FLAGS)]
    for prefix in _JOINED_FLAGS:
        if values := [flag.removeprefix(prefix) for flag in flags if flag.startswith(prefix)]:
            merged.append(prefix + ",".join(values))
    return merged
