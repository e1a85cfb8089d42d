"""The commands that read the web."""

import shutil
from pathlib import Path
from typing import Annotated

import typer

from chromesearch.cli.command import Invocation, command
from chromesearch.outcomes import Outcome, usage
from chromesearch.requests import Fetch, Inspect, Search
from chromesearch.results import Inspection


@command(Search)
def search(run: Invocation, query: Annotated[list[str], typer.Argument(help="The words to search for.")]) -> Outcome:
    """Search the web: chromesearch search "nodejs streams" --fetch-top 3"""
    return run.send(Search, query=" ".join(query))


@command(Fetch)
def fetch(run: Invocation, urls: Annotated[list[str], typer.Argument(help="Pages, PDFs or other files.")]) -> Outcome:
    """Read pages as Markdown: chromesearch fetch https://example.com/guide --focus "rate limits" """
    return run.send(Fetch, url=urls if urls[1:] else urls[0])


@command(Inspect)
def inspect(
    run: Invocation,
    url: Annotated[str, typer.Argument(help="The page, usually your own app.")],
    out: Annotated[Path | None, typer.Option(help="Copy the screenshot to this PNG file.")] = None,
) -> Outcome:
    """Show a page's console, errors and screenshot: chromesearch inspect localhost:3000 --mobile"""
    if out and out.is_dir():
        raise usage(f"--out names the folder {out}. Name a file, such as {out / 'page.png'}.")
    outcome = run.send(Inspect, url=url)
    if out and isinstance(outcome, Inspection) and outcome.screenshot:
        out = out.expanduser().absolute()
        out.parent.mkdir(parents=True, exist_ok=True)
        outcome.screenshot = str(shutil.copyfile(outcome.screenshot, out))
    return outcome
