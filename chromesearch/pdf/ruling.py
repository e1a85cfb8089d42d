"""Finds the cells of a page's ruled tables.

PDFium supplies the lines and pdfplumber makes cells of them. Letting pdfplumber parse the page itself is several
times slower, and is reported to take gigabytes on a page dense with shapes.
"""

from __future__ import annotations

import ctypes
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import Any

import pypdfium2 as pdfium

from chromesearch.pdf.geometry import Box, shown_box

THICKEST_RULE = 3  # points; also how far apart two ends can be and still meet
SHORTEST_RULE = 4
MOST_SEGMENTS = 20_000  # more is a drawing
MOST_CROSSINGS = 6_000  # finding cells is quadratic in them
DEEPEST_FORM = 8

_Edge = dict[str, Any]  # pdfplumber's record of a line


def table_cells(page: pdfium.PdfPage) -> list[list[Box]]:
    """The cells of each grid on the page."""
    strokes = list(islice(_strokes(page), MOST_SEGMENTS))
    rules = [box for box in strokes if box and min(box.width, box.height) <= THICKEST_RULE]
    across = [_across(box.centre_y, box.left, box.right) for box in rules if box.width >= SHORTEST_RULE]
    down = [_down(box.centre_x, box.top, box.bottom) for box in rules if box.height >= SHORTEST_RULE]
    if len(strokes) == MOST_SEGMENTS or len(across) < 3 or not down:  # two rows need three rules
        return []

    from pdfplumber import table  # slow to import, and most pages have no ruling

    tolerances = [THICKEST_RULE] * 4
    edges = table.merge_edges(across + down, *tolerances)
    across, down = ([edge for edge in edges if edge["orientation"] == way] for way in "hv")
    if len(across) * len(down) > MOST_CROSSINGS:
        return []
    edges = table.merge_edges([*edges, *_open_sides(across, down)], *tolerances)
    cells = table.intersections_to_cells(table.edges_to_intersections(edges, THICKEST_RULE, THICKEST_RULE))
    return [[Box(*cell) for cell in grid] for grid in table.cells_to_tables(cells)]


def _strokes(page: pdfium.PdfPage) -> Iterator[Box | None]:
    """The box of each straight stroke and filled shape; None for other drawing, so that it can be counted."""
    rotation = page.get_rotation()
    forms: list[pdfium.PdfMatrix] = []  # of the forms around the current object, outermost first
    for item in page.get_objects((pdfium.raw.FPDF_PAGEOBJ_PATH, pdfium.raw.FPDF_PAGEOBJ_FORM), DEEPEST_FORM):
        del forms[item.level :]
        matrix = item.get_matrix().multiply(forms[-1]) if forms else item.get_matrix()
        if item.type == pdfium.raw.FPDF_PAGEOBJ_FORM:
            forms.append(matrix)
            continue
        fill, stroke = ctypes.c_int(), ctypes.c_int()
        pdfium.raw.FPDFPath_GetDrawMode(item, fill, stroke)
        for shape in _shapes(item, matrix):
            if stroke.value:
                for (x0, y0, _), (x1, y1, is_straight) in pairwise(shape):
                    yield shown_box(x0, y0, x1, y1, rotation) if is_straight else None
            else:  # many writers draw a rule as a thin filled rectangle
                xs, ys, _ = zip(*shape, strict=True)
                yield shown_box(min(xs), min(ys), max(xs), max(ys), rotation)


def _shapes(path: pdfium.PdfObject, matrix: pdfium.PdfMatrix) -> list[list[tuple[float, float, bool]]]:
    """The points of each subpath, and whether a straight line leads to each."""
    shapes: list[list[tuple[float, float, bool]]] = []
    x, y = ctypes.c_float(), ctypes.c_float()
    for index in range(min(pdfium.raw.FPDFPath_CountSegments(path), MOST_SEGMENTS)):
        segment = pdfium.raw.FPDFPath_GetPathSegment(path, index)
        kind = pdfium.raw.FPDFPathSegment_GetType(segment)
        pdfium.raw.FPDFPathSegment_GetPoint(segment, x, y)
        if kind == pdfium.raw.FPDF_SEGMENT_MOVETO or not shapes:
            shapes.append([])
        shown_x, shown_y = matrix.on_point(x.value, y.value)
        shapes[-1].append((shown_x, shown_y, kind == pdfium.raw.FPDF_SEGMENT_LINETO))
    return shapes


def _open_sides(across: list[_Edge], down: list[_Edge]) -> Iterator[_Edge]:
    """Side borders for a table ruled only on the inside, whose outer columns would otherwise be left out."""
    levels_by_extent: defaultdict[tuple[int, int], list[float]] = defaultdict(list)
    for edge in across:
        levels_by_extent[round(edge["x0"]), round(edge["x1"])].append(edge["top"])
    for (left, right), levels in levels_by_extent.items():
        inner = [edge for edge in down if left < edge["x0"] < right]
        for top, bottom in pairwise(sorted(levels)):
            if any(edge["top"] - THICKEST_RULE <= top and bottom <= edge["bottom"] + THICKEST_RULE for edge in inner):
                yield from (_down(left, top, bottom), _down(right, top, bottom))


def _across(y: float, left: float, right: float) -> _Edge:
    return _edge(Box(left, y, right, y), "h")


def _down(x: float, top: float, bottom: float) -> _Edge:
    return _edge(Box(x, top, x, bottom), "v")


def _edge(box: Box, orientation: str) -> _Edge:
    sides = {"x0": box.left, "x1": box.right, "top": box.top, "bottom": box.bottom}
    return {**sides, "width": box.width, "height": box.height, "orientation": orientation}
