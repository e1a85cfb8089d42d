"""Asking one engine one query: page after page, then the links that it wrapped."""

from __future__ import annotations

import asyncio
import contextlib
from dataclasses import dataclass, replace

from chromesearch.browser.tab import PageChanged, Tab
from chromesearch.browser.traffic import Opening
from chromesearch.outcomes import Failure, Problem, Reason, Status, failed
from chromesearch.read.look import look_at
from chromesearch.search import links
from chromesearch.search.engine_page import Seen, settled
from chromesearch.search.records import Answer, Engine, Hit, PageKind, Query, ResultsPage, Visit
from chromesearch.search.visitor import Visitor
from chromesearch.search.wrapped_links import Patience, Resolver

_MOST_PAGES = 4
_HURRIED_SECONDS = 4.0  # for the first byte, when another engine could answer instead
_HOLD_SECONDS = 4.0  # a link that Google holds for longer stays unresolved
_RESOLVING_SECONDS = 10.0
_THROTTLING_STATUSES = (202, 403, 418, 429)
_CHECKS = {PageKind.CHALLENGE: Reason.CAPTCHA, PageKind.GATE: Reason.SCRIPT_GATE, PageKind.CONSENT: Reason.CONSENT}


@dataclass(frozen=True)
class Asker:
    visitor: Visitor
    resolver: Resolver
    count: int  # of hits to return
    enough: int  # with fewer, a later page is asked for
    wants_overview: bool
    page_seconds: float
    background: bool

    async def ask(self, query: Query, is_main: bool, engine: Engine, hurried: bool) -> Answer:
        """Raises unless there are hits."""
        visit = engine.visit(query)

        async def read_pages(tab: Tab) -> Answer:
            first = await self._page(tab, engine, visit, is_main and self.wants_overview, hurried)
            _check_topic(engine, query, first.page)
            answer = Answer(engine.name, query, self._wanted_of(first.page, is_main))
            ignored = (control for control in visit.ignored if control in query.stated)
            answer.notes += [f"{engine.name} cannot honour --{control}; it was ignored." for control in ignored]
            _add(answer, first)
            await self._page_on(tab, engine, answer)
            return answer

        await self._wait_for_turn(engine)
        answer = await self.visitor.use(engine.name, read_pages, cookies=visit.cookies, url=visit.url)
        await self._unwrap(answer)
        return answer

    def _wanted_of(self, page: ResultsPage, is_main: bool) -> ResultsPage:
        """Less what will not be returned, so that its links are not resolved."""
        if not is_main:
            return replace(page, overview=None, answer=None, stories=(), questions=())
        return page if self.wants_overview else replace(page, overview=None)

    async def _wait_for_turn(self, engine: Engine) -> None:
        await self.visitor.pacing.reserve(engine.name, self.visitor.settings, self.background)

    async def _page_on(self, tab: Tab, engine: Engine, answer: Answer) -> None:
        """What was found stays, whatever happens to a later page."""
        page, pages = answer.page, 1
        while len(answer.hits) < self.enough and page.next_page:
            if pages == _MOST_PAGES:
                answer.fall_short(f"{engine.name} has more pages, but only {_MOST_PAGES} are read.")
                return
            try:
                async with asyncio.timeout(self.visitor.deadline.earlier(2).timeout):
                    await self._wait_for_turn(engine)
                    seen = await self._page(tab, engine, page.next_page)
                _check_topic(engine, answer.query, answer.page, seen.page)
            except (Problem, TimeoutError) as cause:
                reason = cause.reason if isinstance(cause, Problem) else Reason.TIMEOUT
                if reason != Reason.NO_RESULTS:
                    answer.fall_short(f"A later page of {engine.name} could not be used ({reason}).")
                return
            if not _add(answer, seen):
                return
            page, pages = seen.page, pages + 1

    async def _page(
        self, tab: Tab, engine: Engine, visit: Visit, wants_overview: bool = False, hurried: bool = False
    ) -> Seen:
        """Raises unless the page has hits."""
        name, pacing, arrived = engine.name, self.visitor.pacing, False
        deadline = self.visitor.deadline.earlier(0.2).within(self.page_seconds)
        try:
            async with asyncio.timeout(deadline.within(_HURRIED_SECONDS).left if hurried else deadline.left) as limit:
                await tab.open(visit.url, Opening(visit.form))
                arrived = True
                limit.reschedule(asyncio.get_running_loop().time() + deadline.left)
                seen = await settled(tab, engine, deadline.earlier(1), wants_overview)
        except TimeoutError:
            if not arrived and self.visitor.deadline.left > 1:
                pacing.unreachable(name)
            raise failed(Reason.TIMEOUT, f"{name} did not answer in time. Check the connection or proxy.") from None
        except Problem as problem:
            if problem.reason == Reason.NETWORK and not arrived:
                pacing.unreachable(name)
            raise
        if seen.page.kind != PageKind.RESULTS:
            raise await self._why_no_hits(tab, name, visit, seen)
        pacing.answered(name)
        return seen

    async def _why_no_hits(self, tab: Tab, name: str, visit: Visit, seen: Seen) -> Problem:
        visitor, kind, response = self.visitor, seen.page.kind, tab.response
        status = response.status if response else 200
        if kind in _CHECKS or (seen.html and kind == PageKind.UNRECOGNISED and await _shows_wall(tab)):
            return await visitor.challenged(tab, name, visit.url, _CHECKS.get(kind, Reason.CAPTCHA))
        if status in _THROTTLING_STATUSES:
            asked = response.retry_after if response else None
            rest = visitor.pacing.refused(name, visitor.settings, "refusal", asked) or asked
            message = f"{name} refused the search (HTTP {status}). Wait, or use another engine."
            return failed(Reason.THROTTLED, message, retry_after_ms=round(rest * 1000) if rest else None)
        if status >= 400:
            return failed(Reason.HTTP_ERROR, f"{name} answered HTTP {status}. Try again later.", http_status=status)
        if kind == PageKind.NO_RESULTS:
            visitor.pacing.answered(name)
            message = f"{name} found nothing. Try fewer or other words."
            return Problem(Failure(Status.NO_RESULTS, Reason.NO_RESULTS, message))
        if kind == PageKind.UPSTREAM_FAILURE:
            return failed(Reason.UPSTREAM_FAILURE, f"{name}'s own sources failed. Try again later, or another engine.")
        if seen.is_partial:
            return failed(Reason.TIMEOUT, f"{name}'s page did not finish loading. Try again.")
        saved = (
            await asyncio.to_thread(self._save, name, seen.html) if seen.html and not visitor.tabs.ephemeral else None
        )
        message = f"{name} showed a page that we cannot read. Please report it."
        return failed(Reason.UNRECOGNISED_PAGE, message, saved_page=saved)

    def _save(self, name: str, html: str) -> str:
        from chromesearch.search.redact import for_bug_report

        return str(self.visitor.files.save(f"{name}.html", for_bug_report(html).encode(errors="replace")))

    async def _unwrap(self, answer: Answer) -> None:
        """Only links that will be returned are resolved, hits first. That can join two hits, and let another in."""
        asked: set[str] = set()
        patience = Patience(_HOLD_SECONDS, self.visitor.deadline.earlier(1).within(_RESOLVING_SECONDS))
        challenge = None
        while not challenge and (wrapped := self._unasked(answer, asked)):
            asked.update(map(links.token_of, wrapped))
            try:
                await self.resolver.resolve(self.visitor, wrapped, patience, answer.targets)
            except Problem as problem:
                challenge = problem
            hits, answer.hits = answer.hits, []
            _add_hits(answer, [replace(hit, url=answer.located(hit.url)) for hit in hits])
        # To another engine's answer, or to one whose hits are all resolved, a challenge is only a blemish.
        is_spoilt = answer.engine == "google" and any(links.is_wrapped(hit.url) for hit in answer.hits[: self.count])
        if challenge and is_spoilt and challenge.status != Status.RATE_LIMITED:
            raise challenge
        _keep_to_sites(answer, self.count)

    def _unasked(self, answer: Answer, asked: set[str]) -> list[str]:
        by_token: dict[str, str] = {}
        for url in filter(links.is_wrapped, [*(hit.url for hit in answer.hits[: self.count]), *answer.page.cited]):
            by_token.setdefault(links.token_of(url), url)
        return [url for token, url in by_token.items() if token not in asked]


