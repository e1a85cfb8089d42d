"""An outcome as readable text."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from enum import Enum, auto
from typing import NamedTuple

from chromesearch.jsonline import printed
from chromesearch.outcomes import Attempt, Failure, Outcome
from chromesearch.results import Check, Checkup, Crawled, Kind, Page, Results, Story, parts_of

_SAVED = ("file", "images", "screenshot", "savedPage", "overflowFile")
_SAID_ELSEWHERE = ("status", "reason", "message", "url", "notes", "query", "attempts", "pages", "urls", *_SAVED)


class Form(Enum):
    PROSE = auto()
    TITLED = auto()  # its first line is a title
    MARKDOWN = auto()
    EXACT = auto()


class Block(NamedTuple):
    text: str
    form: Form = Form.PROSE


def render(outcome: Outcome, labels: Mapping[str, object] = {}) -> list[Block]:
    blocks, fields = [Block("\n".join(_field(*label) for label in labels.items()))], printed(outcome)
    if not outcome.ok:
        where = f"{outcome.url}: " if isinstance(outcome, Failure) and outcome.url else ""
        blocks.append(Block(f"{where}{outcome.status} ({outcome.reason}): {outcome.message}"))
    match outcome:
        case Results():
            blocks += [*_search(outcome), Block(_tried(outcome.attempts))]
        case Failure() if outcome.attempts:
            blocks.append(Block(_tried(outcome.attempts)))
        case Page():
            blocks += _page(outcome)
        case Checkup():
            blocks.append(Block("\n".join(map(_check, outcome.checks))))
        case _:
            if isinstance(outcome, Crawled):
                blocks.append(Block(_listed((page.title, page.url) for page in outcome.urls or ())))
            others = (_field(name, value) for name, value in fields.items() if name not in _SAID_ELSEWHERE)
            blocks.append(Block("\n".join(others), Form.EXACT))
    for page in parts_of(outcome)[1:]:
        blocks += [Block("─" * 60), *render(page)]
    blocks.append(Block("\n".join(_field(name, fields[name]) for name in _SAVED if fields.get(name)), Form.EXACT))
    blocks.append(Block("\n".join(f"Note: {note}" for note in outcome.notes)))
    return [block for block in blocks if block.text]


def _search(found: Results) -> list[Block]:
    blocks = [Block(f"Searched instead for: {found.corrected_query}")] if found.corrected_query else []
    if answer := found.answer:
        title = answer.kind.replace("_", " ").capitalize()
        blocks += [Block(title, Form.TITLED), Block(answer.text, Form.MARKDOWN), Block(answer.url or "")]
    if overview := found.ai_overview:
        blocks += [Block("AI Overview", Form.TITLED), Block(overview.text, Form.MARKDOWN)]
    blocks += [Block("Results", Form.TITLED)] if answer or overview else []
    for rank, hit in enumerate(found.results, 1):
        summary = " · ".join(filter(None, (hit.date, hit.snippet)))
        site = f"On {hit.site}" if hit.unresolved and hit.site else ""
        blocks.append(Block("\n   ".join(filter(None, (f"{rank}. {hit.title}", site, hit.url, summary))), Form.TITLED))
    lists = {
        "Top stories": "\n".join(map(_story, found.top_stories)),
        "People also ask": "\n".join(f"- {question}" for question in found.related_questions),
        "The overview's sources": _listed((one.title, one.url) for one in overview.references) if overview else "",
    }
    return blocks + [Block(f"{title}\n\n{entries}", Form.TITLED) for title, entries in lists.items() if entries]


def _listed(links: Iterable[tuple[str | None, str]]) -> str:
    return "\n".join(f"- {title}: {url}" if title else f"- {url}" for title, url in links)


def _story(story: Story) -> str:
    return f"- {' · '.join(filter(None, (story.title, story.source, story.date)))}\n  {story.url}"


def _tried(attempts: list[Attempt]) -> str:
    return "Tried: " + ", ".join(f"{one.engine} ({one.reason or 'ok'})" for one in attempts) if attempts[1:] else ""


def _page(page: Page) -> list[Block]:
    credit = " · ".join(filter(None, (page.site_name, page.byline, page.published)))
    outline = (
        f"{one.offset:>8}  {'#' * one.level} {one.title}" + f" (page {one.page})" * bool(one.page)
        for one in page.outline or ()
    )
    is_markdown = not page.html and page.kind != Kind.TEXT
    after = (
        "" if page.match_count is None else f"Matches: {page.match_count}",
        "" if page.next_offset is None else f"Read on with --offset {page.next_offset}.",
        f"Next page: {page.next_page}" if page.next_page else "",
    )
    return [
        Block("\n".join(filter(None, (page.title, page.final_url, credit))), Form.TITLED),
        Block("\n".join(outline), Form.EXACT),
        Block(page.html or page.text.rstrip(), Form.MARKDOWN if is_markdown else Form.EXACT),
        Block(_listed((link.text, link.url) for link in page.links or ())),
        Block("\n".join(filter(None, after))),
    ]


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
