"""What a caller and the keeper say to each other, one JSON object a line.

A connection carries one envelope, then progress, then an outcome.
"""

import json
from enum import StrEnum, auto

import msgspec
from msgspec import Struct

from chromesearch import results
from chromesearch.outcomes import Failure, Outcome
from chromesearch.settings import LaunchSettings, SearchSettings

HEARTBEAT_SECONDS = 2
LATE_SECONDS = 6  # past its deadline, for a call to write up what it has


class Lifetime(StrEnum):
    CALL = auto()  # until the process that started it is done
    IDLE = auto()  # until it has been unused for a while
    PINNED = auto()  # until `launch --kill`


class Control(StrEnum):
    """Verbs that a keeper of any version and settings answers."""

    STATUS = auto()
    KILL = auto()
    RETIRE = auto()


class Orders(Struct):
    """What a new keeper reads from its standard input."""

    root: str
    home: str
    launch: LaunchSettings
    lifetime: Lifetime


class Envelope(Struct):
    verb: str
    values: dict[str, object] = {}
    version: str = ""
    token: str = ""
    seconds: float | None = None
    launch: dict[str, str] = {}  # fingerprints
    search: SearchSettings = SearchSettings()
    display: dict[str, str] = {}
    background: bool = False
    pin: bool = False


def encode(message: object) -> bytes:
    return json.dumps(msgspec.to_builtins(message)).encode() + b"\n"


def decode_reply(line: bytes, usual: type[Outcome]) -> Outcome | str:
    """An outcome, or news. One that does not name its record is a failure, or else the `usual` one."""
    reply = json.loads(line)
    if (outcome := reply.get("outcome")) is None:
        return str(reply["progress"])
    kind = Failure if outcome.get("status", "ok") != "ok" else usual
    return msgspec.convert(outcome, getattr(results, outcome.get("record", ""), kind))
