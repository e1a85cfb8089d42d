"""Reads the words of a page from its picture, with the models that come inside rapidocr."""

from __future__ import annotations

import cmath
import math
import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from statistics import fmean, median
from typing import NamedTuple

import numpy
import onnxruntime
import pypdfium2 as pdfium
import rapidocr
from PIL import Image
from rapidocr.ch_ppocr_det import TextDetOutput

from chromesearch.pdf.geometry import Box
from chromesearch.pdf.words import Word, is_cjk

LONGEST_SIDE = 2000  # pixels
SPECK, MARGIN = 4, 48  # pixels
PAPER = 235  # the darkest shade that holds no ink
MOST_THREADS = 4
LEAST_LINE_SCORE = 0.5
LEAST_PAGE_SCORE = 0.9  # upside-down text, and scripts that the model does not know, score less
LEAST_DENSITY = 0.8  # characters to a length of line as long as it is high
TILTS = range(-50, 51)  # tenths of a degree
TYPE_SHARE = 0.75  # of a detected box's height
SAME_SIZE = 0.3  # boxes around lines of one size differ by this much


class Seen(NamedTuple):
    words: list[Word]
    page: Box


class _Line(NamedTuple):
    text: str
    score: float
    centre: complex
    run: complex  # from its left end to its right
    height: float


def read(page: pdfium.PdfPage) -> Seen | None:
    """None if the page has text that cannot be made out."""
    scale = (LONGEST_SIDE - 1) / max(page.get_size())
    image = page.render(scale=scale).to_pil()
    lines = _lines(image)
    if sum(line.height for line in lines) > sum(abs(line.run) for line in lines):
        image = image.transpose(Image.Transpose.ROTATE_90)
        lines = _lines(image)
    if _score(lines) < LEAST_PAGE_SCORE:
        image = image.transpose(Image.Transpose.ROTATE_180)
        lines = _lines(image)
    if _score(lines) < LEAST_PAGE_SCORE:
        return None
    lines = [line for line in lines if line.score >= LEAST_LINE_SCORE]
    words = list(_words(_levelled(lines, image), scale)) if lines else []
    return Seen(words, Box(0, 0, image.width / scale, image.height / scale))


@cache
def _engine() -> rapidocr.RapidOCR:
    onnxruntime.disable_telemetry_events()
    models = Path(rapidocr.__file__).with_name("models")
    return rapidocr.RapidOCR(
        params={
            # Given its models' paths, it never downloads one.
            "Det.model_path": str(next(models.glob("*_det_*.onnx"))),
            "Rec.model_path": str(next(models.glob("*_rec_*.onnx"))),
            "Det.limit_side_len": MARGIN,  # a narrow picture is not enlarged
            "Global.use_cls": False,
            "Global.log_level": "critical",
            "EngineConfig.onnxruntime.intra_op_num_threads": min(MOST_THREADS, os.cpu_count() or 1),
        }
    )


def _lines(image: Image.Image) -> list[_Line]:
    """Detection takes time by the pixel, so blank margins are left out."""
    ink = image.convert("L").reduce(SPECK).point([255 * (shade < PAPER) for shade in range(256)]).getbbox()
    if not ink:
        return []
    left, top = (max(0, SPECK * edge - MARGIN) for edge in ink[:2])
    right, bottom = (min(limit, SPECK * edge + MARGIN) for edge, limit in zip(ink[2:], image.size, strict=True))
    # In two steps, since one call would drop the lines that it finds but cannot read.
    engine = _engine()
    found = engine(image.crop((left, top, right, bottom)), use_rec=False)
    if not isinstance(found, TextDetOutput) or found.boxes is None:
        return []
    boxes = found.boxes + numpy.array([left, top], numpy.float32)
    read = engine.recognize_txt(engine.crop_text_regions(engine.load_img(image), boxes))
    lines = []
    for corners, text, score in zip(boxes.tolist(), read.txts or (), read.scores, strict=True):
        top_left, top_right, bottom_right, bottom_left = (complex(x, y) for x, y in corners)
        centre, run, height = (top_left + bottom_right) / 2, top_right - top_left, abs(bottom_left - top_left)
        # Of a script that it does not know, the model gives only the digits and stops, and is sure of them.
        is_read = text.strip() and _width(text) * min(abs(run), height) > LEAST_DENSITY * max(abs(run), height)
        lines.append(_Line(text.strip(), float(score) if is_read else 0, centre, run, height))
    return lines


def _score(lines: list[_Line]) -> float:
    return fmean([line.score for line in lines], [abs(line.run) + 1 for line in lines]) if lines else 1


def _levelled(lines: list[_Line], image: Image.Image) -> list[_Line]:
    """Turned by the angle at which the page's ink falls most sharply into rows."""
    shades = numpy.asarray(image.convert("L").reduce(2))
    ys, xs = numpy.nonzero(shades < (int(shades.min()) + numpy.median(shades)) / 2)

    def sharpness(turn: complex) -> float:
        rows = numpy.bincount((ys * turn.real + xs * turn.imag + sum(shades.shape)).astype(int))
        return float(numpy.square(rows).sum())

    turn = max((cmath.rect(1, math.radians(tenths / 10)) for tenths in sorted(TILTS, key=abs)), key=sharpness)
    middle = complex(*image.size) / 2
    return [line._replace(centre=(line.centre - middle) * turn + middle) for line in lines]


def _words(lines: list[_Line], scale: float) -> Iterator[Word]:
    """Each line's length is shared between its words by their characters."""
    longest = sorted(lines, key=lambda line: abs(line.run))[len(lines) // 2 :]
    usual = median(line.height for line in longest)
    for line in lines:
        centre = line.centre / scale
        size = TYPE_SHARE * (usual if abs(line.height / usual - 1) < SAME_SIZE else line.height) / scale
        length = max(size / 2, abs(line.run) / scale - size / 3)  # less the box's padding
        unit, left = length / _width(line.text), centre.real - length / 2
        for index, text in enumerate(line.text.split()):
            right = left + unit * _width(text)
            yield Word(
                text, Box(left, centre.imag - size / 2, right, centre.imag + size / 2), size, spaced=bool(index) or None
            )
            left = right + unit * _width(" ")


def _width(text: str) -> float:
    return sum(0.5 if character == " " else 1 + is_cjk(character) for character in text)
