"""Reads what the snapshot script wrote into a tree of nodes."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from chromesearch.content.flags import AFTER_BREAK, AFTER_GAP, FIXED

# Deeper elements give their children to an ancestor, so that code which walks the tree may recurse.
MAX_WRAPPER_DEPTH = 100
MAX_TREE_DEPTH = 140
WRAPPER_TAGS = frozenset({"div", "span", "font", "section", "center", "b", "i"})

HEADING_TAGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
BLOCK_TAGS = HEADING_TAGS | {
    "address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details", "dialog", "div", "dl",
    "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hgroup", "hr", "legend", "li", "main",
    "menu", "nav", "ol", "p", "pre", "section", "summary", "table", "tbody", "td", "tfoot", "th", "thead", "tr", "ul",
}  # fmt: skip

# Controls, lone surrogates, direction overrides, zero-width padding, tag characters and icon-font glyphs.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u200b\u202a-\u202e\u2060-\u2069\ud800-\uf8ff\ufeff\ufffe\uffff\U000e0000-\U000e007f]"
)
_NO_ATTRIBUTES: Mapping[str, str] = {}


class Node:
    """An element. `size` and `link_size` weigh the text under it, once `measure` has run."""

    __slots__ = ("attributes", "children", "flags", "holds_blocks", "link_size", "names", "parent", "size", "tag")

    def __init__(
        self,
        parent: Node | None,
        tag: str,
        flags: int = 0,
        names: str = "",
        attributes: Mapping[str, str] = _NO_ATTRIBUTES,
    ) -> None:
        self.parent = parent
        self.tag = tag
        self.flags = flags
        self.names = names
        self.attributes = attributes
        self.children: list[Node | str] = []
        self.size = 0
        self.link_size = 0
        self.holds_blocks = False

    def elements(self) -> list[Node]:
        return [child for child in self.children if not isinstance(child, str)]

    def walk(self) -> Iterator[Node]:
        """This node and every element under it, in page order."""
        pending: list[Node | str] = [self]
        while pending:
            node = pending.pop()
            if not isinstance(node, str):
                yield node
                pending += node.children[::-1]

    def ancestors(self) -> Iterator[Node]:
        node = self.parent
        while node:
            yield node
            node = node.parent

    @property
    def role(self) -> str:
        return self.attributes.get("role", "")

    def replace_children(self, children: Iterable[Node | str]) -> None:
        """Also corrects the sizes of this node and those above it. The new children must be measured."""
        size, link_size = self.size, self.link_size
        self.children = list(children)
        self._sum_children()
        for child in self.elements():
            child.parent = self
        for above in self.ancestors():
            above.size += self.size - size
            above.link_size += self.link_size - link_size
            above.holds_blocks |= self.holds_blocks or self.tag in BLOCK_TAGS

    def text(self) -> str:
        return "".join([child if isinstance(child, str) else child.text() for child in self.children])

    def words(self) -> str:
        """The text on one line, with the texts of different elements kept apart."""
        return " ".join(" ".join([part if isinstance(part, str) else part.words() for part in self.children]).split())

    def measure(self) -> None:
        for node in reversed(list(self.walk())):
            node._sum_children()

    def _sum_children(self) -> None:
        size = link_size = 0
        for child in self.children:
            if isinstance(child, str):
                size += weight(child.strip())
            else:
                size += child.size
                link_size += child.link_size
                if child.holds_blocks or child.tag in BLOCK_TAGS or child.role == "heading":
                    self.holds_blocks = True
        self.size = size
        self.link_size = size if "href" in self.attributes else link_size


@dataclass(frozen=True)
class Page:
    root: Node
    url: str
    title: str
    selected: bool
    meta: Mapping[str, str]
    linked_data: list[str]
    links: list[tuple[str, str]]
    declared_next: str


def weight(text: str) -> int:
    """A length that is comparable across scripts: a CJK character says about as much as three Latin letters."""
    return len(text) if text.isascii() else len(text.encode(errors="ignore")) or 1


def printable(text: str) -> str:
    return text if text.isascii() and text.isprintable() else _UNPRINTABLE.sub("", text)


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def read_snapshot(snapshot: str, url: str, frames: Mapping[str, str]) -> Page:
    fields = json.loads(snapshot or "{}")
    root = Node(None, "div")
    links: list[str] = []
    _grow(root, fields, frames, 0, links)
    return Page(
        root=root,
        url=fields.get("url") or url,
        title=one_line(str(fields.get("title", ""))),
        selected=fields.get("selected", False),
        meta=fields.get("meta", {}),
        linked_data=fields.get("linkedData", []),
        links=list(zip(links[::2], links[1::2], strict=True)),
        declared_next=fields.get("next", ""),
    )


def _grow(node: Node, fields: dict[str, Any], frames: Mapping[str, str], depth: int, links: list[str]) -> None:
    """Adds a snapshot's nodes, measured, and its links."""
    links += fields.get("links", [])
    opened: list[tuple[Node, int, bool]] = []
    for item in fields.get("nodes", []):
        if isinstance(item, str):
            node.children.append(item)
            node.size += weight(item.strip())
        elif not item:
            inner = node
            node, depth, breaks = opened.pop()
            if inner is not node:
                _add_up(inner, node)
            elif breaks:
                node.children.append(Node(node, "p"))
        elif depth >= MAX_WRAPPER_DEPTH and (depth >= MAX_TREE_DEPTH or (item[0] in WRAPPER_TAGS and item[1] < FIXED)):
            opened.append((node, depth, item[0] in BLOCK_TAGS))
            if item[0] in BLOCK_TAGS or item[0] == "br":
                node.children.append(Node(node, "p"))
                node.holds_blocks = True
        else:
            opened.append((node, depth, False))
            if item[1] & (AFTER_GAP | AFTER_BREAK):
                node.children.append(" " if item[1] & AFTER_GAP else Node(node, "br"))
            child = Node(node, *item)
            node.children.append(child)
            node, depth = child, depth + 1
            if child.tag == "iframe":
                _fill_frame(child, frames, depth, links)


def _add_up(child: Node, parent: Node) -> None:
    if "href" in child.attributes:
        child.link_size = child.size
    parent.size += child.size
    parent.link_size += child.link_size
    if child.holds_blocks or child.tag in BLOCK_TAGS:
        parent.holds_blocks = True


def _fill_frame(frame: Node, frames: Mapping[str, str], depth: int, links: list[str]) -> None:
    frame.tag = "div"
    source = frame.attributes.get("src", "")
    if snapshot := frames.get(source):
        others = {url: inner for url, inner in frames.items() if url != source}
        _grow(frame, json.loads(snapshot), others, depth, links)
