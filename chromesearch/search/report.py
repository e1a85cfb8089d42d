"""From what the engines said to the outcome of a search."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from chromesearch import results
from chromesearch.deadline import timestamp
from chromesearch.outcomes import Attempt, Failure, Reason, Status
from chromesearch.search import links
from chromesearch.search.fallback import Tried
from chromesearch.search.merge import Fused, Ranking, fuse
from chromesearch.search.records import Answer
from chromesearch.urls import host_of

_PRECEDENCE = (Status.ERROR, Status.NO_RESULTS, Status.VERIFICATION_REQUIRED, Status.RATE_LIMITED, Status.FAILED)


def report(tried: Sequence[Tried], count: int, count_was_given: bool) -> results.Results | Failure:
    answers = [answer for one in tried for answer in one.answers]
    query, attempts = tried[0].lane.query.text, _attempts(tried)
    if not answers:
        return replace(
            _most_telling([failure for one in tried for failure in one.failures]), query=query, attempts=attempts
        )
    chosen = _merged(tried)[:count]
    hits = [_hit(one, with_sources=len(tried) > 1 or len(answers) > 1) for one in chosen]
    main = [answer for one in tried if one.lane.is_main for answer in one.answers]
    found = results.Results(
        query=query,
        corrected_query=next(filter(None, (one.page.corrected_query for one in main)), None),
        engine=",".join(dict.fromkeys(answer.engine for answer in answers)),
        answer=next(filter(None, map(_own_answer, main)), None),
        results=hits,
        ai_overview=next(filter(None, map(_overview, main)), None),
        top_stories=[story for one in main for story in _stories(one)],
        related_questions=[question for one in main for question in one.page.questions],
        attempts=attempts,
        verified_via_human=False,
        cached=False,
        fetched_at=timestamp(),
        notes=list(dict.fromkeys(note for answer in answers for note in _notes(answer, is_alone=len(answers) == 1))),
    )
    found.notes += _lacking_words(chosen)
    if count_was_given and len(hits) < count and all(answer.whole for answer in answers):
        found.notes.append(f"{len(hits)} of {count} results came back. No more could be had.")
    return found


def note_unresolved(found: results.Results) -> None:
    """Last of all, since reading a hit resolves it."""
    if held := _count_unresolved(found):
        advice = "A result's `site` is the one that Google shows, and fetch follows such a link."
        found.notes.append(f"Google has not said where {held} of these links lead (`unresolved`). {advice}")


def is_worth_caching(tried: Sequence[Tried], found: results.Results) -> bool:
    is_whole = all(one.answers and all(answer.whole for answer in one.answers) for one in tried)
    return is_whole and not _count_unresolved(found)


def _count_unresolved(found: results.Results) -> int:
    cited = found.ai_overview.references if found.ai_overview else []
    linked = (found.results, cited, found.top_stories, [found.answer] if found.answer else [])
    return sum(one.unresolved for part in linked for one in part)


def _notes(answer: Answer, is_alone: bool) -> Iterator[str]:
    """Among several answers, `correctedQuery` does not say whose correction it is."""
    yield from answer.notes
    yield from (f"{answer.engine} {loosening}." for loosening in answer.page.loosenings)
    if answer.page.corrected_query and not is_alone:
        yield f"{answer.engine} searched for {answer.page.corrected_query!r} in place of {answer.query.text!r}."


def _lacking_words(chosen: Sequence[Fused]) -> list[str]:
    ranks: dict[str, list[str]] = {}
    for rank, one in enumerate(chosen, 1):
        for word in one.hit.lacks:
            if any(word.casefold() in source.query.casefold() for source in one.sources):
                ranks.setdefault(word, []).append(str(rank))
    lacking = "; ".join(f"{word!r} from {', '.join(where)}" for word, where in ranks.items())
    return [f"Google says that words are missing from some results: {lacking}."] if ranks else []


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


def _own_answer(answer: Answer) -> results.Answer | None:
    if not (own := answer.page.answer) or not own.url:
        return None if answer.query.sites else own
    url = answer.located(own.url)
    shown_site = next((hit.site for hit in answer.page.hits if hit.url == own.url), None)
    return replace(own, url=url, unresolved=links.is_wrapped(url)) if answer.query.admits(url, shown_site) else None


def _stories(answer: Answer) -> Iterator[results.Story]:
    for story in answer.page.stories:
        if answer.query.admits(url := answer.located(story.url)):
            yield replace(story, url=url, unresolved=links.is_wrapped(url))


def _overview(answer: Answer) -> results.AiOverview | None:
    if not (overview := answer.page.overview):
        return None
    titles: dict[str, str] = {}
    for reference in overview.references:
        titles.setdefault(answer.located(reference.url), reference.title)
    references = [results.Reference(title, url, links.is_wrapped(url)) for url, title in titles.items()]
    return results.AiOverview(True, overview.text, references)
