"""Where an item is carried out: by this machine's keeper, or on a Grid."""

from __future__ import annotations

import contextlib
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

from chromesearch.batch.items import Item
from chromesearch.batch.runner import Perform
from chromesearch.call import Call
from chromesearch.deadline import Deadline
from chromesearch.keeper.client import Client
from chromesearch.keeper.waiting import request_in_thread
from chromesearch.outcomes import Outcome, usage


def through_keeper(client: Client, values: dict[str, Any], deadline: Deadline) -> Perform:
    async def perform(item: Item) -> Outcome:
        subject: dict[str, Any] = {"query": item.text} if item.verb == "search" else {"urls": [item.text]}
        return await request_in_thread(
            client, item.verb, values | subject | {"verify": False}, deadline, background=True
        )

    return perform


@contextlib.asynccontextmanager
async def on_grid(
    url: str, client: Client, values: dict[str, Any], deadline: Deadline, scratch: Path
) -> AsyncIterator[Perform]:
    """Pages are read on the Grid. Searches stay with the keeper, which holds the pacing and the sign-in."""
    from chromesearch.browser.grid import Grid
    from chromesearch.read.reader import Reader
    from chromesearch.store.cache import Cache
    from chromesearch.store.files import SavedFiles

    if not url.lower().startswith(("http://", "https://")):
        raise usage("--remote takes a Grid's address, such as http://grid.example:4444.")
    grid, locally = Grid(url, client.settings.launch), through_keeper(client, values, deadline)
    reader = Reader(grid, Cache(scratch / "cache.db", url), SavedFiles(scratch))

    async def perform(item: Item) -> Outcome:
        if item.verb == "search":
            return await locally(item)
        return await reader.fetch(Call("fetch", values | {"urls": [item.text]}, deadline))

    try:
        yield perform
    finally:
        await grid.close()
