"""From what the engines said to the outcome of a search."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from chromesearch import results
from chromesearch.deadline import timestamp
from chromesearch.outcomes import Attempt, Failure, Reason, Status
from chromesearch.search import links
from chromesearch.search.fallback import Tried
from chromesearch.search.merge import Fused, Ranking, fuse
from chromesearch.search.records import Answer, Overview
from chromesearch.urls import host_of

_PRECEDENCE = (Status.ERROR, Status.NO_RESULTS, Status.VERIFICATION_REQUIRED, Status.RATE_LIMITED, Status.FAILED)


def report(tried: Sequence[Tried], count: int, count_was_given: bool) -> results.Results | Failure:
    answers = [answer for one in tried for answer in one.answers]
    query, attempts = tried[0].lane.query.text, _attempts(tried)
    if not answers:
        return replace(
            _most_telling([failure for one in tried for failure in one.failures]), query=query, attempts=attempts
        )
    hits = [_hit(one, with_sources=len(tried) > 1 or len(answers) > 1) for one in _merged(tried)[:count]]
    main = [answer for one in tried if one.lane.is_main for answer in one.answers]
    found = results.Results(
        query=query,
        engine=",".join(dict.fromkeys(answer.engine for answer in answers)),
        results=hits,
        ai_overview=next((_overview(one.page.overview, one.targets) for one in main if one.page.overview), None),
        attempts=attempts,
        verified_via_human=False,
        cached=False,
        fetched_at=timestamp(),
        notes=list(dict.fromkeys(note for answer in answers for note in answer.notes)),
    )
    if held := sum(hit.unresolved for hit in hits):
        advice = "`site` is the one that Google shows, and fetch follows such a link."
        found.notes.append(f"Google has not said where {held} of these links lead. {advice}")
    if count_was_given and len(hits) < count and all(answer.whole for answer in answers):
        found.notes.append(f"{len(hits)} of {count} results came back. No more could be had.")
    return found


def is_worth_caching(tried: Sequence[Tried], found: results.Results) -> bool:
    cited = found.ai_overview.references if found.ai_overview else []
    is_resolved = not any(hit.unresolved for hit in found.results) and not any(one.unresolved for one in cited)
    return is_resolved and all(one.answers and all(answer.whole for answer in one.answers) for one in tried)


def _merged(tried: Sequence[Tried]) -> list[Fused]:
    """Unresolved hits that another engine made up for come last, unless it found the same page."""
    rankings, spare = [], []
    for one in tried:
        for answer in one.answers:
            is_made_up_for = answer is not one.answers[-1]
            held = [hit for hit in answer.hits if is_made_up_for and links.is_wrapped(hit.url)]
            rankings.append(Ranking(answer.engine, answer.query.text, [hit for hit in answer.hits if hit not in held]))
            spare.append(Ranking(answer.engine, answer.query.text, held))
    fused = fuse(rankings)
    titles = {one.hit.title for one in fused}
    return fused + [one for one in fuse(spare) if one.hit.title not in titles]


def _attempts(tried: Sequence[Tried]) -> list[Attempt]:
    is_one_query = all(one.lane.is_main for one in tried)
    attempts = []
    for one in tried:
        query = None if is_one_query else one.lane.query.text
        for engine, said in one.outcomes.items():
            if isinstance(said, Answer):
                attempts.append(Attempt(engine, Status.OK, None, query))
            else:
                details = said.http_status, said.retry_after_ms, said.screenshot, said.saved_page
                attempts.append(Attempt(engine, said.status, said.reason, query, *details))
    return attempts


def _most_telling(failures: Sequence[Failure]) -> Failure:
    """Of engines that rest, the one that is free first. One that was only skipped explains least."""

    def rank(failure: Failure) -> tuple[int, bool, int]:
        wait = (failure.retry_after_ms or 0) if failure.status == Status.RATE_LIMITED else 0
        return _PRECEDENCE.index(failure.status), failure.reason == Reason.UNREACHABLE, wait

    return min(failures, key=rank)


def _hit(fused: Fused, with_sources: bool) -> results.Hit:
    hit, unresolved = fused.hit, links.is_wrapped(fused.hit.url)
    site = hit.site if unresolved else host_of(hit.url)
    return results.Hit(
        hit.title, hit.url, site, hit.snippet, hit.date, unresolved, fused.sources if with_sources else None
    )


def _overview(overview: Overview, targets: Mapping[str, str]) -> results.AiOverview:
    titles: dict[str, str] = {}
    for reference in overview.references:
        titles.setdefault(targets.get(reference.url, reference.url), reference.title)
    references = [results.Reference(title, url, links.is_wrapped(url)) for url, title in titles.items()]
    return results.AiOverview(True, overview.text, references)
