"""Positions on a page as it is read: in points from its top left corner, once its text is upright."""

from __future__ import annotations

from collections.abc import Iterable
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
    def area(self) -> float:
        return self.width * self.height

    @property
    def centre_x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def centre_y(self) -> float:
        return (self.top + self.bottom) / 2

    def is_level_with(self, other: Box) -> bool:
        """Whether the two are on one line of text."""
        return abs(self.centre_y - other.centre_y) <= max(self.height, other.height) / 2

    def holds(self, other: Box) -> bool:
        """Whether the other's centre is inside."""
        left, top, right, bottom = other
        return self.top <= (top + bottom) / 2 <= self.bottom and self.left <= (left + right) / 2 <= self.right

    def shared_width(self, other: Box) -> float:
        """Negative for a gap."""
        return min(self.right, other.right) - max(self.left, other.left)

    def shared_height(self, other: Box) -> float:
        return min(self.bottom, other.bottom) - max(self.top, other.top)

    def distance_to(self, other: Box) -> float:
        return max(0, -self.shared_width(other)) + max(0, -self.shared_height(other))


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


class View(NamedTuple):
    """Takes the PDF's own coordinates to ours."""

    visible: tuple[float, float, float, float]  # left, bottom, right, top
    rotation: int  # degrees clockwise
    scale: float = 1  # a very large page has a unit longer than the point

    @property
    def page(self) -> Box:
        return self.box(*self.visible)

    def box(self, x0: float, y0: float, x1: float, y1: float) -> Box:
        left, bottom, right, top = self.visible
        if self.rotation == 0:
            x0, y0, x1, y1 = x0 - left, top - y0, x1 - left, top - y1
        elif self.rotation == 90:
            x0, y0, x1, y1 = y0 - bottom, x0 - left, y1 - bottom, x1 - left
        elif self.rotation == 180:
            x0, y0, x1, y1 = right - x0, y0 - bottom, right - x1, y1 - bottom
        else:
            x0, y0, x1, y1 = top - y0, right - x0, top - y1, right - x1
        scale = self.scale
        return Box(min(x0, x1) * scale, min(y0, y1) * scale, max(x0, x1) * scale, max(y0, y1) * scale)

    def unplaced(self, x: float, y: float) -> tuple[float, float]:
        """One of our points in the PDF's own coordinates."""
        left, bottom, right, top = self.visible
        x, y = x / self.scale, y / self.scale
        by_rotation = [(left + x, top - y), (left + y, bottom + x), (right - x, bottom + y), (right - y, top - x)]
        return by_rotation[self.rotation // 90]
