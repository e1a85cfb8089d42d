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
from chromesearch.search.wrapped_links import Resolver

_MOST_PAGES = 4
_HURRIED_SECONDS = 4.0  # for the first byte, when another engine could answer instead
_RESOLVING_SECONDS = 5.0
_THROTTLING_STATUSES = (202, 403, 418, 429)
_CHECKS = {PageKind.CHALLENGE: Reason.CAPTCHA, PageKind.GATE: Reason.SCRIPT_GATE, PageKind.CONSENT: Reason.CONSENT}


@dataclass(frozen=True)
class Asker:
    visitor: Visitor
    resolver: Resolver
    count: int  # of hits to return
    enough: int  # with fewer, a later page is asked for
    page_seconds: float
    background: bool

    async def ask(self, query: Query, wants_overview: bool, engine: Engine, hurried: bool) -> Answer:
        """Raises unless there are hits."""
        visit = engine.visit(query)

        async def read_pages(tab: Tab) -> Answer:
            first = await self._page(tab, engine, query, visit, wants_overview, hurried)
            answer = Answer(engine.name, query, first.page if wants_overview else replace(first.page, overview=None))
            ignored = (control for control in visit.ignored if control in query.stated)
            answer.notes += [f"{engine.name} cannot honour --{control}; it was ignored." for control in ignored]
            _add(answer, first)
            await self._page_on(tab, engine, first.page, answer)
            return answer

        await self._wait_for_turn(engine)
        answer = await self.visitor.use(engine.name, read_pages, cookies=visit.cookies, url=visit.url)
        await self._unwrap(answer)
        if not answer.hits:
            advice = "Try another engine."
            raise failed(Reason.UNRELATED_RESULTS, f"{engine.name} ignored --site or --exclude-site. {advice}")
        return answer

    async def _wait_for_turn(self, engine: Engine) -> None:
        await self.visitor.pacing.reserve(engine.name, self.visitor.settings, self.background)

    async def _page_on(self, tab: Tab, engine: Engine, page: ResultsPage, answer: Answer) -> None:
        """What was found stays, whatever happens to a later page."""
        for _ in range(_MOST_PAGES - 1):
            if len(answer.hits) >= self.enough or not page.next_page:
                return
            try:
                async with asyncio.timeout(self.visitor.deadline.earlier(2).timeout):
                    await self._wait_for_turn(engine)
                    seen = await self._page(tab, engine, answer.query, page.next_page)
            except (Problem, TimeoutError) as cause:
                reason = cause.reason if isinstance(cause, Problem) else Reason.TIMEOUT
                if reason != Reason.NO_RESULTS:
                    answer.fall_short(f"A later page of {engine.name} could not be used ({reason}).")
                return
            if not _add(answer, seen):
                return
            page = seen.page

    async def _page(
        self, tab: Tab, engine: Engine, query: Query, visit: Visit, wants_overview: bool = False, hurried: bool = False
    ) -> Seen:
        """Raises unless the page has hits that are about the query."""
        from chromesearch.search.relevance import unrelated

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
        if unrelated(query.text, seen.page.hits):
            raise failed(Reason.UNRELATED_RESULTS, f"{name} gave results that ignore the query. Try another engine.")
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
        targets: dict[str, str] = {}
        asked: set[str] = set()
        until = self.visitor.deadline.earlier(1).within(_RESOLVING_SECONDS)
        while wrapped := [
            url
            for url in dict.fromkeys([*(hit.url for hit in answer.hits[: self.count]), *answer.page.cited])
            if links.is_wrapped(url) and url not in asked
        ]:
            asked.update(wrapped)
            try:
                await self.resolver.resolve(self.visitor, wrapped, until, targets)
            except Problem as problem:
                # Google's own challenge is this engine's failure. To another engine's answer it is only a blemish.
                if answer.engine == "google" and problem.status != Status.RATE_LIMITED:
                    raise
            hits, answer.hits = answer.hits, []
            _add_hits(answer, [replace(hit, url=targets.get(hit.url, hit.url)) for hit in hits])
        # A link that names no site cannot be shown to obey --site or --exclude-site.
        is_filtered = answer.query.sites or answer.query.excluded_sites
        judged = [hit for hit in answer.hits if hit.site or not (is_filtered and links.is_wrapped(hit.url))]
        answer.hits, answer.targets = judged[: self.count], targets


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
        if (key := links.canonical(hit.url)) not in known and _is_wanted(hit, answer.query):
            known.add(key)
            answer.hits.append(hit)
    return len(answer.hits) - before


def _is_wanted(hit: Hit, query: Query) -> bool:
    """Engines sometimes ignore `site:`. A wrapped link is judged by the site that is shown beside it."""
    url = hit.url
    if links.is_wrapped(url):
        if hit.site is None:
            return True
        return any(links.shows_site(hit.site, site) for site in query.sites or [hit.site]) and not any(
            links.on_site(f"https://{hit.site}/", site) for site in query.excluded_sites
        )
    included = not query.sites or any(links.on_site(url, site) for site in query.sites)
    return included and not any(links.on_site(url, site) for site in query.excluded_sites)
