"""Brings a measured tree into the few shapes that the rest knows: every `pre` is code and every `table` is data."""

from __future__ import annotations

from itertools import pairwise

from chromesearch.content.flags import KEEPS_LINES, TYPED
from chromesearch.content.grids import GRID_ROLES, join_headings, rebuild_grid
from chromesearch.content.listings import read_code, read_numbered_table
from chromesearch.content.pictures import settle_picture
from chromesearch.content.tables import holds_data, rows_of
from chromesearch.content.tree import Node


def tidy(root: Node) -> None:
    tables: list[Node] = []
    pictures: list[Node] = []
    pending = [root]
    while pending:
        node = pending.pop()
        tag = node.tag
        if tag in ("img", "icon"):
            pictures.append(node)
        elif tag == "table" and "rebuilt" in node.attributes:
            tables.append(node)
        elif tag == "table" and read_numbered_table(node, rows_of(node)):
            pending += [child for child in node.elements()[::-1] if child.tag != "pre"]
            continue
        elif node.attributes and node.role in GRID_ROLES and _is_grid(node) and rebuild_grid(node):
            pass
        elif tag == "table":
            tables.append(node)
        elif (
            tag == "pre" or (tag == "code" and len(node.children) > 2) or node.flags & (TYPED | KEEPS_LINES)
        ) and read_code(node):
            continue
        pending += [child for child in node.children[::-1] if not isinstance(child, str)]
    # A label says more than a glyph's name, and only the first that a cell has is written.
    for picture in sorted(pictures, key=lambda node: "mark" in node.attributes):
        settle_picture(picture)
    for first, second in pairwise(tables):
        join_headings(first, second)
    for table in reversed(tables):
        if not holds_data(table, rows_of(table)):
            table.tag = "div"


def _is_grid(node: Node) -> bool:
    """A plain table that only repeats its role needs no rebuilding."""
    return node.tag != "table" or any("row" in inner.attributes for inner in node.walk() if inner.tag == "tr")
