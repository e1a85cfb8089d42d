"""Where a batch's or a crawl's requests go."""

from __future__ import annotations

import contextlib
from collections.abc import AsyncIterator

from chromesearch.batch.runner import Send
from chromesearch.settings import LaunchSettings


@contextlib.asynccontextmanager
async def sending(locally: Send, remote: str | None, settings: LaunchSettings) -> AsyncIterator[Send]:
    if remote is None:
        yield locally
        return
    from chromesearch.batch.grid import on_grid  # slow to import

    async with on_grid(remote, settings, locally) as send:
        yield send
