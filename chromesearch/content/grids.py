"""Rebuilds grids as plain tables: ARIA grids, tables made by styles, and tables whose headings stand apart."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator

from chromesearch.content.flags import ARIA_HIDDEN
from chromesearch.content.tables import MAX_COLUMNS, is_heading, rows_of, whole_number
from chromesearch.content.tree import Node

GRID_ROLES = ("table", "grid", "treegrid")

_CELL_ROLES = ("cell", "gridcell", "columnheader", "rowheader")

Row = list[Node]


def rebuild_grid(grid: Node) -> Node | None:
    """Gives the grid a `table`, with what is not in its cells before and after. None if it has no rows."""
    rows: list[Node] = []
    before: list[Node | str] = []
    after: list[Node | str] = []
    if width := whole_number(grid, "columns"):
        cells = [child for child in grid.elements() if child.role in _CELL_ROLES]
        rows = [Node(grid, "tr") for _ in range(0, len(cells), width)]
        for index, row in enumerate(rows):
            row.children += cells[index * width : (index + 1) * width]
    else:
        _sort_out(grid, rows, before, after)
    if not any(_cells_of(row) for row in rows):
        return None
    table = Node(grid, "table", names=grid.names, attributes={"rebuilt": "1"})
    if grid.role != "table" or "implied" in grid.attributes:
        table.attributes = {"rebuilt": "1", "headings": "marked"}  # so a first row that is not marked holds values
    for row, cells in _placed_cells(_joined_rows(rows)):
        line = Node(table, "tr", attributes={"id": row.attributes.get("id", "")})
        table.children.append(line)
        for cell in cells:
            cell.tag = "th" if cell.tag == "th" or cell.role.endswith("header") else "td"
            cell.parent = line
        line.children += cells
        line.size, line.link_size = sum(cell.size for cell in cells), sum(cell.link_size for cell in cells)
        table.size += line.size
        table.link_size += line.link_size
    grid.tag, grid.attributes = "div", {"id": grid.attributes.get("id", "")}
    grid.replace_children([*before, table, *after])
    return table


def _sort_out(node: Node, rows: list[Node], before: list[Node | str], after: list[Node | str]) -> None:
    for child in node.children:
        if isinstance(child, str):
            (after if rows else before).append(child)
        elif child.role == "row" or (child.tag == "tr" and not _only_measures(child)):
            rows.append(child)
        elif any(inner.role == "row" or inner.tag == "tr" for inner in child.walk()):
            if child.tag != "tr":
                _sort_out(child, rows, before, after)
        elif child.size and not child.flags & ARIA_HIDDEN:
            (after if rows else before).append(child)


def _only_measures(row: Node) -> bool:
    return bool(row.parent and (row.flags | row.parent.flags) & ARIA_HIDDEN)


def _cells_of(row: Node) -> Row:
    """The innermost cells, since a group of columns may hold the headings of its own."""
    cells: Row = []
    for child in row.elements():
        is_cell = child.tag in ("td", "th") or child.role in _CELL_ROLES
        if is_cell and not (child.role == "columnheader" and _cells_of_group(child)):
            cells.append(child)
        else:
            cells += _cells_of_group(child) if is_cell else _cells_of(child) or [child] * bool(child.size)
    return cells


def _cells_of_group(heading: Node) -> Row:
    return [node for node in heading.walk() if node.role == "columnheader" and node is not heading]


def _joined_rows(rows: list[Node]) -> list[tuple[Node, Row]]:
    """Pinned columns put the parts of one row in several containers, and rows are reused in any order."""
    parts = [(row, cells) for row in rows if (cells := _cells_of(row))]
    by = "row" if sum("row" in row.attributes for row, _ in parts) > len(parts) / 2 else "top"
    joined: dict[tuple[int, int], tuple[Node, Row]] = {}
    place, is_ordered = 0, True
    for count, (row, cells) in enumerate(parts):
        place = int(row.attributes[by]) if by == "top" and by in row.attributes else whole_number(row, by) or place
        key = (place, 0 if by in row.attributes else count)
        if key in joined and not _completes(joined[key][1], cells):
            if by == "row" and _texts(cells) <= _texts(joined[key][1]):
                continue
            key, is_ordered = (place, count), False
        joined.setdefault(key, (row, []))[1].extend(cells)
    if not is_ordered:
        return list(joined.values())
    # Headings stay in view while the rows scroll past them.
    return [joined[key] for key in sorted(joined, key=lambda key: (not _heads(joined[key][1]), key))]


def _heads(cells: Row) -> bool:
    return any(cell.role == "columnheader" for cell in cells)


def _texts(cells: Row) -> set[str]:
    return {cell.text().strip() for cell in cells}


def _completes(known: Row, cells: Row) -> bool:
    for name in ("column", "left"):
        if all(name in cell.attributes for cell in (*known, *cells)):
            return {cell.attributes[name] for cell in known}.isdisjoint(cell.attributes[name] for cell in cells) or (
                name == "column" and _agree(known, cells)
            )
    return False


def _agree(known: Row, cells: Row) -> bool:
    """Whether cells that are drawn twice, once pinned and once not, say the same."""
    texts = {cell.attributes["column"]: cell.text().strip() for cell in known if cell.size}
    return all(texts.get(cell.attributes["column"]) in (None, cell.text().strip()) for cell in cells if cell.size)


def _placed_cells(rows: list[tuple[Node, Row]]) -> Iterator[tuple[Node, Row]]:
    """Each row's cells in order, with an empty one wherever the row has none."""
    widest = max((cells for _, cells in rows), key=len)
    edges = sorted(int(cell.attributes["left"]) for cell in widest if "left" in cell.attributes)
    for row, cells in rows:
        if all("column" in cell.attributes for cell in cells):
            columns = [max(whole_number(cell, "column") - 1, 0) for cell in cells]
        elif len(edges) == len(widest) and all("left" in cell.attributes for cell in cells):
            columns = _columns_by_position(cells, edges)
        else:
            columns = []
        if not columns or any("rowspan" in cell.attributes and "column" not in cell.attributes for cell in widest):
            yield row, cells
            continue
        placed: Row = []
        free = 0
        for column, cell in sorted(zip(columns, cells, strict=True), key=lambda pair: (pair[0], not pair[1].size)):
            if column >= free:
                placed += [Node(row, "td") for _ in range(min(column - free, MAX_COLUMNS))]
                placed.append(cell)
                free = column + max(whole_number(cell, "colspan"), 1)
                cell.attributes = {name: value for name, value in cell.attributes.items() if name != "rowspan"}
            elif cell.size and cell.text().strip() != placed[-1].text().strip():
                placed[-1].children += [" ", *cell.children]
        yield row, placed


