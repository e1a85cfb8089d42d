"""Reaching the keeper, and starting one where none answers. Every command imports this, so it stays light."""

from __future__ import annotations

import contextlib
import os
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable

from msgspec.structs import replace

from chromesearch import __version__, limits, platforms
from chromesearch.deadline import Deadline
from chromesearch.keeper import transport
from chromesearch.keeper.messages import (
    HEARTBEAT_SECONDS,
    LATE_SECONDS,
    Control,
    Envelope,
    Lifetime,
    Orders,
    decode_reply,
    encode,
)
from chromesearch.options import values_of
from chromesearch.outcomes import Failure, Outcome, Problem, Reason, error, failed, phrase_of, usage
from chromesearch.requests import Request
from chromesearch.results import KeeperStatus, Retired
from chromesearch.settings import Settings
from chromesearch.store.profile import Profile, workspace_profile

Progress = Callable[[str], object]

_START_SECONDS = 20
_SILENCE_SECONDS = 10 * HEARTBEAT_SECONDS
_LATE_SILENCE_SECONDS = HEARTBEAT_SECONDS + 1  # once the deadline has passed
_EXIT_SECONDS = 15
_ASK_MS = 6000
_ANONYMOUS_NOTE = (
    "This call could not write the user's profile, so it ran on an anonymous one in the workspace. "
    "For a warm, signed-in browser, run launch once outside the sandbox."
)

# A sandbox may be why these happen. Windows's denies the pipes that Chrome's processes talk through.
_START_FAILURES = (Reason.KEEPER_FAILED, Reason.BROWSER_START_FAILED, Reason.NO_SANDBOX, Reason.NO_DRIVER)


class _Dropped(Exception):
    """The keeper went away. It had taken the request if `args[0]`."""


class Connection:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.profile = Profile(settings.home, settings.home)
        self.held: subprocess.Popen[bytes] | None = None  # a keeper that ends with us
        self._starting = threading.Lock()

    def send(
        self, request: Request, lifetime: Lifetime, background: bool, progress: Progress, usual: type[Outcome] = Outcome
    ) -> Outcome:
        """`progress` gets news, and an empty string at each heartbeat; it may raise to abandon the request."""
        deadline, tries = Deadline.after(request.deadline), 3
        envelope = Envelope(
            request.verb,
            values_of(request),
            launch=self.settings.launch.fingerprints(),
            search=self.settings.search,
            display=platforms.display_of(os.environ),
            background=background,
            pin=lifetime == Lifetime.PINNED,
        )
        while True:
            tries -= 1
            try:
                link = self._connect() or self._start(lifetime, deadline)
            except Problem as problem:
                self._offer_way_out(problem.failure)
                raise
            try:
                outcome = _exchange(link, envelope, deadline, progress, usual)
            except _Dropped as dropped:
                if tries and (request.repeatable or not dropped.args[0]):
                    continue
                raise error(
                    Reason.KEEPER_LOST, "The keeper ended during the call. Try again: a new one starts."
                ) from None
            if outcome.reason == Reason.SETTINGS_CONFLICT and tries and self.profile.is_writable():
                retired = self._ask_running(Envelope(Control.RETIRE), Retired) or Retired(pinned=False)
                if isinstance(retired, Retired):
                    lifetime = Lifetime.PINNED if retired.pinned else lifetime
                    continue
            if self.profile.anonymous:
                outcome.anonymous_profile = str(self.profile.root)
                outcome.notes.append(_ANONYMOUS_NOTE)
                self._offer_way_out(outcome)
            return outcome

    def send_if_running(self, request: Request) -> Outcome | None:
        """None if no keeper is running. Starts nothing."""
        return self._ask_running(Envelope(request.verb, values_of(request)), Outcome)

    def status(self) -> Outcome:
        """Starts nothing."""
        if running := self._ask_running(Envelope(Control.STATUS), KeeperStatus):
            return running
        from chromesearch.search.pacing import Pacing

        pacing = Pacing(self.profile)
        return KeeperStatus(
            running=False,
            browser=None,
            profile=str(self.profile.root),
            cooldowns=pacing.cooldowns(),
            searches_last_hour=pacing.searches_last_hour(),
            queue=0,
        )

    def kill(self) -> Outcome:
        from chromesearch.browser import processes

        with contextlib.suppress(Problem):
            self._ask_running(Envelope(Control.KILL), KeeperStatus)
        # That covers a keeper that is stuck or was killed, and waits for a healthy one to exit.
        processes.end_keeper(self.profile.root)
        return self.status()

    def close(self) -> None:
        """A keeper that ends with us gets time to close Chrome, which saves its cookies."""
        if self.held and self.held.stdin:
            self.held.stdin.close()
            with contextlib.suppress(subprocess.TimeoutExpired):
                self.held.wait(_EXIT_SECONDS)

    def _offer_way_out(self, outcome: Outcome) -> None:
        """The user's own profile would have been used but for a denial, and DSH offers approval only after one."""
        if not (self.profile.anonymous and isinstance(outcome, Failure) and outcome.reason in _START_FAILURES):
            return
        if denial := Profile(self.settings.home, self.settings.home).denial():
            outcome.denied = phrase_of(denial)
            outcome.message += " In a sandbox, ask for approval to run launch outside it."

    def _ask_running(self, envelope: Envelope, usual: type[Outcome]) -> Outcome | None:
        with contextlib.suppress(_Dropped):
            if link := self._connect():
                return _exchange(link, envelope, Deadline.after(_ASK_MS), lambda _: None, usual)
        return None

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
            return _when_listening(profile, keeper, deadline)


