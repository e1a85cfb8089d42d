"""Writes a page's lines as paragraphs, lists, headings and code."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from chromesearch.pdf.code import Pitches, fenced
from chromesearch.pdf.headings import Headings
from chromesearch.pdf.inline import running_text
from chromesearch.pdf.order import in_order
from chromesearch.pdf.records import TOP_HEADING_LEVEL
from chromesearch.pdf.tables import Table
from chromesearch.pdf.words import Line, Word, is_cjk

PARAGRAPH_GAP = 1.25  # times the distance between a paragraph's lines
DEEPEST_INDENT = 4  # times the font's size, of a paragraph's first line
NARROWEST_COLUMN = 17  # shorter lines are a list, unless their wording runs on
NEIGHBOURS = 6  # lines on each side that show where a column's margin is

_BULLET = re.compile(r"^(?:[•●○◦▪▫■◆◇►▶➢➤⮚‣⁃·∙\x88\ue000-\uf8ff] ?|[-*] )")
_LABEL = re.compile(r"(?:\(?(?:\d{1,3}|[a-z]|[ivx]+)[.)]|\[\d+\]|\[[ x]\]) ")
_ENDS_ENTRY = re.compile(r"(?:\. ?){4}\W*\w{1,5}$")  # of a table of contents
_LOOKS_LIKE_MARKUP = re.compile(r"^(?=#{1,6}(?: |$)|```|~~~|[-=]+$)", re.MULTILINE)

_BLANK_LINES = re.compile(r"\n{3,}")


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
    for (breaks, is_code, block), (breaks_after, _, _) in pairwise([*blocks, ("", False, [])]):
        if is_code:
            yield f"\n\n{fenced(block)}\n\n"
            continue
        level = headings.level(block, stands_alone="\n" not in (breaks, breaks_after))
        has_bullet = _BULLET.match(block[0].text) is not None
        text = running_text(block, vocabulary)
        if level and not has_bullet:
            yield f"\n\n{'#' * min(6, TOP_HEADING_LEVEL - 1 + level)} {text}\n\n"
        elif text:
            yield breaks + (f"- {_BULLET.sub('', text)}" if has_bullet else escaped(text))


def _blocks(lines: list[Line], pitches: Pitches) -> list[tuple[str, bool, list[Line]]]:
    steps = [below.level - line.level for line, below in pairwise(lines)]
    blocks: list[tuple[str, bool, list[Line]]] = []
    for index, line in enumerate(lines):
        is_code = pitches.is_code(line.words) and not line.typical.in_heading
        if not blocks:
            blocks.append(("", is_code, [line]))
            continue
        _, in_code, block = blocks[-1]
        last, step = block[-1], steps[index - 1]
        size = max(last.size, line.size)
        near = slice(max(0, index - NEIGHBOURS), index + NEIGHBOURS)
        usual = min((each for each in steps[near] if each > 0.9 * size), default=0)
        is_apart = not 0 < step <= min(max(PARAGRAPH_GAP * usual, 1.4 * size), 3 * size)
        is_restyled = abs(last.size - line.size) > 0.12 * size or last.typical.in_heading != line.typical.in_heading
        is_full = _is_full(last, line, _column_around(lines, steps, index - 1))
        if in_code and is_code and 0 < step < (1.8 if line.text.isdecimal() else 4) * size:
            block.append(line)
        elif step < 0 and is_full and line.text[0].islower() and not (is_restyled or in_code or is_code):
            block.append(line)  # the paragraph goes on in the next column
        elif not is_apart and is_full and line.text[0].islower() and abs(last.size - line.size) < 0.1 and not in_code:
            block.append(line)
        elif is_apart or in_code or (is_code and not is_full) or (is_restyled and not is_code):
            blocks.append(("\n\n", is_code, [line]))
        elif line.typical.in_heading and last.typical.region == line.typical.region:
            block.append(line)
        elif not is_full or _BULLET.match(line.text) or _opens_item(line, block) or _ENDS_ENTRY.search(last.text):
            blocks.append(("\n", False, [line]))
        else:
            block.append(line)
    return blocks


def _column_around(lines: list[Line], steps: Sequence[float], index: int) -> list[Line]:
    """The nearby lines that show where this one's margin is: its own paragraph's, if that has enough."""
    start = end = index
    widest_step = 1.7 * lines[index].size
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
