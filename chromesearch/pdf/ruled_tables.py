"""Fills a ruled grid with the page's words."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean

from chromesearch.pdf.geometry import Box
from chromesearch.pdf.tables import Cell, Row, Table, is_figure
from chromesearch.pdf.word_index import Words
from chromesearch.pdf.words import Word, box_of, lines_of, within

# A grid that has neither this share of its cells filled nor this many characters to a cell is a chart.
LEAST_FILLED_SHARE = 0.6
LEAST_CHARS_PER_CELL = 2
NARROWEST_COLUMN = 20  # points; a narrower empty one is padding
FEWEST_LONE_CELLS = 4
LONGEST_CELL = 1500  # characters; a longer one is a frame around the page's text


def ruled_table(grid: Sequence[Box], words: Words, turned: Sequence[Word]) -> Table | None:
    """None if the grid turns out to be no table."""
    taken: set[Word] = set()
    contents: dict[Box, list[Word]] = {}
    for box in sorted(grid, key=lambda box: box.area):  # where rules break off, a cell may overlap others
        contents[box] = [word for word in words.cut_out(box) + within(box, turned) if word not in taken]
        taken.update(contents[box])
    sizes = [sum(len(word.text) for word in content) for content in contents.values()]
    is_chart = fmean(map(bool, sizes)) < LEAST_FILLED_SHARE and fmean(sizes) < LEAST_CHARS_PER_CELL
    if is_chart or max(sizes) > LONGEST_CELL:
        return None
    rows = [sorted(row, key=lambda cell: cell.columns[0]) for row in _rows(contents)]
    if len({box.left for box in grid}) == 1:
        return _one_column(rows)
    # A table that runs on from the page before has no header, and may have columns that are empty throughout.
    xs = sorted({box.left for box in grid})
    counts = Counter(xs.index(box.left) for box in grid if box.width >= NARROWEST_COLUMN)
    columns = [column for column, count in counts.items() if count >= len(rows)]
    is_blank_form = len(columns) > 1 and len(rows) >= FEWEST_LONE_CELLS
    if sum(len(row) > 1 for row in rows) < 2 and not is_blank_form:
        return None
    while len(rows) > 1 and len(rows[0]) == 1 and len(rows[0][0].columns) == len(xs):
        del rows[0]  # a caption inside the frame
    return Table(rows, columns, is_partly_ruled=len(rows) > len({box.top for box in grid}))


def _one_column(rows: Sequence[Row]) -> Table | None:
    """Boxes of a line or two each are a table; fewer or fuller ones are panels of running text."""
    stacks = [lines_of(cell.words) for row in rows for cell in row]
    if len(rows) < FEWEST_LONE_CELLS or any(len(lines) > 2 or lines[0].has_wide_gap for lines in stacks):
        return None
    entries = [
        words
        for first, *rest in stacks
        for words in (
            [first.words, rest[0].words]
            if rest and rest[0].level - first.level > 1.8 * first.size
            else [[word for line in (first, *rest) for word in line.words]]
        )
    ]
    return Table([[Cell(words, range(1))] for words in entries])


def _rows(contents: dict[Box, list[Word]]) -> Iterator[Row]:
    xs = sorted({box.left for box in contents})
    tops = sorted({box.top for box, content in contents.items() if content})
    own: defaultdict[float, Row] = defaultdict(list)
    from_above: defaultdict[float, Row] = defaultdict(list)
    for box, content in contents.items():
        for cell in _cells(content, range(bisect_left(xs, box.left), bisect_left(xs, box.right)), xs):
            own[box.top].append(cell)
            for top in tops[bisect_right(tops, box.top) : bisect_left(tops, box.bottom)]:
                from_above[top].append(cell)
    for top in tops:
        for row in _unruled_rows(sorted(own[top], key=lambda cell: cell.columns[0])):
            yield from_above[top] + row


def _cells(content: list[Word], columns: range, xs: Sequence[float]) -> list[Cell]:
    """Several phrases side by side in a merged cell belong to the columns under them."""
    lines = [line.phrases() for line in lines_of(content)] if len(columns) > 1 else []
    if all(len(phrases) == 1 for phrases in lines):
        return [Cell(content, columns)] if content else []
    by_column: defaultdict[int, list[Word]] = defaultdict(list)
    for phrases in lines:
        for phrase in phrases:
            by_column[bisect_right(xs, box_of(phrase).centre_x) - 1 if len(phrases) > 1 else columns[0]] += phrase
    return [Cell(words, range(column, column + 1)) for column, words in by_column.items()]


def _unruled_rows(row: Row) -> list[Row]:
    """Some tables rule only every few rows. Stacked figures beside as many lines of labels mark such rows."""
    lines = [lines_of(cell.words) for cell in row]
    stacks = [stack for stack in lines if len(stack) > 1 and all(is_figure(line.words) for line in stack)]
    if not stacks or len(stacks) < len(row) / 2 or len(lines[0]) < max(map(len, stacks)):
        return [row]
    levels = [line.level for line in max(stacks, key=len)]
    rows: list[Row] = [[] for _ in levels]
    for cell, stack in zip(row, lines, strict=True):
        by_row: defaultdict[int, list[Word]] = defaultdict(list)
        for line in stack:
            distances = [abs(level - line.level) for level in levels]
            by_row[distances.index(min(distances))] += line.words
        for index, words in by_row.items():
            rows[index].append(Cell(words, cell.columns))
    return rows