def _spawn(profile: Profile, settings: Settings, lifetime: Lifetime) -> subprocess.Popen[bytes]:
    """It inherits none of our pipes, and gets its settings where no other user can read them."""
    with profile.log.open("ab") as log:
        keeper = subprocess.Popen(
            [sys.executable, "-P", "-m", "chromesearch.keeper"],
            cwd=profile.root,
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            **platforms.detached(lasting=lifetime != Lifetime.CALL),
        )
    assert keeper.stdin
    keeper.stdin.write(encode(Orders(str(profile.root), str(profile.home), settings.launch, lifetime)))
    keeper.stdin.flush()
    if lifetime != Lifetime.CALL:
        keeper.stdin.close()
    return keeper


def _when_listening(profile: Profile, keeper: subprocess.Popen[bytes], deadline: Deadline) -> tuple[socket.socket, str]:
    starting = Deadline().within(_START_SECONDS)
    while not (link := transport.connect(profile.root)):
        if keeper.poll():
            last_line = profile.log.read_bytes().decode(errors="replace").strip().rpartition("\n")[2]
            cause = last_line or f"It ended with code {keeper.returncode}."
            raise error(Reason.KEEPER_FAILED, f"The keeper did not start: {cause} See {profile.log}.")
        if not deadline.left:
            raise _unanswered(deadline)
        if not starting.left:
            raise error(Reason.KEEPER_FAILED, "No keeper answered in time. If one is stuck, launch --kill ends it.")
        time.sleep(0.004)
    return link


def _exchange(
    link: tuple[socket.socket, str],
    envelope: Envelope,
    deadline: Deadline,
    progress: Progress,
    usual: type[Outcome] = Outcome,
) -> Outcome:
    connection, token = link
    request, taken = encode(replace(envelope, version=__version__, token=token, seconds=deadline.timeout)), False
    with connection, connection.makefile("rb") as replies:
        if len(request) > limits.REQUEST_BYTES:
            raise usage(f"The request is over the limit of {limits.REQUEST_BYTES // limits.MB} MB.", Reason.TOO_LARGE)
        last_chance = Deadline(deadline.at + LATE_SECONDS + 1)
        try:
            connection.sendall(request)
            while True:
                silence = min(_SILENCE_SECONDS, deadline.left + _LATE_SILENCE_SECONDS)
                connection.settimeout(max(0.001, last_chance.within(silence).left))
                if not (line := replies.readline()).endswith(b"\n"):
                    raise _Dropped(taken)
                reply, taken = decode_reply(line, usual), True
                if isinstance(reply, Outcome):
                    return reply
                progress(reply)
        except TimeoutError:
            raise _unanswered(deadline) from None
        except ConnectionError:
            raise _Dropped(taken) from None


def _unanswered(deadline: Deadline) -> Problem:
    if deadline.left:
        return error(Reason.KEEPER_UNRESPONSIVE, "The keeper has stopped answering. Run launch --kill, then try again.")
    return failed(Reason.TIMEOUT, "The deadline passed with no answer. Try again, or raise --deadline.")
