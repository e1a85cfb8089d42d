"""Downloading Chrome for Testing. Selenium Manager shows no progress and takes no archives from a mirror."""

from __future__ import annotations

import contextlib
import shutil
import stat
import subprocess
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

import requests
from filelock import FileLock, Timeout
from tqdm import tqdm

from chromesearch import platforms
from chromesearch.browser.discovery import INSTALLED_FOLDER, VERSION, Browser, missing_libraries, newest_first
from chromesearch.browser.upkeep import RENEW_AFTER_DAYS, days_since_current
from chromesearch.outcomes import Problem, Reason, error
from chromesearch.results import InstalledBrowser
from chromesearch.settings import LaunchSettings
from chromesearch.store.record import when_free
from chromesearch.urls import host_of

MANIFESTS = "https://googlechromelabs.github.io/chrome-for-testing"
_STABLE = "last-known-good-versions-with-downloads.json"
_BY_MILESTONE = "latest-versions-per-milestone-with-downloads.json"
_SILENCE_SECONDS = 30
_SETUP_SECONDS = 60
_OTHER_INSTALL_SECONDS = 1800


def install_browser(home: Path, settings: LaunchSettings, force: bool) -> InstalledBrowser:
    folder = home / INSTALLED_FOLDER
    with _only_installer(folder):
        present = [path for path in newest_first(folder.glob("[0-9]*")) if _program(path, platforms.unpacked_browser())]
        installed, fresh = present[0] if present else folder, False
        if force or not present or days_since_current(installed) > RENEW_AFTER_DAYS:
            kept = None if force else installed
            installed = _install(settings, folder, _STABLE, ("channels", "Stable"), ("chrome", "chromedriver"), kept)
            installed.touch()
            fresh = installed != kept
            for superseded in present[1:]:  # the last one may still be running
                if superseded != installed:
                    shutil.rmtree(superseded, ignore_errors=True)
    browser = _program(installed, platforms.unpacked_browser())
    if browser and (advice := missing_libraries(browser)):
        raise error(
            Reason.MISSING_LIBRARIES, f"Chrome for Testing {installed.name} is installed but cannot run. {advice}"
        )
    return InstalledBrowser(
        browser=str(browser), driver=str(_driver(installed)), version=installed.name, downloaded=fresh
    )


def install_driver(browser: Browser, settings: LaunchSettings, folder: Path) -> Path:
    with _only_installer(folder):
        return _driver(_install(settings, folder, _BY_MILESTONE, ("milestones", browser.major), ("chromedriver",)))


def _program(folder: Path, pattern: str) -> Path | None:
    return next(folder.glob(pattern), None)


def _driver(folder: Path) -> Path:
    return folder / f"chromedriver-{platforms.download_platform()}" / platforms.executable("chromedriver")


@contextlib.contextmanager
def _only_installer(folder: Path) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / "install.lock", timeout=_OTHER_INSTALL_SECONDS):
            yield
    except Timeout:
        raise error(
            Reason.INSTALL_BUSY, "Another install has been running for half an hour. End it and retry."
        ) from None


def _install(
    settings: LaunchSettings,
    folder: Path,
    manifest: str,
    entry: tuple[str, str],
    programs: tuple[str, ...],
    kept: Path | None = None,
) -> Path:
    """Unpack beside the final folder and rename, so that an interrupted install leaves nothing that looks whole."""
    platform, mirror = platforms.download_platform(), (settings.mirror or "").rstrip("/")
    url = f"{mirror or MANIFESTS}/{manifest}"
    draft = folder / "draft"
    shutil.rmtree(draft, ignore_errors=True)
    try:
        release = _get(url, settings).json()[entry[0]].get(entry[1], {})
        version = release.get("version", "")
        if kept and kept.name == version:
            return kept
        for program in programs:
            offered = {build["platform"]: build["url"] for build in release.get("downloads", {}).get(program, [])}
            if platform not in offered or not VERSION.fullmatch(version):
                raise error(
                    Reason.UNSUPPORTED_PLATFORM,
                    f"Chrome for Testing has no {program} ({entry[1]}) for {platform}. Install your system's Chromium.",
                )
            url = f"{mirror}/{version}/{platform}/{program}-{platform}.zip" if mirror else offered[platform]
            _download(url, settings, draft / f"{program}.zip")
            _unpack(draft / f"{program}.zip", draft / "new")
        _open_to_sandbox(draft / "new")
        if (folder / version).exists():
            (folder / version).rename(draft / "old")
        return when_free(draft / "new", lambda: (draft / "new").rename(folder / version))
    except (requests.RequestException, zipfile.BadZipFile, zlib.error, KeyError, TypeError) as cause:
        raise _download_failed(url, cause) from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _open_to_sandbox(release: Path) -> None:
    """Its exit code is not a guide: success is 78, and it can fail after doing its work."""
    browser = _program(release, platforms.unpacked_browser())
    if browser and (command := platforms.sandbox_setup_command(browser)):
        with contextlib.suppress(OSError, subprocess.TimeoutExpired):
            subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, timeout=_SETUP_SECONDS)


def _download_failed(url: str, cause: Exception) -> Problem:
    """The exception's own text could hold the proxy's password."""
    response = getattr(cause, "response", None)
    what = type(cause).__name__ if response is None else f"HTTP {response.status_code}"
    advice = "Try again, or set GSEARCH_PROXY, or GSEARCH_MIRROR to a mirror of Chrome for Testing."
    return error(Reason.DOWNLOAD_FAILED, f"Downloading {url} failed ({what}). {advice}")


def _get(url: str, settings: LaunchSettings) -> requests.Response:
    proxy, host = settings.parsed_proxy, host_of(url)
    proxies = {}
    if settings.proxy:
        through = proxy.url if proxy and proxy.carries(host) and host not in ("localhost", "127.0.0.1", "::1") else ""
        proxies = {"http": through, "https": through, "all": through}
    response = requests.get(url, proxies=proxies, stream=True, timeout=_SILENCE_SECONDS)
    response.raise_for_status()
    return response


def _download(url: str, settings: LaunchSettings, archive: Path) -> None:
    archive.parent.mkdir(exist_ok=True)
    with _get(url, settings) as response, archive.open("wb") as file:
        size = int(response.headers.get("Content-Length", 0)) or None
        with tqdm(desc=archive.stem, total=size, unit="B", unit_scale=True, disable=None) as progress:
            for chunk in response.iter_content(1 << 18):
                progress.update(file.write(chunk))


def _unpack(archive: Path, target: Path) -> None:
    """`zipfile` restores neither modes nor links, and the macOS bundle needs both."""
    with zipfile.ZipFile(archive) as zipped:
        for member in zipped.infolist():
            path, mode = Path(zipped.extract(member, target)), member.external_attr >> 16
            if stat.S_ISLNK(mode):
                destination = path.read_text()
                path.unlink()
                path.symlink_to(destination)
                if not path.resolve().is_relative_to(target.resolve()):
                    raise zipfile.BadZipFile(f"{member.filename} links out of the archive")
            elif mode & stat.S_IXUSR:
                path.chmod(0o755)
