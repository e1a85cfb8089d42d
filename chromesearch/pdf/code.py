"""Tells lines of code by their fixed pitch, and writes them with their spacing."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from statistics import median

from chromesearch.pdf.wording import printable
from chromesearch.pdf.words import Line, Word
from chromesearch.text.backticks import fenced

PITCHES = (0.45, 0.7)  # of the font's size
TOLERANCE = 0.012
FEWEST_WORDS, FEWEST_LENGTHS = 5, 3  # of one pitch, for it to be no accident
WIDEST_GAP = 120  # characters

_NARROW, _WIDE = re.compile(r"[iljtfr.,:;()/]"), re.compile(r"[a-eghkmnopqsuw-zA-Z]")
_FIXED_NAME = re.compile(r"mono(?!type)|courier|consol|menlo|cm\w*tt|sftt|nimbusmon|typewriter", re.IGNORECASE)


class Pitches:
    """The character widths of a page's fixed-pitch fonts. Many fonts are nameless, so words give them away."""

    def __init__(self, words: Iterable[Word]) -> None:
        spellings: defaultdict[float, set[str]] = defaultdict(set)
        self._known: set[float] = set()
        for word in words:
            if PITCHES[0] * word.size < (pitch := _pitch(word)) < PITCHES[1] * word.size and word.text.isascii():
                if _is_named_fixed(word.font):
                    self._known.add(round(pitch, 2))
                elif _NARROW.search(word.text) and _WIDE.search(word.text):  # figures are one width in any font
                    spellings[round(pitch, 2)].add(word.text)
        for pitch, texts in spellings.items():
            if len(texts) >= FEWEST_WORDS and len(set(map(len, texts))) >= FEWEST_LENGTHS:
                # A proportional font's words are spread evenly over the pitches nearby.
                nearby = sum(len(others) for other, others in spellings.items() if 0.015 < abs(other - pitch) < 0.055)
                if len(texts) > nearby:
                    self._known.add(pitch)

    def is_code(self, words: Sequence[Word]) -> bool:
        plain = [word for word in words if word.text.isascii()]
        if not self._known or 2 * len(plain) < len(words):
            return False
        usual = median(map(_pitch, plain))
        if not any(abs(usual - known) <= TOLERANCE * known for known in self._known):
            return False
        fitting = sum(len(word.text) for word in plain if _fits(word, usual))
        return fitting >= 0.9 * sum(len(word.text) for word in plain)


def listing(lines: Sequence[Line]) -> str:
    pitch = median(_pitch(word) for line in lines for word in line.words if word.text.isascii()) or 1
    margin = min(line.box.left for line in lines)
    rows: list[str] = []
    for before, line in zip([lines[0], *lines], lines, strict=False):
        rows += [""] * (line.level - before.level > 1.8 * line.size)
        row, reach = "", margin
        for space, word in zip(line.spaces, line.words, strict=True):
            row += " " * min(WIDEST_GAP, max(len(space), round((word.box.left - reach) / pitch))) + word.text
            reach = word.box.right
        rows.append(printable(row))
    return fenced("\n".join(rows))


def _pitch(word: Word) -> float:
    return word.box.width / len(word.text)


def _fits(word: Word, pitch: float) -> bool:
    overhang = 0.3 * _is_named_fixed(word.font)  # of a slanted letter
    return abs(word.box.width / pitch - len(word.text)) <= TOLERANCE * len(word.text) + overhang


@cache
def _is_named_fixed(font: str) -> bool:
    return _FIXED_NAME.search(font) is not None
