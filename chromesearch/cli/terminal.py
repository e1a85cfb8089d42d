"""Wrapping and styling text for a terminal. Nothing is left out but Markdown's own marks."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable, Iterator

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from chromesearch.cli.render import Block, Form
from chromesearch.text.syntax import fenced_spans, outside

_WIDEST = 120
_LEAD = re.compile(r"\s*(?:> ?)*(?:(?:[-*+]|\d+\.) )?")
_HEADING = re.compile(r"#{1,6} ")
_ADDRESS = r"https?://\S+"
_WORD = re.compile(r"[\u2e80-\u9fff][\u3001\u3002\uff01-\uff1f]*\s*|[^\s\u2e80-\u9fff]+\s*")  # Han breaks anywhere
_INLINE = re.compile(
    r"\\(?P<escaped>[\\`*_\[\]#<>|~.+-])|(?P<ticks>`+)(?P<code>.+?)(?P=ticks)|\*\*(?P<bold>\S.*?)(?<=\S)\*\*"
    r"|(?<![\w*])\*(?P<italic>[^\s*][^*]*?)(?<=\S)\*(?![\w*])"
    r"|\[(?P<words>[^\[\]]+)\]\((?P<address>(?:https?|mailto):(?:[^()\s]|\([^()\s]*\))*)\)"
)


def styled(blocks: Iterable[Block]) -> str:
    is_plain = bool(os.environ.get("NO_COLOR"))
    console = Console(file=sys.stdout, color_system=None if is_plain else "auto")
    width = min(console.width, _WIDEST)
    with console.capture() as captured:
        for number, block in enumerate(blocks):
            lines = _markdown(block.text, width, is_plain) if block.form == Form.MARKDOWN else _lines(block, width)
            console.print(Text("\n" * bool(number)) + Text("\n").join(lines), soft_wrap=True)
    return captured.get()


def _lines(block: Block, width: int) -> Iterator[Text]:
    for number, line in enumerate(block.text.split("\n")):
        text = Text(line, "bold" if block.form == Form.TITLED and not number else "")
        text.highlight_regex(_ADDRESS, "blue")
        yield from [text] if block.form == Form.EXACT else _wrapped(text, width)


def _markdown(markdown: str, width: int, keeps_marks: bool) -> Iterator[Text]:
    """Code and tables are never wrapped."""
    fences = list(fenced_spans(markdown))
    for prose, fence in zip(outside(fences, 0, len(markdown)), [*fences, None], strict=True):
        for line in markdown[prose.start : prose.stop].removeprefix("\n" * bool(prose.start)).splitlines():
            text = Text(line) if keeps_marks else _inline(line, "bold" if _HEADING.match(line) else "")
            yield from [text] if line.startswith("|") else _wrapped(text, width)
        if fence:
            yield Text(markdown[fence.start : fence.stop], "green")


def _inline(line: str, style: str) -> Text:
    text, end = Text(style=style), 0
    for found in _INLINE.finditer(line):
        text.append(line[end : found.start()])
        if found["words"]:
            text += _inline(found["words"], "underline") + Text(f" <{found['address']}>", "dim")
        elif found["bold"] or found["italic"]:
            text += _inline(found["bold"] or found["italic"], "bold" if found["bold"] else "italic")
        else:
            text.append(found["code"] or found["escaped"], "green" if found["code"] else "")
        end = found.end()
    return text.append(line[end:])


def _wrapped(text: Text, width: int) -> Iterator[Text]:
    """Under its own indent. An address stays on one line, so that it can be copied."""
    lead = _LEAD.match(text.plain)
    indent = min(lead.end() if lead else 0, width // 2)
    offsets, column = [], indent
    for word in _WORD.finditer(text.plain, indent):
        if column > indent and column + cell_len(word[0].rstrip()) > width:
            offsets.append(word.start())
            column = indent
        column += cell_len(word[0])
    for number, line in enumerate(text.divide(offsets)):
        line.rstrip()
        yield Text(" " * indent * bool(number)) + line
