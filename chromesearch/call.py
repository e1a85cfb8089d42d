"""Who is asking, and until when: what goes with a request inside the keeper."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from chromesearch.cookies import Cookie
from chromesearch.deadline import Deadline
from chromesearch.settings import SearchSettings


@dataclass(frozen=True)
class Call:
    deadline: Deadline = field(default_factory=Deadline)
    search: SearchSettings = field(default_factory=SearchSettings)
    display: Mapping[str, str] = field(default_factory=dict)
    background: bool = False  # a batch, which leaves room for other callers
    progress: Callable[[str], None] = lambda _: None
    may_open: Callable[[str], bool] = lambda _: True  # where its tabs may go
    # From a passed check, for an ephemeral call, which has no other way to carry them.
    cookies: tuple[Cookie, ...] = ()
