"""One request as the keeper works on it, and the human checks that it meets."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from chromesearch.deadline import Deadline
from chromesearch.settings import SearchSettings


class Challenge(NamedTuple):
    """A check that a person could pass at `url`: a search engine's, or else a site's wall."""

    url: str
    engine: str | None = None
    signed_in: bool = False  # met by the Chrome that holds Google's sign-in
    screenshot: str | None = None


@dataclass
class Call:
    verb: str
    values: dict[str, Any]
    deadline: Deadline = field(default_factory=Deadline)
    search: SearchSettings = field(default_factory=SearchSettings)
    display: dict[str, str] = field(default_factory=dict)
    background: bool = False  # a batch, which leaves room for other callers
    progress: Callable[[str], None] = lambda _: None
    challenges: list[Challenge] = field(default_factory=list)
    # From a passed check, for an ephemeral call, which has no other way to carry them.
    cookies: list[dict[str, Any]] = field(default_factory=list)
