"""Puts a page's lines and tables in reading order: liteparse's, but for two mistakes that it makes with columns."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from chromesearch.pdf.geometry import Box, around
from chromesearch.pdf.layout import Region
from chromesearch.pdf.tables import Table
from chromesearch.pdf.words import Line, Word, box_of, length_of, lines_of, within

GUTTER = 1.0  # of the font's size
COLUMN_WORDS = 3.5  # to a line, on each side of a gutter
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
    parts = {region: list[Part](_columns(lines_of(own))) for region, own in by_region.items()}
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
    return ordered


def _split_rows(words: Sequence[Word], regions: Sequence[Region], stored: str) -> Iterator[tuple[Box, float]]:
    """The box around the two regions of each such row, and its font's size."""
    for line in lines_of(words):
        for left, right in pairwise(line.phrases()):
            one, other = left[-1].region, right[0].region
            if one == other or min(length_of(left), length_of(right)) >= COLUMN_WORDS:
                continue
            before, after = (_NOT_IN_SEAM.sub("", "".join(word.text for word in side)) for side in (left, right))
            is_columns = min(regions[one].box.width, regions[other].box.width) > 15 * line.size
            if before + after and before[-SEAM_CHARS:] + after[:SEAM_CHARS] in stored and not is_columns:
                yield around([regions[one].box, regions[other].box, box_of(left + right)]), line.size


def _is_same_line(one: Line, other: Line) -> bool:
    return abs(one.level - other.level) < min(one.size, other.size) / 2 and one.box.shared_width(other.box) < one.size


def _columns(lines: list[Line]) -> list[Line]:
    """Columns of running text that liteparse took for one region are read one after the other."""
    words = sorted((word for line in lines for word in line.words), key=lambda word: word.box.left)
    reach = words[0].box.right
    for index, word in enumerate(words if len(lines) >= 3 else ()):
        if word.box.left - reach > GUTTER * lines[0].size:
            sides = [lines_of(words[:index]), lines_of(words[index:])]
            if all(len(side) >= 3 and median(length_of(line.words) for line in side) >= COLUMN_WORDS for side in sides):
                first, second = sides[::-1] if lines[0].reads_leftward else sides
                return _columns(first) + _columns(second)
        reach = max(reach, word.box.right)
    return lines
