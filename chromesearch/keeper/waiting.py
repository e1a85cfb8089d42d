"""The client for callers with an event loop: MCP and batch."""

from __future__ import annotations

import asyncio
import contextlib
import threading
from collections.abc import Callable
from typing import Any

from chromesearch.deadline import Deadline
from chromesearch.keeper.client import Client
from chromesearch.outcomes import Outcome, error, outcome_of


async def request_in_thread(
    client: Client,
    verb: str,
    values: dict[str, Any],
    deadline: Deadline,
    progress: Callable[[str], object] = lambda _: None,
    **how: Any,
) -> Outcome:
    """Cancelling this hangs up at the next heartbeat, which cancels the keeper's work. `progress` runs on the loop."""
    loop = asyncio.get_running_loop()
    result: asyncio.Future[Outcome] = loop.create_future()

    def relay(news: str) -> None:
        if result.cancelled():
            raise error("interrupted", "The caller gave up.")
        loop.call_soon_threadsafe(progress, news)

    def settle(outcome: Outcome) -> None:
        if not result.done():
            result.set_result(outcome)

    def work() -> None:
        try:
            outcome = client.request(verb, values, deadline, progress=relay, **how)
        except Exception as cause:
            outcome = outcome_of(cause)
        with contextlib.suppress(RuntimeError):  # the loop has closed
            loop.call_soon_threadsafe(settle, outcome)

    threading.Thread(target=work, daemon=True).start()
    return await result
