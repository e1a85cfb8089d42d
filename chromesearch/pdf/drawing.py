"""What is drawn on a page besides text: rules, shading and pictures."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from chromesearch.pdf.geometry import Box, View

THICKEST_RULE = 3  # points; also how far apart two ends can be and still meet
SHORTEST_RULE = 4
SHORTEST_DASH = 2  # TeX draws its underscores
MOST_SEGMENTS = 25_000  # more is a map or a plot, on which liteparse takes seconds
DEEPEST_FORM = 8
WHITE = 250

_Point = tuple[float, float, bool]  # and whether a straight line leads to it
_Placed = tuple[raw.FPDF_PAGEOBJECT, pdfium.PdfMatrix | None]  # with the matrix of the forms around it


class Drawing(NamedTuple):
    across: list[Box]  # rules, with no thickness
    down: list[Box]
    shades: list[Box]
    pictures: list[Box]


class Objects:
    """A page's paths and pictures, counted but not yet measured."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self._paths: list[_Placed] = []
        self._pictures: list[_Placed] = []
        self.segments = 0
        self._collect((raw.FPDFPage_GetObject(page, n) for n in range(raw.FPDFPage_CountObjects(page))), None, 0)

    @property
    def is_dense(self) -> bool:
        return self.segments > MOST_SEGMENTS

    def drawing(self, view: View) -> Drawing:
        drawing = Drawing([], [], [], [view.box(*_matrix(*each).on_rect(0, 0, 1, 1)) for each in self._pictures])
        for box, is_filled in () if self.is_dense else self._pieces(view):
            if box.height <= THICKEST_RULE and box.width >= max(SHORTEST_DASH, 2 * box.height):
                drawing.across.append(box._replace(top=box.centre_y, bottom=box.centre_y))
            elif box.width <= THICKEST_RULE and box.height >= SHORTEST_RULE:
                drawing.down.append(box._replace(left=box.centre_x, right=box.centre_x))
            elif is_filled and min(box.width, box.height) > THICKEST_RULE:
                drawing.shades.append(box)
        return drawing

    def _collect(self, objects: Iterator[raw.FPDF_PAGEOBJECT], outer: pdfium.PdfMatrix | None, depth: int) -> None:
        for item in objects:
            kind = raw.FPDFPageObj_GetType(item)
            if kind == raw.FPDF_PAGEOBJ_PATH:
                self._paths.append((item, outer))
                self.segments += raw.FPDFPath_CountSegments(item)
            elif kind == raw.FPDF_PAGEOBJ_IMAGE:
                self._pictures.append((item, outer))
            elif kind == raw.FPDF_PAGEOBJ_FORM and depth < DEEPEST_FORM:
                inner = (raw.FPDFFormObj_GetObject(item, n) for n in range(raw.FPDFFormObj_CountObjects(item)))
                self._collect(inner, _matrix(item, outer), depth + 1)
            if self.segments > MOST_SEGMENTS:
                return

    def _pieces(self, view: View) -> Iterator[tuple[Box, bool]]:
        """The box of each straight stroke and filled shape that can be seen, and whether it is filled."""
        fill, stroke = ctypes.c_int(), ctypes.c_int()
        red, green, blue, opacity = colour = [ctypes.c_uint() for _ in range(4)]
        for path, outer in self._paths:
            raw.FPDFPath_GetDrawMode(path, fill, stroke)
            is_stroked = stroke.value and (not raw.FPDFPageObj_GetStrokeColor(path, *colour) or opacity.value)
            is_filled = fill.value and (not raw.FPDFPageObj_GetFillColor(path, *colour) or opacity.value)
            is_white = min(red.value, green.value, blue.value) >= WHITE
            for shape in _shapes(path, _matrix(path, outer)) if is_stroked or is_filled else ():
                xs, ys, straight = zip(*shape, strict=True)
                if is_stroked:
                    yield from ((view.box(*a[:2], *b[:2]), False) for a, b in pairwise(shape) if b[2])
                elif all(straight[1:]):  # many writers draw a rule as a thin filled rectangle
                    yield view.box(min(xs), min(ys), max(xs), max(ys)), not is_white


def joined_rules(across: list[Box]) -> list[Box]:
    """Horizontal rules from the top down, with those that continue each other made one."""
    levels: list[list[Box]] = []
    for rule in sorted(across, key=lambda rule: rule.top):
        if not levels or rule.top - levels[-1][0].top > THICKEST_RULE / 2:
            levels.append([])
        levels[-1].append(rule)
    joined: list[Box] = []
    for first, *rest in map(sorted, levels):
        joined.append(first)
        for rule in rest:
            if rule.left - joined[-1].right > THICKEST_RULE:
                joined.append(rule)
            else:
                joined[-1] = joined[-1]._replace(right=max(rule.right, joined[-1].right))
    return joined


def _matrix(item: raw.FPDF_PAGEOBJECT, outer: pdfium.PdfMatrix | None) -> pdfium.PdfMatrix:
    own = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(item, own)
    matrix = pdfium.PdfMatrix.from_raw(own)
    return matrix.multiply(outer) if outer else matrix


def _shapes(path: raw.FPDF_PAGEOBJECT, matrix: pdfium.PdfMatrix) -> list[list[_Point]]:
    shapes: list[list[_Point]] = []
    x, y = ctypes.c_float(), ctypes.c_float()
    for index in range(raw.FPDFPath_CountSegments(path)):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        kind = raw.FPDFPathSegment_GetType(segment)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        if kind == raw.FPDF_SEGMENT_MOVETO or not shapes:
            shapes.append([])
        placed_x, placed_y = matrix.on_point(x.value, y.value)
        shapes[-1].append((placed_x, placed_y, kind == raw.FPDF_SEGMENT_LINETO))
    return shapes
