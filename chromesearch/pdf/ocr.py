"""Reads the words of a page from its picture, with the models that come inside rapidocr."""

from __future__ import annotations

import math
import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from statistics import fmean, median
from typing import NamedTuple

import onnxruntime
import pypdfium2 as pdfium
import rapidocr
from PIL import Image
from rapidocr.utils.output import RapidOCROutput

from chromesearch.pdf.geometry import Box
from chromesearch.pdf.words import Word, is_cjk

LONGEST_SIDE = 2000  # pixels
MOST_THREADS = 4
LEAST_LINE_SCORE = 0.5
LEAST_PAGE_SCORE = 0.9  # upside-down text, and scripts that the model does not know, score less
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
    middle = complex(*image.size) / 2
    return Seen(list(_words(lines, middle, scale)), Box(0, 0, image.width / scale, image.height / scale))


@cache
def _engine() -> rapidocr.RapidOCR:
    onnxruntime.disable_telemetry_events()
    models = Path(rapidocr.__file__).with_name("models")
    return rapidocr.RapidOCR(
        params={
            # Given its models' paths, it never downloads one.
            "Det.model_path": str(next(models.glob("*_det_*.onnx"))),
            "Rec.model_path": str(next(models.glob("*_rec_*.onnx"))),
            "Global.use_cls": False,
            "Global.text_score": 0.0,
            "Global.log_level": "critical",
            "EngineConfig.onnxruntime.intra_op_num_threads": min(MOST_THREADS, os.cpu_count() or 1),
        }
    )


def _lines(image: Image.Image) -> list[_Line]:
    found = _engine()(image)
    if not isinstance(found, RapidOCROutput) or found.boxes is None:
        return []
    lines = []
    for corners, text, score in zip(found.boxes.tolist(), found.txts or (), found.scores or (), strict=True):
        top_left, top_right, bottom_right, bottom_left = (complex(x, y) for x, y in corners)
        centre, height = (top_left + bottom_right) / 2, abs(bottom_left - top_left)
        lines.append(_Line(text.strip(), float(score), centre, top_right - top_left, height))
    return lines


def _score(lines: list[_Line]) -> float:
    return fmean([line.score for line in lines], [abs(line.run) + 1 for line in lines]) if lines else 1


def _words(lines: list[_Line], middle: complex, scale: float) -> Iterator[Word]:
    """Set level, with each line's length shared between its words by their characters."""
    if not lines:
        return
    longest = sorted(lines, key=lambda line: abs(line.run))[len(lines) // 2 :]
    tilt = median(math.atan2(line.run.imag, line.run.real) for line in longest)
    usual = median(line.height for line in longest)
    for line in lines:
        centre = ((line.centre - middle) * complex(math.cos(tilt), -math.sin(tilt)) + middle) / scale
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
