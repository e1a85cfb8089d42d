"""Writes the chosen pieces of a text under their labels, and knows beforehand what each will cost."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import NamedTuple

from chromesearch.text.addresses import shown, shown_length
from chromesearch.text.labels import label_of
from chromesearch.text.pieces import Piece
from chromesearch.text.structure import Structure

GAP = "[…]"
_BREAK = "\n\n"
_INK = re.compile(r"\S")
_GAP_CHARS = len(GAP + _BREAK)
_SHORT_GAP = 200  # costs less than listing another passage does
_LONGEST_LABEL = 160
_LABEL_SHARE = 0.25  # of the budget


class Excerpt(NamedTuple):
    text: str
    passages: list[Piece]  # in order; pieces that touch within a section are one


class Budget:
    """Characters that several texts share."""

    def __init__(self, chars: int) -> None:
        self.chars = chars
        self.left = chars


class Excerpter:
    def __init__(self, structure: Structure, budget: Budget) -> None:
        self._structure = structure
        self._budget = budget
        self._label_room = min(_LONGEST_LABEL, int(budget.chars * _LABEL_SHARE))
        self._by_start: dict[int, Piece] = {}
        self._by_stop: dict[int, Piece] = {}
        self._labelled: set[int] = set()

    def take(self, piece: Piece) -> bool:
        """If the budget allows."""
        if piece.start in self._by_start:
            return True
        if (cost := self._cost(piece)) > self._budget.left:
            return False
        self._budget.left -= cost
        self._by_start[piece.start] = self._by_stop[piece.stop] = piece
        self._labelled.add(piece.section.start)
        return True

    def written(self) -> Excerpt:
        """With what is left of the budget, short gaps are filled first."""
        for one, other in pairwise(self._passages()):
            if one.section is other.section and other.start - one.stop <= _SHORT_GAP:
                self.take(Piece(one.section, one.stop, other.start))
        masked, passages, blocks = self._structure.masked, self._passages(), []
        for last, passage in zip([None, *passages], passages, strict=False):
            section = passage.section
            if last is None or last.section.start != section.start:
                blocks += [GAP] * bool(last and self._is_skipped(last.stop, section.start))
                blocks.append(label_of(self._structure, section, self._label_room))
            blocks += [GAP] * self._is_skipped(section.body, passage.start)
            words = shown(masked[max(passage.start, section.body) : passage.stop]).lstrip("\n").rstrip()
            blocks.append(passage.opening + words + passage.closing)
        blocks += [GAP] * bool(passages and self._is_skipped(passages[-1].stop, passages[-1].section.stop))
        return Excerpt(_BREAK.join(filter(None, blocks)), passages)

    def _cost(self, piece: Piece) -> int:
        """At most this many characters are added by `piece`."""
        section = piece.section
        cost = shown_length(self._structure.masked, max(piece.start, section.body), piece.stop)
        if before := self._before(piece):
            cost -= len(before.closing)
        else:
            cost += _lead_in(piece)
        if piece.stop < section.stop and (after := self._by_start.get(piece.stop)):
            cost -= _lead_in(after)
        else:
            cost += len(piece.closing)
        if section.start not in self._labelled:
            cost += len(label_of(self._structure, section, self._label_room)) + len(_BREAK) + _GAP_CHARS
        return cost

    def _before(self, piece: Piece) -> Piece | None:
        return self._by_stop.get(piece.start) if piece.start > piece.section.body else None

    def _passages(self) -> list[Piece]:
        passages: list[Piece] = []
        for _, piece in sorted(self._by_start.items()):
            if self._before(piece):
                piece = passages.pop()._replace(stop=piece.stop, closing=piece.closing)
            passages.append(piece)
        return passages

    def _is_skipped(self, start: int, stop: int) -> bool:
        """Whether anything but titles lies between."""
        while start < stop:
            section = self._structure.section_at(start)
            if _INK.search(self._structure.masked, max(start, section.body), min(stop, section.stop)):
                return True
            start = section.stop
        return False


def _lead_in(piece: Piece) -> int:
    return len(_BREAK) + len(piece.opening) + _GAP_CHARS * (piece.start > piece.section.body)
