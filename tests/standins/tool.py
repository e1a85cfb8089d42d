"""The real command, run against a stand-in web in a throwaway profile."""

import json
import os
import subprocess
import sys
import sysconfig
import time
from pathlib import Path

import psutil

from tests.standins.web import CHROME_ARGS

ROOT = Path(__file__).resolve().parents[2]
COMMAND = str(Path(sysconfig.get_path("scripts"), "chromesearch"))
# Written out, not imported: these are the contract.
EXIT_CODES = {"ok": 0, "error": 1, "verification_required": 2, "usage": 64}
_INHERITED = (
    *("PATH", "HOME", "LANG", "TMPDIR", "CHROME_PATH", "CHROMEDRIVER_PATH"),
    *("SYSTEMROOT", "SYSTEMDRIVE", "PROGRAMFILES", "APPDATA", "LOCALAPPDATA", "USERPROFILE", "USERNAME", "TEMP"),
)
# With no DISPLAY there is no screen on Linux. Elsewhere it takes this.
_NO_SCREEN = {} if sys.platform == "linux" else {"SSH_CONNECTION": "127.0.0.1 50000 127.0.0.1 22"}


def wait_until(condition, seconds=20):
    end = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < end, "the condition never held"
        time.sleep(0.02)
    return result


def outcome_of(process, seconds=90):
    """Every run is held to the contract: one JSON object, status first, and the exit code that goes with it."""
    stdout, stderr = process.communicate(timeout=seconds)
    outcome = json.loads(stdout.decode("utf-8"))
    assert next(iter(outcome)) == "status"
    assert process.returncode == EXIT_CODES.get(outcome["status"], 3), (outcome, stderr)
    assert outcome["status"] == "ok" or (outcome["reason"] and outcome["message"])
    assert outcome.get("reason") != "bug", (outcome, stderr)
    return outcome


def verdict(outcome):
    return outcome["status"], outcome.get("reason")


class Tool:
    def __init__(self, web, profile, **variables):
        self.profile = Path(profile)
        self.env = {name: os.environ[name] for name in _INHERITED if name in os.environ} | {
            "GSEARCH_PROFILE": str(profile),
            "GSEARCH_PROXY": web.origin,
            "GSEARCH_CHROME_ARGS": CHROME_ARGS,
            "GSEARCH_MIN_DELAY": "0",
            "GSEARCH_MAX_PER_HOUR": "0",
            "GSEARCH_COOLDOWN": "0",
            **_NO_SCREEN,
            **variables,
        }
        self.command = [COMMAND]
        self.cwd = None
        self.printed = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self("launch", "--kill")

    def __call__(self, *arguments, **variables):
        self.printed.append(outcome := outcome_of(self.start(*arguments, **variables)))
        return outcome

    def start(self, *arguments, stdin=subprocess.DEVNULL, **variables):
        env = {name: value for name, value in (self.env | variables).items() if value is not None}
        return subprocess.Popen(
            [*self.command, *map(str, arguments)],
            env=env,
            cwd=self.cwd,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )

    def fetch(self, *arguments, **variables):
        return self("fetch", "--max-age", "0", *arguments, **variables)

    def search(self, *arguments, **variables):
        return self("search", "--max-age", "0", *arguments, **variables)

    def processes(self):
        """The keeper and everything under it."""
        keeper = psutil.Process(self("launch", "--status")["pid"])
        return [keeper, *keeper.children(recursive=True)]


def survivors(processes):
    def alive(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.Error:
            return False

    return list(filter(alive, processes))
