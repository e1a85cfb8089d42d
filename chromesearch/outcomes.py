"""What a command can answer: the statuses, their exit codes, and the exception that carries one."""

from __future__ import annotations

from enum import StrEnum
from typing import Any

Outcome = dict[str, Any]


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
