"""Reads code as lines: the exact text, without the gutters and buttons that highlighters and editors add."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from itertools import islice, pairwise

from chromesearch.content.flags import ARIA_HIDDEN, BESIDE, BLOCK, INLINE, KEEPS_LINES, UNSELECTABLE
from chromesearch.content.names import named
from chromesearch.content.tree import BLOCK_TAGS, Node
from chromesearch.content.vocabulary import is_command

# A highlighter names the language on the block or on one of the few wrappers around it.
LANGUAGE_WRAPPERS = 3
LONGEST_CONTROL_LABEL = 24

is_gutter_name = named(
    "lineno linenos linenum linenums linenumber linenumbers linenodiv linesnum blobnum gutter gutters ln lnt lnnum "
    "prenumbering"
)
_is_control_name = named("copybtn copybutton copycode codecopy clipboard toolbar")
_is_diff_name = named("diff line code blob")
_is_added_name = named("add added addition ins insert inserted")
_is_removed_name = named("del deleted deletion delete remove removed")
_LANGUAGE = re.compile(
    r"(?:^|\s)(?:lang(?:uage)?-|highlight-(?:source-)?|brush:\s*|sourceCode\s+)([\w+#]+(?:-[a-z]+)?)"
)
_LANGUAGE_NAME = re.compile(r"[\w+#.-]{1,24}")
_NO_LANGUAGE = frozenset(
    {"default", "none", "plain", "plaintext", "text", "undefined", "auto", "wrapper", "container", "en"}
)
_MORE_THAN_NUMBERS = re.compile(r"[^\W\d]|[-+]")


@dataclass(slots=True)
class Line:
    """`sign` is a diff's mark that is not part of the text."""

    text: str = ""
    sign: str = ""
    anchors: list[str] = field(default_factory=list)


def read_lines(node: Node) -> list[Line]:
    reader = _Reader()
    reader.read(node, exact=node.tag == "pre")
    lines = reader.lines
    if len(lines) > 1 and not (lines[-1].text or lines[-1].sign):
        lines.pop()
    return lines


def make_listing(node: Node, lines: list[Line]) -> None:
    """Turns the node into a `pre` that holds only text and, at the start of their lines, anchors."""
    language = _language(node)
    filled = [index for index, line in enumerate(lines) if line.text.strip() or line.sign]
    lines = lines[filled[0] : filled[-1] + 1] if filled else []
    margin = " " * any(line.sign for line in lines)
    children: list[Node | str] = []
    for line in lines:
        children += (Node(node, "a", attributes={"id": anchor}) for anchor in line.anchors)
        children.append(
            (line.sign or margin * (not line.text.startswith("@@"))) + line.text.replace("\xa0", " ") + "\n"
        )
    node.tag = "pre"
    node.attributes = {"id": node.attributes.get("id", ""), "language": language or ("diff" if margin else "")}
    node.replace_children(children)


def has_only_numbers(node: Node) -> bool:
    return not _MORE_THAN_NUMBERS.search(node.text())


def is_gutter(node: Node) -> bool:
    """Line numbers: by their name, because they cannot be selected, or because each links to its line."""
    is_own_link = "#" in node.attributes.get("href", "") and "id" in node.attributes
    marked = node.flags & (UNSELECTABLE | ARIA_HIDDEN) or is_own_link
    if marked and node.size and node.text().strip()[:1].isdigit():
        return has_only_numbers(node)
    return is_gutter_name(node.names) and node.tag != "code" and has_only_numbers(node)


def counts_lines(node: Node) -> bool:
    """Whether the node is a column of line numbers, whatever it is called."""
    if not node.size or not has_only_numbers(node):
        return False
    if any(is_gutter_name(inner.names) for inner in node.walk()):
        return True
    numbers = [text for line in read_lines(node) if (text := line.text.strip()).isdecimal() and len(text) < 9]
    return len(numbers) > 1 and all(int(after) == int(before) + 1 for before, after in pairwise(numbers))


