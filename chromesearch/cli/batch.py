"""The batch command."""

import asyncio
import contextlib
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer
from tqdm import tqdm

from chromesearch import limits, platforms
from chromesearch.batch.items import Item, read_items
from chromesearch.batch.journal import FINISHED, Journal, open_journal
from chromesearch.batch.performers import on_grid, through_keeper
from chromesearch.batch.runner import Runner
from chromesearch.cli import output
from chromesearch.cli.command import Invocation, command
from chromesearch.deadline import Deadline
from chromesearch.options import Access, Reading, Searching, Timing
from chromesearch.outcomes import Outcome, failed, ok, usage
from chromesearch.search.engines import chosen_engines


@command(Searching, Reading, Access, Timing)
def batch(
    run: Invocation,
    file: Annotated[str, typer.Argument(help="Queries and URLs as lines, CSV or JSON Lines; - is standard input.")],
    out: Annotated[Path | None, typer.Option(help="Write the lines here. A rerun skips what finished.")] = None,
    jobs: Annotated[int, typer.Option(min=1, max=64, help="How many items at once.")] = 4,
    remote: Annotated[str | None, typer.Option(help="Read pages on this Selenium Grid.")] = None,
) -> Outcome:
    """Run a list of queries and URLs, resumably: chromesearch batch list.txt --out results.jsonl"""
    hosted = platforms.under_dsh()
    if out is None and (hosted or remote):
        raise usage("Give --out FILE: " + ("files are saved beside it." if remote else "DSH would cut the output."))
    chosen_engines(run.values["engine"], run.settings.search)
    items = _read_list(file)
    with open_journal(out, items) if out else contextlib.nullcontext() as journal:
        skipped = {item: journal.earlier[item] for item in items if journal and item in journal.earlier}
        counts = Counter(skipped.values())
        with tqdm(total=len(items), initial=len(skipped), unit="item", disable=None) as bar:

            def report(item: Item, outcome: Outcome) -> None:
                _record({"status": outcome["status"], "verb": item.verb, "item": item.text} | outcome, journal, hosted)
                counts[outcome["status"]] += 1
                bar.update()

            asyncio.run(_work(run, [item for item in items if item not in skipped], report, jobs, remote))
    return _summary(len(items), len(skipped), counts, out)


def _read_list(file: str) -> list[Item]:
    try:
        with sys.stdin.buffer if file == "-" else Path(file).expanduser().open("rb") as source:
            content = source.read(limits.LIST_BYTES + 1)
    except OSError as cause:
        raise usage(f"{file} cannot be read: {cause.strerror}.", "bad_list") from None
    if len(content) > limits.LIST_BYTES:
        raise usage(f"{file} is over the limit of {limits.LIST_BYTES // limits.MB} MB. Split it.", "too_large")
    return read_items(content, "Standard input" if file == "-" else file)


async def _work(
    run: Invocation, items: list[Item], report: Callable[[Item, Outcome], None], jobs: int, remote: str | None
) -> None:
    deadline = Deadline.after(run.values["deadline"])
    async with contextlib.AsyncExitStack() as stack:
        perform = through_keeper(run.client, run.values, deadline)
        if remote:
            scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            perform = await stack.enter_async_context(on_grid(remote, run.client, run.values, deadline, scratch))
        await Runner(perform, report, jobs, run.settings.search.min_delay, deadline).run(items)


def _record(line: Outcome, journal: Journal | None, hosted: bool) -> None:
    if journal:
        journal.add(line)
        line = {name: line[name] for name in ("status", "verb", "item", "reason") if name in line}
    if not journal or not (hosted or sys.stdout.isatty()):
        with tqdm.external_write_mode():
            output.show(line)


def _summary(total: int, skipped: int, counts: Counter[str], out: Path | None) -> Outcome:
    unfinished = total - sum(counts[status] for status in FINISHED)
    figures: Outcome = {"total": total, "finished": total - unfinished, "unfinished": unfinished, "skipped": skipped}
    figures |= {"statuses": dict(counts), "out": out and str(out)}
    if skipped == total:
        figures["notes"] = [
            f"Nothing was run: every item is already in {out}. For fresh results, choose another --out."
        ]
    if unfinished:
        advice = "Their lines say why. The same command retries those that may succeed."
        return failed("unfinished", f"{unfinished} of {total} items did not finish. {advice}").outcome(**figures)
    return ok(**figures)
