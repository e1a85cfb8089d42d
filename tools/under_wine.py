"""Runs pytest on Windows Python under Wine: under_wine.py PYTEST_ARGUMENT...

There is no Chrome for Wine, so tests/standins/windows_chrome.py leads to this machine's Chromium.
"""

from __future__ import annotations

import contextlib
import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import psutil

from chromesearch import platforms
from chromesearch.browser import processes

ROOT = Path(__file__).resolve().parents[1]
HOME = ROOT / ".scratch/wine"
PYTHON_VERSION = "3.11"  # later ones call WMI and CopyFile2, which Wine 8 lacks
BASE, ENVIRONMENT, PREFIX = HOME / "python", HOME / "environment", HOME / "prefix"
PYTHON = ENVIRONMENT / "Scripts/python.exe"
# Rust's libraries take random numbers from this DLL, which Wine 8 lacks. It has the same function by another name.
RANDOM_NUMBERS = "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"
WINE = {
    "WINEPREFIX": str(PREFIX),
    "WINEDEBUG": "-all",
    "WINEPATH": f"Z:{PYTHON.parent}".replace("/", "\\"),
    # No downloads, menus or crash dialogs. NumPy needs Microsoft's own C library, which comes with this Python.
    "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=;ucrtbase=n,b",
    "LC_ALL": "C.UTF-8",
}


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True, cwd=ROOT, stdin=subprocess.DEVNULL)


def wine(*command: str | Path) -> int:
    """Through a pipe, since Python under Wine cannot use every kind of file as its output."""
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(["wine", *map(str, command)], cwd=ROOT, **pipes) as process:  # type: ignore[call-overload]
        while chunk := process.stdout.read1():
            sys.stdout.buffer.write(chunk)
            sys.stdout.flush()
    return int(process.returncode)


def must(code: int) -> None:
    if code:
        sys.exit(code)


def install() -> None:
    if not shutil.which("micromamba"):
        sys.exit("Windows Python comes from conda-forge, through micromamba. Install micromamba first.")
    shutil.rmtree(HOME, ignore_errors=True)
    HOME.mkdir(parents=True)
    windows_python = ["--platform", "win-64", "-c", "conda-forge", f"python={PYTHON_VERSION}"]
    run("micromamba", "create", "--quiet", "--yes", "--prefix", BASE, *windows_python)
    must(wine("wineboot", "--init"))
    must(wine("winecfg", "/v", "win10"))
    (exports := HOME / "random.def").write_text(RANDOM_NUMBERS)
    system = PREFIX / "drive_c/windows/system32"
    run("x86_64-w64-mingw32-ld", "--shared", "--entry=0", exports, "-o", system / "bcryptprimitives.dll")
    must(wine(BASE / "python.exe", "-m", "venv", ENVIRONMENT))
    run(sys.executable, "-m", "pip", "install", "--quiet", "--target", HOME / "uv", "uv")
    # pip cannot choose another system's dependencies.
    target = ["--python-platform", "windows", "--python-version", PYTHON_VERSION]
    target += ["--target", str(ENVIRONMENT / "Lib/site-packages"), "--constraint", "constraints.txt"]
    wanted = ["-r", "pyproject.toml", "--extra", "dev", "hatchling", "editables"]
    run(HOME / "uv/bin/uv", "pip", "install", "--quiet", *target, *wanted)
    must(wine(PYTHON, "-m", "pip", "install", "--quiet", "--no-index", "--no-deps", "--no-build-isolation", "-e", "."))


@contextlib.contextmanager
def chromedriver() -> Iterator[str]:
    """Its address. It ends with every Chrome that it started."""
    driver = psutil.Popen(["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True)
    try:
        ports = (re.search(r"successfully on port (\d+)", line) for line in driver.stdout or ())
        yield f"http://127.0.0.1:{next(filter(None, ports))[1]}"
    finally:
        processes.kill(processes.family(driver))


def main(arguments: list[str]) -> int:
    os.environ.update(WINE)
    inputs = (Path(__file__), ROOT / "pyproject.toml", ROOT / "constraints.txt")
    digest, done = hashlib.sha256(b"".join(path.read_bytes() for path in inputs)).hexdigest(), HOME / "installed"
    try:
        if not done.exists() or done.read_text() != digest:
            install()
            done.write_text(digest)
        version = subprocess.check_output(["chromedriver", "--version"], text=True).split()[1]
        flags = ["--no-sandbox"] if platforms.is_root() else []
        with chromedriver() as address, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            must(wine(PYTHON, "-m", "tests.standins.windows_chrome", address, version, *flags))
            return wine(PYTHON, "-m", "pytest", "-p", "no:cacheprovider", f"--basetemp=Z:{scratch}/tests", *arguments)
    finally:
        subprocess.run(["wineserver", "--kill"])  # only this prefix's


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
