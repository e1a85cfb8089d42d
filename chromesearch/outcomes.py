"""What every answer has in common, the answer that says only why not, and the exception that carries one."""

import errno
import os
from collections.abc import Callable
from enum import StrEnum, auto
from typing import TYPE_CHECKING, Concatenate, ParamSpec

from msgspec import Struct
from msgspec.structs import replace

DENIED = (errno.EROFS, errno.EACCES, errno.EPERM)
P = ParamSpec("P")


class Status(StrEnum):
    OK = auto()
    VERIFICATION_REQUIRED = auto()
    NO_RESULTS = auto()
    BLOCKED = auto()
    RATE_LIMITED = auto()
    FAILED = auto()
    NOT_LOGGED_IN = auto()
    ERROR = auto()
    USAGE = auto()


EXIT_CODES = {
    Status.OK: 0,
    Status.ERROR: 1,
    Status.VERIFICATION_REQUIRED: 2,
    Status.NO_RESULTS: 3,
    Status.BLOCKED: 3,
    Status.RATE_LIMITED: 3,
    Status.FAILED: 3,
    Status.NOT_LOGGED_IN: 3,
    Status.USAGE: 64,
}


class Reason(StrEnum):
    """Why a status is not `ok`. These words are stable."""

    # A person is needed
    AWAITING_PERSON = auto()
    BOT_WALL = auto()
    CAPTCHA = auto()
    CHALLENGED = auto()
    CONSENT = auto()
    NOTHING_PENDING = auto()
    SCRIPT_GATE = auto()
    WINDOW_CLOSED = auto()
    # Searching
    COOLDOWN = auto()
    HOURLY_BUDGET = auto()
    LINK_HELD = auto()
    NO_RESULTS = auto()
    THROTTLED = auto()
    UNCONFIRMED_EMPTY = auto()
    UNREACHABLE = auto()
    UNRECOGNISED_PAGE = auto()
    UNRELATED_RESULTS = auto()
    UPSTREAM_FAILURE = auto()
    # Reading
    ACCESS_DENIED = auto()
    DAMAGED_PDF = auto()
    ENCRYPTED_PDF = auto()
    DAMAGED_DOCUMENT = auto()
    ENCRYPTED_DOCUMENT = auto()
    DISALLOWED = auto()
    HTTP_ERROR = auto()
    LOGIN_REQUIRED = auto()
    NETWORK = auto()
    NOT_A_PAGE = auto()
    NOT_FOUND = auto()
    NO_TEXT = auto()
    PAGE_CLOSED = auto()
    PAGE_CRASHED = auto()
    PDF_READER_FAILED = auto()
    PROXY_AUTH = auto()
    REFUSED_URL = auto()
    SELECTOR_NOT_FOUND = auto()
    TIMEOUT = auto()
    TOO_LARGE = auto()
    UNREADABLE_PAGE = auto()
    # Signing in
    ANONYMOUS_PROFILE = auto()
    GOOGLE_SIGN_IN = auto()
    IMPORT_FAILED = auto()
    LOGIN_BUSY = auto()
    NEVER_SIGNED_IN = auto()
    NOT_CONFIRMED = auto()
    NO_DISPLAY = auto()
    SESSION_EXPIRED = auto()
    # Batches
    BATCH_RUNNING = auto()
    GRID_UNAVAILABLE = auto()
    UNFINISHED = auto()
    # The browser
    BROWSER_BROKEN = auto()
    BROWSER_CRASHED = auto()
    BROWSER_OUTDATED = auto()
    BROWSER_START_FAILED = auto()
    DOWNLOAD_FAILED = auto()
    DRIVER_MISMATCH = auto()
    INSTALL_BUSY = auto()
    MISSING_LIBRARIES = auto()
    NO_BROWSER = auto()
    NO_DRIVER = auto()
    NO_SANDBOX = auto()
    UNSUPPORTED_PLATFORM = auto()
    # The keeper
    KEEPER_FAILED = auto()
    KEEPER_LOST = auto()
    KEEPER_STOPPED = auto()
    KEEPER_UNRESPONSIVE = auto()
    QUEUE_FULL = auto()
    SETTINGS_CONFLICT = auto()
    # This machine
    BUG = auto()
    DISK_FULL = auto()
    ENGINES_FAILING = auto()
    FOREIGN_FILE = auto()
    INTERRUPTED = auto()
    PROFILE_NOT_WRITABLE = auto()
    PROFILE_TOO_NEW = auto()
    SYSTEM_ERROR = auto()
    UNHEALTHY = auto()
    UNSAFE_PROFILE = auto()
    # What the caller gave
    BAD_ARGUMENTS = auto()
    BAD_LIST = auto()
    BAD_PROXY = auto()
    BAD_SETTINGS = auto()


