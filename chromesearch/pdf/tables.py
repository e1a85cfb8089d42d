"""Fills a ruled table's cells with the page's characters and writes it as Markdown."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from chromesearch.pdf.characters import BREAK_HYPHEN, Character
from chromesearch.pdf.geometry import Box

PHRASE_GAP = 0.6  # of the line's height: wider than any space between words
# A grid that has neither this share of its cells filled nor this many characters to a cell is a chart.
LEAST_FILLED_SHARE = 0.6
LEAST_CHARS_PER_CELL = 2
LONGEST_CELL = 1500  # characters; a longer one is a frame around the page's text

_FIGURE = re.compile(r"[-+−(]?[$€£¥]?\d+(?:[,. ]\d{3})*(?:[.,]\d{1,2}|\.\d+)?[%)]?")
_WRAP_IN_CJK = re.compile(r"(?<=[\u3000-\u9fff\uff00-\uffef])\n(?=[\u3000-\u9fff\uff00-\uffef])")


@dataclass
class _Phrase:
    """Words that sit together on one line of one cell."""

    text: str
    box: Box


class Table:
    def __init__(self, cells: Sequence[Box]) -> None:
        self._xs = sorted({x for cell in cells for x in (cell.left, cell.right)})
        self._ys = sorted({y for cell in cells for y in (cell.top, cell.bottom)})
        self._phrases: dict[Box, list[_Phrase]] = {cell: [] for cell in cells}
        self._cell_at = {
            (row, column): cell
            for cell in cells
            for row in range(bisect_left(self._ys, cell.top), bisect_left(self._ys, cell.bottom))
            for column in range(bisect_left(self._xs, cell.left), bisect_left(self._xs, cell.right))
        }

    def take(self, character: Character) -> bool:
        """Put the character in its cell, if it lies in one."""
        box = character.box
        cell = self._cell_at.get((bisect_right(self._ys, box.centre_y) - 1, self._column(box.centre_x)))
        if cell is None:
            return False
        phrases = self._phrases[cell]
        if phrases and _continues(phrases[-1].box, box):
            last = phrases[-1]
            last.text += " " * bool(character.space) + character.text
            last.box = last.box.joined(box)
        else:
            phrases.append(_Phrase(character.text, box))
        return True

    def markdown(self) -> str:
        """Empty if the grid turns out to be no table."""
        rows = [row for row in self._rows() if row]
        sizes = [sum(len(phrase.text) for phrase in phrases) for phrases in self._phrases.values()]
        is_chart = fmean(map(bool, sizes)) < LEAST_FILLED_SHARE and fmean(sizes) < LEAST_CHARS_PER_CELL
        if is_chart or max(sizes) > LONGEST_CELL or sum(len(row) > 1 for row in rows) < 2:
            return ""
        captions: list[str] = []
        while len(rows[0]) == 1:
            captions += rows.pop(0).values()
        columns = sorted({column for row in rows for column in row})
        lines = [[row.get(column, "").replace("|", r"\|") for column in columns] for row in rows]
        lines.insert(1, ["---"] * len(columns))
        return "\n\n".join([*captions, "\n".join(f"| {' | '.join(line)} |" for line in lines)])

    def _column(self, x: float) -> int:
        return bisect_right(self._xs, x) - 1

    def _rows(self) -> Iterator[dict[int, str]]:
        """Each row's text by column. A merged cell's text stands in its first row and column."""
        by_top: defaultdict[float, defaultdict[int, list[_Phrase]]] = defaultdict(lambda: defaultdict(list))
        for cell, phrases in self._phrases.items():
            for line in _lines(phrases):
                for phrase in line:
                    # Several phrases side by side in a merged cell head the columns under them.
                    x = phrase.box.centre_x if len(line) > 1 else cell.left
                    by_top[cell.top][self._column(x)].append(phrase)
        for top in sorted(by_top):
            for row in _unruled_rows(by_top[top]):
                yield {column: _wording(phrases) for column, phrases in row.items()}


def _continues(phrase: Box, character: Box) -> bool:
    reach = PHRASE_GAP * max(phrase.height, character.height)
    return (
        phrase.is_level_with(character)
        and phrase.left - reach <= character.right
        and character.left <= phrase.right + reach
    )


def _lines(phrases: Sequence[_Phrase]) -> list[list[_Phrase]]:
    lines: list[list[_Phrase]] = []
    for phrase in sorted(phrases, key=lambda phrase: phrase.box.centre_y):
        if not lines or not lines[-1][0].box.is_level_with(phrase.box):
            lines.append([])
        lines[-1].append(phrase)
    return [sorted(line, key=lambda phrase: phrase.box.left) for line in lines]


def _wording(phrases: Sequence[_Phrase]) -> str:
    text = "\n".join(" ".join(phrase.text for phrase in line) for line in _lines(phrases))
    return _WRAP_IN_CJK.sub("", text).replace(f"{BREAK_HYPHEN}\n", BREAK_HYPHEN).replace("\n", " ")


def _unruled_rows(row: dict[int, list[_Phrase]]) -> list[dict[int, list[_Phrase]]]:
    """Some tables rule only every few rows. Stacked figures beside as many lines of labels mark such rows."""
    stacks = [lines for phrases in row.values() if len(lines := _lines(phrases)) > 1 and all(map(_is_figure, lines))]
    if not stacks or len(stacks) < len(row) / 2 or len(_lines(row[min(row)])) < max(map(len, stacks)):
        return [row]
    levels = [line[0].box.centre_y for line in max(stacks, key=len)]
    rows: list[dict[int, list[_Phrase]]] = [{} for _ in levels]
    for column, phrases in row.items():
        for phrase in phrases:
            distances = [abs(level - phrase.box.centre_y) for level in levels]
            rows[distances.index(min(distances))].setdefault(column, []).append(phrase)
    return rows


def _is_figure(line: Sequence[_Phrase]) -> bool:
    return len(line) == 1 and _FIGURE.fullmatch(line[0].text) is not None
