"""Leaves the addresses of links out of Markdown, without moving any offset."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from chromesearch.text.syntax import outside

BLANK = "\0"  # stands in for each character that is left out

_BLANKS = re.compile(f"{BLANK}+")
_TARGET = r"(?:[^()\s]|\([^()\s]*\))*"
# It must look like an address, since `handlers[0](event)` is code wherever it stands.
_FILE = r"[\w%-]+(?:/|\.(?:mdx?|html?|rst|txt|pdf|png|jpe?g|gif|svg)\b)"
_ADDRESS = rf"(?:[a-z][a-z0-9+.-]*:|[#/]|\.\.?/|{_FILE}){_TARGET}"
_CODE_OR_LINK = re.compile(
    rf"\\.|(?<!`)(`+)(?!`)[^\n]{{1,500}}?(?<!`)\1(?!`)"
    rf"""|(?P<opening>!?\[)(?P<words>(?:\\.|[^\[\]\\]|\[[^\[\]\n]*\]){{0,1000}})"""
    rf"""\]\((?P<address>{_ADDRESS})(?: "[^"\n]*")?\)"""
)


def masked(markdown: str, fences: Iterable[range]) -> str:
    """Of the same length, with `BLANK` for all of a link but its words."""
    if "](" not in markdown:
        return markdown
    parts, end = [], 0
    for prose in outside(fences, 0, len(markdown)):
        parts += [markdown[end : prose.start], _CODE_OR_LINK.sub(_mask, markdown[prose.start : prose.stop])]
        end = prose.stop
    return "".join(parts)


def shown(masked: str) -> str:
    return masked.replace(BLANK, "")


def shown_length(masked: str, start: int, stop: int) -> int:
    return stop - start - masked.count(BLANK, start, stop)


def reach(masked: str, start: int, chars: int) -> int:
    """How many characters from `start` it takes to show `chars`."""
    for blanks in _BLANKS.finditer(masked, start):
        if blanks.start() > start + chars:
            break
        chars += blanks.end() - blanks.start()
    return chars


def links_in(markdown: str, masked: str) -> Iterator[tuple[str, str]]:
    """The words and the address of each."""
    for found in _CODE_OR_LINK.finditer(markdown):
        if found["opening"] == "[" and masked[found.start()] == BLANK:
            yield shown(masked[found.start() : found.end()]), found["address"]


def _mask(found: re.Match[str]) -> str:
    if not found["opening"]:
        return found[0]
    words = _CODE_OR_LINK.sub(_mask, found["words"]) if "](" in found["words"] else found["words"]  # a linked picture
    return BLANK * len(found["opening"]) + words + BLANK * (found.end() - found.end("words"))
