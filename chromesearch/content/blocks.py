"""Cuts a tree into blocks of text, and prunes it to the blocks that are chosen."""

from __future__ import annotations

from collections.abc import Iterable

from chromesearch.content import tables
from chromesearch.content.code import numbered_listing
from chromesearch.content.tree import BLOCK_TAGS, Node, weight

_EMPHASIS_TAGS = frozenset({"b", "strong"})
_ASIDE_TAGS = frozenset({"i", "em", "small"})


class Box:
    """An element that holds blocks: those numbered from `first` up to `end`."""

    __slots__ = ("end", "first", "images", "inputs", "node", "parent")

    def __init__(self, node: Node, parent: Box | None, first: int) -> None:
        self.node = node
        self.parent = parent
        self.first = self.end = first
        self.images = self.inputs = 0


class Block:
    """A run of text between block elements, a code block or a data table: kept or dropped as a whole.

    Blocks follow tags and not styles, so a page is cut the same way whether or not its stylesheets arrived.
    """

    __slots__ = (
        "after_image",
        "bold",
        "box",
        "children",
        "italic",
        "link_size",
        "links",
        "names",
        "size",
        "target",
        "text",
    )

    def __init__(self, box: Box, children: range) -> None:
        self.box = box
        self.children = children
        self.text = self.names = self.target = ""
        self.size = self.link_size = self.links = self.bold = self.italic = 0
        self.after_image = False

    @property
    def is_code_or_table(self) -> bool:
        return self.box.node.tag in ("pre", "table")


class Outline:
    """A page's blocks and boxes, in page order. A box always comes after its parent."""

    def __init__(self, root: Node) -> None:
        self.blocks: list[Block] = []
        self.boxes: list[Box] = []
        self._after_image = False
        self._add_box(root, None, "")

    def keep_only(self, kept: Iterable[Block]) -> None:
        children: dict[Node, set[int]] = {}
        for block in kept:
            box: Box | None = block.box
            children.setdefault(block.box.node, set()).update(block.children)
            while box and (box := box.parent) and box.node not in children:
                children[box.node] = set()
        children.setdefault(self.boxes[0].node, set())
        for node, indexes in children.items():
            remaining: list[Node | str] = []
            for index, child in enumerate(node.children):
                if index in indexes or child in children or child == " ":
                    remaining.append(child)
                elif remaining and index - 1 in indexes:
                    remaining.append(Node(node, "p"))  # what stood either side of a dropped block stays apart
            if tables.is_table(node) and not _is_indivisible(node):
                node.attributes = {"role": "presentation"}  # what is left of a layout must not pass for data
            node.children = remaining

    def _add_box(self, node: Node, parent: Box | None, link: str) -> None:
        box = Box(node, parent, len(self.blocks))
        self.boxes.append(box)
        link = link or node.attributes.get("href", "")
        start = 0
        if node.holds_blocks and not _is_indivisible(node):
            for index, child in enumerate(node.children):
                if not isinstance(child, str) and (child.tag in BLOCK_TAGS or child.holds_blocks):
                    self._add_run(box, start, index, link)
                    self._add_box(child, box, link)
                    start = index + 1
        self._add_run(box, start, len(node.children), link)
        box.end = len(self.blocks)
        if parent:
            parent.images += box.images
            parent.inputs += box.inputs

    def _add_run(self, box: Box, start: int, end: int, link: str) -> None:
        run = box.node.children[start:end]
        if not run or run == [" "]:
            return
        block = Block(box, range(start, end))
        parts: list[str] = []
        self._read(run, block, parts)
        block.text = " ".join("".join(parts).split())
        if not block.text:
            return
        block.size = weight(block.text)
        block.link_size = block.size if link else min(block.link_size, block.size)
        block.target = link or block.target
        block.after_image, self._after_image = self._after_image, False
        self.blocks.append(block)

    def _read(self, children: list[Node | str], block: Block, parts: list[str]) -> None:
        for child in children:
            if isinstance(child, str):
                parts.append(child)
                continue
            tag = child.tag
            if tag == "img":
                block.box.images += 1
                self._after_image = True
            elif tag in ("input", "button"):
                block.box.inputs += 1
            elif tag == "br" or tag in BLOCK_TAGS:
                parts.append(" ")
            elif "href" in child.attributes:
                block.links += 1
                block.target = block.target or child.attributes["href"]
                block.link_size += child.size
            elif tag in _EMPHASIS_TAGS:
                block.bold += child.size
            elif tag in _ASIDE_TAGS:
                block.italic += child.size
            if child.names and 2 * child.size > block.box.node.size:
                block.names += " " + child.names
            self._read(child.children, block, parts)


def _is_indivisible(node: Node) -> bool:
    if tables.is_table(node):
        rows = tables.rows_of(node)
        return bool(numbered_listing(node, rows)) or tables.holds_data(node, rows)
    return node.tag == "pre"
