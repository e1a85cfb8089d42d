"""Part of a results page as Markdown."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from textwrap import indent

from lxml.html import HtmlElement

from chromesearch.search.engines._dom import is_block, is_within, lines_of, text_of

DEEPEST_NESTING = 200  # well inside Python's recursion limit

_CODE_LANGUAGE = re.compile(r"[a-z][a-z0-9+#-]*")
_MATH_JOINERS = {"msup": "^", "msub": "_", "mfrac": "/"}


def markdown_of(element: HtmlElement, skipped: Collection[HtmlElement]) -> str:
    return _Markdown(skipped).of(element)


class _Markdown:
    """Paragraphs, headings, lists, tables, code blocks and bold: all that an overview uses."""

    def __init__(self, skipped: Collection[HtmlElement]) -> None:
        self._skipped = skipped

    def of(self, element: HtmlElement, depth: int = 0) -> str:
        blocks: list[str] = []
        line = ""
        for piece, stands_alone in [*self._pieces(element, depth), ("", True)]:
            if stands_alone:
                blocks += [" ".join(line.replace("****", "").split()), piece]
                line = ""
            else:
                line += piece
        return "\n\n".join(filter(None, blocks))

    def _pieces(self, parent: HtmlElement, depth: int) -> Iterator[tuple[str, bool]]:
        """Runs of inline text, and finished blocks (marked True)."""
        yield parent.text or "", False
        for child in parent:
            if child not in self._skipped:
                yield from self._element(child, depth + 1)
            yield child.tail or "", False

    def _element(self, element: HtmlElement, depth: int) -> Iterator[tuple[str, bool]]:
        if depth > DEEPEST_NESTING:
            yield self._plain(element), True
        elif element.get("role") == "heading" or element.tag in ("h2", "h3", "h4"):
            title = self._plain(element)
            yield title and f"### {title}", True
        elif element.tag in ("ul", "ol"):
            yield self._list(element, depth), True
        elif element.tag == "table":
            yield self._table(element), True
        elif code := self._code(element):
            yield code, True
        elif element.tag in ("b", "strong"):
            text = "".join(piece for piece, _ in self._pieces(element, depth))
            yield text.replace(text.strip(), f"**{text.strip()}**", 1) if text.strip() else text, False
        elif element.tag in _MATH_JOINERS:
            parts = [self.of(part, depth) for part in element]
            yield _MATH_JOINERS[element.tag].join(part if part.isalnum() else f"({part})" for part in parts), False
        elif is_block(element) and [child.tag for child in element] != ["math"]:
            yield self.of(element, depth), True
        else:
            yield from self._pieces(element, depth)

    def _code(self, element: HtmlElement) -> str:
        """A `pre`, or the frame around one: its language above, and perhaps "Use code with caution" below."""
        blocks = list(element.iter("pre"))
        if len(blocks) != 1 or is_within(blocks[0], self._skipped):
            return ""
        frame = [] if element is blocks[0] else lines_of(element, {*self._skipped, *blocks})
        if element is not blocks[0] and not (len(frame) in (1, 2) and _CODE_LANGUAGE.fullmatch(frame[0])):
            return ""
        code = blocks[0].text_content().strip("\n")
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
        return f"{fence}{''.join(frame[:1])}\n{code}\n{fence}"

    def _list(self, element: HtmlElement, depth: int) -> str:
        own = [item for item in element.iter("li") if next(item.iterancestors("ul", "ol")) is element]
        items = filter(None, (self.of(item, depth) for item in own if not is_within(item, self._skipped)))
        lines = []
        for number, item in enumerate(items, 1):
            marker = f"{number}. " if element.tag == "ol" else "- "
            tight = item if "```" in item else item.replace("\n\n", "\n")
            lines.append(marker + indent(tight, " " * len(marker)).lstrip(" "))
        return "\n".join(lines)

    def _table(self, table: HtmlElement) -> str:
        rows = [[self._plain(cell).replace("|", r"\|") for cell in row] for row in table.iter("tr")]
        if rows:
            rows.insert(1, ["---"] * len(rows[0]))
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)

    def _plain(self, element: HtmlElement) -> str:
        return text_of(element, self._skipped)
