"""Makes a table of words that line up in columns, with few rules or none."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from chromesearch.pdf.geometry import Box
from chromesearch.pdf.table_columns import cells_of, columns_of
from chromesearch.pdf.table_rows import rows_of
from chromesearch.pdf.tables import Cell, Row, Table, is_figure
from chromesearch.pdf.words import Line, box_of, length_of

PROSE_WORDS = 4.5  # to a line, in every column of running text
FEWEST_ENTRIES = 5  # fewer numbers rise by chance
LEAST_FILLED_SHARE = 0.4
MOST_MERGED_SHARE = 0.15
LEAST_ALIGNED_SHARE = 0.75

_LIST_MARK = re.compile(r"\W|\(?\w{1,2}[.)]|\[\w+\]|\d+(\.\d+)+\.?")
_LEADER = re.compile(r"(?:\. ?){5}")


def open_table(lines: Sequence[Line], dividers: Sequence[Box], is_framed: bool) -> Table | None:
    """`dividers` are the rules and edges of shading among the lines. None if they make no table."""
    columns = columns_of(lines)
    printed = [cells_of(line, columns) for line in lines]
    between = [[rule for rule in dividers if above.level < rule.top < below.level] for above, below in pairwise(lines)]
    has_header = is_framed and len(printed[0]) > 1 and (lines[0].is_bold or any(between[0]))
    if not _is_tabular(lines, printed, len(columns), has_header) or not (is_framed or _is_aligned(printed)):
        return None
    rows = rows_of(lines, printed, [[], *between], columns)
    is_blank_form = has_header and len(rows) > 2
    return Table(rows) if is_blank_form or sum(len(row) > 1 for row in rows) >= 2 else None


def _is_tabular(lines: Sequence[Line], printed: Sequence[Row], width: int, has_header: bool) -> bool:
    """As against columns of prose, a list, a table of contents, or the labels of a chart."""
    cells = [cell for row in printed for cell in row]
    by_column: defaultdict[int, list[Cell]] = defaultdict(list)
    for cell in cells:
        by_column[cell.columns[0]].append(cell)
    is_prose = all(median(length_of(cell.words) for cell in own) >= PROSE_WORDS for own in by_column.values())
    is_list = width == 2 and all(_LIST_MARK.fullmatch(Line(cell.words).text) for cell in by_column[0])
    all_figures = all(is_figure(cell.words) for cell in cells)
    least_rows = 0.9 * max(3, len(lines)) if all_figures else LEAST_FILLED_SHARE * len(lines)
    is_sparse = sum(len(cell.columns) for cell in cells) < least_rows * width
    return not ((is_prose and not has_header) or is_list or is_sparse or _is_contents(lines, printed))


def _is_contents(lines: Sequence[Line], printed: Sequence[Row]) -> bool:
    """Titles with page numbers that rise, and no header."""
    pages = [float(line.words[-1].text) for line in lines if line.words[-1].text.isdecimal()]
    if not lines[0].words[-1].text.isdecimal() or len(pages) < 0.7 * len(lines) or pages != sorted(pages):
        return False
    is_led = sum(bool(_LEADER.search(line.text)) for line in lines) > len(lines) / 3
    has_data = any(is_figure(cell.words) for row in printed for cell in row[1:-1])
    return is_led or (len(pages) >= FEWEST_ENTRIES and not has_data)


def _is_aligned(printed: Sequence[Row]) -> bool:
    """With no rules to vouch for them, most cells must share a side or a centre with another in their column."""
    sides = [_sides(cell) for row in printed for cell in row]
    counts = Counter(side for own in sides for side in own)
    aligned = sum(any(sum(counts[name, x + off] for off in (-1, 0, 1)) > 1 for name, x in own) for own in sides)
    merged = sum(len(cell.columns) > 1 for row in printed[1:] for cell in row)
    if merged > MOST_MERGED_SHARE * len(sides):
        return False
    return aligned >= LEAST_ALIGNED_SHARE * len(sides) and sum(len(row) > 1 for row in printed) >= 2


def _sides(cell: Cell) -> list[tuple[str, int]]:
    box = box_of(cell.words)
    return [(name, round(x / 2)) for name, x in {"left": box.left, "centre": box.centre_x, "right": box.right}.items()]
