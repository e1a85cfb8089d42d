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

_CELL_ROLES = ("cell", "gridcell", "columnheader", "rowheader")

Grid = list[list[Node | None]]


def is_table(node: Node) -> bool:
    return node.tag == "table" or node.attributes.get("role") in ("table", "grid")


def rows_of(table: Node) -> list[list[Node]]:
    rows = []
    for child in table.elements():
        if child.tag == "tr" or child.attributes.get("role") == "row":
            rows.append(
                [
                    cell
                    for cell in child.elements()
                    if cell.tag in ("td", "th") or cell.attributes.get("role") in _CELL_ROLES
                ]
            )
        elif child.tag != "caption" and not is_table(child):
            rows += rows_of(child)
    return rows


def holds_data(table: Node, rows: list[list[Node]]) -> bool:
    if table.attributes.get("role") in ("presentation", "none") or not any(len(row) > 1 for row in rows):
        return False
    if any(len(row) > MAX_COLUMNS for row in rows):
        return False
    cells = [cell for row in rows for cell in row]
    captions = sum(child.size for child in table.elements() if child.tag == "caption")
    if sum(cell.size for cell in cells) + captions < table.size:
        return False
    headed = any(map(_is_heading, cells))
    if len(rows) < 2 and not headed:
        return False
    return not any(_is_layout_cell(cell, headed) for cell in cells)


def table_markdown(rows: list[list[Node]], write_cell: Callable[[Node], str]) -> str:
    texts: dict[Node | None, str] = {cell: write_cell(cell).replace("|", r"\|") for row in rows for cell in row}
    texts[None] = ""
    grid = [row for row in _grid(rows) if any(texts[cell] for cell in row)]
    if not grid:
        return ""
    width = max(map(len, grid))
    columns = [index for index in range(width) if any(index < len(row) and texts[row[index]] for row in grid)]
    heading_rows = _count_heading_rows(grid)
    header = [_column_heading(grid[:heading_rows], index, texts) for index in columns]
    lines = [header, ["---"] * len(columns)]
    written: set[Node | None] = set()
    for row in grid[heading_rows:]:
        is_banner = len(set(row)) == 1
        values = []
        for cell in (row[index] for index in columns if index < len(row)):
            repeats = cell in written and (is_banner or len(texts[cell]) > MAX_REPEATED_LENGTH)
            values.append("" if repeats else texts[cell])
            written.add(cell)
        lines.append(values + [""] * (len(columns) - len(values)))
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _is_heading(cell: Node) -> bool:
    in_head = cell.parent and cell.parent.parent and cell.parent.parent.tag == "thead"
    return bool(cell.tag == "th" or in_head or cell.attributes.get("role") == "columnheader")


def _is_layout_cell(cell: Node, headed: bool) -> bool:
    paragraphs = 0
    for node in cell.walk():
        if node.tag == "pre" and "\n" in node.text().strip():
            return True  # a cell cannot hold exact code
        if node.tag == "table" and (not headed or cell.size > LAYOUT_CELL_SIZE):
            return True
        if node.tag in HEADING_TAGS and not headed and cell.size > 2 * node.size:
            return True
        paragraphs += node.tag in ("p", "div", "br", "li")
    return not headed and cell.size > LAYOUT_CELL_SIZE and paragraphs >= LAYOUT_CELL_PARAGRAPHS


def _span(cell: Node, name: str, limit: int) -> int:
    value = cell.attributes.get(name, "1").strip()
    span = int(value) if value.isdecimal() and len(value) < 9 else 1
    return min(span or limit, limit)


def _grid(rows: list[list[Node]]) -> Grid:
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


def _count_heading_rows(grid: Grid) -> int:
    count = 0
    for row in grid[: max(1, len(grid) - 1)]:
        if not all(_is_heading(cell) for cell in row if cell and cell.size) or (count and len(set(row)) == 1):
            break
        count += 1
    if count:
        return count
    # Markdown needs a heading row: the first one serves, unless it is plainly a label and its value.
    return 0 if any(cell and cell.tag == "th" for cell in grid[0]) else 1


def _column_heading(rows: Grid, column: int, texts: dict[Node | None, str]) -> str:
    return " / ".join(dict.fromkeys(texts[row[column]] for row in rows if texts[row[column]]))
