"""A page's words, which can be looked up by place and cut where a mark or a cell ends."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from chromesearch.pdf.characters import Characters
from chromesearch.pdf.geometry import Box
from chromesearch.pdf.words import Word

REACH = 6  # points from the middle of a word's ink to the middle of its box


class Words:
    def __init__(self, words: Iterable[Word], characters: Characters) -> None:
        self.all = sorted(words, key=_level)
        self._characters = characters

    def inside(self, box: Box) -> list[Word]:
        return [word for word in self._beside(box) if box.left <= word.box.centre_x <= box.right]

    def cut_out(self, box: Box, slack: float = 0.8) -> list[Word]:
        """Those inside, after cutting any that a side passes through by more than `slack` times their size."""
        for x in (box.left, box.right):
            for word in self._beside(box):
                if word.box.left + slack * word.size < x < word.box.right - slack * word.size:
                    self.replace(word, self._characters.split(word, x))
        return self.inside(box)

    def across(self, x: float, y: float) -> list[Word]:
        near = self._beside(Box(x, y - REACH, x, y + REACH))
        return [word for word in near if word.box.left < x < word.box.right and word.box.top < y < word.box.bottom]

    def replace(self, word: Word, parts: Iterable[Word]) -> None:
        index = self.all.index(word, bisect_left(self.all, _level(word), key=_level))
        self.all[index : index + 1] = parts

    def add(self, word: Word) -> None:
        self.all.insert(bisect_right(self.all, _level(word), key=_level), word)

    def remove(self, words: Iterable[Word]) -> None:
        if gone := set(words):
            self.all = [word for word in self.all if word not in gone]

    def _beside(self, box: Box) -> list[Word]:
        return self.all[bisect_left(self.all, box.top, key=_level) : bisect_right(self.all, box.bottom, key=_level)]


def _level(word: Word) -> float:
    return word.box.top + word.box.height / 2
