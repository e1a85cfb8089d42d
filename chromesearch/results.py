"""What each verb answers. docs/output.md describes the same records as JSON."""

from enum import StrEnum, auto
from typing import Any

from chromesearch.outcomes import Attempt, Failure, Outcome, Record


class Kind(StrEnum):
    PAGE = auto()
    PDF = auto()
    DOCUMENT = auto()
    TEXT = auto()
    FILE = auto()


class Missing(StrEnum):
    """Why content is known not to be in the text."""

    STILL_LOADING = auto()
    MORE_ON_SCROLL = auto()
    FRAME = auto()
    PAYWALL = auto()
    SCANNED_PAGES = auto()
    UNREADABLE_TEXT = auto()


class Heading(Record):
    level: int
    title: str
    offset: int
    page: int | None = None


class Passage(Record):
    offset: int
    length: int
    heading: str | None = None  # the titles above it, joined by " > "
    page: int | None = None
    url: str | None = None  # with the nearest anchor


class Link(Record):
    text: str
    url: str


class Page(Outcome, kw_only=True):
    url: str
    final_url: str
    http_status: int
    kind: Kind
    title: str | None
    byline: str | None
    published: str | None
    site_name: str | None
    text: str
    text_length: int
    offset: int
    truncated: bool
    next_offset: int | None
    complete: bool
    missing: list[Missing] = []
    next_page: str | None
    outline: list[Heading] | None = None
    passages: list[Passage] | None = None
    match_count: int | None = None
    links: list[Link] | None = None
    html: str | None = None
    file: str | None
    images: list[str]
    page_count: int | None
    screenshot: str | None
    verified_via_human: bool
    cached: bool
    fetched_at: str
    digest: str | None = None  # of the whole text or file; printed only in batch output


class Pages(Outcome):
    """Several URLs, in order. It is ok if any of them is."""

    pages: list[Page | Failure]
    match_count: int | None = None


class Mapped(Record):
    url: str
    title: str | None


class Crawled(Outcome):
    visited: int
    unvisited: int  # that are known of
    pages: list[Page | Failure] | None = None
    urls: list[Mapped] | None = None
    match_count: int | None = None
    out: str | None = None
    skipped: int | None = None  # pages that were in `out` already


class Source(Record):
    engine: str
    query: str
    rank: int  # from 1


class Hit(Record):
    title: str
    url: str
    site: str | None  # the host; for an unresolved hit, the one that Google shows
    snippet: str
    date: str | None
    unresolved: bool = False  # `url` is still Google's wrapper
    sources: list[Source] | None = None


class Reference(Record):
    title: str
    url: str
    unresolved: bool = False


class AiOverview(Record):
    present: bool
    text: str
    references: list[Reference]


class AnswerKind(StrEnum):
    FEATURED_SNIPPET = auto()
    DEFINITION = auto()
    KNOWLEDGE_PANEL = auto()


class Answer(Record):
    """What Google quotes above its hits."""

    kind: AnswerKind
    text: str  # Markdown
    url: str | None
    unresolved: bool = False


class Story(Record):
    title: str
    url: str
    source: str
    date: str | None
    unresolved: bool = False


class Results(Outcome, kw_only=True):
    query: str
    corrected_query: str | None
    engine: str
    answer: Answer | None
    results: list[Hit]
    ai_overview: AiOverview | None
    top_stories: list[Story]
    related_questions: list[str]
    attempts: list[Attempt]
    verified_via_human: bool
    cached: bool
    fetched_at: str
    pages: list[Page | Failure] | None = None


class ConsoleEntry(Record):
    level: str
    text: str


class NetworkError(Record):
    url: str
    status: int | None = None
    error: str | None = None


class Inspection(Outcome, kw_only=True):
    """What the page logged is here even if it failed."""

    title: str | None
    final_url: str | None
    http_status: int | None
    body_preview: str | None
    eval_result: Any  # whatever JSON the expression gave
    eval_error: str | None = None
    screenshot: str | None
    console: list[ConsoleEntry]
    page_errors: list[str]
    network_errors: list[NetworkError]


class SignedInSite(Record):
    site: str
    source: str  # "login", or the browser that the cookies were imported from
    url: str
    since: str


class Account(Outcome):
    account: str | None  # Google's
    sites: list[SignedInSite]
    logged_out: list[str] | None = None


class RunningBrowser(Record):
    path: str
    version: str
    driver: str
    driver_patched: bool
    sandbox: bool
    headed: bool
    pid: int
    driver_pid: int
    driver_port_closed: bool


class Cooldown(Record):
    reason: str
    retry_after_ms: int


class KeeperStatus(Outcome, kw_only=True):
    running: bool
    browser: RunningBrowser | None
    profile: str
    cooldowns: dict[str, Cooldown]
    searches_last_hour: dict[str, int]
    queue: int
    pid: int | None = None
    lifetime: str | None = None
    proxy: str | None = None


class Retired(Outcome):
    pinned: bool


class LinkOpened(Outcome):
    handle: str
    site: str
    expires_in_ms: int


class LinkState(StrEnum):
    OPEN = auto()
    PASSED = auto()
    CLOSED = auto()


class LinkView(Outcome):
    state: LinkState
    picture: str = ""  # JPEG, in base64


class LinkOffer(Outcome):
    link: str
    tunnel: str
    site: str
    expires_in_ms: int


class Check(Record):
    name: str
    ok: bool | None  # None for something to know that stops nothing
    detail: str


class Checkup(Outcome):
    version: str
    checks: list[Check]


class InstalledBrowser(Outcome):
    browser: str
    driver: str | None
    version: str
    downloaded: bool


class InstalledSkill(Outcome):
    skill: str
    version: str
    python: str
    patches: dict[str, str]


class RemovedSkill(Outcome):
    skill: str
    removed: bool
    kept: list[str]


class BatchSummary(Outcome):
    total: int
    finished: int
    unfinished: int
    skipped: int
    statuses: dict[str, int]
    out: str | None
    changes: dict[str, int] | None = None  # in the items of this run


def parts_of(outcome: Outcome) -> list[Outcome]:
    """The outcome, then those of its pages."""
    return [outcome, *(outcome.pages or () if isinstance(outcome, Pages | Results | Crawled) else ())]
