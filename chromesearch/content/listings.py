"""Finds code that is not in a plain `pre`: in editors, in line-numbered tables and in diffs."""

from __future__ import annotations

from itertools import islice, pairwise

from chromesearch.content.code import (
    Line,
    counts_lines,
    has_only_numbers,
    is_gutter_name,
    make_listing,
    named_sign,
    read_lines,
)
from chromesearch.content.flags import BLOCK, INLINE, KEEPS_LINES, TYPED
from chromesearch.content.names import named
from chromesearch.content.tree import BLOCK_TAGS, HEADING_TAGS, Node

# An editor keeps its gutter beside the text, or beside one of the layers around it.
GUTTER_LEVELS = 4
NEAR_SIBLINGS = 50
MIN_NUMBERED_SHARE = 0.5

_NOT_IN_A_LISTING = HEADING_TAGS | {"table", "dl", "blockquote", "details"}
_is_line_name = named("line")
_is_code_cell_name = named("linescode blobcode lncode linecontent")
_is_code_name = named("code codeblock editor line lines linecontent")


def read_code(node: Node) -> bool:
    """Makes a listing of a `pre`, or of an element that is set like one. Returns whether it did."""
    if node.tag != "pre" and not _may_be_listing(node):
        return False
    lines = read_lines(node)
    if node.tag != "pre" and sum(bool(line.text.strip()) for line in lines) < 2:
        is_code_block = node.flags & BLOCK and (node.tag == "code" or _is_code_name(node.names))
        if not is_code_block or node.link_size:
            return False
    make_listing(node, lines)
    _remove_gutter(node)
    return True


def _may_be_listing(node: Node) -> bool:
    if node.tag in ("td", "th", "tr") or not (node.flags & TYPED or node.tag == "code"):
        return False
    if node.tag == "code" and not node.flags & (TYPED | KEEPS_LINES):
        return _stands_alone(node) and any(child.tag == "br" for child in node.elements())
    if not _stands_alone(node):
        return False
    parts = [child for child in node.elements() if child.size]
    wraps = len(parts) == 1 and parts[0].size == node.size and node.tag != "code"
    if wraps and (parts[0].holds_blocks or parts[0].tag in BLOCK_TAGS or parts[0].tag == "code"):
        return False  # only a wrapper
    keeps_spaces = False
    for inner in node.walk():
        if inner.tag in _NOT_IN_A_LISTING or (inner.tag == "pre" and not _is_line_name(inner.names)):
            return False
        if inner.tag == "ul" and node.tag != "code":
            return False
        keeps_spaces |= bool(inner.flags & KEEPS_LINES)
    blocks = [part for part in parts if not part.flags & INLINE]
    if node.tag != "code" and len(blocks) > 1 and any(len(read_lines(block)) > 2 for block in blocks):
        return False  # several listings, or one with its gutter
    return keeps_spaces or "\xa0" in node.text()


def _stands_alone(node: Node) -> bool:
    """Whether it is not part of a sentence."""
    siblings = node.parent.children[:NEAR_SIBLINGS] if node.parent and not node.flags & BLOCK else []
    return not any(isinstance(sibling, str) and sibling.strip() for sibling in siblings)


def _remove_gutter(listing: Node) -> None:
    for holder in islice(listing.ancestors(), GUTTER_LEVELS):
        if holder.size > 2 * listing.size + 200:
            return
        for other in holder.elements():
            if other.tag != "pre" and not any(listing is inner for inner in other.walk()) and counts_lines(other):
                other.replace_children([])


