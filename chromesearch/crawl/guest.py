"""Asking one site for pages as its robots.txt says, and stopping when it has had enough."""

from __future__ import annotations

from msgspec.structs import replace

from chromesearch.batch.runner import REFUSALS_IN_A_ROW, Runner
from chromesearch.outcomes import Failure, Problem, Reason, Status, failed
from chromesearch.read.bounds import AGENT, is_allowed, robots_of
from chromesearch.read.document import Document, Visited
from chromesearch.requests import Bounds, Crawl, Visit
from chromesearch.results import Kind
from chromesearch.urls import host_of, origin_of

_ROBOTS_CHARS = 500_000  # what the standard asks a crawler to read
_NO_ANSWER = (Reason.NETWORK, Reason.TIMEOUT)
_REFUSING = (Reason.LOGIN_REQUIRED, *_NO_ANSWER)
_ASKS_TO_STOP = (429, 503)  # still, after the runner has waited and tried again


class Guest:
    def __init__(self, runner: Runner, request: Crawl) -> None:
        self.bounds = Bounds("", may_leave=True)
        self.stopped: str | None = None  # why no more is asked for
        self._runner = runner
        self._refusals = 0
        self._request = request

    @property
    def width(self) -> int:
        return self._runner.width

    async def arrive(self, url: str, is_read: bool = True) -> None:
        """Learn the rules of `url`'s site. Raises if it is to be read and may not be."""
        origin = origin_of(url)
        read = await self.read(f"{origin}/robots.txt", Bounds(f"{origin}/", may_leave=True))
        if read is None:
            raise failed(Reason.TIMEOUT, "The deadline came before robots.txt was read. Raise --deadline.")
        if isinstance(read, Failure) and not _means_no_rules(read):
            read.url = url
            read.message = f"The site's robots.txt could not be read, so it is not crawled. {read.message}"
            raise Problem(read)
        robots = read.text[:_ROBOTS_CHARS] if isinstance(read, Document) and read.kind == Kind.TEXT else ""
        self.bounds, self._refusals = Bounds(f"{origin}/", robots, may_leave=True), 0
        rules = robots_of(robots)
        rate = rules.request_rate(AGENT)
        self._runner.slow_down(max(rules.crawl_delay(AGENT) or 0, rate.seconds / rate.requests if rate else 0))
        if is_read and not is_allowed(self.bounds, url):
            raise failed(Reason.DISALLOWED, f"robots.txt forbids crawling {url}. Use fetch or search --site.", url=url)

    def confine(self, folder: str, include: list[str]) -> None:
        self.bounds = replace(self.bounds, folder=folder, include=include, may_leave=False)

    async def read(self, url: str, bounds: Bounds | None = None) -> Document | Failure | None:
        """None if it was not asked for, or the deadline cut it short."""
        if self.stopped:
            return None
        visit = self._request.passed_on(Visit(url, max_chars=0, bounds=bounds or self.bounds))
        outcome = await self._runner.finish(visit)
        if isinstance(outcome, Visited):
            self._refusals = 0
            return outcome.document
        if not isinstance(outcome, Failure) or (outcome.reason == Reason.TIMEOUT and self._runner.is_out_of_time):
            self.stopped = self.stopped or "The deadline came."
            return None
        outcome.url = url
        self._heed(outcome, host_of(url))
        return outcome

    def _heed(self, failure: Failure, host: str) -> None:
        is_refusal = (
            failure.reason in _REFUSING or failure.http_status in (401, 403) or (failure.http_status or 0) >= 500
        )
        self._refusals = self._refusals + 1 if is_refusal else 0
        if failure.status == Status.BLOCKED:
            self.stopped = f"The crawl stopped at a wall on {host}."
            if failure.reason == Reason.BOT_WALL:  # no check waits for `verify`
                failure.message = f"{host} put up a bot wall. Fetch this URL, so that the person can pass it."
        elif failure.http_status in _ASKS_TO_STOP or self._refusals >= REFUSALS_IN_A_ROW:
            self.stopped = f"The crawl stopped, since {host} kept refusing or failing. Try later."


def _means_no_rules(failure: Failure) -> bool:
    """As RFC 9309 has it: a file that is not there allows all, and a server that cannot say allows nothing."""
    status = failure.http_status or 0
    return not (failure.status == Status.BLOCKED or failure.reason in _NO_ANSWER or status >= 500 or status == 429)
