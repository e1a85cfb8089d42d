"""Positions on a page as it is shown: turned by its rotation, with y growing downwards."""

from __future__ import annotations

from typing import NamedTuple


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre_x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def centre_y(self) -> float:
        return (self.top + self.bottom) / 2

    def is_level_with(self, other: Box) -> bool:
        """Whether the two are on one line of text."""
        return abs(self.centre_y - other.centre_y) <= max(self.height, other.height) / 2

    def joined(self, other: Box) -> Box:
        return Box(
            min(self.left, other.left),
            min(self.top, other.top),
            max(self.right, other.right),
            max(self.bottom, other.bottom),
        )


def shown_box(x0: float, y0: float, x1: float, y1: float, rotation: int) -> Box:
    """The box between two points in the PDF's own coordinates. Only relative positions mean anything."""
    for _ in range(rotation // 90):
        x0, y0, x1, y1 = y0, -x0, y1, -x1
    return Box(min(x0, x1), -max(y0, y1), max(x0, x1), -min(y0, y1))
