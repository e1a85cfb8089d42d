"""Hands part of a results page to the writer that pages are read with."""

from __future__ import annotations

import re
from collections.abc import Collection

from lxml.html import HtmlElement

from chromesearch.content.flags import INLINE
from chromesearch.content.markdown import to_markdown
from chromesearch.content.tree import MAX_TREE_DEPTH, Node
from chromesearch.search.engines._dom import is_block, is_within, lines_of, text_of

_CODE_LANGUAGE = re.compile(r"[a-z][a-z0-9+#-]*")


def markdown_of(element: HtmlElement, skipped: Collection[HtmlElement]) -> str:
    """Links keep only their words, since their addresses are wrapped or lead to other searches."""
    root = Node(None, "div")
    root.children.append(_node(element, root, skipped, 0))
    return to_markdown(root, "")


def _node(element: HtmlElement, parent: Node, skipped: Collection[HtmlElement], depth: int) -> Node:
    if listing := _listing(element, parent, skipped):
        return listing
    tag = _tag_of(element)
    node = Node(parent, tag, INLINE * (tag == "span"))
    if depth >= MAX_TREE_DEPTH:
        node.children.append(text_of(element, skipped))
    elif tag in ("ul", "ol"):  # Google wraps items in divs
        items = (item for item in element.iter("li") if next(item.iterancestors("ul", "ol")) is element)
        node.children += (_node(item, node, skipped, depth + 1) for item in items if not is_within(item, skipped))
    else:
        node.children += filter(None, [element.text])
        for child in element:
            node.children += [] if child in skipped else [_node(child, node, skipped, depth + 1)]
            node.children += filter(None, [child.tail])
    return node


def _tag_of(element: HtmlElement) -> str:
    if element.get("role") == "heading" or element.tag in ("h2", "h3", "h4"):
        return "h3"
    flows = element.tag == "div" and (not is_block(element) or [child.tag for child in element] == ["math"])
    return "span" if flows or element.tag == "a" else str(element.tag)


def _listing(element: HtmlElement, parent: Node, skipped: Collection[HtmlElement]) -> Node | None:
    """A `pre` in its frame: its language above, and perhaps "Use code with caution" below."""
    blocks = list(element.iter("pre"))
    if len(blocks) != 1 or element is blocks[0] or is_within(blocks[0], skipped):
        return None
    frame = lines_of(element, {*skipped, *blocks})
    if len(frame) not in (1, 2) or not _CODE_LANGUAGE.fullmatch(frame[0]):
        return None
    listing = Node(parent, "pre", attributes={"language": frame[0]})
    listing.children.append(blocks[0].text_content())
    return listing
