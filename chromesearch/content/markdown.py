"""Writes a tree as Markdown."""

from __future__ import annotations

import re

from chromesearch.content import tables
from chromesearch.content.code import code_span, code_text, fenced, numbered_listing
from chromesearch.content.maths import formula
from chromesearch.content.tree import BLOCK, BLOCK_TAGS, HEADING_TAGS, INLINE, KEEPS_LINES, SPACED, Node, printable

# Lists and quotations nested deeper than this are not indented further.
MAX_INDENTS = 12
LONGEST_EMOJI = 8

_EMPHASIS = {"b": "**", "strong": "**", "i": "*", "em": "*", "del": "~~", "s": "~~", "strike": "~~"}
_CODE_TAGS = frozenset({"code", "kbd", "samp", "tt"})
_LIST_TAGS = frozenset({"ul", "ol", "menu"})
_LINK_SCHEMES = ("http:", "https:", "mailto:", "tel:", "ftp:")
_PERMALINK_LABELS = frozenset({"", "#", "¶", "§", "🔗", "link", "permalink", "anchor"})
_URL_ESCAPES = str.maketrans({" ": "%20", "(": "%28", ")": "%29"})

_SPACES = re.compile(r"[ \t\xa0]{2,}|[\t\xa0]")
_BLANK_LINES = re.compile(r"\n{3,}")
_MAY_BE_MARKUP = re.compile(r"[*_`<\]~]")
_MARKUP = re.compile(
    r"""(?P<tex>\\\(.{1,500}?\\\)|\\\[.{1,500}?\\\]|\$\$.{1,500}?\$\$)
    | ` | \](?=\() | ~(?=~) | <(?=/?[A-Za-z][\w-]*(?:\s[^<>]{0,200})?/?>)
    | \*(?=[^\s\d]) | (?<=[^\s\d])\* | (?<![^\W_])_(?=_?[^\W_]\S{0,80}_(?!\w))""",
    re.VERBOSE,
)
_BLOCK_MARKER = re.compile(r"^(?=\#{1,6}(?:\s|$)|>|[-+*]\s|(?:-{3,}|=+)$)", re.MULTILINE)
_LIST_START = re.compile(r"(?:-|\d+\.) ")


def to_markdown(root: Node, url: str) -> str:
    return printable("\n\n".join(_Writer(url).blocks(root)))


def _escape(text: str) -> str:
    if not _MAY_BE_MARKUP.search(text):
        return text
    return _MARKUP.sub(lambda found: found["tex"] or "\\" + found[0], text)


def _wrap(text: str, before: str, after: str) -> str:
    """Marks go around the words, since Markdown ignores a mark that has a space inside it."""
    words = text.strip()
    if not words:
        return text
    start = text.index(words)
    return f"{text[:start]}{before}{words}{after}{text[start + len(words) :]}"


def _indent(text: str, first: str, rest: str) -> str:
    head, *lines = text.split("\n")
    return "\n".join([first + head, *(rest + line if line else rest.rstrip() for line in lines)])


def _heading_level(node: Node) -> int:
    if node.tag in HEADING_TAGS:
        return int(node.tag[1])
    if node.attributes.get("role") != "heading":
        return 0
    level = node.attributes.get("aria-level", "")
    return int(level) if f"h{level}" in HEADING_TAGS else 2


