"""Writes a page's lines as paragraphs, lists, headings and code."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from chromesearch.pdf.code import Pitches, listing
from chromesearch.pdf.headings import Headings
from chromesearch.pdf.inline import running_text
from chromesearch.pdf.order import in_order
from chromesearch.pdf.records import TOP_HEADING_LEVEL
from chromesearch.pdf.tables import Table
from chromesearch.pdf.words import Line, Word, is_cjk

PARAGRAPH_GAP = 1.25  # times the distance between a paragraph's lines
NEIGHBOURS = 6  # lines on each side that show where a column's margin is

# These are in the font's size.
LINE_SPACINGS = (1.4, 3)  # always within a paragraph; never
CLOSE = 1.7
FURTHEST_CODE = 4
RESIZED = 0.12
DEEPEST_INDENT = 4  # of a paragraph's first line
NARROWEST_COLUMN = 17  # shorter lines are a list, unless their wording runs on

_BULLET = re.compile(r"^(?:[•●○◦▪▫■◆◇►▶➢➤⮚‣⁃·∙\x88\ue000-\uf8ff] ?|[-*] )")
_LABEL = re.compile(r"(?:\(?(?:\d{1,3}|[a-z]|[ivx]+)[.)]|\[\d+\]|\[[ x]\]) ")
_ENDS_ENTRY = re.compile(r"(?:\. ?){4}\W*\w{1,5}$")  # of a table of contents
_LOOKS_LIKE_MARKUP = re.compile(r"^(?=#{1,6}(?: |$)|```|~~~|[-=]+$)", re.MULTILINE)

_BLANK_LINES = re.compile(r"\n{3,}")


class _Block(NamedTuple):
    lines: list[Line]
    is_code: bool
    is_apart: bool  # from the one before, by a blank line


def page_markdown(words: Sequence[Word], tables: Sequence[Table], headings: Headings, pitches: Pitches) -> str:
    vocabulary = frozenset(word.text.lower().strip(".,;:()") for word in words)
    blocks: list[str] = []
    for _, run in groupby(in_order(words, tables), type):
        parts = list(run)
        blocks += [part.markdown(vocabulary) for part in parts if isinstance(part, Table)]
        if lines := [part for part in parts if isinstance(part, Line)]:
            blocks.append("".join(_written(lines, headings, pitches, vocabulary)).strip())
    return _BLANK_LINES.sub("\n\n", "\n\n".join(blocks)).strip()


def escaped(text: str) -> str:
    return _LOOKS_LIKE_MARKUP.sub(r"\\", text)


def _written(lines: list[Line], headings: Headings, pitches: Pitches, vocabulary: frozenset[str]) -> Iterator[str]:
    """Each block, after the line breaks that part it from the one before."""
    blocks = _blocks(lines, pitches)
    for block, following in zip(blocks, [*blocks[1:], None], strict=True):
        if block.is_code:
            yield f"\n\n{listing(block.lines)}\n\n"
            continue
        level = headings.level(block.lines, stands_alone=block.is_apart and (not following or following.is_apart))
        has_bullet = _BULLET.match(block.lines[0].text) is not None
        text = running_text(block.lines, vocabulary)
        if level and not has_bullet:
            yield f"\n\n{'#' * min(6, TOP_HEADING_LEVEL - 1 + level)} {text}\n\n"
        elif text:
            yield "\n" * (1 + block.is_apart) + (f"- {_BULLET.sub('', text)}" if has_bullet else escaped(text))


def _blocks(lines: list[Line], pitches: Pitches) -> list[_Block]:
    steps = [below.level - line.level for line, below in pairwise(lines)]
    codes = [pitches.is_code(line.words) and not line.typical.in_heading for line in lines]
    blocks = [_Block([lines[0]], codes[0], is_apart=True)]
    for index, (line, step, is_code) in enumerate(zip(lines[1:], steps, codes[1:], strict=True)):
        block, last = blocks[-1], lines[index]
        size = max(last.size, line.size)
        is_apart = not 0 < step <= _widest_step(steps[max(0, index + 1 - NEIGHBOURS) : index + 1 + NEIGHBOURS], size)
        is_resized = abs(last.size - line.size) > RESIZED * size
        is_restyled = is_resized or last.typical.in_heading != line.typical.in_heading
        is_full = _is_full(last, line, _column_around(lines, steps, index))
        reads_on = is_full and line.text[0].islower() and not is_resized
        if block.is_code:
            # A page number under the last line of code is all of one pitch too.
            is_same = is_code and 0 < step < (CLOSE if line.text.isdecimal() else FURTHEST_CODE) * size
            is_apart = True
        elif reads_on and (not is_apart or (step < 0 and not is_restyled and not is_code)):  # or in the next column
            is_same = True
        elif is_apart or (is_code and not is_full) or (is_restyled and not is_code):
            is_same, is_apart = False, True
        else:
            is_one_heading = line.typical.in_heading and last.typical.region == line.typical.region
            opens_item = _BULLET.match(line.text) or _opens_item(line, block.lines) or _ENDS_ENTRY.search(last.text)
            is_same = is_one_heading or (is_full and not opens_item)
        if is_same:
            block.lines.append(line)
        else:
            blocks.append(_Block([line], is_code and is_apart, is_apart))
    return blocks


def _widest_step(steps: Sequence[float], size: float) -> float:
    """Between two lines of one paragraph, going by the closest lines nearby."""
    usual = min((step for step in steps if step > 0.9 * size), default=0)
    return min(max(PARAGRAPH_GAP * usual, LINE_SPACINGS[0] * size), LINE_SPACINGS[1] * size)


def _column_around(lines: list[Line], steps: Sequence[float], index: int) -> list[Line]:
    """The nearby lines that show where this one's margin is: its own paragraph's, if that has enough."""
    start = end = index
    widest_step = CLOSE * lines[index].size
    while start > max(0, index - NEIGHBOURS) and 0 < steps[start - 1] < widest_step:
        start -= 1
    while end < min(len(steps), index + NEIGHBOURS) and 0 < steps[end] < widest_step:
        end += 1
    return lines[start : end + 1] if end - start >= 3 else lines[max(0, index - NEIGHBOURS) : index + NEIGHBOURS]


def _is_full(line: Line, following: Line, near: Sequence[Line]) -> bool:
    """Whether the next line's first word had no room on this one."""
    opening = following.text[0]
    if line.text[-1] in "-\xad" and opening.islower():
        return True
    is_outdented = following.level > line.level and line.box.left - following.box.left > DEEPEST_INDENT * line.size
    reads_on = opening.islower() or is_cjk(opening) or line.text[-1] in "-,"
    is_short = line.box.width < NARROWEST_COLUMN * line.size and not reads_on
    if line.has_wide_gap or following.has_wide_gap or is_short or (is_outdented and not line.reads_leftward):
        return False
    column = [each.box for each in near if each.box.shared_width(line.box) > 0 and abs(each.size - line.size) < 1]
    if line.reads_leftward:
        room = line.box.left - min((box.left for box in column), default=line.box.left)
    else:
        rights = sorted((box.right for box in column), reverse=True) or [line.box.right]
        room = rights[len(rights) > 4] - line.box.right  # one line may stick out
    needed = 2 * line.size if is_cjk(opening) else following.words[0].box.width
    return room < needed + (3 if opening.islower() else 1) * line.size


def _opens_item(line: Line, block: Sequence[Line]) -> bool:
    return _LABEL.match(line.text) is not None and (
        _LABEL.match(block[0].text) is not None or block[-1].text.endswith((".", ":", ";"))
    )
