"""What a tab is allowed to load."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from chromesearch.browser.guard import Guard


@dataclass(frozen=True)
class Rules:
    guard: Guard = field(default_factory=Guard)
    text_only: bool = False  # no images, fonts, media, trackers or widgets
    fresh: bool = False  # documents and data are not taken from Chrome's own cache unchecked
    may_open: Callable[[str], bool] = lambda _: True  # where the tab itself may go
