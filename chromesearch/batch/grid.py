"""Reading pages on a Selenium Grid, in place of this machine's keeper."""

from __future__ import annotations

import contextlib
import tempfile
from collections.abc import AsyncIterator
from pathlib import Path

from chromesearch.batch.runner import Send
from chromesearch.browser.grid import Grid
from chromesearch.call import Call
from chromesearch.deadline import Deadline
from chromesearch.outcomes import Outcome, usage
from chromesearch.read.reader import Reader
from chromesearch.read.visit import visit
from chromesearch.requests import Fetch, Search, Visit
from chromesearch.search import links
from chromesearch.settings import LaunchSettings
from chromesearch.store.cache import Cache
from chromesearch.store.files import SavedFiles


@contextlib.asynccontextmanager
async def on_grid(url: str, settings: LaunchSettings, locally: Send) -> AsyncIterator[Send]:
    """Searches and Google's links stay with the keeper, which holds the pacing and the sign-in."""
    if not url.lower().startswith(("http://", "https://")):
        raise usage("--remote takes a Grid's address, such as http://grid.example:4444.")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        grid = Grid(url, settings)
        reader = Reader(grid, Cache(Path(scratch, "cache.db"), url), SavedFiles(Path(scratch)))

        async def send(request: Search | Fetch) -> Outcome:
            if isinstance(request, Search) or any(map(links.is_wrapped, request.urls)):
                return await locally(request)
            call = Call(Deadline.after(request.deadline), background=True)
            return await (visit(reader, request, call) if isinstance(request, Visit) else reader.fetch(request, call))

        try:
            yield send
        finally:
            await grid.close()
