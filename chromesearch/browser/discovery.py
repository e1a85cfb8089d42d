"""Finding a browser and reading its version."""

from __future__ import annotations

import contextlib
import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from chromesearch import platforms
from chromesearch.outcomes import Problem, Reason, error
from chromesearch.results import InstalledBrowser
from chromesearch.store.profile import Profile
from chromesearch.store.record import read_record, write_record

VERSION = re.compile(r"\d+(?:\.\d+){3}")
INSTALLED_FOLDER = "browsers"
OLDEST_MAJOR = 133  # the first whose driver carries CDP as `goog:cdp`
_NAMES_ON_PATH = (
    "google-chrome",
    "google-chrome-stable",
    "chromium",
    "chromium-browser",
    "chrome",
    "microsoft-edge",
    "brave-browser",
)
_VERSION_SECONDS = 15


class Browser(NamedTuple):
    path: Path
    version: str

    @property
    def major(self) -> str:
        return self.version.partition(".")[0]

    @property
    def is_edge(self) -> bool:
        return "edge" in self.path.name.lower()

    @property
    def is_too_old(self) -> bool:
        return int(self.major) < OLDEST_MAJOR

    @property
    def is_everyday_app(self) -> bool:
        return platforms.is_everyday_app(self.path)

    @property
    def is_snap(self) -> bool:
        return self.path.is_relative_to("/snap")


class Versions:
    """Programs' versions, remembered until the file changes: asking takes longer than a warm call."""

    def __init__(self, profile: Profile) -> None:
        self._path = profile.root / "versions.json"
        self._known = read_record(self._path, dict[str, tuple[str, str]]) or {}

    def of(self, program: Path) -> str | None:
        known = self._known.get(str(program))
        if known and known[0] == file_stamp(program) and VERSION.fullmatch(known[1]):
            return known[1]
        if version := ask_version(program):
            self._known[str(program)] = file_stamp(program), version
            with contextlib.suppress(OSError):
                write_record(self._path, self._known)
        return version

    def forget(self) -> None:
        """A launcher can stay the same while the browser behind it updates."""
        self._known = {}
        self._path.unlink(missing_ok=True)


def file_stamp(path: Path) -> str:
    stat = path.stat()
    return f"{stat.st_size:x}-{stat.st_mtime_ns:x}"


def ask_version(program: Path) -> str | None:
    if (version := platforms.version_without_running(program)) is not None:
        return version or None
    try:
        asking = [str(program), "--version"]
        said = subprocess.run(asking, stdin=subprocess.DEVNULL, capture_output=True, timeout=_VERSION_SECONDS).stdout
    except (OSError, subprocess.TimeoutExpired):
        return None
    found = VERSION.search(said.decode(errors="replace"))
    return found[0] if found else None


def named_program(named: str, variable: str) -> Path:
    if found := shutil.which(named):
        return Path(found)
    fault = "is not a program that can be run" if Path(named).exists() else "does not exist"
    reason = Reason.NO_BROWSER if variable == "CHROME_PATH" else Reason.NO_DRIVER
    raise error(reason, f"{variable} names {named}, which {fault}. Correct it, or unset it to have one found.")


def find_browsers(named: str | None, home: Path, versions: Versions) -> Iterator[Browser]:
    """Working browsers, best first: the one named, else ours or the system's, then other tools' caches."""
    if named:
        path = named_program(named, "CHROME_PATH")
        if not (version := versions.of(path)):
            raise error(
                Reason.NO_BROWSER, f"CHROME_PATH names {named}, which reports no Chrome version. {_why_not(path)}"
            )
        if (browser := Browser(path, version)).is_too_old:
            raise too_old(str(path), version)
        yield browser
        return
    seen: dict[Path, str | None] = {}
    for path in _candidates(home, versions):
        if path.is_file() and os.access(path, os.X_OK) and path.resolve() not in seen:
            seen[path.resolve()] = version = versions.of(path)
            if version and not Browser(path, version).is_too_old:
                yield Browser(path, version)
    if not seen:
        raise error(Reason.NO_BROWSER, "No Chrome, Chromium, Edge or Brave was found. Run install-browser.")
    if not any(seen.values()):
        broken = next(iter(seen))
        raise error(Reason.BROWSER_BROKEN, f"{broken} does not run. {_why_not(broken)}")
    running = [Browser(path, version) for path, version in seen.items() if version]
    if all(browser.is_too_old for browser in running):
        raise too_old(str(running[0].path), running[0].version)


def too_old(name: str, version: str) -> Problem:
    fault = f"{name} is version {version}, and {OLDEST_MAJOR} or later is needed."
    return error(Reason.BROWSER_OUTDATED, f"{fault} Update it, or use the one from install-browser.")


def any_browser(named: str | None, profile: Profile) -> InstalledBrowser | None:
    """None if there is no browser new enough. One that is named or broken is an error, which a download would hide."""
    try:
        browser = next(find_browsers(named, profile.home, Versions(profile)))
    except Problem as problem:
        if named or problem.reason not in (Reason.NO_BROWSER, Reason.BROWSER_OUTDATED):
            raise
        return None
    return InstalledBrowser(browser=str(browser.path), driver=None, version=browser.version, downloaded=False)


def newest_first(folders: Iterator[Path]) -> list[Path]:
    return sorted(folders, key=lambda folder: list(map(int, re.findall(r"\d+", folder.name))), reverse=True)


def missing_libraries(program: Path) -> str | None:
    """The system libraries that `program` lacks, and the command that installs them."""
    if not shutil.which("ldd"):
        return None
    listing = subprocess.run(["ldd", program], capture_output=True, text=True, timeout=_VERSION_SECONDS).stdout
    if not (missing := sorted(set(re.findall(r"(\S+) => not found", listing)))):
        return None
    needs = program.with_name("deb.deps")
    if shutil.which("dnf"):
        command = "sudo dnf install " + " ".join(f"'{name}()(64bit)'" for name in missing)
    elif needs.exists():
        command = f"sudo apt-get satisfy \"$(paste -sd, '{needs}')\""
    else:
        command = "sudo apt-get install chromium"
    return f"It lacks the system libraries {', '.join(missing)}. Install them with: {command}"


def _why_not(program: Path) -> str:
    return missing_libraries(program) or "Set CHROME_PATH to a working Chrome, or run install-browser."


def _candidates(home: Path, versions: Versions) -> Iterator[Path]:
    """Ours comes before the system's, which updates itself, while it is no older. On macOS it always does."""

    def number(path: Path) -> list[int]:
        return list(map(int, (versions.of(path) or "0").split(".")))

    ours = list(_unpacked(home / INSTALLED_FOLDER, "[0-9]*"))
    systems = [*platforms.system_browsers(), *map(Path, filter(None, map(shutil.which, _NAMES_ON_PATH)))]
    first = next(filter(Path.is_file, systems), None) if ours else None
    is_outdone = first and not platforms.is_everyday_app(first) and number(first) > number(ours[0])
    yield from [*systems, *ours] if is_outdone else [*ours, *systems]
    for cache, pattern in platforms.tool_caches():
        yield from _unpacked(cache, pattern)


def _unpacked(cache: Path, pattern: str) -> Iterator[Path]:
    for folder in newest_first(cache.glob(pattern)):
        yield from folder.glob(platforms.unpacked_browser())
