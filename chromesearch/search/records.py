"""What the search flow and the engines hand to each other."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum


@dataclass(frozen=True)
class Query:
    text: str
    gl: str
    hl: str
    since: str | None = None  # day, week, month or year
    sites: tuple[str, ...] = ()
    excluded_sites: tuple[str, ...] = ()
    stated: tuple[str, ...] = ()  # which of gl, hl and since the caller gave


@dataclass(frozen=True)
class Hit:
    title: str
    url: str
    snippet: str
    date: str | None = None  # ISO where it can be known, else as the engine shows it
    site: str | None = None  # the host that is shown beside a wrapped link


@dataclass(frozen=True)
class Reference:
    title: str
    url: str


@dataclass(frozen=True)
class Overview:
    text: str  # Markdown
    references: tuple[Reference, ...] = ()


@dataclass(frozen=True)
class Visit:
    """How to ask for one page of results."""

    url: str
    cookies: dict[str, str] = field(default_factory=dict)
    form: dict[str, str] | None = None  # sent by POST
    ignored: tuple[str, ...] = ()  # controls that the engine cannot honour, such as "since"


class PageKind(StrEnum):
    RESULTS = "results"
    NO_RESULTS = "no_results"
    CHALLENGE = "challenge"  # a person must pass it
    GATE = "gate"  # may move on unaided; a challenge if it does not
    CONSENT = "consent"
    UPSTREAM_FAILURE = "upstream_failure"  # a metasearch engine whose own sources failed
    UNRECOGNISED = "unrecognised"  # also a scripted page that has not rendered yet


@dataclass(frozen=True)
class ResultsPage:
    kind: PageKind
    hits: tuple[Hit, ...] = ()
    overview: Overview | None = None
    overview_pending: bool = False  # the box is there but has no answer yet
    next_page: Visit | None = None
    reject_selector: str | None = None  # CSS selector of a consent page's reject button
    account: str | None = None
    signed_out: bool = False  # the page offers sign-in

    @property
    def cited(self) -> list[str]:
        """The links that it has besides its hits."""
        return [reference.url for reference in self.overview.references] if self.overview else []


@dataclass(frozen=True)
class Engine:
    name: str
    visit: Callable[[Query], Visit]
    parse: Callable[[str, str], ResultsPage]  # (HTML, final URL)
    empty_is_trusted: bool = True  # false where "no results" can be a quiet refusal


@dataclass
class Answer:
    """What one engine had for one query."""

    engine: str
    query: Query
    page: ResultsPage  # the first
    hits: list[Hit] = field(default_factory=list)
    targets: dict[str, str] = field(default_factory=dict)  # of the wrapped links that were resolved
    notes: list[str] = field(default_factory=list)
    whole: bool = True  # nothing failed on the way, so it may be cached

    def fall_short(self, note: str) -> None:
        self.notes.append(note)
        self.whole = False