def read_numbered_table(table: Node, rows: list[list[Node]]) -> bool:
    """Makes listings of a table that sets line numbers beside code. Returns whether it was one."""
    if not _is_numbered(rows):
        return False
    parts: list[Node] = []
    lines: list[Line] = []
    added: list[Line] = []  # a split diff's right side, which follows its left

    def end_listing() -> None:
        if lines or added:
            parts.append(Node(table, "pre"))
            make_listing(parts[-1], lines + added)
        lines.clear()
        added.clear()

    if len(rows) == 1 and (block := next((node for node in rows[0][-1].walk() if node.tag == "pre"), None)):
        make_listing(block, read_lines(block))
        parts.append(block)
        rows = []
    for row in rows:
        sides, remarks = _read_row(row)
        if remarks:  # a reviewer's comment, or who last changed these lines
            end_listing()
            parts += remarks
        if len(sides) == 2 and (sides[0].sign or sides[1].sign):
            lines += sides[:1] * bool(sides[0].sign)
            added += sides[1:] * bool(sides[1].sign)
        elif sides:
            is_repeated = len(sides) == 2 and sides[1].text in ("", sides[0].text)
            lines += added + (sides[:1] if is_repeated else sides)
            added.clear()
    end_listing()
    table.tag, table.attributes = "div", {"id": table.attributes.get("id", "")}
    table.replace_children(parts)
    return True


def _is_numbered(rows: list[list[Node]]) -> bool:
    full = [row for row in rows if len(row) > 1]
    if not full or any(cell.tag == "th" and cell.size for cell in full[0][1:]):
        return False
    if sum(any(map(_is_named_gutter, row[:-1][:3])) for row in full) > MIN_NUMBERED_SHARE * len(full):
        return True
    if not all(has_only_numbers(row[0]) for row in full) or not any(_is_set_as_code(row[-1]) for row in full):
        return False
    if len(full) == 1:
        return counts_lines(full[0][0]) or all(any(node.tag == "pre" for node in cell.walk()) for cell in full[0])
    numbers = [int(text) for row in full if (text := row[0].text().strip()).isdecimal() and len(text) < 9]
    steps = sum(after == before + 1 for before, after in pairwise(numbers))
    return all(has_only_numbers(cell) or _sign_in(cell) for row in full for cell in row[:-1]) and (
        not numbers or steps >= MIN_NUMBERED_SHARE * len(numbers)
    )


def _is_named_gutter(cell: Node) -> bool:
    return any(is_gutter_name(node.names) for node in islice(cell.walk(), 4)) and has_only_numbers(cell)


def _is_set_as_code(cell: Node) -> bool:
    return any(node.flags & KEEPS_LINES or node.tag == "pre" for node in islice(cell.walk(), 4))


def _sign_in(cell: Node) -> str:
    if cell.size:
        return text if (text := cell.text().strip()) in ("+", "-") else ""
    return next((node.attributes["sign"] for node in cell.walk() if node.tag == "sign"), "")


def _read_row(row: list[Node]) -> tuple[list[Line], list[Node]]:
    """A line for each cell of code, and the cells that hold something else."""
    lines: list[Line] = []
    remarks: list[Node] = []
    sign, anchors = "", list[str]()
    for cell in row:
        is_last = cell is row[-1]
        is_code = not _is_named_gutter(cell) and (_is_code_cell(cell) or (is_last and len(row) > 1))
        if not is_last and not is_code and (found := _sign_in(cell)):
            sign = found
        elif is_code:
            cell.flags |= KEEPS_LINES * (not cell.elements())
            read = read_lines(cell)
            line = Line("\n".join(one.text for one in read).rstrip("\n"), read[0].sign or sign, anchors)
            line.anchors += filter(None, [cell.attributes.get("id"), *read[0].anchors])
            if not line.sign and (coloured := named_sign(cell) or named_sign(cell.parent or cell)):
                line.sign = coloured if len(lines) == 0 or line.text else ""
                line.text = line.text.removeprefix(coloured)
            lines.append(line)
            sign, anchors = "", []
        elif has_only_numbers(cell):
            anchors += [anchor for node in cell.walk() if (anchor := node.attributes.get("id"))]
        else:
            remarks.append(cell)
    return lines, remarks


def _is_code_cell(cell: Node) -> bool:
    if any(node.tag in ("p", "form", "h3") for node in cell.walk()):
        return False
    return bool(cell.flags & TYPED and cell.size > 1 and not has_only_numbers(cell)) or _is_code_cell_name(cell.names)
