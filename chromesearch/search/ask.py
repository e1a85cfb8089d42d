"""Asking one engine one query, page after page, and telling truly what came back."""

from __future__ import annotations

import asyncio
import contextlib
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from chromesearch.browser.pool import GOOGLE, WEB, Pool
from chromesearch.browser.rules import Rules
from chromesearch.browser.tab import PageChanged, Tab
from chromesearch.call import Call, Challenge
from chromesearch.options import Access
from chromesearch.outcomes import Problem, Status, failed
from chromesearch.read.look import look_at
from chromesearch.read.page import save_screenshot
from chromesearch.search import links
from chromesearch.search.pacing import Pacing
from chromesearch.search.records import Engine, Hit, Overview, PageKind, Query, ResultsPage, Visit
from chromesearch.search.settle import Seen, settled
from chromesearch.store.files import SavedFiles
from chromesearch.store.signins import SignIns

_MOST_PAGES = 4
_HURRIED_SECONDS = 4.0  # for the first byte, when another engine could answer instead
_THROTTLING_STATUSES = (202, 403, 418, 429)
_SIGNED_IN_PATHS = ("/search", "/goto", "/sorry/", "/httpservice/")


@dataclass
class Answer:
    engine: str
    query: Query
    hits: list[Hit]
    overview: Overview | None = None
    notes: list[str] = field(default_factory=list)
    whole: bool = True  # nothing failed on the way, so it may be cached
    has_more: bool = False


class Challenged(Problem):
    def __init__(self, challenge: Challenge, reason: str = "captcha") -> None:
        what = "a choice on its consent page" if reason == "consent" else "a check that only a person can pass"
        message = f"{challenge.engine} asks for {what}. Run verify to show it to the person, or use another engine."
        super().__init__(Status.VERIFICATION_REQUIRED, reason, message, screenshot=challenge.screenshot)
        self.challenge = challenge


def serves_search(url: str) -> bool:
    """Where the Chrome that holds Google's sign-in may go."""
    if links.is_google(url):
        path = urlsplit(url).path
        return any(path == one or (one.endswith("/") and path.startswith(one)) for one in _SIGNED_IN_PATHS)
    return links.host(url) == "consent.google.com"


