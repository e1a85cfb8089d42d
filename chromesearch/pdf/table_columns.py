"""Finds the columns of a table that has no rules between them, and the cells of each line."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from chromesearch.pdf.geometry import Box, around
from chromesearch.pdf.tables import Cell, Row
from chromesearch.pdf.words import Line, Word, box_of

CELL_GAP = 0.55  # of the font's size
TIGHT_CELL_GAP = 0.33  # enough where other rows show that a column starts


def fits(line: Line, columns: Sequence[Box], in_full: bool) -> bool:
    """Whether a line next to a table is one more of its lines; `in_full`, one with a cell in every column."""
    cells = cells_of(line, columns)
    if in_full:
        return len(cells) == len(columns) > 1
    if len(cells) == 1:
        return cells[0].columns[0] > 0 and line.box.left > columns[cells[0].columns[0]].left - line.size
    return sum(len(cell.columns) == 1 for cell in cells) * 2 > len(cells)


def columns_of(lines: Sequence[Line]) -> list[Box]:
    """The fullest rows lay them out. A phrase that lies across two of them is a merged cell, and moves neither."""
    rows = [[box_of(phrase) for phrase in line.phrases(CELL_GAP)] for line in lines]
    columns: list[Box] = []
    for phrase in (phrase for row in sorted(rows, key=len, reverse=True) for phrase in row):
        met = _met(phrase, columns)
        if len(met) == 1:
            columns[met[0]] = around([columns[met[0]], phrase])
        elif not met:
            columns = sorted([*columns, phrase])
    # A wide space in justified text, or a heading set off-centre, makes a column that few rows bear out.
    while len(columns) > 1:
        parted, joined = [0] * len(columns), [0] * len(columns)
        for row in rows:
            spans = [_met(phrase, columns) for phrase in row]
            starts, ends = {span[0] for span in spans if span}, {span[-1] for span in spans if span}
            for column in ends:
                parted[column] += column + 1 in starts
            for column in (column for span in spans for column in span[:-1]):
                joined[column] += 1
        doubtful = [index for index in range(len(columns) - 1) if joined[index] >= parted[index]]
        if not doubtful:
            break
        index = min(doubtful, key=lambda index: columns[index + 1].left - columns[index].right)
        columns[index : index + 2] = [around(columns[index : index + 2])]
    return columns


def _met(phrase: Box, columns: Sequence[Box]) -> list[int]:
    return [index for index, column in enumerate(columns) if column.left < phrase.right and phrase.left < column.right]


def cells_of(line: Line, columns: Sequence[Box]) -> Row:
    row: Row = []
    for phrase in (part for whole in line.phrases(CELL_GAP) for part in _parted(whole, columns)):
        box = box_of(phrase)
        met = _met(box, columns) or [min(range(len(columns)), key=lambda index: -columns[index].shared_width(box))]
        if row and met[0] in row[-1].columns:
            row[-1] = Cell(row[-1].words + phrase, range(row[-1].columns[0], max(met[-1] + 1, row[-1].columns.stop)))
        else:
            row.append(Cell(phrase, range(met[0], met[-1] + 1)))
    return row


def _parted(phrase: list[Word], columns: Sequence[Box]) -> Iterator[list[Word]]:
    """Cells that nearly touch look like one phrase."""
    start = 0
    if len(_met(box_of(phrase), columns)) > 1:
        for index, (before, word) in enumerate(pairwise(phrase), 1):
            left, right = _met(before.box, columns), _met(word.box, columns)
            if left and right and left[-1] < right[0]:
                is_aligned = abs(word.box.left - columns[right[0]].left) < 0.5
                if is_aligned or word.box.left - before.box.right > TIGHT_CELL_GAP * word.size:
                    yield phrase[start:index]
                    start = index
    yield phrase[start:]
