"""A page's text as PDFium has it, for what liteparse loses, scrambles or is too slow for."""

from __future__ import annotations

import ctypes
import math
import sys
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from chromesearch.pdf.geometry import Box, View, around
from chromesearch.pdf.layout import is_bold, is_upright
from chromesearch.pdf.words import PHRASE_GAP, SPACE_GAP, Word, is_cjk, trimmed

SAMPLES = 40  # characters that vote on which way a page's text runs
LONGEST_FONT_NAME = 128
BREAK_HYPHEN = "\x02"  # PDFium's mark for a hyphen that ends a line


class Character(NamedTuple):
    number: int  # on the page, in PDFium's order
    text: str
    box: Box
    spaced: bool


def text_rotation(text_page: pdfium.PdfTextPage, otherwise: int) -> int:
    """How far to turn the page clockwise so that most of its text is upright."""
    count = text_page.count_chars()
    real = (index for index in range(0, count, count // SAMPLES + 1) if not raw.FPDFText_IsGenerated(text_page, index))
    votes = Counter(round(_angle(text_page, index) / 90) % 4 * 90 for index in real)
    return max([otherwise, *votes], key=votes.__getitem__)


class Characters:
    def __init__(self, text_page: pdfium.PdfTextPage, view: View) -> None:
        self._text_page = text_page
        self._view = view
        self.text: str = text_page.get_text_bounded()  # in the order stored

    @cached_property
    def _all(self) -> list[Character]:
        """Those on the page, once each."""
        found: dict[tuple[str, int, int], Character] = {}
        handle, place, page, spaced = self._text_page.raw, raw.FS_RECTF(), self._view.page, False
        for index in range(self._text_page.count_chars()):
            text = chr(min(raw.FPDFText_GetUnicode(handle, index), sys.maxunicode))
            if text.isspace():
                spaced = spaced or (text == " " and not raw.FPDFText_IsGenerated(handle, index))
                continue
            raw.FPDFText_GetLooseCharBox(handle, index, place)
            box = self._view.box(place.left, place.bottom, place.right, place.top)
            if page.holds(box):
                character = Character(index, "-" if text == BREAK_HYPHEN else text, box, spaced)
                found[text, round(box.left), round(box.top)] = character
            spaced = False
        return sorted(found.values())

    def upright_words(self) -> list[Word]:
        runs: list[list[Character]] = []
        for character, turn in zip(self._all, self._turns, strict=True):
            if is_upright(turn):
                if not runs or _starts_word(runs[-1][-1], character):
                    runs.append([])
                runs[-1].append(character)
        return [self._word(run, "".join(character.text for character in run)) for run in runs]

    def turned_lines(self) -> list[Word]:
        """Each line that is not upright, as one word."""
        by_angle: defaultdict[int, list[Character]] = defaultdict(list)
        for character, turn in zip(self._all, self._turns, strict=True):
            if not is_upright(turn):
                by_angle[round(turn)].append(character)
        return [line for angle, characters in by_angle.items() for line in self._lines_at(angle, characters)]

    @cached_property
    def runs(self) -> list[Box]:
        """The ink of each piece of text that was placed by itself, in the order stored."""
        return [self._view.box(*self._text_page.get_rect(index)) for index in range(self._text_page.count_rects())]

    def split(self, word: Word, x: float) -> list[Word]:
        """The word cut in two at `x`, if its characters' places are known."""
        level = self._from_top[
            slice(*(bisect(self._from_top, y, key=attrgetter("centre_y")) for y in (word.box.top, word.box.bottom)))
        ]
        inside = [box for box in level if word.box.left <= (box.left + box.right) / 2 <= word.box.right]
        before = sum(box.centre_x < x for box in inside)
        if len(inside) != len(word.text) or not 0 < before < len(inside):
            return [word]
        inside.sort()
        return [
            replace(word, text=word.text[:before], box=word.box._replace(right=inside[before - 1].right)),
            replace(word, text=word.text[before:], box=word.box._replace(left=inside[before].left), spaced=False),
        ]

    def is_unmapped(self, word: Word) -> bool:
        """Whether the word holds a font's own code, for want of a map from that to Unicode."""
        x, y = self._view.unplaced(word.box.centre_x, word.box.centre_y)
        index = raw.FPDFText_GetCharIndexAtPos(self._text_page, x, y, word.size, word.size)
        if index < 0 or raw.FPDFText_HasUnicodeMapError(self._text_page, index) != 1:
            return False
        return chr(min(raw.FPDFText_GetUnicode(self._text_page, index), sys.maxunicode)) in word.text

    @cached_property
    def _from_top(self) -> list[Box]:
        return sorted((character.box for character in self._all), key=attrgetter("centre_y"))

    @cached_property
    def _turns(self) -> list[float]:
        return [(_angle(self._text_page.raw, each.number) - self._view.rotation) % 360 for each in self._all]

    def _lines_at(self, angle: int, characters: list[Character]) -> Iterator[Word]:
        """PDFium orders and spaces these as if they were upright, so only their places are trusted."""
        cosine, sine = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        x, y = ctypes.c_double(), ctypes.c_double()
        rows: defaultdict[int, list[tuple[float, Character]]] = defaultdict(list)
        for character in characters:
            raw.FPDFText_GetCharOrigin(self._text_page, character.number, x, y)
            left, top, _, _ = self._view.box(x.value, y.value, x.value, y.value)
            level = round(left * sine + top * cosine)
            level = next((near for near in (level - 1, level + 1) if near in rows), level)
            rows[level].append((left * cosine - top * sine, character))
        for _, row in sorted(rows.items()):
            run: list[Character] = []
            text, reach, size = "", 0.0, self._size(row[0][1].number)
            for along, character in sorted(row):
                if run and along - reach > 2 * size:
                    yield self._word(run, text)
                    run, text = [], ""
                is_square = angle % 90 == 0  # a slanted letter's box is wider than the letter
                is_apart = character.spaced or along - reach > (SPACE_GAP if is_square else 0) * size
                text += " " * (bool(run) and is_apart) + character.text
                run.append(character)
                reach = along + abs(character.box.width * cosine) + abs(character.box.height * sine)
            yield self._word(run, text)

    def _word(self, run: list[Character], text: str) -> Word:
        number, name = run[0].number, ctypes.create_string_buffer(LONGEST_FONT_NAME)
        raw.FPDFText_GetFontInfo(self._text_page, number, name, len(name), None)
        font = name.value.decode(errors="replace")
        bold = is_bold(font, raw.FPDFText_GetFontWeight(self._text_page, number))
        size = self._size(number)
        return Word(text, trimmed(around(each.box for each in run), size), size, font, bold, run[0].spaced or None)

    def _size(self, number: int) -> float:
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(self._text_page, number, matrix)
        size = raw.FPDFText_GetFontSize(self._text_page, number)
        return float(math.hypot(size * matrix.c, size * matrix.d) * self._view.scale or 1)


def _angle(text_page: pdfium.PdfTextPage, index: int) -> float:
    """Of the baseline, anticlockwise in the PDF's own coordinates. PDFium's own figure counts a slant as a turn."""
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(text_page, index, matrix)
    is_flipped: bool = raw.FPDFText_GetFontSize(text_page, index) < 0
    return math.degrees(math.atan2(matrix.b, matrix.a)) + 180 * is_flipped


def _starts_word(before: Character, character: Character) -> bool:
    box, height = character.box, character.box.height
    widest = PHRASE_GAP if is_cjk(character.text) else SPACE_GAP
    is_raised = abs(box.bottom - before.box.bottom) > max(height, before.box.height) / 4
    return character.spaced or is_raised or -box.shared_width(before.box) > widest * height
