"""Tells data tables from layout tables, and writes data with every value under its own heading."""

from __future__ import annotations

from collections.abc import Callable

from chromesearch.content.tree import HEADING_TAGS, Node

MAX_COLUMNS = 200
# Merged cells are repeated into every place that they cover; this bounds what a small page can make of that.
MAX_PLACES_PER_CELL = 20
MAX_REPEATED_LENGTH = 200
# A table without headings is a page's layout once a cell holds this much.
LAYOUT_CELL_SIZE = 600
LAYOUT_CELL_PARAGRAPHS = 3
MAX_INNER_TABLE_SIZE = 2000

_NO_VALUES = ("", "[ ]")  # a column of empty boxes is for choosing rows

Grid = list[list[Node | None]]


def rows_of(table: Node) -> list[list[Node]]:
    rows = []
    for child in table.elements():
        if child.tag == "tr":
            rows.append([cell for cell in child.elements() if cell.tag in ("td", "th")])
        elif child.tag not in ("caption", "table"):
            rows += rows_of(child)
    return rows


def holds_data(table: Node, rows: list[list[Node]]) -> bool:
    if not any(len(row) > 1 for row in rows) or any(len(row) > MAX_COLUMNS for row in rows):
        return False
    cells = [cell for row in rows for cell in row]
    captions = sum(child.size for child in table.elements() if child.tag == "caption")
    if sum(cell.size for cell in cells) + captions < table.size:
        return False
    headed = any(is_heading(cell) and cell.size for cell in cells)
    if not headed and (len(rows) < 2 or table.role in ("presentation", "none")):
        return False
    return not any(_is_layout_cell(cell, headed) for cell in cells if cell.holds_blocks or cell.size > LAYOUT_CELL_SIZE)


def read_table(table: Node, write_cell: Callable[[Node], str]) -> tuple[list[str], list[tuple[Node, list[str]]]]:
    """The columns' headings, and each row's element with its values. Empty rows and columns are left out."""
    rows = rows_of(table)
    texts: dict[Node | None, str] = {cell: write_cell(cell) for row in rows for cell in row}
    texts[None] = ""
    filled = [(own, row) for own, row in zip(rows, _grid(rows), strict=True) if own and any(map(texts.get, row))]
    if not filled:
        return [], []
    grid = [row for _, row in filled]
    columns = [index for index in range(len(grid[0])) if any(texts[row[index]] not in _NO_VALUES for row in grid)]
    heading_rows = _count_heading_rows(grid, texts, assume="headings" not in table.attributes)
    lines = []
    written: set[Node | None] = set()
    for own, row in filled[heading_rows:]:
        is_banner = len(set(row)) == 1
        values = []
        for cell in map(row.__getitem__, columns):
            repeats = cell in written and (is_banner or len(texts[cell]) > MAX_REPEATED_LENGTH)
            values.append("" if repeats else texts[cell])
            written.add(cell)
        lines.append((own[0].parent or table, values))
    return [_column_heading(grid[:heading_rows], index, texts) for index in columns], lines


def is_heading(cell: Node) -> bool:
    in_head = cell.parent and cell.parent.parent and cell.parent.parent.tag == "thead"
    return bool(cell.tag == "th" or in_head)


def whole_number(node: Node, name: str) -> int:
    """An attribute's value, or 0."""
    value = node.attributes.get(name, "").strip()
    return int(value) if value.isdecimal() and len(value) < 9 else 0


def _is_layout_cell(cell: Node, headed: bool) -> bool:
    paragraphs = 0
    for node in cell.walk():
        if node.tag == "pre" and "\n" in node.text().strip():
            return True  # a cell cannot hold exact code
        if node.tag == "table" and (not headed or cell.size > MAX_INNER_TABLE_SIZE):
            return True
        if node.tag in HEADING_TAGS and not headed and cell.size > 2 * node.size:
            return True
        paragraphs += node.tag in ("p", "div", "br", "li")
    return not headed and cell.size > LAYOUT_CELL_SIZE and paragraphs >= LAYOUT_CELL_PARAGRAPHS


def _span(cell: Node, name: str, limit: int) -> int:
    return limit if cell.attributes.get(name) == "0" else min(whole_number(cell, name) or 1, limit)


def _grid(rows: list[list[Node]]) -> Grid:
    if not any("colspan" in cell.attributes or "rowspan" in cell.attributes for row in rows for cell in row):
        width = max(map(len, rows), default=0)
        return [[*row, *[None] * (width - len(row))] for row in rows]
    places: list[dict[int, Node]] = [{} for _ in rows]
    spare = MAX_PLACES_PER_CELL * sum(map(len, rows)) + MAX_COLUMNS
    for index, row in enumerate(rows):
        column = 0
        for cell in row:
            while column in places[index]:
                column += 1
            width, height = _span(cell, "colspan", MAX_COLUMNS), _span(cell, "rowspan", len(rows) - index)
            if width * height > spare:
                width = height = 1
            spare -= width * height
            for below in range(index, index + height):
                if _section(rows[below]) in (None, _section(row)):
                    places[below].update(dict.fromkeys(range(column, column + width), cell))
            column += width
    # Columns that only a wide cell reaches hold nothing of their own.
    starts = sorted({column for row in places for column, cell in row.items() if row.get(column - 1) is not cell})
    return [[row.get(column) for column in starts] for row in places]


def _section(row: list[Node]) -> Node | None:
    return row[0].parent.parent if row and row[0].parent else None


def _count_heading_rows(grid: Grid, texts: dict[Node | None, str], assume: bool) -> int:
    count = 0
    for row in grid[: max(1, len(grid) - 1)]:
        if not all(is_heading(cell) for cell in row if cell and texts[cell]) or (count and len(set(row)) == 1):
            break
        count += 1
    if count or not assume:
        return count
    # Markdown needs a heading row: the first one serves, unless it is plainly a label and its value.
    return 0 if any(cell and cell.tag == "th" for cell in grid[0]) else 1


def _column_heading(rows: Grid, column: int, texts: dict[Node | None, str]) -> str:
    return " / ".join(dict.fromkeys(texts[row[column]] for row in rows if texts[row[column]]))
