"""Keeping a browser of our own. It has no updater, so we renew it, and never browse on an old one."""

from __future__ import annotations

import contextlib
import logging
import threading
import time
from pathlib import Path

from chromesearch.browser.discovery import INSTALLED_FOLDER, Browser
from chromesearch.outcomes import Problem, Reason, error
from chromesearch.settings import LaunchSettings
from chromesearch.store.profile import Profile

_DAY = 86_400
RENEW_AFTER_DAYS = 28  # Chrome has had a new release by then
_REFUSE_AFTER_DAYS = 90
_TRIED = "renewal-tried"
_relieving = threading.Lock()

log = logging.getLogger(__name__)


def days_since_current(release: Path) -> float:
    """A release's folder is touched whenever it is found to be the newest."""
    return (time.time() - release.stat().st_mtime) / _DAY


def renew(browser: Browser, settings: LaunchSettings, profile: Profile) -> bool:
    """Whether a newer one has been installed. Raises if `browser` is ours, too old and cannot be renewed."""
    folder = profile.home / INSTALLED_FOLDER
    if settings.chrome or not browser.path.is_relative_to(folder):
        return False
    release = folder / browser.path.relative_to(folder).parts[0]
    if days_since_current(release) > RENEW_AFTER_DAYS and _may_download(profile):
        (folder / _TRIED).touch()
        if _download(settings, profile):
            return True
    if (days := days_since_current(release)) > _REFUSE_AFTER_DAYS:
        advice = "Run install-browser, or install your system's Chrome."
        raise error(Reason.BROWSER_OUTDATED, f"Chrome {browser.major} has had no update for {days:.0f} days. {advice}")
    return False


def relieve(browser: Browser, settings: LaunchSettings, profile: Profile) -> None:
    """Have the next start leave the person's own macOS app alone. Chrome for Testing is another app to macOS."""

    def download() -> None:
        with contextlib.suppress(OSError):
            _download(settings, profile)
            (profile.home / INSTALLED_FOLDER / _TRIED).touch()  # only now, since the keeper may end before it does
        _relieving.release()

    is_wanted = browser.is_everyday_app and not settings.chrome
    if is_wanted and _may_download(profile) and _relieving.acquire(blocking=False):
        threading.Thread(target=download, daemon=True).start()


def _may_download(profile: Profile) -> bool:
    """Once a day at most."""
    tried = profile.home / INSTALLED_FOLDER / _TRIED
    return not profile.anonymous and not (tried.exists() and days_since_current(tried) < 1)


def _download(settings: LaunchSettings, profile: Profile) -> bool:
    from chromesearch.browser.install import install_browser

    try:
        return install_browser(profile.home, settings, force=False).downloaded
    except (Problem, OSError) as cause:
        log.warning("Downloading a browser failed: %s", cause)
        return False
