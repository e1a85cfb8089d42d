"""Cuts a tree into blocks of text, and prunes it to the blocks that are chosen."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, compress
from operator import not_

from chromesearch.content.flags import BLOCK
from chromesearch.content.pictures import is_caption
from chromesearch.content.tree import BLOCK_TAGS, Node, one_line, weight

_EMPHASIS_TAGS = frozenset({"b", "strong"})
_BREAK = Node(None, "p")  # what stood either side of a dropped block stays apart
_ASIDE_TAGS = frozenset({"i", "em", "small"})


class Box:
    """An element that holds blocks: those numbered from `first` up to `end`."""

    __slots__ = ("end", "first", "images", "inputs", "node", "number", "parent")

    def __init__(self, node: Node, parent: Box | None, first: int) -> None:
        self.node = node
        self.parent = parent
        self.first = self.end = first
        self.images = self.inputs = self.number = 0


class Block:
    """A run of text between block elements, a code block or a data table: kept or dropped as a whole.

    Blocks follow tags and not styles, so a page is cut the same way whether or not its stylesheets arrived.
    """

    __slots__ = (
        "after_image",
        "bold",
        "box",
        "buttons",
        "children",
        "has_time",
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
        self.size = self.link_size = self.links = self.bold = self.italic = self.buttons = 0
        self.after_image = self.has_time = False

    @property
    def is_code_or_table(self) -> bool:
        return self.box.node.tag in ("pre", "table")


class Outline:
    """A page's blocks and boxes, in page order. A box always comes after its parent."""

    def __init__(self, root: Node) -> None:
        self.blocks: list[Block] = []
        self.boxes: list[Box] = []
        self._bare_runs: list[tuple[Box, range, int]] = []  # without text, and the number of the block that follows
        self._after_image = False
        self._add_box(root, None, "")

    def keep_only(self, kept: Sequence[bool]) -> None:
        """Removes the other blocks. Pictures stay where they stand among kept text, and anchors before it."""
        counts = [0, *accumulate(kept)]
        for block in compress(self.blocks, map(not_, kept)):
            children = block.box.node.children
            children[block.children.start : block.children.stop] = [_BREAK] * len(block.children)
        for box, run, place in self._bare_runs:
            follows, precedes = place > 0 and kept[place - 1], place < len(kept) and kept[place]
            closes_kept_box = follows and box.end == place and counts[box.end] - counts[box.first] > 1
            if not (closes_kept_box or (precedes and (follows or _is_in_caption(self.blocks[place])))):
                children = box.node.children
                for index in run:
                    if not (precedes and _is_anchor(children[index])):
                        children[index] = _BREAK
        for box in self.boxes[1:]:
            if box.end > box.first and counts[box.end] == counts[box.first]:
                box.node.children, box.node.attributes = [], {}

    def _add_box(self, node: Node, parent: Box | None, link: str) -> None:
        box = Box(node, parent, len(self.blocks))
        self.boxes.append(box)
        link = link or node.attributes.get("href", "")
        start = 0
        if node.holds_blocks and node.tag not in ("pre", "table"):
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
        block.text = one_line("".join(parts))
        if not block.text:
            self._bare_runs.append((box, block.children, len(self.blocks)))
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
            if tag == "img" or (tag == "icon" and "alt" in child.attributes):
                block.box.images += 1
                self._after_image = True
            elif tag in ("input", "button", "checkbox"):
                block.box.inputs += 1
                block.buttons += child.size
            elif tag == "br" or tag in BLOCK_TAGS or child.flags & BLOCK:
                parts.append(" ")
            elif "href" in child.attributes:
                block.links += 1
                block.target = block.target or child.attributes["href"]
                block.link_size += child.size
            elif tag in _EMPHASIS_TAGS:
                block.bold += child.size
            elif tag in _ASIDE_TAGS:
                block.italic += child.size
            elif tag.endswith("time"):
                block.has_time = True
            if child.names and 2 * child.size > block.box.node.size:
                block.names += " " + child.names
            self._read(child.children, block, parts)


def _is_anchor(child: Node | str) -> bool:
    return isinstance(child, Node) and child.tag != "img" and not child.children


def _is_in_caption(block: Block) -> bool:
    return any(is_caption(box.node) for box in (block.box, block.box.parent) if box)
