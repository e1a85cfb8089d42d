"""The search verb: choose engines, ask them, merge what they say, and read the top pages."""

from __future__ import annotations

import asyncio
from dataclasses import replace

from chromesearch.call import Call
from chromesearch.jsonline import size_of
from chromesearch.options import Access, Reading, Searching, checked_query
from chromesearch.outcomes import Outcome, Problem, Status, failed, ok
from chromesearch.read import budget
from chromesearch.read.reader import Reader
from chromesearch.search import goto, links, market
from chromesearch.search.ask import Answer, Asker, Challenged, is_wanted
from chromesearch.search.engines import chosen_engines, load_engine
from chromesearch.search.lane import Lane
from chromesearch.search.merge import Fused, Ranking, fuse
from chromesearch.search.pacing import Pacing
from chromesearch.search.records import Overview, Query
from chromesearch.store.cache import Cache, timestamp
from chromesearch.store.signins import GOOGLE_SITE
from chromesearch.urls import typed_domain

DEFAULT_RESULTS = 8
_PRECEDENCE = (Status.ERROR, Status.NO_RESULTS, Status.VERIFICATION_REQUIRED, Status.RATE_LIMITED, Status.FAILED)

Targets = dict[str, str | None]


class Searcher:
    def __init__(self, asker: Asker, pacing: Pacing, cache: Cache, reader: Reader) -> None:
        self._asker = asker
        self._pacing = pacing
        self._cache = cache
        self._reader = reader

    async def search(self, call: Call) -> Outcome:
        options, access = Searching.pick(call.values), Access.pick(call.values)
        texts = list(dict.fromkeys(map(checked_query, [call.values["query"], *(options.also or ())])))
        lanes = _lanes(texts, options, call)
        asked = (
            texts,
            replace(options, fetch_top=0, fetch_max_chars=None),
            call.search.engines,
            call.search.searxng_url,
        )
        key = self._cache.key("search", asked, access.allow_private, self._asker.is_signed_in("google", call))
        if outcome := None if access.ephemeral else self._cache.get(key, access.max_age):
            outcome["cached"] = True
        else:
            outcome, whole = await self._ask(texts, lanes, options, call)
            if whole and not access.ephemeral:
                self._cache.put(key, outcome, [GOOGLE_SITE] if "google" in outcome["engine"] else [])
        if outcome["status"] == Status.OK and options.fetch_top:
            outcome["pages"] = await self._top_pages(outcome, " ".join(texts), options, call)
        result: Outcome = outcome
        return result

    async def _ask(self, texts: list[str], lanes: list[Lane], options: Searching, call: Call) -> tuple[Outcome, bool]:
        count = options.max or DEFAULT_RESULTS
        # A second page costs a request and a gap, which nobody wants for the last few of the default count.
        enough = options.max or DEFAULT_RESULTS // 2
        targets: Targets = {}
        while True:
            await asyncio.gather(*(lane.advance(self._asker, self._pacing, call, enough) for lane in lanes))
            answers = [lane.answer for lane in lanes if lane.answer]
            try:
                fused, overview = await self._merged(answers, count, targets, call)
                break
            except Challenged as challenged:
                for lane in lanes:
                    if lane.answer and lane.answer.engine == "google":
                        lane.retract(challenged)
        attempts = [attempt for lane in lanes for attempt in lane.attempts(named=len(texts) > 1)]
        if not fused:
            return _unanswered(lanes, call).outcome(query=texts[0], attempts=attempts), False

        notes = list(dict.fromkeys(note for answer in answers for note in answer.notes))
        if len(fused) < count:
            more = any(answer.has_more for answer in answers)
            why = f"Pass --max {count} to page on." if more and not options.max else "No more could be had."
            notes.append(f"{len(fused)} of {count} results came back. {why}")
        outcome = ok(
            query=texts[0],
            engine=",".join(dict.fromkeys(answer.engine for answer in answers)),
            results=[_result(one, merged=len(lanes) > 1) for one in fused],
            aiOverview=_overview(overview, targets),
            attempts=attempts,
            verifiedViaHuman=False,
            cached=False,
            fetchedAt=timestamp(),
        )
        whole = len(answers) == len(lanes) and all(answer.whole for answer in answers) and all(targets.values())
        return outcome | ({"notes": notes} if notes else {}), whole

    async def _merged(
        self, answers: list[Answer], count: int, targets: Targets, call: Call
    ) -> tuple[list[Fused], Overview | None]:
        """Only wrapped links that will be returned are resolved. That can join two hits, and let another in."""
        overview = next((answer.overview for answer in answers if answer.overview), None)
        cited = [reference.url for reference in overview.references] if overview else []
        while True:
            fused = fuse([_ranking(answer, targets) for answer in answers])[:count]
            returned = [*(one.hit.url for one in fused), *cited]
            if not (wrapped := [url for url in returned if links.is_goto(url) and url not in targets]):
                return fused, overview
            targets |= await goto.resolve(self._asker, wrapped, call)

    async def _top_pages(self, outcome: Outcome, question: str, options: Searching, call: Call) -> list[Outcome]:
        urls = [result["url"] for result in outcome["results"] if not result.get("unresolved")][: options.fetch_top]
        # Enough of a long PDF to choose passages from, without parsing all of it.
        read = await self._reader.read_all(urls, Reading(max_chars=200_000), call)
        return await asyncio.to_thread(budget.shared_between, read, question, options.fetch_max_chars, size_of(outcome))


