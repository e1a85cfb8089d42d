"""An outcome as readable text."""

from __future__ import annotations

import json
from collections.abc import Mapping

from chromesearch.jsonline import printed
from chromesearch.outcomes import Attempt, Failure, Outcome
from chromesearch.results import Check, Checkup, Page, Pages, Results, Story, parts_of

_SAVED = ("file", "images", "screenshot", "savedPage", "overflowFile")
_SAID_ELSEWHERE = ("status", "reason", "message", "url", "notes", "query", "attempts", *_SAVED)


def render(outcome: Outcome, labels: Mapping[str, object] = {}) -> str:
    parts, fields = ["\n".join(_field(*label) for label in labels.items())], printed(outcome)
    if not outcome.ok:
        where = f"{outcome.url}: " if isinstance(outcome, Failure) and outcome.url else ""
        parts.append(f"{where}{outcome.status} ({outcome.reason}): {outcome.message}")
    match outcome:
        case Results():
            parts += [*_search(outcome), _tried(outcome.attempts)]
        case Failure() if outcome.attempts:
            parts.append(_tried(outcome.attempts))
        case Page():
            parts += _page(outcome)
        case Checkup():
            parts.append("\n".join(map(_check, outcome.checks)))
        case Pages():
            pass
        case _:
            parts.append(
                "\n".join(_field(name, value) for name, value in fields.items() if name not in _SAID_ELSEWHERE)
            )
    parts += [f"{'─' * 60}\n{render(page)}" for page in parts_of(outcome)[1:]]
    parts.append("\n".join(_field(name, fields[name]) for name in _SAVED if fields.get(name)))
    parts.append("\n".join(f"Note: {note}" for note in outcome.notes))
    return "\n\n".join(filter(None, parts))


def _search(found: Results) -> list[str]:
    parts = [f"Searched instead for: {found.corrected_query}"] if found.corrected_query else []
    if answer := found.answer:
        parts += [answer.kind.replace("_", " ").capitalize(), answer.text, answer.url or ""]
    if overview := found.ai_overview:
        sources = "\n".join(f"- {source.title}: {source.url}" for source in overview.references)
        parts += ["AI Overview", overview.text, sources]
    parts += ["Results"] if answer or overview else []
    for rank, hit in enumerate(found.results, 1):
        summary = " · ".join(filter(None, (hit.date, hit.snippet)))
        site = f"On {hit.site}" if hit.unresolved and hit.site else ""
        parts.append("\n   ".join(filter(None, (f"{rank}. {hit.title}", site, hit.url, summary))))
    if found.top_stories:
        parts += ["Top stories", "\n".join(map(_story, found.top_stories))]
    if found.related_questions:
        parts += ["People also ask", "\n".join(f"- {question}" for question in found.related_questions)]
    return parts


def _story(story: Story) -> str:
    return f"- {' · '.join(filter(None, (story.title, story.source, story.date)))}\n  {story.url}"


def _tried(attempts: list[Attempt]) -> str:
    return "Tried: " + ", ".join(f"{one.engine} ({one.reason or 'ok'})" for one in attempts) if attempts[1:] else ""


def _page(page: Page) -> list[str]:
    credit = " · ".join(filter(None, (page.site_name, page.byline, page.published)))
    outline = (f"{one.offset:>8}  {'#' * one.level} {one.title}" for one in page.outline or ())
    more = f"Read on with --offset {page.next_offset}." if page.truncated and page.text else ""
    heading = "\n".join(filter(None, (page.title, page.final_url, credit)))
    return [heading, "\n".join(outline), page.html or page.text.rstrip(), more]


def _check(check: Check) -> str:
    mark = {True: "ok  ", False: "FAIL", None: "note"}[check.ok]
    return f"{mark} {check.name}: {check.detail}"


def _field(name: str, value: object) -> str:
    if isinstance(value, dict) and value:
        return f"{name}:" + "".join(f"\n  {_field(part, item)}" for part, item in value.items())
    if isinstance(value, list) and value:
        return f"{name}:" + "".join(f"\n  {_plain(item)}" for item in value)
    return f"{name}: {_plain(value)}"


def _plain(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
