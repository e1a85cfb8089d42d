"""Writes the Markdown of one line's worth of elements: emphasis, links, code, raised text and pictures."""

from __future__ import annotations

import re

from chromesearch.content.flags import BLOCK, KEEPS_LINES, LOWERED, NOTE, RAISED, STRUCK
from chromesearch.content.maths import formula
from chromesearch.content.tree import BLOCK_TAGS, Node, printable
from chromesearch.text.backticks import code_span

SPACES = re.compile(r"[ \t\xa0]{2,}|[\t\xa0]")

_EMPHASIS = {"b": "**", "strong": "**", "i": "*", "em": "*", "del": "~~", "s": "~~", "strike": "~~"}
_NEEDLESS_MARKS = {"heading": "**", "term": "*"}  # in a signature, a star means something else
_CODE_TAGS = frozenset({"code", "kbd", "samp", "tt"})
_LINK_SCHEMES = ("http:", "https:", "mailto:", "tel:", "ftp:")
_PERMALINK_LABELS = frozenset({"", "#", "¶", "§", "🔗", "link", "permalink", "anchor", "◆", "↩", "↩︎", "^", "↑"})
_URL_ESCAPES = str.maketrans({" ": "%20", "(": "%28", ")": "%29"})
_NOTE_MARK = re.compile(r"\[?(\w{1,3}|[*†‡]|note \d+)\]?")
_MAY_BE_MARKUP = re.compile(r"[*_`<\]~]")
_MARKUP = re.compile(
    r"""(?P<tex>\\\(.{1,500}?\\\)|\\\[.{1,500}?\\\]|\$\$.{1,500}?\$\$)
    | ` | \](?=\() | ~(?=~) | <(?=/?[A-Za-z][\w-]*(?:\s[^<>]{0,200})?/?>)
    | \*(?=[^\s\d]) | (?<=[^\s\d])\* | (?<![^\W_])_(?=_?[^\W_]\S{0,80}_(?!\w))""",
    re.VERBOSE,
)


def escape(text: str) -> str:
    if not _MAY_BE_MARKUP.search(text):
        return text
    return _MARKUP.sub(lambda found: found["tex"] or "\\" + found[0], text)


def anchors_of(node: Node) -> list[str]:
    attributes = node.attributes
    return [attributes[name] for name in ("id", "name") if attributes.get(name)] if attributes else []


def wrap(text: str, before: str, after: str) -> str:
    """Marks go around the words, since Markdown ignores a mark that has a space inside it."""
    words = text.strip()
    if not words:
        return text
    start = text.index(words)
    return f"{text[:start]}{before}{words}{after}{text[start + len(words) :]}"