class _Writer:
    def __init__(self, url: str) -> None:
        self._page = url.partition("#")[0] + "#"
        self._marks: set[str] = set()
        self._indents = 0
        self._in_heading = False
        self._in_cell = False
        self._link: Node | None = None  # a link around several blocks, which goes on the first of them
        self._holds_blocks: dict[Node, bool] = {}

    def blocks(self, node: Node) -> list[str]:
        blocks: list[str] = []
        line: list[str] = []
        self._flow(node, blocks, line)
        self._end_paragraph(blocks, line)
        return blocks

    def _flow(self, node: Node, blocks: list[str], line: list[str]) -> None:
        for child in node.children:
            if isinstance(child, str):
                line.append(_escape(child))
            elif self._is_block(child):
                self._end_paragraph(blocks, line)
                blocks += self._block(child)
            elif not self._has_blocks(child):
                self._add_inline(child, line)
            elif "href" in child.attributes:
                self._end_paragraph(blocks, line)
                self._link = child
                blocks += self.blocks(child)
                self._link = None
            else:
                self._flow(child, blocks, line)

    def _is_block(self, node: Node) -> bool:
        if node.tag == "div" and node.flags & INLINE:
            return False
        return node.tag in BLOCK_TAGS or (bool(node.attributes) and (_heading_level(node) > 0 or tables.is_table(node)))

    def _has_blocks(self, node: Node) -> bool:
        if (known := self._holds_blocks.get(node)) is None:
            known = any(self._is_block(child) or self._has_blocks(child) for child in node.elements())
            self._holds_blocks[node] = known
        return known

    def _end_paragraph(self, blocks: list[str], line: list[str]) -> None:
        text = "".join(line).strip()
        line.clear()
        if not text or not printable(text).strip():
            return
        text = _SPACES.sub(" ", text)
        if "\n" in text:
            text = _BLANK_LINES.sub("\n\n", "\n".join(part.strip() for part in text.split("\n")))
        if self._link:
            text, self._link = self._linked(text, self._link), None
        blocks.append(text if self._in_heading or self._in_cell else _BLOCK_MARKER.sub(r"\\", text))

    def _block(self, node: Node) -> list[str]:
        if node.tag == "pre":
            text = self._code(node)
        elif level := _heading_level(node):
            text = self._heading(node, level)
        elif node.tag in _LIST_TAGS and self._indents < MAX_INDENTS:
            text = self._list(node)
        elif node.tag == "blockquote" and self._indents < MAX_INDENTS:
            text = "\n\n".join(self._indented_blocks(node))
            text = text and _indent(text, "> ", "> ")
        elif tables.is_table(node):
            return self._table(node)
        else:
            return self.blocks(node)
        return [text] if text else []

    def _indented_blocks(self, node: Node) -> list[str]:
        self._indents += 1
        blocks = self.blocks(node)
        self._indents -= 1
        return blocks

    def _code(self, node: Node) -> str:
        if not self._in_cell:
            return fenced(node)
        return "\n".join(code_span(line) for line in code_text(node).split("\n") if line)

    def _heading(self, node: Node, level: int) -> str:
        outer, self._in_heading = self._in_heading, True
        text = " ".join(" ".join(self.blocks(node)).split())
        self._in_heading = outer
        return f"{'#' * level} {text}" if text and not (outer or self._in_cell) else text

    def _list(self, node: Node) -> str:
        start = node.attributes.get("start", "")
        number = int(start) if start.isdecimal() and len(start) < 9 else 1
        items: list[str] = []
        holder = Node(node, "li")
        for child in node.children:
            holder.children = [child]
            is_item = not isinstance(child, str) and child.tag == "li"
            if not (blocks := self._indented_blocks(holder)):
                continue
            text = blocks[0] + "".join(("\n" if _LIST_START.match(block) else "\n\n") + block for block in blocks[1:])
            marker = f"{number}. " if node.tag == "ol" else "- "
            if not is_item and items and _LIST_START.match(text):
                items.append(_indent(text, " " * len(marker), " " * len(marker)))
            else:
                items.append(_indent(text, marker, " " * len(marker)))
                number += 1
        return "\n".join(items)

    def _table(self, node: Node) -> list[str]:
        rows = tables.rows_of(node)
        if listing := numbered_listing(node, rows):
            return self._block(listing)
        if self._in_cell or not tables.holds_data(node, rows):
            return self.blocks(node)
        captions = [block for child in node.elements() if child.tag == "caption" for block in self.blocks(child)]
        self._in_cell = True
        text = tables.table_markdown(rows, self._cell)
        self._in_cell = False
        return [*captions, text] if text else captions

    def _cell(self, cell: Node) -> str:
        if not cell.size:  # a tick or a cross is often a picture
            return " ".join(_escape(" ".join(node.attributes.get("alt", "").split())) for node in cell.walk()).strip()
        return "<br>".join(line for block in self.blocks(cell) for line in block.split("\n") if line)

    def _add_inline(self, node: Node, line: list[str]) -> None:
        text = self._inline(node)
        mark = _EMPHASIS.get(node.tag)
        if node.flags & BLOCK and text.strip():
            text = f"\n{text}\n" if line and not line[-1].endswith("\n") else f"{text}\n"
        elif node.flags & SPACED and node.tag not in ("sup", "sub", "math"):
            text = f" {text} "
        elif (
            mark
            and line
            and text.startswith(mark)
            and line[-1].endswith(mark)
            and not line[-1].endswith(("*" + mark, "\\*"))
        ):
            line[-1], text = line[-1].removesuffix(mark), text.removeprefix(mark)  # one run, not two that touch
        line.append(text)

    def _inline(self, node: Node) -> str:
        tag = node.tag
        if tag == "br":
            return "\n"
        if tag == "math":
            text = formula(node)
            return f"\n{text}\n" if text.startswith("$$") else text
        if tag == "img":
            alt = node.attributes.get("alt", "")
            return alt if len(alt) <= LONGEST_EMOJI and not any(map(str.isalnum, alt)) and not alt.isascii() else ""
        if tag == "checkbox":
            return f"[{node.attributes['mark']}] "
        if tag in _CODE_TAGS:
            return self._inline_code(node)
        if (mark := _EMPHASIS.get(tag)) and mark not in self._marks and not (self._in_heading and mark == "**"):
            self._marks.add(mark)
            text = self._inline_children(node)
            self._marks.remove(mark)
            return _wrap(text, mark, mark) if "\n" not in text.strip() and any(map(str.isalnum, text)) else text
        text = self._inline_children(node)
        if tag == "a":
            return self._linked(text, node)
        if tag in ("sup", "sub") and not node.link_size and any(map(str.isalnum, text)):
            return _wrap(text, f"<{tag}>", f"</{tag}>")
        return _wrap(text, "“", "”") if tag == "q" else text

    def _inline_children(self, node: Node) -> str:
        line: list[str] = []
        for child in node.children:
            if isinstance(child, str):
                line.append(_escape(child if node.flags & KEEPS_LINES else child.replace("\n", " ")))
            else:
                self._add_inline(child, line)
        return "".join(line)

    def _inline_code(self, node: Node) -> str:
        text = node.text().replace("\n", " ")
        if not (code := text.strip()):
            return text
        span = text.replace(code, code_span(code), 1)
        link = next((inner for inner in node.walk() if "href" in inner.attributes and inner.size == node.size), None)
        return self._linked(span, link) if link else span

    def _linked(self, text: str, link: Node) -> str:
        target = link.attributes.get("href", "")
        if target.startswith(self._page):
            if printable(text).strip().lower() in _PERMALINK_LABELS:
                return ""
            if self._in_heading or target == self._page:
                return text
        if not target.startswith(_LINK_SCHEMES):
            return text
        label = _SPACES.sub(" ", text.replace("\n", " "))
        if label.count("[") != label.count("]") and "`" not in label:
            label = re.sub(r"(?<!\\)([\[\]])", r"\\\1", label)
        return _wrap(label, "[", f"]({target.translate(_URL_ESCAPES)})")
