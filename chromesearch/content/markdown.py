"""Writes a tree as Markdown, and records where its anchors and defined terms land."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from urllib.parse import unquote

from chromesearch.content.flags import APART, BESIDE, INLINE, NOTE, STRUCK
from chromesearch.content.inline import SPACES, InlineWriter, anchors_of, escape, wrap
from chromesearch.content.names import named
from chromesearch.content.sheet import Sheet
from chromesearch.content.tables import read_table, whole_number
from chromesearch.content.tidy import tidy
from chromesearch.content.tree import BLOCK_TAGS, HEADING_TAGS, Node, one_line, printable
from chromesearch.text.backticks import code_span, fenced

# Lists and quotations nested deeper than this are not indented further.
MAX_INDENTS = 12
# Boxes that stand side by side are written on one line while each is no longer than this.
MAX_BESIDE_SIZE = 160
MAX_TERM_LENGTH = 200
MAX_CALLOUT_TITLE = 12

_LIST_TAGS = frozenset({"ul", "ol", "menu"})
_PLAIN_BOXES = frozenset({"div", "p", "td", "th"})
_BLANK_LINES = re.compile(r"\n{3,}")
_BLOCK_MARKER = re.compile(r"^(?=\#{1,6}(?:\s|$)|>|[-+*]\s|(?:-{3,}|=+)$)", re.MULTILINE)
_PERMALINK_SIGNS = " ¶§#🔗"
_is_callout_name = named("admonition callout caution danger hint important note tip warning")


@dataclass(frozen=True)
class Written:
    text: str
    anchors: dict[str, int]
    terms: list[tuple[int, int, str]]


def to_markdown(root: Node, url: str) -> str:
    """For a tree from anywhere; without layout flags, tags decide. The tree is measured and tidied in place."""
    root.measure()
    tidy(root)
    return write(root, url).text


def write(root: Node, url: str) -> Written:
    """For a tree that is already tidy."""
    writer = _Writer(url)
    writer.write_children(root)
    return Written(writer.sheet.text, writer.sheet.anchors, sorted(writer.terms, key=lambda term: term[0]))


def _heading_level(node: Node) -> int:
    if node.tag in HEADING_TAGS:
        return int(node.tag[1])
    if node.role != "heading":
        return 0
    level = whole_number(node, "aria-level")
    return level if 1 <= level <= 6 else 2


def _titles_a_callout(heading: Node) -> bool:
    """As a Markdown heading, "Note" would stand over all that follows its box too."""
    box = heading.parent
    if not box or heading.tag == "h1" or not 0 < heading.size <= MAX_CALLOUT_TITLE or box.size == heading.size:
        return False
    return _is_callout_name(box.names)


def _term_of(row: Node) -> str | None:
    """In a headed table of one column, each row defines what its first paragraph names."""
    body, cells = row.parent, list(row.elements())
    if not (body and body.tag == "tbody" and body.parent and len(cells) == 1):
        return None
    first = next((child for child in cells[0].elements() if child.size), None)
    is_headed = any(part.tag == "thead" for part in islice(body.parent.elements(), 3))  # after a caption and columns
    if is_headed and first and first.tag == "p" and first.size <= MAX_TERM_LENGTH:
        return one_line(_broken_text(first))
    return None


def _broken_text(node: Node) -> str:
    """With its line breaks."""
    parts = (child if isinstance(child, str) else _broken_text(child) for child in node.children)
    return "\n" if node.tag == "br" else "".join(parts)


def _is_block(node: Node) -> bool:
    flags = node.flags
    if flags & NOTE:
        return False
    if node.tag not in BLOCK_TAGS:
        return bool(flags & APART) or (bool(node.attributes) and node.role == "heading")
    if node.tag in _PLAIN_BOXES and flags & (INLINE | BESIDE) and not flags & APART and node.role != "heading":
        return not flags & INLINE and not _is_one_line(node)
    return True


def _is_one_line(node: Node) -> bool:
    """Whether the box holds a single short run of text, however deeply wrapped."""
    if node.size > MAX_BESIDE_SIZE:
        return False
    if not node.holds_blocks:
        return True
    stacked = 0
    for child in node.elements():
        if child.size and (child.tag in BLOCK_TAGS or child.holds_blocks):
            is_plain = (child.tag in _PLAIN_BOXES or child.tag not in BLOCK_TAGS) and child.role != "heading"
            if not (is_plain and _is_one_line(child)):
                return False
            if not child.flags & (INLINE | BESIDE):
                stacked += 1 if child.size == node.size else 2
    return stacked < 2


class _Writer:
    def __init__(self, url: str) -> None:
        self.sheet = Sheet()
        self.terms: list[tuple[int, int, str]] = []
        self._inline = InlineWriter(url)
        self._is_nested = False  # in a heading or a cell, where only lines can be written
        self._link: Node | None = None  # a link around several blocks, which goes on the first of them
        self._struck = 0
        self._among_words: list[tuple[int, str]] = []  # empty anchors, by their place in the line
        self._holds_blocks: dict[Node, bool] = {}

    def write_children(self, node: Node) -> None:
        line: list[str] = []
        self._flow(node, node.children, line)
        self._end_paragraph(line)

    def _flow(self, node: Node, children: Iterable[Node | str], line: list[str]) -> None:
        for child in children:
            if isinstance(child, str):
                if line or child != " ":
                    self._inline.add_text(child, node, line)
            elif _is_block(child):
                self._end_paragraph(line)
                self._write_block(child)
            elif not child.children and child.attributes and child.tag not in ("img", "checkbox", "br"):
                self._note_empty(child, line)
            elif not self._has_blocks(child):
                self._inline.add(child, line)
            elif "href" in child.attributes or child.flags & STRUCK or not child.flags & INLINE:
                self._end_paragraph(line)
                self._link = child if "href" in child.attributes else self._link
                self._write_block(child)
                self._link = None if self._link is child else self._link
            else:
                self.sheet.waiting += anchors_of(child)
                self._flow(child, child.children, line)

    def _note_empty(self, node: Node, line: list[str]) -> None:
        """An empty anchor names what follows it, unless it is the permalink of the heading before it."""
        if line:
            self._among_words += [(len(line), anchor) for anchor in anchors_of(node)]
        elif "href" in node.attributes and self.sheet.ends_with_heading:
            self.sheet.rename_last_block(anchors_of(node))
        else:
            self.sheet.waiting += anchors_of(node)

    def _has_blocks(self, node: Node) -> bool:
        if not node.holds_blocks or node.flags & NOTE:
            return False
        if (known := self._holds_blocks.get(node)) is None:
            known = not (node.flags & BESIDE and _is_one_line(node)) and any(
                _is_block(child) or self._has_blocks(child) for child in node.elements()
            )
            self._holds_blocks[node] = known
        return known

    def _end_paragraph(self, line: list[str]) -> None:
        if not line:
            return
        text = SPACES.sub(" ", printable("".join(line)).strip())
        inline, trailing = self._inline, list[str]()
        if self._among_words:
            end = max((index for index, part in enumerate(line) if part.strip()), default=0)
            for index, anchor in self._among_words:
                (inline.anchors if index <= end else trailing).append(anchor)
            self._among_words = []
        line.clear()
        if inline.anchors:
            self.sheet.waiting[:0] = reversed(inline.anchors)
            inline.anchors = []
        if text:
            if "\n" in text:
                text = _BLANK_LINES.sub("\n\n", "\n".join(part.strip() for part in text.split("\n")))
            if self._link and not text.startswith("!["):
                text, self._link = inline.linked(text, self._link), None
            if self._struck:
                text = "\n".join(wrap(part, "~~", "~~") for part in text.split("\n"))
            self.sheet.write(text if self._is_nested else _BLOCK_MARKER.sub(r"\\", text))
        self.sheet.waiting += trailing
        while inline.notes:
            note = inline.notes.pop(0)
            self.sheet.waiting += anchors_of(note)
            if words := self._lines_of(note):
                self.sheet.write(f"[{note.attributes['mark'].strip('[]()')}] {' '.join(words)}")

    def _write_block(self, node: Node) -> None:
        tag, sheet = node.tag, self.sheet
        own = anchors_of(node)
        sheet.waiting += own
        sheet.follows_rule |= bool(node.flags & APART) and not self._is_nested
        is_struck = bool(node.flags & STRUCK)
        self._struck += is_struck
        if tag == "pre":
            self._write_code(node)
        elif level := _heading_level(node):
            if _titles_a_callout(node):
                sheet.write(f"**{escape(node.words())}**")
            else:
                self._write_title(node, own, "#" * level + " ")
        elif tag == "dt":
            self._write_title(node, own, "")
        elif tag == "dl":
            self._write_definitions(node)
        elif tag in _LIST_TAGS and sheet.depth < MAX_INDENTS:
            self._write_list(node)
        elif tag == "blockquote" and sheet.depth < MAX_INDENTS:
            with sheet.indented("> ", "> "):
                self.write_children(node)
        elif tag == "table":
            self._write_table(node)
        elif tag == "tr" and (term := _term_of(node)):
            count = len(sheet.starts)
            self.write_children(node)
            if len(sheet.starts) > count + 1:
                self.terms.append((sheet.starts[count], sheet.length, term))
        else:
            self.write_children(node)
        self._struck -= is_struck

    def _lines_of(self, node: Node) -> list[str]:
        """The node's content as bare lines. Its anchors are left waiting, behind those that already were."""
        outer, self.sheet = self.sheet, Sheet()
        was_nested, self._is_nested = self._is_nested, True
        terms, self.terms = self.terms, []
        self.write_children(node)
        inner, self.sheet, self._is_nested, self.terms = self.sheet, outer, was_nested, terms
        outer.waiting[:0] = reversed([*inner.anchors, *inner.waiting])
        return [line for line in inner.text.split("\n") if line]

    def _write_title(self, node: Node, own: list[str], prefix: str) -> None:
        """A heading or a term. It is best cited by its own anchor, or else by the one that its permalink gives."""
        inline, sheet = self._inline, self.sheet
        inline.permalinks = []
        outer, inline.title = inline.title, inline.title or ("heading" if prefix else "term")
        count = len(sheet.waiting)
        text = (" " if prefix else "\n").join(self._lines_of(node))
        inline.title = outer
        within = sheet.waiting[: len(sheet.waiting) - count]
        linked = {unquote(fragment) for fragment in inline.permalinks}
        sheet.waiting += [*within, *own, *(anchor for anchor in sheet.waiting if anchor in linked)]
        if text:
            if prefix:
                sheet.drop_bullets()
            sheet.write(text if self._is_nested else prefix + text if prefix else _BLOCK_MARKER.sub(r"\\", text))
            sheet.ends_with_heading = bool(prefix)

    def _write_definitions(self, node: Node) -> None:
        """Terms that follow one another share the definitions after them."""
        sheet = self.sheet
        terms: list[tuple[int, str]] = []
        is_defined = False
        line: list[str] = []

        def end_terms() -> None:
            self.terms += [(start, sheet.length, title) for start, title in terms if is_defined and title]
            terms.clear()

        for child in _definition_parts(node):
            is_term = not isinstance(child, str) and child.tag == "dt"
            if is_term and is_defined:
                self._end_paragraph(line)
                end_terms()
            count = len(sheet.starts)
            self._flow(node, [child], line)
            if len(sheet.starts) > count:
                is_defined = not is_term
                if is_term and isinstance(child, Node):
                    title = one_line(_broken_text(child)).strip(_PERMALINK_SIGNS)
                    terms.append((sheet.starts[-1], title[:MAX_TERM_LENGTH]))
        self._end_paragraph(line)
        end_terms()

    def _write_code(self, node: Node) -> None:
        code = node.text().rstrip()
        if not code:
            return
        if self._is_nested:
            self.sheet.write("\n".join(code_span(line) for line in code.split("\n") if line))
            return
        anchors, number, last = [], 1, code.count("\n") + 1
        for child in node.children:
            if isinstance(child, str):
                number += child.count("\n")
            else:
                anchors.append((min(number, last), child.attributes["id"]))
        self.sheet.write(fenced(code, node.attributes.get("language", "")), anchors)

    def _write_list(self, node: Node) -> None:
        sheet = self.sheet
        number = whole_number(node, "start") or 1
        count, width = len(sheet.starts), 2
        for child in node.children:
            if isinstance(child, str) and not child.strip():
                continue
            before, was_close = len(sheet.starts), sheet.follows_closely
            sheet.follows_closely |= before > count or sheet.in_item
            if isinstance(child, Node) and child.tag in _LIST_TAGS and before > count:
                marker = " " * width  # a list straight inside a list belongs to the item before it
            else:
                given = "" if isinstance(child, str) else child.attributes.get("marker")
                marker = (given or (f"{number}." if node.tag == "ol" else "-")) + " "
                width = len(marker)
            with sheet.indented(marker, " " * width):
                line: list[str] = []
                self._flow(node, [child], line)
                self._end_paragraph(line)
            if len(sheet.starts) == before:
                sheet.follows_closely = was_close
            elif marker.strip():
                number += 1

    def _write_table(self, node: Node) -> None:
        for caption in node.elements():
            if caption.tag == "caption":
                self._write_block(caption)
        sheet = self.sheet
        waiting, sheet.waiting = sheet.waiting, []
        anchors: dict[Node | None, list[str]] = {}

        def write_cell(cell: Node) -> str:
            if len(cell.children) == 1 and isinstance(only := cell.children[0], str) and "\n" not in only:
                text = SPACES.sub(" ", printable(escape(only)).strip())
            else:
                text = "<br>".join(self._lines_of(cell))
            if found := anchors_of(cell) + sheet.waiting[::-1]:
                anchors.setdefault(cell.parent, []).extend(found)
                sheet.waiting = []
            is_struck = (cell.flags | (cell.parent or cell).flags) & STRUCK
            return wrap(text, "~~", "~~") if is_struck else text

        headings, rows = read_table(node, write_cell)
        sheet.waiting = waiting
        if not headings:
            return
        if self._is_nested:  # a cell cannot hold a grid, so each value is given its heading
            lines = [_labelled(headings, values) for _, values in rows] or [", ".join(headings)]
            sheet.write("\n".join(lines))
            return
        grid = [headings, ["---"] * len(headings), *(values for _, values in rows)]
        by_line = [
            (number, anchor)
            for number, (row, _) in enumerate(rows, 2)
            for anchor in (*anchors_of(row), *anchors.pop(row, ()))
        ]
        by_line += [(0, anchor) for found in anchors.values() for anchor in found]
        lines = [" | ".join(value.replace("|", r"\|") for value in values) for values in grid]
        sheet.write("\n".join(f"| {line} |" for line in lines), by_line)


def _labelled(headings: list[str], values: list[str]) -> str:
    pairs = zip(headings, values, strict=True)
    return "; ".join(f"{heading}: {value}" if heading else value for heading, value in pairs if value)


def _definition_parts(node: Node) -> Iterable[Node | str]:
    for child in node.children:
        if isinstance(child, Node) and child.tag == "div" and any(inner.tag == "dt" for inner in child.elements()):
            yield Node(node, "a", attributes={"id": child.attributes.get("id", "")})
            yield from child.children
        else:
            yield child
