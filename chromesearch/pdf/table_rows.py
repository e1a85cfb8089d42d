"""Joins the lines of a table that has few rules or none into its rows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from chromesearch.pdf.geometry import Box, around
from chromesearch.pdf.tables import Cell, Row, is_figure
from chromesearch.pdf.words import Line, box_of

MOST_HEADER_LINES = 5
OVERLAPPING = 0.9  # of the font's size, between lines that are staggered because cells are centred
CLOSE = 1.6  # between the lines of a paragraph, at most
WRAPPED_SPACING = 0.88  # of the distance between rows; lines within a cell are closer
RULED_SHARE = 0.6  # of a table's width, for a rule to cross it; and of its rows, for rules to mark them all


@dataclass
class _Band:
    """Lines that overlap, and so belong to one row."""

    cells: Row
    step: float  # from the line before
    size: float
    is_divided: bool  # from the line before


def rows_of(lines: Sequence[Line], printed: list[Row], above: list[list[Box]], columns: Sequence[Box]) -> list[Row]:
    """`printed` is each line's cells, and `above` the dividers over it."""
    width = around(columns).width
    ruled = [index for index, rules in enumerate(above) if sum(rule.width for rule in rules) > RULED_SHARE * width]
    header = next((index for index in ruled if min(above[index]).left <= columns[0].centre_x), 0)
    has_figures = any(sum(is_figure(cell.words) for cell in row) > len(row) / 2 for row in printed[1 : header - 1])
    if header > min(MOST_HEADER_LINES, len(lines) / 2 + 1) or has_figures or _are_rows(printed[:header]):
        header = 0
    first, *bands = _bands(lines[header:], printed[header:], above[header:])
    row_steps = [band.step for band in bands if _opens_row(band.cells)]
    row_step = median(row_steps) if row_steps else 0
    rules_mark_rows = len(ruled) >= max(3, RULED_SHARE * len(row_steps))
    rows = [*_header(printed[:header], above[:header], columns), first.cells]
    for band in bands:
        is_wrapped = (
            rules_mark_rows
            or band.step < WRAPPED_SPACING * row_step
            or _is_centred_label(rows[-1], band.cells)
            or (band.step < CLOSE * band.size and _reads_on(rows[-1], band.cells, columns))
        )
        if is_wrapped and not band.is_divided and _can_continue(rows[-1], band.cells):
            rows[-1] = _joined(rows[-1], band.cells)
        else:
            rows.append(band.cells)
    return rows


def _are_rows(printed: Sequence[Row]) -> bool:
    """Whether the lines over the first rule go on into a full row of figures, which is no heading."""
    return (
        len(printed) > 1
        and _opens_row(last := printed[-1])
        and any(is_figure(cell.words) and not cell.words[0].text.startswith(("19", "20")) for cell in last)
    )


def _bands(lines: Sequence[Line], printed: list[Row], above: list[list[Box]]) -> list[_Band]:
    bands: list[_Band] = []
    for before, line, cells, rules in zip([lines[0], *lines], lines, printed, above, strict=False):
        step = line.level - before.level
        if bands and step < OVERLAPPING * line.size and not rules and _can_continue(bands[-1].cells, cells):
            bands[-1].cells = _joined(bands[-1].cells, cells)
        else:
            bands.append(_Band(cells, step, line.size, bool(rules)))
    return bands


