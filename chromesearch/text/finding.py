"""Finds an exact string in several texts, and shows each match with its surroundings within one budget."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from chromesearch.text.addresses import BLANK
from chromesearch.text.excerpts import Budget, Excerpt, Excerpter
from chromesearch.text.pieces import Piece, Sizes, pieces_of
from chromesearch.text.structure import Structure

PIECE_CHARS = 250

_TYPED_ALIKE = {mark: f"[{marks}]" for marks in ("'‘’", '"“”', "-‐‑") for mark in marks}


class Shown(NamedTuple):
    excerpt: Excerpt
    matches: int  # that it holds
    next_offset: int | None  # of the first that it does not


def pattern_for(wanted: str, is_markdown: bool) -> re.Pattern[str]:
    """It ignores case, the kind of space or quotation mark, and markup that a reader would not see."""
    characters = re.sub(r"\s+", " ", unicodedata.normalize("NFC", wanted))
    # Marks that are themselves wanted are not skipped, so there is only ever one way to match.
    in_a_word, between = (re.escape("".join(set(marks) - set(characters))) for marks in (f"{BLANK}`", f"{BLANK}`*~\\"))
    parts = []
    for character, following in pairwise([*characters, ""]):
        parts.append(r"(?:\s|<br>)+" if character == " " else _TYPED_ALIKE.get(character, re.escape(character)))
        marks = in_a_word if re.fullmatch(r"[A-Za-z0-9]{2}", character + following) else between
        parts += [f"[{marks}]*"] * bool(is_markdown and following and marks)
    return re.compile(r"(?<!\s)" * characters.startswith(" ") + "".join(parts), re.IGNORECASE)


class Matches:
    """Searches once. The passages from `starts` on can then be had for `budget` or any smaller one."""

    def __init__(self, structures: Sequence[Structure], wanted: str, budget: int, starts: Sequence[int]) -> None:
        self._structures = structures
        self._sizes = Sizes.within(budget, PIECE_CHARS)
        self._starts = starts
        self._patterns = [pattern_for(wanted, structure.is_markdown) for structure in structures]
        self.counts = [sum(1 for _ in self._spans(index, 0)) for index in range(len(structures))]

    def is_in_an_address(self, index: int) -> bool:
        return not self.counts[index] and bool(self._patterns[index].search(self._structures[index].text))

    def excerpts(self, chars: int) -> list[Shown]:
        """The texts take turns, and each shows its matches in order until one does not fit."""
        budget = Budget(chars)
        excerpters = [Excerpter(structure, budget) for structure in self._structures]
        waiting = {index: self._surrounded(index) for index, count in enumerate(self.counts) if count}
        counts, next_offsets = [0] * len(excerpters), dict[int, int]()
        while waiting:
            for index, matches in list(waiting.items()):
                start, pieces = next(matches, (0, None))
                if pieces is not None and all(map(excerpters[index].take, pieces)):
                    counts[index] += 1
                    continue
                del waiting[index]
                if pieces is not None:
                    next_offsets[index] = start
        return [Shown(one.written(), counts[index], next_offsets.get(index)) for index, one in enumerate(excerpters)]

    def _spans(self, index: int, offset: int) -> Iterator[tuple[int, int]]:
        """A PDF's page lines are ours, not its own."""
        structure = self._structures[index]
        for match in self._patterns[index].finditer(structure.masked, offset):
            page = structure.section_at(match.start()).page if structure.pages else None
            if page is None or match.start() >= structure.pages[page].body:
                yield match.span()

    def _surrounded(self, index: int) -> Iterator[tuple[int, list[Piece]]]:
        """Where each match starts, and the pieces that show it."""
        structure = self._structures[index]
        regions = structure.regions

        @cache
        def pieces_in(row: int) -> list[Piece]:
            region = regions[row]
            return pieces_of(structure, region, self._sizes) or [Piece(region.section, region.start, region.stop)]

        for start, stop in self._spans(index, self._starts[index]):
            first, last = (bisect_right(regions, edge, key=lambda one: one.start) - 1 for edge in (start, stop - 1))
            pieces = [piece for row in range(first, last + 1) for piece in pieces_in(row)]
            yield start, [piece for piece in pieces if piece.start < stop and piece.stop > start] or pieces[:1]