class Record(Struct, rename="camel", omit_defaults=True):
    """In JSON a field is in camel case, and one that has a default is left out while it holds it."""


class Challenge(Record):
    """A check that a person could pass at `url`: a search engine's, or else a site's wall."""

    url: str
    engine: str | None = None
    signed_in: bool = False  # met by the Chrome that holds Google's sign-in
    screenshot: str | None = None


class Attempt(Record):
    """What one engine did with one query."""

    engine: str
    status: Status
    reason: Reason | None
    query: str | None = None
    http_status: int | None = None
    retry_after_ms: int | None = None
    screenshot: str | None = None
    saved_page: str | None = None


class Outcome(Record, kw_only=True, tag=True, tag_field="record"):
    """Unless `status` is ok, `reason` is a stable word and `message` gives the cause, then what to do."""

    status: Status = Status.OK
    reason: Reason | None = None
    message: str | None = None
    notes: list[str] = []
    pending: list[str] | None = None  # after `verify`, the checks that still wait
    sandbox: bool = True
    anonymous_profile: str | None = None
    overflow_file: str | None = None

    @property
    def ok(self) -> bool:
        return self.status == Status.OK


class Failure(Outcome):
    status: Status
    reason: Reason
    message: str
    retry_after_ms: int | None = None
    url: str | None = None
    final_url: str | None = None
    http_status: int | None = None
    query: str | None = None
    attempts: list[Attempt] | None = None
    file: str | None = None
    screenshot: str | None = None
    saved_page: str | None = None
    window_open: bool | None = None
    # These two are never printed.
    challenge: Challenge | None = None
    denied: str | None = None  # the system's own phrase, by which DSH recognises a denial

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            """Code that expected an answer learns why there is none."""
            raise AttributeError(f"There is no {name}: {self.status} ({self.reason}). {self.message}")


class Problem(Exception):
    """A failure on its way up."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.message)
        self.failure = failure
        self.status = failure.status
        self.reason = failure.reason


def _problems_of(make: Callable[Concatenate[Status, P], Failure], status: Status) -> Callable[P, Problem]:
    return lambda *arguments, **fields: Problem(make(status, *arguments, **fields))


failed = _problems_of(Failure, Status.FAILED)  # the web let us down
error = _problems_of(Failure, Status.ERROR)  # this machine did
not_logged_in = _problems_of(Failure, Status.NOT_LOGGED_IN)


def usage(message: str, reason: Reason = Reason.BAD_ARGUMENTS) -> Problem:
    return Problem(Failure(Status.USAGE, reason, message))


def failure_of(cause: Exception) -> Failure:
    """The failure for any exception, so that even a bug is answered in JSON. The caller may add to it."""
    if isinstance(cause, Problem):
        return replace(cause.failure, notes=list(cause.failure.notes))
    if isinstance(cause, OSError):
        return _system_problem(cause).failure
    import logging

    logging.getLogger(__name__).error("Unexpected failure", exc_info=cause)
    advice = "Please report this, with the profile's keeper.log."
    return error(Reason.BUG, f"{type(cause).__name__}: {cause}. {advice}").failure


def phrase_of(denial: OSError) -> str:
    """Windows words its own message in the user's language, and DSH knows only the English."""
    return os.strerror(denial.errno or errno.EACCES)


def _system_problem(cause: OSError) -> Problem:
    where = f" ({cause.filename})" if cause.filename else ""
    if cause.errno in (errno.ENOSPC, errno.EDQUOT):
        return error(Reason.DISK_FULL, f"{cause.strerror}{where}. Free some space and try again.")
    if cause.errno in DENIED:
        advice = "In a sandbox, ask for approval to run this one command outside it; otherwise choose another folder."
        return error(Reason.PROFILE_NOT_WRITABLE, f"{cause.strerror}{where}. {advice}", denied=phrase_of(cause))
    return error(Reason.SYSTEM_ERROR, f"{cause.strerror or cause}{where}.")
