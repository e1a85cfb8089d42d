"""Writes code blocks: the exact text, without the gutters and buttons that highlighters add."""

from __future__ import annotations

import re

from chromesearch.content.tree import BLOCK, BLOCK_TAGS, Node

# A highlighter names the language on the block or on one of the few wrappers around it.
LANGUAGE_WRAPPERS = 3

_GUTTER = re.compile(r"line-?_?(?:no|num)|gutter|\blnt?\b|ln-num|pre-numbering", re.IGNORECASE)
_CONTROL = re.compile(r"copy[-_]?(?:btn|button|code)|code[-_]?copy|clipboard|toolbar", re.IGNORECASE)
_LANGUAGE = re.compile(
    r"(?:^|\s)(?:lang(?:uage)?-|highlight-(?:source-)?|brush:\s*|sourceCode\s+)([\w+#]+(?:-[a-z]+)?)"
)
_LANGUAGE_NAME = re.compile(r"[\w+#.-]{1,24}")
_NO_LANGUAGE = frozenset(
    {"default", "none", "plain", "plaintext", "text", "undefined", "auto", "wrapper", "container", "en"}
)
_BACKTICKS = re.compile(r"`+")
_NUMBERS = re.compile(r"[\d\s.:|]*")
_LONGEST_CONTROL_LABEL = 24


def fenced(node: Node) -> str:
    code = code_text(node)
    if not code.strip():
        return ""
    fence = "`" * max(3, _longest_backtick_run(code) + 1)
    return f"{fence}{_language(node)}\n{code}\n{fence}"


def code_span(code: str) -> str:
    fence = "`" * (_longest_backtick_run(code) + 1)
    padding = " " if "`" in (code[0], code[-1]) else ""
    return f"{fence}{padding}{code}{padding}{fence}"


def code_text(node: Node) -> str:
    parts: list[str] = []
    _collect(node, parts)
    return "".join(parts).replace("\xa0", " ").lstrip("\n").rstrip()


def is_gutter(node: Node) -> bool:
    return bool(node.names and _GUTTER.search(node.names) and _NUMBERS.fullmatch(node.text()))


def numbered_listing(table: Node, rows: list[list[Node]]) -> Node | None:
    """The code of a table that only sets line numbers beside it, as a block of its own."""
    if not rows or not all(len(row) == 2 and _is_gutter_cell(row[0], row[1]) for row in rows):
        return None
    if len(rows) == 1 and (block := next((node for node in rows[0][1].walk() if node.tag == "pre"), None)):
        return block
    listing = Node(table.parent, "pre", names=table.names)
    listing.children = ["\n".join(code_text(row[1]) for row in rows)]
    return listing


def _is_gutter_cell(cell: Node, beside: Node) -> bool:
    if not _NUMBERS.fullmatch(cell.text()):
        return False
    named = "blob-num" in cell.names or any(_GUTTER.search(node.names) for node in cell.walk())
    return named or all(any(node.tag == "pre" for node in side.walk()) for side in (cell, beside))


def _collect(node: Node, parts: list[str]) -> None:
    for child in node.children:
        if isinstance(child, str):
            parts.append(child)
        elif child.tag == "br":
            parts.append("\n")
        elif _is_decoration(child):
            continue
        elif child.tag != "td" and (child.tag in BLOCK_TAGS or child.flags & BLOCK):
            _collect_line(child, parts)
        else:
            _collect(child, parts)


def _collect_line(line: Node, parts: list[str]) -> None:
    if parts and parts[-1] and not parts[-1].endswith("\n"):
        parts.append("\n")
    start = len(parts)
    _collect(line, parts)
    # Some highlighters put a newline between lines that are blocks as well.
    has_own_breaks = line.parent and "\n" in line.parent.children[:3]
    if not has_own_breaks and (len(parts) == start or not parts[-1].endswith("\n")):
        parts.append("\n")


def _is_decoration(node: Node) -> bool:
    if node.tag == "button":
        return True
    if not node.names:
        return False
    return is_gutter(node) or (
        node.tag != "code" and node.size <= _LONGEST_CONTROL_LABEL and bool(_CONTROL.search(node.names))
    )


def _language(block: Node) -> str:
    holders = [*[child for child in block.elements() if child.tag == "code"][:1], block]
    for _ in range(LANGUAGE_WRAPPERS):
        if holders[-1].parent:
            holders.append(holders[-1].parent)
    for holder in holders:
        named = _LANGUAGE.search(holder.names)
        language = (named[1] if named else holder.attributes.get("language", "")).lower()
        if _LANGUAGE_NAME.fullmatch(language) and language not in _NO_LANGUAGE:
            return language
    return ""


def _longest_backtick_run(code: str) -> int:
    return max(map(len, _BACKTICKS.findall(code)), default=0)