def _header(printed: list[Row], above: list[list[Box]], columns: Sequence[Box]) -> list[Row]:
    """Each heading is its stack of lines. Those over several columns make rows above the rest."""
    tiers: list[Row] = []
    own: Row = []
    labels = [" ".join(word.text for word in cell.words) for row in printed[-1:] for cell in row]
    is_grouped = len(set(labels)) < len(labels) and len(printed[0]) <= len(labels) / 2  # by what tells them apart
    for index, row in enumerate(printed):
        under = [rule for rules in above[index + 1 :] for rule in rules]
        for cell in row:
            may_span = len(cell.columns) > 1 or (is_grouped and index == 0)
            cell = _underlined(cell, row, under, columns) or (_centred(cell, row, columns) if may_span else cell)
            if len(cell.columns) == 1:
                own = _joined(own, [cell])
                continue
            free = (tier for tier in tiers if _can_continue(tier, [cell]))
            if (tier := next(free, None)) is None:
                tiers.append([cell])
            else:
                tier[:] = _joined(tier, [cell])
    return [*tiers, own]


def _underlined(cell: Cell, row: Row, rules: Sequence[Box], columns: Sequence[Box]) -> Cell | None:
    """A short rule under a heading, and under no other of its line, shows which columns it covers."""
    for rule in rules:
        covered = [each for each in row if rule.left <= box_of(each.words).centre_x <= rule.right]
        met = [index for index, column in enumerate(columns) if rule.left <= column.centre_x <= rule.right]
        if cell in covered:
            if met and len(covered) == 1 and len(met) < len(columns) and all(n in met for n in cell.columns):
                return Cell(cell.words, range(met[0], met[-1] + 1))
            break
    return None


def _centred(cell: Cell, row: Row, columns: Sequence[Box]) -> Cell:
    """A heading over several columns covers as many free ones as it stands in the middle of."""
    taken = {0} | {column for each in row if each is not cell for column in each.columns}
    centre = box_of(cell.words).centre_x
    gaps = [abs(box_of(each.words).centre_x - centre) for each in row if each is not cell]
    widest = 1.1 * min(gaps, default=float("inf"))
    spans = [
        range(first, last + 1)
        for first in range(cell.columns[0] + 1)
        for last in range(cell.columns[-1], len(columns))
        if abs((columns[first].left + columns[last].right) / 2 - centre) < cell.words[0].size
        and columns[last].centre_x - columns[first].centre_x < widest
        and taken.isdisjoint(range(first, last + 1))
    ]
    return Cell(cell.words, max(spans, key=len, default=cell.columns))


def _overlap(one: Cell, other: Cell) -> bool:
    return one.columns[0] in other.columns or other.columns[0] in one.columns


def _opens_row(row: Row) -> bool:
    return len(row) > 1 and row[0].columns[0] == 0


def _can_continue(last: Row, row: Row) -> bool:
    """A figure is never wrapped onto another."""
    return not any(
        _overlap(cell, over) and ((is_figure(cell.words) and is_figure(over.words)) or cell.columns != over.columns)
        for cell in row
        for over in last
    )


def _is_centred_label(last: Row, row: Row) -> bool:
    """A row's label may stand beside the second line of a wrapped cell."""
    carried_on = (cell for cell in row if cell.words[0].text[0].islower())
    return last[0].columns[0] > 0 == row[0].columns[0] and any(_overlap(cell, last[0]) for cell in carried_on)


def _reads_on(last: Row, row: Row, columns: Sequence[Box]) -> bool:
    """Whether each cell carries on the one above, whose last line had no room for its first word."""
    if _opens_row(row) and len(row) >= len(last):
        return False
    for cell in row:
        over = next((over for over in last if _overlap(cell, over)), None)
        if over is None or is_figure(over.words):
            return False
        room = columns[cell.columns[-1]].width - (over.words[-1].box.right - box_of(over.words).left)
        if room > cell.words[0].box.width + cell.words[0].size and not cell.words[0].text[0].islower():
            return False
    return row[0].columns[0] > 0 or not row[0].words[0].text[0].isupper()


def _joined(last: Row, row: Row) -> Row:
    cells = {cell.columns: cell for cell in last}
    for cell in row:
        over = cells.get(cell.columns)
        cells[cell.columns] = Cell((over.words if over else []) + cell.words, cell.columns)
    return sorted(cells.values(), key=lambda cell: cell.columns[0])