def _columns_by_position(cells: Row, edges: list[int]) -> list[int]:
    lefts = [int(cell.attributes["left"]) for cell in cells]
    if len(cells) == len(edges):
        ranks = {index: rank for rank, index in enumerate(sorted(range(len(cells)), key=lefts.__getitem__))}
        return [ranks[index] for index in range(len(cells))]
    inset = [left + min(int(cell.attributes["right"]) - left, 16) // 2 for left, cell in zip(lefts, cells, strict=True)]
    return [max(bisect_right(edges, point) - 1, 0) for point in inset]


def join_headings(first: Node, second: Node) -> None:
    """Moves the rows of a table that holds only headings into the table that scrolls under it."""
    headings, rows = rows_of(first), rows_of(second)
    if not (
        headings and rows and first.size and all(is_heading(cell) for row in headings for cell in row if cell.size)
    ):
        return
    width = max(sum(max(whole_number(cell, "colspan"), 1) for cell in row) for row in headings)
    if not 0 <= width - max(map(len, rows)) <= 1 or not _are_neighbours(first, second):  # one more for a scroll bar
        return
    if not any(cell.size for cell in rows[0]) or not all(map(is_heading, rows[0])):
        second.replace_children([*first.children, *second.children])
    elif _texts(rows[0]) != _texts(headings[0]):
        return
    first.replace_children([])


def _are_neighbours(first: Node, second: Node) -> bool:
    """Whether no text lies between them."""
    around = {second, *second.ancestors()}
    node = first
    while node.parent:
        siblings = node.parent.children
        for other in siblings[siblings.index(node) + 1 :]:
            if other in around:
                return isinstance(other, Node) and other.text().lstrip().startswith(second.text().lstrip()[:40])
            if other.strip() if isinstance(other, str) else other.size:
                return False
        node = node.parent
    return False