class InlineWriter:
    """`anchors`, `permalinks` and `notes` collect what was met, until the block's writer takes them."""

    def __init__(self, url: str) -> None:
        self.anchors: list[str] = []
        self.permalinks: list[str] = []
        self.notes: list[Node] = []
        self.title = ""  # "heading" or "term", while one is written
        self._page = url.partition("#")[0] + "#"
        self._marks: set[str] = set()

    def add_text(self, text: str, parent: Node, line: list[str]) -> None:
        line.append(escape(text if parent.flags & KEEPS_LINES else text.replace("\n", " ")))

    def add(self, node: Node, line: list[str]) -> None:
        if node.flags & NOTE:
            self.notes.append(node)
            _bracket_mark(line, node.attributes["mark"])
            return
        if node.attributes:
            self.anchors += anchors_of(node)
        text = self._write(node)
        mark = _EMPHASIS.get(node.tag)
        if node.flags & BLOCK and node.tag in BLOCK_TAGS:
            text = f" {text} "
        elif node.flags & BLOCK and text.strip():
            text = f"\n{text}\n"
        elif mark and line and text.startswith(mark) and _ends_run(line[-1], mark):
            line[-1], text = line[-1].removesuffix(mark), text.removeprefix(mark)  # one run, not two that touch
        elif line and text.startswith("[") and line[-1].endswith(")") and "href" in node.attributes:
            text = " " + text
        line.append(text)

    def linked(self, text: str, link: Node) -> str:
        target = link.attributes.get("href", "")
        if target.startswith(self._page) and not target.startswith((self._page + "/", self._page + "!")):
            is_permalink = printable(text).strip().lower() in _PERMALINK_LABELS
            if is_permalink or self.title == "heading":
                self.permalinks.append(target.removeprefix(self._page))
            if is_permalink:
                return ""
            if self.title == "heading" or target == self._page:
                return text
        if not target.startswith(_LINK_SCHEMES) or text.lstrip().startswith("!["):
            return text
        label = SPACES.sub(" ", text.replace("\n", " "))
        if label.count("[") != label.count("]") and "`" not in label:
            label = re.sub(r"(?<!\\)([\[\]])", r"\\\1", label)
        return wrap(label, "[", f"]({target.translate(_URL_ESCAPES)})")

    def _write(self, node: Node) -> str:
        tag = node.tag
        if not node.children:
            return _leaf(node)
        if tag == "math":
            text = formula(node)
            return f"\n{text}\n" if text.startswith("$$") else text
        if node.flags & (RAISED | LOWERED) or tag in ("sup", "sub"):
            return self._shifted(node)
        mark = "~~" if node.flags & STRUCK else _EMPHASIS.get(tag)
        if mark and mark not in self._marks and mark != _NEEDLESS_MARKS.get(self.title):
            self._marks.add(mark)
            text = self._plain(node)
            self._marks.remove(mark)
            if "\n" in text.strip():
                return "\n".join(wrap(line, mark, mark) for line in text.split("\n")) if mark == "~~" else text
            return wrap(text, mark, mark) if any(map(str.isalnum, text)) else text
        return self._plain(node)

    def _plain(self, node: Node) -> str:
        if node.tag in _CODE_TAGS and not any(inner.flags & STRUCK for inner in node.elements()):
            return self._code(node)
        line: list[str] = []
        for child in node.children:
            if isinstance(child, str):
                self.add_text(child, node, line)
            else:
                self.add(child, line)
        text = "".join(line)
        if node.tag == "a":
            return self.linked(text, node)
        return wrap(text, "“", "”") if node.tag == "q" else text

    def _shifted(self, node: Node) -> str:
        """A footnote's number is set in brackets, without the address of the note."""
        links = [inner for inner in (node.parent or node, *node.walk()) if "href" in inner.attributes]
        points_within = links and links[0].attributes["href"].startswith(self._page)
        if points_within and (found := _NOTE_MARK.fullmatch(printable(node.text()).strip())):
            self.anchors += [anchor for link in links for anchor in anchors_of(link)]
            return f"[{found[1]}]"
        tag = "sub" if node.flags & LOWERED or node.tag == "sub" else "sup"
        if tag in self._marks:
            return self._plain(node)
        self._marks.add(tag)
        text = self._plain(node)
        self._marks.remove(tag)
        is_bracketed = node.text().lstrip().startswith("[")
        return wrap(text, f"<{tag}>", f"</{tag}>") if any(map(str.isalnum, text)) and not is_bracketed else text

    def _code(self, node: Node) -> str:
        text = _code_text(node).replace("\n", " ")
        if not (code := text.strip()):
            return text
        span = text.replace(code, code_span(code), 1)
        if not node.link_size:
            return span
        link = next((inner for inner in node.walk() if "href" in inner.attributes and inner.size == node.size), None)
        return self.linked(span, link) if link else span


def _bracket_mark(line: list[str], mark: str) -> None:
    """The mark that opens a note must not read as one more digit of the number before it."""
    for index in range(len(line) - 1, max(len(line) - 4, -1), -1):
        if line[index].strip() in (mark, f"<sup>{mark}</sup>"):
            line[index:] = [f"[{mark.strip('[]()')}]"]
            if index and line[index - 1] == " ":
                del line[index - 1]
            return


def _ends_run(text: str, mark: str) -> bool:
    return text.endswith(mark) and not text.endswith(("*" + mark, "\\*"))


def _code_text(node: Node) -> str:
    """Code has no raised text, so a power is written as it would be typed."""
    if node.tag == "br":
        return " "
    text = "".join([child if isinstance(child, str) else _code_text(child) for child in node.children])
    return "^" + text if node.flags & RAISED or node.tag == "sup" else text


def _leaf(node: Node) -> str:
    if node.tag == "br":
        return "\n"
    if node.tag == "checkbox":
        return f"[{node.attributes['mark']}] "
    if node.tag == "img" and (source := node.attributes.get("src", "")).startswith(("http:", "https:")):
        alt = escape(node.attributes.get("alt", "").replace("[", "(").replace("]", ")"))
        return f" ![{alt}]({source.translate(_URL_ESCAPES)}) "
    return " " if node.tag in BLOCK_TAGS else ""
