"""What a tab is allowed to load."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from chromesearch.browser.guard import Guard


@dataclass
class Rules:
    """`text_only` drops images, fonts, media and trackers. `may_open` limits where the tab itself goes."""

    guard: Guard = field(default_factory=Guard)
    text_only: bool = False
    may_open: Callable[[str], bool] = lambda _: True
