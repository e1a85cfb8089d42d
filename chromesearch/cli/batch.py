"""The batch command."""

import asyncio
import contextlib
import sys
from collections import Counter
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from msgspec.structs import replace
from tqdm import tqdm

from chromesearch import limits, platforms
from chromesearch.batch.compare import open_earlier
from chromesearch.batch.items import Item, read_items
from chromesearch.batch.journal import FINISHED, Journal, open_journal
from chromesearch.batch.runner import Runner
from chromesearch.batch.sending import sending
from chromesearch.cli import output
from chromesearch.cli.command import Invocation, command
from chromesearch.client import AsyncClient
from chromesearch.deadline import Deadline
from chromesearch.outcomes import Outcome, Reason, Status, usage
from chromesearch.requests import Fetch, Search
from chromesearch.results import BatchSummary
from chromesearch.search.engines import chosen_engines


@command(Search, Fetch, without=("verify", "verify_timeout"))
def batch(
    run: Invocation,
    file: Annotated[str, typer.Argument(help="Queries and URLs as lines, CSV or JSON Lines; - is standard input.")],
    out: Annotated[Path | None, typer.Option(help="Write the lines here. A rerun skips what finished.")] = None,
    compare: Annotated[Path | None, typer.Option(help="Say what has changed since this earlier --out.")] = None,
    jobs: Annotated[int, typer.Option(min=1, max=64, help="How many items at once.")] = 4,
    remote: Annotated[str | None, typer.Option(help="Read pages on this Selenium Grid.")] = None,
) -> Outcome:
    """Run a list of queries and URLs, resumably: chromesearch batch list.txt --out results.jsonl"""
    if out is None and (platforms.under_dsh() or remote):
        raise usage("Give --out FILE: " + ("files are saved beside it." if remote else "DSH would cut the output."))
    search, fetch = run.request(Search, query="any"), run.request(Fetch, url="any")
    if compare and fetch.max_age is None:  # a cached answer would hide a change
        search, fetch = replace(search, max_age=0), replace(fetch, max_age=0)
    chosen_engines(search.engine, run.settings.search)
    items = _read_list(file)

    def request_of(item: Item) -> Search | Fetch:
        return replace(search, query=item.text) if item.verb == Search.verb else replace(fetch, url=item.text)

    with (
        open_earlier(compare, out) if compare else contextlib.nullcontext() as earlier,
        open_journal(out, set(items).__contains__) if out else contextlib.nullcontext() as journal,
    ):
        skipped = {item: journal.earlier[item] for item in items if journal and item in journal.earlier}
        counts, changes = Counter(skipped.values()), Counter[str]()

        def report(item: Item, outcome: Outcome) -> None:
            change = earlier.change_in(item, outcome) if earlier else {}
            _record(item, outcome, change, journal)
            changes[str(change.get("change"))] += 1
            counts[outcome.status] += 1
            bar.update()

        async def work() -> None:
            locally = partial(AsyncClient.around(run.client).send, background=True)
            async with sending(locally, remote, run.settings.launch) as send:
                runner = Runner(send, jobs, run.settings.search.min_delay, Deadline.after(search.deadline))
                await runner.run((item for item in items if item not in skipped), request_of, report)

        with tqdm(total=len(items), initial=len(skipped), unit="item", disable=None) as bar:
            asyncio.run(work())
    summary = _summary(len(items), len(skipped), counts, out)
    summary.changes = dict(changes) if compare else None
    return summary


def _read_list(file: str) -> list[Item]:
    try:
        with sys.stdin.buffer if file == "-" else Path(file).expanduser().open("rb") as source:
            content = source.read(limits.LIST_BYTES + 1)
    except OSError as cause:
        raise usage(f"{file} cannot be read: {cause.strerror}.", Reason.BAD_LIST) from None
    if len(content) > limits.LIST_BYTES:
        raise usage(f"{file} is over the limit of {limits.LIST_BYTES // limits.MB} MB. Split it.", Reason.TOO_LARGE)
    return read_items(content, "Standard input" if file == "-" else file)


def _record(item: Item, outcome: Outcome, change: dict[str, object], journal: Journal | None) -> None:
    if journal:
        journal.add(item, outcome, **change)
        outcome = Outcome(status=outcome.status, reason=outcome.reason)
    if not journal or not (platforms.under_dsh() or sys.stdout.isatty()):
        with tqdm.external_write_mode():
            output.show(outcome, verb=item.verb, item=item.text, **change)


def _summary(total: int, skipped: int, counts: Counter[Status], out: Path | None) -> BatchSummary:
    unfinished = total - sum(counts[status] for status in FINISHED)
    statuses = {str(status): count for status, count in counts.items()}
    summary = BatchSummary(total, total - unfinished, unfinished, skipped, statuses, str(out) if out else None)
    if skipped == total:
        summary.notes.append(
            f"Nothing was run: every item is already in {out}. For fresh results, choose another --out."
        )
    if untried := total - counts.total():
        summary.notes.append(f"The deadline came before {untried} items were tried. They have no lines.")
    if unfinished:
        advice = "The same command retries those that may succeed."
        summary.status, summary.reason = Status.FAILED, Reason.UNFINISHED
        summary.message = f"{unfinished} of {total} items did not finish. {advice}"
    return summary
