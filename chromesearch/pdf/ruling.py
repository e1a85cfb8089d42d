"""Finds the cells of a page's ruled tables.

PDFium supplies the lines and pdfplumber makes cells of them. Letting pdfplumber parse the page itself is several
times slower, and is reported to take gigabytes on a page dense with shapes.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from chromesearch.pdf.drawing import SHORTEST_RULE, THICKEST_RULE, Drawing
from chromesearch.pdf.geometry import Box

MOST_CROSSINGS = 6_000  # finding cells is quadratic in them

_Edge = dict[str, Any]  # pdfplumber's record of a line


def ruled_grids(drawing: Drawing) -> list[list[Box]]:
    """The cells of each grid on the page."""
    level = [rule for rule in drawing.across if rule.width >= SHORTEST_RULE]
    if len(level) < 3 or not drawing.down:  # two rows need three rules
        return []

    from pdfplumber import table  # slow to import, and most pages have no ruling

    tolerances = [THICKEST_RULE] * 4
    edges = [_edge(rule, "h") for rule in level] + [_edge(rule, "v") for rule in drawing.down]
    edges = table.merge_edges(edges, *tolerances)
    across, down = ([edge for edge in edges if edge["orientation"] == way] for way in "hv")
    if len(across) * len(down) > MOST_CROSSINGS:
        return []
    edges = table.merge_edges([*edges, *_open_sides(across, down)], *tolerances)
    cells = table.intersections_to_cells(table.edges_to_intersections(edges, THICKEST_RULE, THICKEST_RULE))
    return [[Box(*cell) for cell in grid] for grid in table.cells_to_tables(cells)]


def _open_sides(across: list[_Edge], down: list[_Edge]) -> Iterator[_Edge]:
    """Side borders for a table ruled only on the inside, whose outer columns would otherwise be left out."""
    levels_by_extent: defaultdict[tuple[int, int], list[float]] = defaultdict(list)
    for edge in across:
        levels_by_extent[round(edge["x0"]), round(edge["x1"])].append(edge["top"])
    for (left, right), levels in levels_by_extent.items():
        inner = [edge for edge in down if left < edge["x0"] < right]
        for top, bottom in pairwise(sorted(levels)):
            if any(edge["top"] - THICKEST_RULE <= top and bottom <= edge["bottom"] + THICKEST_RULE for edge in inner):
                yield from (_edge(Box(x, top, x, bottom), "v") for x in (left, right))


def _edge(box: Box, orientation: str) -> _Edge:
    sides = {"x0": box.left, "x1": box.right, "top": box.top, "bottom": box.bottom}
    return {**sides, "width": box.width, "height": box.height, "orientation": orientation}
