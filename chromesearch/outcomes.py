"""What a command can answer: the statuses, their exit codes, and the exception that carries one."""

from __future__ import annotations

import errno
from enum import StrEnum
from typing import Any

Outcome = dict[str, Any]
DENIED = (errno.EROFS, errno.EACCES, errno.EPERM)


class Status(StrEnum):
    OK = "ok"
    VERIFICATION_REQUIRED = "verification_required"
    NO_RESULTS = "no_results"
    BLOCKED = "blocked"
    RATE_LIMITED = "rate_limited"
    FAILED = "failed"
    NOT_LOGGED_IN = "not_logged_in"
    ERROR = "error"
    USAGE = "usage"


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


class Problem(Exception):
    """Any outcome but `ok`. `reason` is a stable word; `message` gives the cause, then what to do next."""

    def __init__(self, status: Status, reason: str, message: str, **fields: Any) -> None:
        super().__init__(message)
        self.status = status
        self.reason = reason
        self.message = message
        self.fields = fields

    def outcome(self, **fields: Any) -> Outcome:
        return {"status": self.status, "reason": self.reason, "message": self.message, **self.fields, **fields}


def ok(**fields: Any) -> Outcome:
    return {"status": Status.OK, **fields}


def failed(reason: str, message: str, **fields: Any) -> Problem:
    """The web let us down."""
    return Problem(Status.FAILED, reason, message, **fields)


def error(reason: str, message: str, **fields: Any) -> Problem:
    """This machine let us down."""
    return Problem(Status.ERROR, reason, message, **fields)


def usage(message: str, reason: str = "bad_arguments") -> Problem:
    return Problem(Status.USAGE, reason, message)


def outcome_of(cause: Exception) -> Outcome:
    """The outcome for any exception, so that even a bug is answered in JSON."""
    if isinstance(cause, Problem):
        return cause.outcome()
    if isinstance(cause, OSError):
        return _system_problem(cause).outcome()
    import logging

    logging.getLogger(__name__).error("Unexpected failure", exc_info=cause)
    return error(
        "bug", f"{type(cause).__name__}: {cause}. Please report this, with the profile's keeper.log."
    ).outcome()


def _system_problem(cause: OSError) -> Problem:
    """Keeps the system's own phrase, by which DSH recognises a denial."""
    where = f" ({cause.filename})" if cause.filename else ""
    if cause.errno in (errno.ENOSPC, errno.EDQUOT):
        return error("disk_full", f"{cause.strerror}{where}. Free some space and try again.")
    if cause.errno in DENIED:
        advice = "In a sandbox, ask for approval to run this one command outside it; otherwise choose another folder."
        return error("profile_not_writable", f"{cause.strerror}{where}. {advice}", denied=cause.strerror)
    return error("system_error", f"{cause.strerror or cause}{where}.")
