"""Untangles two columns that were stored line by line across the page.

Nearly every writer stores a column at a time, and then PDFium's order is already right.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import pairwise
from statistics import median

from chromesearch.pdf.characters import Character
from chromesearch.pdf.geometry import Box

NARROWEST_COLUMN = 0.25  # of the page's width; narrower runs side by side are an unruled table
NARROWEST_GUTTER = 8  # points
FEWEST_LINES = 8


def find_gutter(pieces: Iterable[Box], page_width: float) -> Box | None:
    """The line between two tangled columns, from the boxes of the page's text in stored order."""
    runs = _runs(pieces)
    pairs = [
        (left, right)
        for left, right in pairwise(runs)
        if min(left.width, right.width) >= NARROWEST_COLUMN * page_width
        and left.right < right.left
        and left.is_level_with(right)
    ]
    if len(pairs) < FEWEST_LINES:
        return None
    x = median(right.left for _, right in pairs) - NARROWEST_GUTTER / 2
    first, last = min(left.top for left, _ in pairs), max(left.bottom for left, _ in pairs)
    crossing = [run for run in runs if run.left < x < run.right]
    above = [run.bottom for run in crossing if run.bottom < first]
    below = [run.top for run in crossing if run.top > last]
    if len(above) + len(below) < len(crossing):
        return None
    return Box(x, max(above, default=float("-inf")), x, min(below, default=float("inf")))


def untangle(characters: Sequence[Character], gutter: Box) -> list[Character]:
    """What is above the columns, then the left one, the right one and what is below."""
    above, left, right, below = regions = tuple(list[Character]() for _ in range(4))
    previous = None
    for character in characters:
        x, y = character.box.centre_x, character.box.centre_y
        region = above if y < gutter.top else below if y > gutter.bottom else left if x < gutter.left else right
        region.append(character if region is previous else character._replace(space="\n"))
        previous = region
    return [character for region in regions for character in region]


def _runs(pieces: Iterable[Box]) -> list[Box]:
    """Pieces that follow each other closely on a line, joined."""
    runs: list[Box] = []
    for piece in pieces:
        if runs and runs[-1].is_level_with(piece) and abs(piece.left - runs[-1].right) < NARROWEST_GUTTER:
            runs[-1] = runs[-1].joined(piece)
        else:
            runs.append(piece)
    return runs
