"""Words with their places, and the lines and phrases that they form."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from chromesearch.pdf.geometry import Box, around

CJK = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef"  # written without spaces, unlike Korean
SPACE_GAP = 0.14  # of the font's size: wider than kerning, narrower than a tight space
PHRASE_GAP = 0.6  # wider than a space between words
OVERHANGING = (1.55, 2.1)  # a box of this height is too tall for type, and too short for a fraction
LINE_REACH = 0.55  # how far from a line's middle a word of it may be
WIDE_GAP = 2.5  # wider than a space in justified text

_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_LEFT_TO_RIGHT = re.compile("[A-Za-z\u00c0-\u052f]")
_CJK = re.compile(f"[{CJK}]")


@dataclass(slots=True, eq=False)
class Word:
    """A word, or the part of one that has a style of its own."""

    text: str
    box: Box
    size: float
    font: str = ""
    bold: bool = False
    spaced: bool | None = None  # whether a space comes before it; None leaves that to the gap
    region: int = 0  # its place in the page's reading order
    in_heading: bool = False  # by liteparse's judgement
    link: str | None = None
    struck: bool = False

    @property
    def is_formula(self) -> bool:
        """liteparse writes TeX's mathematics as TeX."""
        return len(self.text) > 2 and self.text[0] == self.text[-1] == "$"


class Line:
    """Words side by side, in the order that they are read."""

    def __init__(self, words: Sequence[Word]) -> None:
        self.words = sorted(words, key=lambda word: word.box.left)
        self.box = around(word.box for word in words)
        letters = "".join(word.text for word in words)
        leftward = len(_RIGHT_TO_LEFT.findall(letters))
        self.reads_leftward = leftward > 0 and leftward >= len(_LEFT_TO_RIGHT.findall(letters))
        if leftward:
            self.words = _in_reading_order(self.words, self.reads_leftward)
        # The median by characters, so that neither a footnote mark nor a tall symbol speaks for the line.
        remaining = len(letters) / 2
        for self.typical in sorted(words, key=lambda word: word.box.height):
            if (remaining := remaining - len(self.typical.text)) < 0:
                break
        self.size = self.typical.size
        self.level = self.typical.box.centre_y
        self.spaces = ["", *(" " * _are_apart(*pair) for pair in pairwise(self.words))]
        self.text = "".join(space + word.text for space, word in zip(self.spaces, self.words, strict=True))

    @property
    def is_bold(self) -> bool:
        return all(word.bold for word in self.words)

    @property
    def has_wide_gap(self) -> bool:
        """As between cells or labels, and not merely after a list's mark."""
        return any(-a.box.shared_width(b.box) > WIDE_GAP * self.size for a, b in pairwise(self.words[1:]))

    def phrases(self, gap: float = PHRASE_GAP) -> list[list[Word]]:
        """The runs of words that no wide gap parts, from the left."""
        phrases: list[list[Word]] = []
        reach = float("-inf")
        for word in sorted(self.words, key=lambda word: word.box.left):
            if word.box.left - reach > gap * self.size:
                phrases.append([])
            phrases[-1].append(word)
            reach = max(reach, word.box.right)
        return phrases


def lines_of(words: Iterable[Word]) -> list[Line]:
    """From the top down. A line's longest word so far stands for it, so that a raised or tall symbol does not."""
    rows: list[list[Word]] = []
    longest, level, reach = 0, 0.0, 0.0
    for word in sorted(words, key=lambda word: word.box.top + word.box.bottom):
        own_level = (word.box.top + word.box.bottom) / 2
        if not rows or own_level - level > LINE_REACH * max(reach, word.size):
            rows.append([])
            longest = 0
        if len(word.text) > longest:
            longest, level, reach = len(word.text), own_level, word.size
        rows[-1].append(word)
    return [Line(row) for row in rows]


def trimmed(box: Box, size: float) -> Box:
    """A symbol font may claim the whole of the line below."""
    return box._replace(bottom=box.top + size) if OVERHANGING[0] * size < box.height < OVERHANGING[1] * size else box


def box_of(words: Iterable[Word]) -> Box:
    return around(word.box for word in words)


def within(box: Box, words: Iterable[Word]) -> list[Word]:
    return [word for word in words if box.holds(word.box)]


def length_of(words: Iterable[Word]) -> float:
    """In words, whatever the script."""
    return sum(max(1, len(_CJK.findall(word.text)) / 2) * (word.spaced is not False) for word in words)


def is_cjk(character: str) -> bool:
    return _CJK.match(character) is not None


def _are_apart(before: Word, word: Word) -> bool:
    gap = -before.box.shared_width(word.box) / (max(before.size, word.size) or 1)
    if word.spaced is not None:
        return word.spaced or gap > PHRASE_GAP
    return gap > (PHRASE_GAP if is_cjk(before.text[-1]) and is_cjk(word.text[0]) else SPACE_GAP)


def _in_reading_order(from_left: list[Word], leftward: bool) -> list[Word]:
    """A run of words in the other direction, such as an English name in Arabic, keeps its own order."""
    own, other = (_RIGHT_TO_LEFT, _LEFT_TO_RIGHT) if leftward else (_LEFT_TO_RIGHT, _RIGHT_TO_LEFT)
    ordered = from_left[::-1] if leftward else from_left
    start = None
    for index, word in enumerate(list(ordered)):
        if own.search(word.text):
            start = None
        elif other.search(word.text):
            start = index if start is None else start
            ordered[start : index + 1] = sorted(ordered[start : index + 1], key=_left_of, reverse=not leftward)
    return ordered


def _left_of(word: Word) -> float:
    return word.box.left