def _check_topic(engine: Engine, query: Query, first: ResultsPage, later: ResultsPage | None = None) -> None:
    from chromesearch.search.relevance import drifted, unrelated

    text = first.corrected_query or query.text
    if unrelated(text, (later or first).hits) or (later and drifted(text, first.hits, later.hits)):
        raise failed(Reason.UNRELATED_RESULTS, f"{engine.name} gave results that ignore the query. Try another engine.")


def _keep_to_sites(answer: Answer, count: int) -> None:
    """A link that names no site cannot be shown to obey --site or --exclude-site. Raises if no hit is left."""
    judged = [hit for hit in answer.hits if answer.query.admits(hit.url, hit.site)]
    unjudged, answer.hits = len(answer.hits) - len(judged), judged[:count]
    if unjudged and len(judged) < count:
        held = f"Google has not said where {unjudged} of its links lead, so --site or --exclude-site left them out."
        if not judged:
            raise failed(Reason.LINK_HELD, f"{held} Try another engine.")
        answer.fall_short(held)
    if not judged:
        raise failed(Reason.UNRELATED_RESULTS, f"{answer.engine} ignored --site or --exclude-site. Try another engine.")


async def _shows_wall(tab: Tab) -> bool:
    """An engine can sit behind an ordinary site's wall."""
    with contextlib.suppress(PageChanged):
        return (wall := (await look_at(tab)).wall) is not None and wall.passable
    return False


def _add(answer: Answer, seen: Seen) -> int:
    if seen.is_partial and not seen.page.next_page:  # that link comes after the last hit
        answer.fall_short(f"{answer.engine}'s page did not finish loading, so it may have had more results.")
    if seen.overview_unfinished:
        answer.fall_short("The AI Overview had not finished when time ran out.")
    return _add_hits(answer, seen.page.hits)


def _add_hits(answer: Answer, hits: list[Hit] | tuple[Hit, ...]) -> int:
    known = {links.canonical(hit.url) for hit in answer.hits}
    before = len(answer.hits)
    for hit in hits:
        may_be_wanted = answer.query.admits(hit.url, hit.site) or (links.is_wrapped(hit.url) and not hit.site)
        if (key := links.canonical(hit.url)) not in known and may_be_wanted:
            known.add(key)
            answer.hits.append(hit)
    return len(answer.hits) - before