def _lanes(texts: list[str], options: Searching, call: Call) -> list[Lane]:
    names, pinned = chosen_engines(options.engine, call.search)
    for site in (*(options.site or ()), *(options.exclude_site or ())):
        typed_domain(site, or_suffix=True)
    lanes = []
    for text in texts:
        gl, hl = market.for_query(text)
        query = Query(
            text,
            gl=(options.gl or gl).lower(),
            hl=(options.hl or hl).replace("_", "-"),
            since=options.since and options.since.lower(),
            sites=tuple(options.site or ()),
            excluded_sites=tuple(options.exclude_site or ()),
        )
        for order in [[name] for name in names] if pinned else [_auto_order(text, names)]:
            engines = [load_engine(name, call.search.searxng_url) for name in order]
            lanes.append(Lane(query, engines, pinned, wants_overview=options.ai_overview and text == texts[0]))
    return lanes


def _auto_order(text: str, configured: list[str]) -> list[str]:
    order = list(configured)
    if market.is_chinese(text) and {"bing", "bing-cn"} <= set(order):
        first, second = sorted(map(order.index, ("bing", "bing-cn")))
        order[first], order[second] = "bing-cn", "bing"
    return order


def _ranking(answer: Answer, targets: Targets) -> Ranking:
    hits = [replace(hit, url=targets.get(hit.url) or hit.url) for hit in answer.hits]
    return Ranking(answer.engine, answer.query.text, [hit for hit in hits if is_wanted(hit.url, answer.query)])


def _unanswered(lanes: list[Lane], call: Call) -> Problem:
    problems = [problem for lane in lanes for problem in lane.problems.values()]
    if not problems:
        return failed("unrelated_results", "Every result lay outside --site or inside --exclude-site.")
    # An engine that was only skipped explains least.
    problem = min(problems, key=lambda one: (_PRECEDENCE.index(one.status), one.reason == "unreachable"))
    if isinstance(problem, Challenged):
        call.challenges.append(problem.challenge)
    if problem.status == Status.RATE_LIMITED:
        limited = (one for one in problems if one.status == Status.RATE_LIMITED)
        return min(limited, key=lambda one: one.fields["retryAfterMs"])
    return problem


def _link(url: str) -> Outcome:
    return {"url": url} | ({"unresolved": True} if links.is_goto(url) else {})


def _result(fused: Fused, merged: bool) -> Outcome:
    hit = fused.hit
    result = {"title": hit.title, **_link(hit.url), "snippet": hit.snippet, "date": hit.date}
    return result | ({"sources": [source._asdict() for source in fused.sources]} if merged else {})


def _overview(overview: Overview | None, targets: Targets) -> Outcome | None:
    if overview is None:
        return None
    titles: dict[str, str] = {}
    for reference in overview.references:
        titles.setdefault(targets.get(reference.url) or reference.url, reference.title)
    references = [{"title": title, **_link(url)} for url, title in titles.items()]
    return {"present": True, "text": overview.text, "references": references}
