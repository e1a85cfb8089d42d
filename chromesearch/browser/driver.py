"""A chromedriver that matches the browser, patched once on a private copy."""

from __future__ import annotations

import contextlib
import functools
import json
import logging
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from chromesearch import platforms
from chromesearch.browser.discovery import INSTALLED_FOLDER, Browser, Versions, ask_version, file_stamp, named_program
from chromesearch.outcomes import Reason, error
from chromesearch.settings import LaunchSettings
from chromesearch.store.profile import Profile
from chromesearch.store.record import when_free

DRIVERS_FOLDER = "drivers"
_PATCH_SECONDS = 60
_MANAGER_SECONDS = 120
# In a process of its own: the import is slow, and wants /dev/shm, which a sandbox may deny.
_PATCH = """
import sys, undetected_chromedriver as uc
uc.Patcher.data_path = sys.argv[2]
patcher = uc.Patcher(executable_path=sys.argv[1])
patcher.patch_exe()
sys.exit(not patcher.is_binary_patched())
"""

log = logging.getLogger(__name__)


class Driver(NamedTuple):
    path: Path
    patched: bool


def find_driver(browser: Browser, settings: LaunchSettings, profile: Profile, versions: Versions) -> Driver:
    """Anything in a workspace could have been planted, so only home's folder holds drivers."""
    folder = profile.home / DRIVERS_FOLDER
    if settings.chromedriver:
        source: Path | None = named_program(settings.chromedriver, "CHROMEDRIVER_PATH")
    else:
        candidates = _candidates(browser, profile.home)
        source = next((path for path in candidates if (versions.of(path) or "").startswith(f"{browser.major}.")), None)
    if source is None:
        source = _download_for_now(browser, settings) if profile.anonymous else _download(browser, settings, folder)
    if browser.is_snap or browser.is_edge:
        return Driver(source, patched=False)
    # On Windows a program without "driver" in its name is taken for a browser.
    copy = folder / platforms.executable(f"patched-driver-{file_stamp(source)}")
    if copy.exists() or (not profile.anonymous and _patch(source, copy)):
        return Driver(copy, patched=True)
    return Driver(source, patched=False)


def _candidates(browser: Browser, home: Path) -> Iterator[Path]:
    if browser.is_snap:
        yield Path("/snap/bin/chromium.chromedriver")
        return
    name = platforms.executable("msedgedriver" if browser.is_edge else "chromedriver")
    yield from (home / INSTALLED_FOLDER).glob(f"{browser.major}.*/*/{name}")
    yield from browser.path.parent.glob(name)
    if on_path := shutil.which(name):
        yield Path(on_path)
    yield from (home / DRIVERS_FOLDER).glob(f"**/{browser.major}.*/**/{name}")


@functools.cache
def _download_for_now(browser: Browser, settings: LaunchSettings) -> Path:
    """Once for each keeper, and removed when it ends."""
    import atexit
    import tempfile

    folder = tempfile.mkdtemp(prefix="chromesearch-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return _download(browser, settings, Path(folder))


def _download(browser: Browser, settings: LaunchSettings, folder: Path) -> Path:
    if settings.mirror and not browser.is_edge:
        # Selenium Manager would read the mirror's manifest but fetch the archive from Google.
        from chromesearch.browser.install import install_driver

        return install_driver(browser, settings, folder)
    from selenium.webdriver.common.selenium_manager import SeleniumManager

    env = os.environ | {"SE_AVOID_STATS": "true", "SE_CACHE_PATH": str(folder)}
    if proxy := settings.parsed_proxy:
        env["SE_PROXY"] = proxy.url  # not a flag, which other users could read
    command = [
        str(SeleniumManager._get_binary()),
        *("--browser", "edge" if browser.is_edge else "chrome", "--browser-path", str(browser.path)),
        *("--avoid-stats", "--avoid-browser-download", "--skip-driver-in-path", "--output", "json", "--timeout", "30"),
    ]
    try:
        said = subprocess.run(command, env=env, capture_output=True, timeout=_MANAGER_SECONDS).stdout
        found = Path(json.loads(said)["result"]["driver_path"])
        if found.is_file():
            return found
    except (OSError, subprocess.TimeoutExpired, ValueError, KeyError):
        pass
    raise error(
        Reason.NO_DRIVER,
        f"No driver matches {browser.path} (version {browser.major}), and Selenium Manager could not download one. "
        "Install your system's chromedriver package, or set CHROMEDRIVER_PATH, GSEARCH_PROXY or GSEARCH_MIRROR.",
    )


def _patch(source: Path, copy: Path) -> bool:
    gave_up = copy.with_name(f"{copy.name}.unpatchable")
    if gave_up.exists():
        return False
    copy.parent.mkdir(exist_ok=True)
    draft = copy.with_name(f"draft-{os.getpid()}-{copy.name}")
    try:
        shutil.copyfile(source, draft)
        draft.chmod(0o700)
        patch = [sys.executable, "-P", "-c", _PATCH, str(draft), str(copy.parent)]
        for command in filter(None, (patch, platforms.signing_command(draft))):
            subprocess.run(command, check=True, capture_output=True, timeout=_PATCH_SECONDS)
        if ask_version(draft):
            for outdated in copy.parent.glob("patched-*"):
                with contextlib.suppress(OSError):  # Windows keeps one that is running
                    outdated.unlink()
            when_free(draft, lambda: draft.replace(copy))
            log.info("Patched %s", source)
            return True
    except subprocess.CalledProcessError as cause:
        log.warning("Patching %s failed: %s", source, cause.stderr.decode(errors="replace")[-300:])
    except (OSError, subprocess.TimeoutExpired) as cause:
        log.warning("Patching %s failed, and will be tried again: %s", source, cause)
        return False
    finally:
        draft.unlink(missing_ok=True)
    gave_up.touch()
    return False
