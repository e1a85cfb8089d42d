"""The crawl command."""

from typing import Annotated

import typer
from tqdm import tqdm

from chromesearch.cli.command import Invocation, command
from chromesearch.client import run_crawl
from chromesearch.outcomes import Outcome
from chromesearch.requests import Crawl


@command(Crawl, without=Crawl.unused)
def crawl(run: Invocation, url: Annotated[str, typer.Argument(help="A page in the folder to read.")]) -> Outcome:
    """Answer from a whole site: chromesearch crawl https://example.com/docs/ --focus "rate limits" """
    with tqdm(unit="page", disable=None, leave=False) as bar:

        def show(visited: int, total: int) -> None:
            bar.total = total
            bar.update(visited - bar.n)

        return run_crawl(run.client, run.suited(Crawl, url=url), show)
