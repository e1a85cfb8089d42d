"""Deadlines, on the monotonic clock so that a clock change cannot move them, and the time as outcomes give it."""

import math
import time
from typing import NamedTuple, Self


class Deadline(NamedTuple):
    at: float = math.inf

    @classmethod
    def after(cls, milliseconds: float | None) -> Self:
        return cls() if milliseconds is None else cls(time.monotonic() + milliseconds / 1000)

    @property
    def left(self) -> float:
        """Seconds."""
        return max(0.0, self.at - time.monotonic())

    @property
    def timeout(self) -> float | None:
        """Seconds, as `asyncio.timeout` takes them."""
        return None if self.at == math.inf else self.left

    def within(self, seconds: float) -> Self:
        return self._replace(at=min(self.at, time.monotonic() + seconds))

    def earlier(self, seconds: float) -> Self:
        """Leaves `seconds` for what must follow, but never takes more than half of what is left."""
        return self._replace(at=self.at - min(seconds, self.left / 2))


def timestamp() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
