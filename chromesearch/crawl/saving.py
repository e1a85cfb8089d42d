"""A crawl into an `--out` file, which it resumes from. It holds no page for longer than it takes to write it."""

from __future__ import annotations

import json
from collections.abc import AsyncIterator, Iterator
from pathlib import Path

import msgspec

from chromesearch.batch.items import Item
from chromesearch.batch.journal import Line, lines_of, open_journal
from chromesearch.crawl.addresses import key_of
from chromesearch.crawl.crawler import Crawler, Step, Trail
from chromesearch.crawl.repeats import Repeats
from chromesearch.crawl.shaping import fetch_of, own_part
from chromesearch.outcomes import Failure, Outcome, Reason, Status, usage
from chromesearch.read.document import Document
from chromesearch.requests import Crawl, Fetch
from chromesearch.results import Crawled
from chromesearch.urls import web_url


class _Saved(Line):
    final_url: str | None = None
    text: str = ""
    trail: Trail | None = None


async def save(crawler: Crawler, steps: AsyncIterator[Step], request: Crawl, out: Path) -> Crawled:
    repeats, failures = Repeats(), 0
    is_whole = request.max_chars is None and not crawler.scent
    fetch = fetch_of(request, 0 if is_whole else request.max_chars)
    folder = _folder_in(out.expanduser(), web_url(request.url))

    def earlier() -> Iterator[tuple[list[str], Trail]]:
        for line in _saved_lines(journal.path):
            repeats.learn(line.text)
            yield (
                [line.item, *filter(None, [line.final_url] if line.status == Status.OK else [])],
                line.trail or Trail(),
            )

    def write(step: Step) -> None:
        outcome: Outcome
        if step.trail.is_repeat and isinstance(step.read, Document):
            outcome = Outcome(notes=[f"The same page as an earlier one: {step.read.final_url}"])
        elif isinstance(step.read, Document):
            repeats.learn(step.read.text)
            outcome = own_part(step.read, repeats, fetch)
        else:
            outcome = step.read
        journal.add(Item(Fetch.verb, step.url), outcome, trail=step.trail)

    with open_journal(out, lambda _: True) as journal:
        if folder:
            await crawler.resume(folder, earlier())
        else:
            write(await crawler.start())
        skipped = crawler.visited if folder else 0
        async for step in steps:
            write(step)
            failures += isinstance(step.read, Failure) and Line.of(step.read).may_yet_succeed
    crawled = Crawled(crawler.visited, crawler.unvisited, out=str(out), skipped=skipped)
    if skipped and skipped == crawler.visited and not crawler.guest.stopped:
        crawled.notes.append(f"Nothing was read: the crawl is already in {out}. For a fresh one, choose another --out.")
    if failures or crawler.guest.stopped:
        crawled.status, crawled.reason = Status.FAILED, Reason.UNFINISHED
        crawled.message = f"The crawl did not finish; {failures} pages failed. The same command goes on with it."
    return crawled


def _folder_in(out: Path, start: str) -> str | None:
    """Raises if the file is another crawl's, or a batch's."""
    if not out.is_file() or not (first := next(_saved_lines(out), None)):
        return None
    if not first.trail or key_of(first.item) != key_of(start):
        raise usage(f"{out} holds another run, which began at {first.item}. Choose another --out.")
    return first.trail.folder


def _saved_lines(path: Path) -> Iterator[_Saved]:
    return (msgspec.convert(json.loads(text), _Saved) for _, text, _ in lines_of(path, "--out"))
