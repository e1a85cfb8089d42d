"""Puts a page's lines and tables in reading order: liteparse's, but for two mistakes that it makes with columns."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median

from chromesearch.pdf.geometry import Box, around
from chromesearch.pdf.layout import Region
from chromesearch.pdf.tables import Table
from chromesearch.pdf.words import Line, Word, box_of, length_of, lines_of, within

GUTTER = 1.0  # of the font's size
COLUMN_WORDS = 3.5  # to a line, on each side of a gutter
NARROWEST_COLUMN = 10
FEWEST_LINES = 3
FULL_SHARE = 0.8  # of a column's width, that its usual line takes
FURTHEST_ROWS = 4  # times the font's size, between two rows of one list
SEAM_CHARS = 12

_NOT_IN_SEAM = re.compile(r"[^\w\n]")

Part = Line | Table


def rejoin_rows(words: Sequence[Word], regions: Sequence[Region], stored_text: str) -> None:
    """liteparse takes the terms of a list, or the page numbers of a table of contents, for a column of their own.

    The file gives them away by storing each on one line with its neighbour. Such rows become one region.
    """
    lists: list[list[Box]] = []
    for box, size in _split_rows(words, regions, _NOT_IN_SEAM.sub("", stored_text)):
        above = (rows for rows in lists if box.shared_width(rows[-1]) > 0)
        if rows := next((rows for rows in above if around(rows).shared_height(box) > -FURTHEST_ROWS * size), None):
            rows.append(box)
        else:
            lists.append([box])
    for rows in lists:
        if len(rows) > 1 and (inside := within(around(rows), words)):
            first = min(word.region for word in inside)
            for word in inside:
                word.region = first


def in_order(words: Sequence[Word], tables: Sequence[Table]) -> list[Part]:
    by_region: defaultdict[int, list[Word]] = defaultdict(list)
    for word in words:
        by_region[word.region].append(word)
    parts = {region: list[Part](_from_foot_to_head(lines_of(own))) for region, own in by_region.items()}
    for table in tables:
        own = parts.setdefault(min(word.region for word in table.words), [])
        own.insert(sum(part.box.centre_y < table.box.top for part in own), table)
    ordered: list[Part] = []
    for part in (part for region in sorted(parts) for part in parts[region]):
        last = ordered[-1] if ordered else None
        if isinstance(last, Line) and isinstance(part, Line) and _is_same_line(last, part):
            ordered[-1] = Line(last.words + part.words)
        else:
            ordered.append(part)
    return list(_untangled(ordered))


def _split_rows(words: Sequence[Word], regions: Sequence[Region], stored: str) -> Iterator[tuple[Box, float]]:
    """The box around the two regions of each such row, and its font's size."""
    for line in lines_of(words):
        for left, right in pairwise(line.phrases()):
            one, other = left[-1].region, right[0].region
            if one == other or min(length_of(left), length_of(right)) >= COLUMN_WORDS:
                continue
            before, after = (_NOT_IN_SEAM.sub("", "".join(word.text for word in side)) for side in (left, right))
            is_columns = min(regions[one].box.width, regions[other].box.width) > 1.5 * NARROWEST_COLUMN * line.size
            if before + after and before[-SEAM_CHARS:] + after[:SEAM_CHARS] in stored and not is_columns:
                yield around([regions[one].box, regions[other].box, box_of(left + right)]), line.size


def _is_same_line(one: Line, other: Line) -> bool:
    return abs(one.level - other.level) < min(one.size, other.size) / 2 and one.box.shared_width(other.box) < one.size


def _from_foot_to_head(lines: list[Line]) -> list[Line]:
    """A paragraph that runs on into the next column is one region, whose upper lines are its last."""
    for index in range(1, len(lines)):
        if lines[index].box.right < lines[index - 1].box.left and not lines[0].reads_leftward:
            head, foot = (around(line.box for line in part) for part in (lines[:index], lines[index:]))
            if foot.right < head.left and min(head.width, foot.width) > NARROWEST_COLUMN * lines[0].size:
                return lines[index:] + lines[:index]
    return lines


def _untangled(parts: Sequence[Part]) -> Iterator[Part]:
    """Each run of lines down the page, in case it is several columns that liteparse took for one."""
    run: list[Line] = []
    for part in parts:
        if run and not (isinstance(part, Line) and part.level > run[-1].level):
            yield from _columns(run)
            run = []
        if isinstance(part, Line):
            run.append(part)
        else:
            yield part
    yield from _columns(run)


def _columns(lines: list[Line]) -> list[Line]:
    """A gutter lies just before the place where most long phrases start that are not the first of their line."""
    phrases = (phrase for line in lines for phrase in line.phrases(GUTTER)[1:])
    starts = Counter(round(phrase[0].box.left) for phrase in phrases if length_of(phrase) >= COLUMN_WORDS)
    if not starts:
        return lines
    size = lines[0].size
    x = min(starts, key=lambda start: (-starts[start], start)) - GUTTER * size / 2
    ordered: list[Line] = []
    for is_crossed, group in groupby(lines, lambda line: _crosses(line, x)):
        band = list(group)
        words = [word for line in band for word in line.words]
        sides = [[], []] if is_crossed else [[w for w in words if (w.box.left > x) == right] for right in (False, True)]
        columns = [lines_of(side) for side in (sides[::-1] if band[0].reads_leftward else sides)]
        ordered += _columns(columns[0]) + _columns(columns[1]) if all(map(_is_running_text, columns)) else band
    return ordered


def _crosses(line: Line, x: float) -> bool:
    return any(box.left < x < box.right for box in map(box_of, line.phrases(GUTTER)))


def _is_running_text(lines: Sequence[Line]) -> bool:
    """As against the terms of a list or lines of code, which are short or ragged."""
    if len(lines) < FEWEST_LINES or median(length_of(line.words) for line in lines) < COLUMN_WORDS:
        return False
    return median(line.box.width for line in lines) > FULL_SHARE * around(line.box for line in lines).width
