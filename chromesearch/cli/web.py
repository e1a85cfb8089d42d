"""The commands that read the web."""

import shutil
from pathlib import Path
from typing import Annotated

import typer

from chromesearch.cli.command import Invocation, command
from chromesearch.options import Access, Asking, Inspecting, Reading, Searching, Timing, checked_query
from chromesearch.outcomes import Outcome, usage


@command(Searching, Access, Asking, Timing)
def search(run: Invocation, query: Annotated[list[str], typer.Argument(help="The words to search for.")]) -> Outcome:
    """Search the web: chromesearch search "nodejs streams" --fetch-top 3"""
    return run.request("search", query=checked_query(" ".join(query)))


@command(Reading, Access, Asking, Timing)
def fetch(run: Invocation, urls: Annotated[list[str], typer.Argument(help="Pages, PDFs or other files.")]) -> Outcome:
    """Read pages as Markdown: chromesearch fetch https://example.com/guide --focus "rate limits" """
    return run.request("fetch", urls=urls)


@command(Inspecting, Timing)
def inspect(
    run: Invocation,
    url: Annotated[str, typer.Argument(help="The page, usually your own app.")],
    out: Annotated[Path | None, typer.Option(help="Copy the screenshot to this PNG file.")] = None,
) -> Outcome:
    """Show a page's console, errors and screenshot: chromesearch inspect localhost:3000 --mobile"""
    if out and out.is_dir():
        raise usage(f"--out names the folder {out}. Name a file, such as {out / 'page.png'}.")
    outcome = run.request("inspect", url=url)
    if out and outcome.get("screenshot"):
        out = out.expanduser().absolute()
        out.parent.mkdir(parents=True, exist_ok=True)
        outcome["screenshot"] = str(shutil.copyfile(outcome["screenshot"], out))
    return outcome