class Asker:
    def __init__(self, pool: Pool, pacing: Pacing, files: SavedFiles, sign_ins: SignIns) -> None:
        self._pool = pool
        self._pacing = pacing
        self._files = files
        self._sign_ins = sign_ins

    def is_signed_in(self, engine: str, call: Call) -> bool:
        usable = not Access.pick(call.values).ephemeral and not self._pool.is_lent(GOOGLE)
        return engine == "google" and usable and self._sign_ins.has_google

    def tab(self, engine: str, call: Call, visit: Visit) -> contextlib.AbstractAsyncContextManager[Tab]:
        access, signed_in = Access.pick(call.values), self.is_signed_in(engine, call)
        own_instance = call.search.own_instance(engine)
        rules = Rules(self._pool.guard(access.allow_private, own_instance))
        if signed_in:
            rules.may_open = serves_search
        settings = [{"name": name, "value": value, "url": visit.url} for name, value in visit.cookies.items()]
        return self._pool.tab(
            rules, GOOGLE if signed_in else WEB, ephemeral=access.ephemeral, cookies=[*settings, *call.cookies]
        )

    async def ask(
        self, engine: Engine, query: Query, call: Call, enough: int, wants_overview: bool, hurried: bool = False
    ) -> Answer:
        """Raises unless there are hits. Later pages are asked for until there are `enough`."""
        from chromesearch.search.relevance import unrelated

        visit = engine.visit(query)
        await self._pacing.reserve(engine.name, call.search, call.background)
        async with self.tab(engine.name, call, visit) as tab:
            seen = await self._results(tab, engine, visit, call, wants_overview, hurried)
            if unrelated(query.text, seen.page.hits):
                raise failed(
                    "unrelated_results", f"{engine.name} gave results that ignore the query. Try another engine."
                )
            answer = Answer(engine.name, query, [], seen.page.overview if wants_overview else None)
            ignored = [control for control in visit.ignored if call.values.get(control)]
            answer.notes += [f"{engine.name} cannot honour --{control}; it was ignored." for control in ignored]
            if seen.overview_unfinished:
                answer.notes.append("The AI Overview had not finished when time ran out.")
                answer.whole = False
            _add_new(answer, seen.page)
            await self._page_on(tab, engine, seen.page, answer, call, enough)
        if not answer.hits:
            raise failed("unrelated_results", f"{engine.name} ignored --site or --exclude-site. Try another engine.")
        return answer

    async def challenged(self, tab: Tab, engine: str, url: str, call: Call, reason: str = "captcha") -> Challenged:
        response = tab.traffic.response
        if reason != "consent":
            self._pacing.refused(engine, call.search, "challenge", response.retry_after if response else None)
        screenshot = await save_screenshot(tab, self._files, call.deadline)
        return Challenged(Challenge(url, engine, self.is_signed_in(engine, call), screenshot), reason)

    async def _page_on(
        self, tab: Tab, engine: Engine, page: ResultsPage, answer: Answer, call: Call, enough: int
    ) -> None:
        """What was found stays, whatever happens to a later page."""
        for _ in range(_MOST_PAGES - 1):
            if len(answer.hits) >= enough or not page.next_page:
                break
            try:
                async with asyncio.timeout(call.deadline.earlier(2).timeout):
                    await self._pacing.reserve(engine.name, call.search, call.background)
                    page = (await self._results(tab, engine, page.next_page, call, False, False)).page
            except (Problem, TimeoutError) as cause:
                reason = cause.reason if isinstance(cause, Problem) else "timeout"
                if reason != "no_results":
                    answer.notes.append(f"A later page of {engine.name} could not be read ({reason}).")
                    answer.whole = False
                return
            if not _add_new(answer, page):
                return
        answer.has_more = page.next_page is not None

    async def _results(
        self, tab: Tab, engine: Engine, visit: Visit, call: Call, wants_overview: bool, hurried: bool
    ) -> Seen:
        deadline = call.deadline.earlier(0.2).within(Access.pick(call.values).timeout / 1000)
        name, arrived = engine.name, False
        try:
            async with asyncio.timeout(deadline.within(_HURRIED_SECONDS).left if hurried else deadline.left) as limit:
                await tab.open(visit.url, visit.form)
                arrived = True
                limit.reschedule(asyncio.get_running_loop().time() + deadline.left)
                seen = await settled(tab, engine, deadline.earlier(1), wants_overview)
        except TimeoutError:
            if not arrived and call.deadline.left > 1:
                self._pacing.unreachable(name)
            raise failed("timeout", f"{name} did not answer in time. Check the connection or proxy.") from None
        except Problem as problem:
            if problem.reason == "network":
                self._pacing.unreachable(name)
            raise
        if seen.page.kind != PageKind.RESULTS:
            raise await self._why_no_hits(tab, name, visit, seen, call)
        self._pacing.answered(name)
        return seen

    async def _why_no_hits(self, tab: Tab, name: str, visit: Visit, seen: Seen, call: Call) -> Problem:
        kind, response = seen.page.kind, tab.traffic.response
        status = response.status if response else 200
        if kind == PageKind.CONSENT:
            return await self.challenged(tab, name, visit.url, call, "consent")
        if kind in (PageKind.CHALLENGE, PageKind.GATE) or (seen.html and await _shows_wall(tab, kind)):
            return await self.challenged(
                tab, name, visit.url, call, "script_gate" if kind == PageKind.GATE else "captcha"
            )
        if status in _THROTTLING_STATUSES:
            asked = response.retry_after if response else None
            rest = self._pacing.refused(name, call.search, "refusal", asked) or asked
            wait = {"retryAfterMs": round(rest * 1000)} if rest else {}
            return failed(
                "throttled", f"{name} refused the search (HTTP {status}). Wait, or use another engine.", **wait
            )
        if status >= 400:
            return failed("http_error", f"{name} answered HTTP {status}. Try again later.", httpStatus=status)
        if kind == PageKind.NO_RESULTS:
            self._pacing.answered(name)
            return Problem(Status.NO_RESULTS, "no_results", f"{name} found nothing. Try fewer or other words.")
        if kind == PageKind.UPSTREAM_FAILURE:
            return failed("upstream_failure", f"{name}'s own sources failed. Try again later, or another engine.")
        problem = failed("unrecognised_page", f"{name} showed a page that we cannot read. Please report it.")
        if seen.html and not Access.pick(call.values).ephemeral:
            from chromesearch.search.redact import for_bug_report

            report = await asyncio.to_thread(for_bug_report, seen.html)
            problem.fields["savedPage"] = str(self._files.save(f"{name}.html", report.encode(errors="replace")))
        return problem


async def _shows_wall(tab: Tab, kind: PageKind) -> bool:
    """An engine can sit behind an ordinary site's wall."""
    with contextlib.suppress(PageChanged):
        wall = (await look_at(tab)).wall if kind == PageKind.UNRECOGNISED else None
        return wall is not None and wall.passable
    return False


def is_wanted(url: str, query: Query) -> bool:
    """Engines sometimes ignore `site:`. A wrapped link is judged once it has been resolved."""
    if links.is_goto(url):
        return True
    included = not query.sites or any(links.on_site(url, site) for site in query.sites)
    return included and not any(links.on_site(url, site) for site in query.excluded_sites)


def _add_new(answer: Answer, page: ResultsPage) -> int:
    known = {links.canonical(hit.url) for hit in answer.hits}
    before = len(answer.hits)
    for hit in page.hits:
        if (key := links.canonical(hit.url)) not in known and is_wanted(hit.url, answer.query):
            known.add(key)
            answer.hits.append(hit)
    return len(answer.hits) - before
