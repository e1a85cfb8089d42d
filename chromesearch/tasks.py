"""Work that goes on beside its caller."""

import asyncio
import contextlib
from collections.abc import Coroutine
from typing import Any, TypeVar

T = TypeVar("T")


class Tasks(set[asyncio.Task[Any]]):
    """Those that are running. They need an owner, since the loop holds them only weakly."""

    def __init__(self, *expected: type[Exception]) -> None:
        """A task that ends with one of `expected` is not logged."""
        self._expected = expected

    def start(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(work)
        self.add(task)
        task.add_done_callback(self._ended)
        return task

    def _ended(self, task: asyncio.Task[Any]) -> None:
        self.discard(task)
        with contextlib.suppress(asyncio.CancelledError, *self._expected):
            task.result()
