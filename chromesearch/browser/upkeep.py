"""A browser from `install-browser` has no updater of its own, so we renew it, and never browse on an old one."""

from __future__ import annotations

import logging
import time
from pathlib import Path

from chromesearch.browser.discovery import INSTALLED_FOLDER, Browser
from chromesearch.outcomes import Problem, Reason, error
from chromesearch.settings import LaunchSettings
from chromesearch.store.profile import Profile

_DAY = 86_400
RENEW_AFTER_DAYS = 28  # Chrome has had a new release by then
_REFUSE_AFTER_DAYS = 90

log = logging.getLogger(__name__)


def days_since_current(release: Path) -> float:
    """A release's folder is touched whenever it is found to be the newest."""
    return (time.time() - release.stat().st_mtime) / _DAY


def renew(browser: Browser, settings: LaunchSettings, profile: Profile) -> bool:
    """Whether a newer one has been installed. Raises if `browser` is ours, too old and cannot be renewed."""
    folder = profile.home / INSTALLED_FOLDER
    if settings.chrome or not browser.path.is_relative_to(folder):
        return False
    release, tried = folder / browser.path.relative_to(folder).parts[0], folder / "renewal-tried"
    is_due = days_since_current(release) > RENEW_AFTER_DAYS and not (tried.exists() and days_since_current(tried) < 1)
    if is_due and not profile.anonymous:
        from chromesearch.browser.install import install_browser

        tried.touch()
        try:
            if install_browser(profile.home, settings, force=False).downloaded:
                return True
        except Problem as problem:
            log.warning("Renewing the browser failed: %s", problem)
    if (days := days_since_current(release)) > _REFUSE_AFTER_DAYS:
        advice = "Run install-browser, or install your system's Chrome."
        raise error(Reason.BROWSER_OUTDATED, f"Chrome {browser.major} has had no update for {days:.0f} days. {advice}")
    return False
