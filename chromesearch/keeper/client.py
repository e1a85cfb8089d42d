"""Reaching the keeper, and starting one where none answers. Every command imports this, so it stays light."""

from __future__ import annotations

import contextlib
import json
import os
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from enum import StrEnum
from typing import Any

from chromesearch import __version__, limits, platforms
from chromesearch.deadline import Deadline
from chromesearch.keeper import transport
from chromesearch.outcomes import Outcome, Problem, error, failed, usage
from chromesearch.settings import Settings
from chromesearch.store.profile import Profile, workspace_profile

_START_SECONDS = 20
_SILENCE_SECONDS = 10 * transport.HEARTBEAT_SECONDS
_LATE_SECONDS = 2  # past a deadline, for the keeper's own account of it
_EXIT_SECONDS = 15
_ASK_MS = 6000
_REPEATABLE = ("search", "fetch", "account", "launch")
_ANONYMOUS_NOTE = (
    "This call could not write the user's profile, so it ran on an anonymous one in the workspace. "
    "For a warm, signed-in browser, run launch once outside the sandbox."
)


class Lifetime(StrEnum):
    CALL = "call"  # until the process that started it is done
    IDLE = "idle"  # until it has been unused for a while
    PINNED = "pinned"  # until `launch --kill`


class _Dropped(Exception):
    """The keeper went away. It had taken the request if `args[0]`."""


class Client:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.profile = Profile(settings.home, settings.home)
        self.held: subprocess.Popen[bytes] | None = None  # a keeper that ends with us
        self._starting = threading.Lock()

    def request(
        self,
        verb: str,
        values: dict[str, Any],
        deadline: Deadline = Deadline(),  # noqa: B008
        *,
        lifetime: Lifetime = Lifetime.IDLE,
        background: bool = False,
        progress: Callable[[str], None] = lambda _: None,
    ) -> Outcome:
        """`progress` gets news, and an empty string at each heartbeat; it may raise to abandon the request."""
        message = {
            "verb": verb,
            "values": values,
            "launch": self.settings.launch.fingerprints(),
            "search": self.settings.search,
            "display": platforms.display_of(os.environ),
            "background": background,
            "pin": lifetime == Lifetime.PINNED,
        }
        tries = 3
        while True:
            tries -= 1
            link = self._connect() or self._start(lifetime, deadline)
            try:
                outcome = _exchange(link, message, deadline, progress)
            except _Dropped as dropped:
                if tries and (verb in _REPEATABLE or not dropped.args[0]):
                    continue
                raise error("keeper_lost", "The keeper ended during the call. Try again: a new one starts.") from None
            if outcome.get("reason") == "settings_conflict" and tries and self.profile.is_writable():
                retired = self.ask_running("retire") or {"status": "ok"}
                if retired["status"] == "ok":
                    lifetime = Lifetime.PINNED if retired.get("pinned") else lifetime
                    continue
            if self.profile.anonymous:
                outcome["anonymousProfile"] = str(self.profile.root)
                outcome["notes"] = [*outcome.get("notes", ()), _ANONYMOUS_NOTE]
            return outcome

    def ask_running(self, verb: str, values: dict[str, Any] | None = None) -> Outcome | None:
        """None if no keeper is running. Starts nothing."""
        with contextlib.suppress(_Dropped):
            if link := self._connect():
                return _exchange(link, {"verb": verb, "values": values or {}}, Deadline.after(_ASK_MS), lambda _: None)
        return None

    def close(self) -> None:
        """A keeper that ends with us gets time to close Chrome, which saves its cookies."""
        if self.held and self.held.stdin:
            self.held.stdin.close()
            with contextlib.suppress(subprocess.TimeoutExpired):
                self.held.wait(_EXIT_SECONDS)

    def _connect(self) -> tuple[socket.socket, str] | None:
        profile = Profile(self.settings.home, self.settings.home)
        if not (link := transport.connect(profile.root)) and not profile.is_writable():
            profile = workspace_profile(profile.home)
            link = None if profile.root.is_symlink() else transport.connect(profile.root)
        self.profile = profile  # set once, since a batch connects from several threads
        return link

    def _start(self, lifetime: Lifetime, deadline: Deadline) -> tuple[socket.socket, str]:
        with self._starting:
            if link := self._connect():
                return link
            if self.profile.anonymous and lifetime == Lifetime.PINNED:
                Profile(self.settings.home, self.settings.home).prepare()  # raises the system's own denial
            if self.profile.anonymous or platforms.children_end_with_us():
                lifetime = Lifetime.CALL
            profile = self.profile
            profile.prepare()
            keeper = _spawn(profile, self.settings, lifetime)
            if lifetime == Lifetime.CALL:
                self.held = keeper
            return _when_listening(profile, keeper, deadline.within(_START_SECONDS))


def _spawn(profile: Profile, settings: Settings, lifetime: Lifetime) -> subprocess.Popen[bytes]:
    """It inherits none of our pipes, and gets its settings where no other user can read them."""
    with profile.log.open("ab") as log:
        keeper = subprocess.Popen(
            [sys.executable, "-P", "-m", "chromesearch.keeper"],
            cwd=profile.root,
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            **platforms.detached(),
        )
    assert keeper.stdin
    orders = {"root": str(profile.root), "home": str(profile.home), "launch": settings.launch, "lifetime": lifetime}
    keeper.stdin.write(transport.encode(orders))
    keeper.stdin.flush()
    if lifetime != Lifetime.CALL:
        keeper.stdin.close()
    return keeper


def _when_listening(profile: Profile, keeper: subprocess.Popen[bytes], deadline: Deadline) -> tuple[socket.socket, str]:
    while not (link := transport.connect(profile.root)):
        if keeper.poll():
            last_line = profile.log.read_bytes().decode(errors="replace").strip().rpartition("\n")[2]
            raise error("keeper_failed", f"The keeper did not start: {last_line} See {profile.log}.")
        if not deadline.left:
            raise error("keeper_failed", "No keeper answered in time. If one is stuck, launch --kill ends it.")
        time.sleep(0.004)
    return link


def _exchange(
    link: tuple[socket.socket, str], message: dict[str, Any], deadline: Deadline, progress: Callable[[str], None]
) -> Outcome:
    connection, token = link
    seconds, taken = deadline.timeout, False
    request = transport.encode(message | {"version": __version__, "token": token, "seconds": seconds})
    with connection, connection.makefile("rb") as replies:
        if len(request) > limits.REQUEST_BYTES:
            raise usage(f"The request is over the limit of {limits.REQUEST_BYTES // limits.MB} MB.", "too_large")
        last_chance = Deadline(deadline.at + _LATE_SECONDS)
        try:
            connection.sendall(request)
            while True:
                connection.settimeout(max(0.001, last_chance.within(_SILENCE_SECONDS).left))
                if not (line := replies.readline()).endswith(b"\n"):
                    raise _Dropped(taken)
                reply, taken = json.loads(line), True
                if "outcome" in reply:
                    outcome: Outcome = reply["outcome"]
                    return outcome
                progress(reply["progress"])
        except TimeoutError:
            raise _unanswered(deadline) from None
        except ConnectionError:
            raise _Dropped(taken) from None


def _unanswered(deadline: Deadline) -> Problem:
    if deadline.left:
        return error("keeper_unresponsive", "The keeper has stopped answering. Run launch --kill, then try again.")
    return failed("timeout", "The deadline passed with no answer. Try again, or raise --deadline.")