def named_sign(node: Node) -> str:
    """The mark of a diff's line that shows its change only by colour."""
    if not _is_diff_name(node.names):
        return ""
    return "+" if _is_added_name(node.names) else "-" if _is_removed_name(node.names) else ""


class _Reader:
    def __init__(self) -> None:
        self.lines = [Line()]
        self._after_block = False
        self._spare_space = False
        self._depth = 0

    def read(self, node: Node, exact: bool) -> None:
        """Outside a `pre`, and unless styles keep them, spaces at a line's ends are the markup's own."""
        keeps_spaces = exact or node.flags & KEEPS_LINES
        for child in node.children:
            if not isinstance(child, str):
                self._read_element(child, exact)
            elif keeps_spaces:
                self._add(child)
            elif child.strip(" "):
                self._add(child if self.lines[-1].text else child.lstrip(" "))
            else:
                self._spare_space = self.lines[-1].text not in ("", "+", "-", "\xa0")

    def _read_element(self, node: Node, exact: bool) -> None:
        tag = node.tag
        if tag == "br":
            self._break()
        elif tag == "sign":
            self.lines[-1].sign = node.attributes["sign"].replace("−", "-")
        elif tag in ("button", "icon") or (node.size <= LONGEST_CONTROL_LABEL and _is_control(node)):
            return
        elif (node.flags & (BLOCK | BESIDE) or not self.lines[-1].text.strip("+-")) and is_gutter(node):
            if node.flags & BESIDE and self.lines[-1].text:
                self._break()
            self.lines[-1].anchors += [anchor for inner in node.walk() if (anchor := inner.attributes.get("id"))]
        elif node.flags & BLOCK or (tag in BLOCK_TAGS and tag != "td" and not node.flags & (BESIDE | INLINE)):
            self._read_line(node, exact or tag == "pre")
        else:
            self._note_anchor(node)
            self.read(node, exact or tag == "pre")

    def _read_line(self, node: Node, exact: bool) -> None:
        if self.lines[-1].text:
            self._break()
        line = self.lines[-1]
        self._after_block = False
        self._note_anchor(node)
        self._depth += (is_nested := node.tag == "ul")  # a tree of data is indented by its lists
        self.read(node, exact)
        self._depth -= is_nested
        if not line.sign and (sign := named_sign(node)) and not line.text.startswith(sign):
            line.sign = sign
        is_empty_line = self.lines[-1] is line and (node.children or exact or "blank" in node.attributes)
        if self.lines[-1].text or is_empty_line:
            self._break()
        self._after_block = True

    def _note_anchor(self, node: Node) -> None:
        if node.attributes and (anchor := node.attributes.get("id") or node.attributes.get("name")):
            self.lines[-1].anchors.append(anchor)

    def _add(self, text: str) -> None:
        if self._after_block:  # some highlighters put a newline between lines that are blocks as well
            text, self._after_block = text.removeprefix("\n"), False
        if self._depth and not self.lines[-1].text:
            text = "  " * self._depth + text
        first, *rest = text.split("\n")
        self.lines[-1].text += " " + first if self._spare_space else first
        self._spare_space = False
        self.lines += map(Line, rest)

    def _break(self) -> None:
        self.lines.append(Line())
        self._after_block = self._spare_space = False


def _is_control(node: Node) -> bool:
    return _is_control_name(node.names) and (not node.size or is_command(node.text()))


def _language(block: Node) -> str:
    inner = [child for child in block.elements() if child.tag == "code"][:1]
    for holder in (*inner, block, *islice(block.ancestors(), LANGUAGE_WRAPPERS)):
        found = _LANGUAGE.search(holder.names)
        language = (found[1] if found else holder.attributes.get("language", "")).lower()
        if _LANGUAGE_NAME.fullmatch(language) and language not in _NO_LANGUAGE:
            return language
    return ""
