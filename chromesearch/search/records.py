"""What the search flow and the engines hand to each other."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum

from chromesearch import results
from chromesearch.search import links


@dataclass(frozen=True)
class Query:
    text: str
    gl: str
    hl: str
    since: str | None = None  # day, week, month or year
    sites: tuple[str, ...] = ()
    excluded_sites: tuple[str, ...] = ()
    stated: tuple[str, ...] = ()  # which of gl, hl and since the caller gave
    news: bool = False

    @property
    def is_filtered(self) -> bool:
        return bool(self.sites or self.excluded_sites)

    def admits(self, url: str, shown_site: str | None = None) -> bool:
        """Engines sometimes ignore `site:`. A wrapped link is judged by the site that is shown beside it, if any."""
        if not links.is_wrapped(url):
            included = any(links.on_site(url, site) for site in self.sites)
        elif shown_site:
            url, included = f"https://{shown_site}/", any(links.shows_site(shown_site, site) for site in self.sites)
        else:
            return not self.is_filtered
        return (included or not self.sites) and not any(links.on_site(url, site) for site in self.excluded_sites)


@dataclass(frozen=True)
class Hit:
    title: str
    url: str
    snippet: str
    date: str | None = None  # ISO where it can be known, else as the engine shows it
    site: str | None = None  # the host that is shown beside a wrapped link
    lacks: tuple[str, ...] = ()  # words of the query that the engine says are not on the page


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


class Loosening(StrEnum):
    """How an engine says that it departed from the query. Each value follows the engine's name in a note."""

    QUOTES = "found nothing for the quoted words, and searched without the quotes"
    OPERATORS = "found too few matches, and searched without the query's operators and quotes"
    LATER_WORDS = "ignored the query's words after the 32nd"
    POOR_MATCHES = "says that it has few good matches, so these may not answer the query"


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
    asks_to_wait: bool = False  # a gate that promises to open in a few seconds
    corrected_query: str | None = None
    loosenings: tuple[Loosening, ...] = ()
    answer: results.Answer | None = None
    stories: tuple[results.Story, ...] = ()
    questions: tuple[str, ...] = ()

    @property
    def cited(self) -> list[str]:
        """The links that it has besides its hits, the most wanted first."""
        answered = [self.answer.url] if self.answer and self.answer.url else []
        references = self.overview.references if self.overview else ()
        return answered + [one.url for one in references] + [one.url for one in self.stories]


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
    targets: dict[str, str] = field(default_factory=dict)  # of the wrapped links that were resolved, by token
    notes: list[str] = field(default_factory=list)
    whole: bool = True  # nothing failed on the way, so it may be cached

    def located(self, url: str) -> str:
        """Where the link leads, if that is known."""
        return self.targets.get(links.token_of(url), url) if links.is_wrapped(url) else url

    def fall_short(self, note: str) -> None:
        self.notes.append(note)
        self.whole = False
