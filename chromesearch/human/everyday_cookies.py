"""Reading named sites' cookies from the person's everyday browser. This runs in the caller, with its rights only."""

from __future__ import annotations

import os
import shutil
import sqlite3
import tempfile
import time
from pathlib import Path

import browser_cookie3

from chromesearch.cookies import Cookie, belongs_to, is_googles
from chromesearch.outcomes import Reason, not_logged_in, usage
from chromesearch.urls import site_of

BROWSERS = {
    "chrome": browser_cookie3.Chrome,
    "chromium": browser_cookie3.Chromium,
    "edge": browser_cookie3.Edge,
    "brave": browser_cookie3.Brave,
    "vivaldi": browser_cookie3.Vivaldi,
    "opera": browser_cookie3.Opera,
    "firefox": browser_cookie3.Firefox,
}
_COOKIE_FILES = ("Network/Cookies", "Cookies", "Default/Network/Cookies", "Default/Cookies", "cookies.sqlite")


def read_cookies(source: str, site: str) -> list[Cookie]:
    """`source` is a browser's name, followed by `:FOLDER` for a profile other than its first."""
    name, _, folder = source.partition(":")
    if name.lower() not in BROWSERS:
        raise usage(f"--import-from takes {', '.join(BROWSERS)}, or BROWSER:PROFILE_FOLDER; not {source!r}.")
    if is_googles(site):
        raise usage(
            f"{site} uses Google's account cookies, which are never imported. Run login.", Reason.GOOGLE_SIGN_IN
        )
    instead = f"Sign in with: login https://{site}/"
    try:
        return _from_copy(name.lower(), folder, site)
    except (browser_cookie3.BrowserCookieError, RuntimeError, sqlite3.Error, OSError, TypeError) as cause:
        if "key" in str(cause):
            why = "its keyring is locked, or it binds its cookies to itself, as Chrome and Edge do on Windows"
        elif isinstance(cause, PermissionError):
            why = "its cookie file is locked or protected; closing it may help"
        else:
            why = "no cookie file of it was found"
        raise not_logged_in(Reason.IMPORT_FAILED, f"{source} cannot be read: {why}. {instead}") from None


def _from_copy(name: str, folder: str, site: str) -> list[Cookie]:
    """SQLite may write beside a database that it only reads, so it is given a copy."""
    in_folder = (path for part in _COOKIE_FILES if (path := Path(folder).expanduser() / part).is_file())
    chosen = next(in_folder, None) if folder else None
    if folder and chosen is None:
        raise FileNotFoundError(folder)
    os.environ.setdefault("DBUS_SESSION_BUS_ADDRESS", "disabled:bus=none")  # over SSH there is no keyring to ask
    browser = BROWSERS[name](cookie_file=chosen and str(chosen))
    original = Path(browser.cookie_file)
    with tempfile.TemporaryDirectory() as scratch:
        for part in original.parent.glob(f"{original.name}*"):
            shutil.copyfile(part, Path(scratch, part.name))
        browser.cookie_file = str(Path(scratch, original.name))
        database = sqlite3.connect(browser.cookie_file)
        database.execute("PRAGMA wal_checkpoint")  # Firefox keeps its newest cookies in the log
        database.close()
        browser.domain_name = site_of(site)
        return [
            Cookie(
                cookie.name,
                cookie.value,
                cookie.domain,
                cookie.path,
                secure=bool(cookie.secure),
                http_only=cookie.has_nonstandard_attr("HTTPOnly"),
                expires=cookie.expires or -1,
            )
            for cookie in browser.load()
            if belongs_to(cookie.domain, site) and not cookie.is_expired(int(time.time()))
        ]
