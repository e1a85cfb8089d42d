"""Finds a page's tables: in ruled grids, between rules of one length, where liteparse sees one, or by rows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from chromesearch.pdf.code import Pitches
from chromesearch.pdf.drawing import THICKEST_RULE, Drawing, joined_rules
from chromesearch.pdf.geometry import Box, around
from chromesearch.pdf.headings import CAPTION
from chromesearch.pdf.layout import Region
from chromesearch.pdf.open_tables import open_table
from chromesearch.pdf.ruled_tables import ruled_table
from chromesearch.pdf.ruling import ruled_grids
from chromesearch.pdf.table_columns import CELL_GAP, columns_of, fits
from chromesearch.pdf.tables import Table
from chromesearch.pdf.word_index import Words
from chromesearch.pdf.words import Line, Word, box_of, length_of, lines_of

NARROWEST_TABLE = 60  # points
MOST_DIVIDERS = 1_000
FURTHEST_ROW = 2.0  # of the font's size, from the row before
LABEL_GAP = 1.0  # wider than the spaces of justified text
FEWEST_LABELS = 3
MOST_ADDED = 12  # rows, at each end
LONGEST_LABEL = 8  # words in a line that has a row to itself


def take_tables(
    words: Words, turned: Sequence[Word], drawing: Drawing, regions: Sequence[Region], pitches: Pitches
) -> list[Table]:
    """Their words are taken out of `words`, so that none is lost or written twice."""
    grids = ruled_grids(drawing)
    ruled = [table for grid in grids if (table := ruled_table(grid, words, turned))]
    edges = [shade._replace(top=y, bottom=y) for shade in drawing.shades for y in (shade.top, shade.bottom)]
    dividers = joined_rules(drawing.across + edges)[:MOST_DIVIDERS]
    tables: list[Table] = []

    def take(table: Table | None) -> None:
        if table and set(table.words) <= {*words.all, *turned}:
            tables.append(table)
            words.remove(table.words)

    def take_open(box: Box, is_framed: bool) -> None:
        lines = lines_of(words.inside(box))
        most_code = 0.9 if is_framed else 0.5
        if len(lines) < 2 or sum(pitches.is_code(line.words) for line in lines) > most_code * len(lines):
            return
        lines = _extended(lines, box, words, drawing.across if is_framed else [])
        table = open_table(lines, [rule for rule in dividers if rule.shared_width(box) > 0], is_framed)
        # Rules that cross know best, unless they frame only a part.
        met = [other for other in ruled if table and _meet(table, other)]
        if table and (not met or (len(met) == 1 and _extends(table, met[0]))):
            take(table)

    for box in _stacks(dividers, words):
        take_open(_along_uprights(box, drawing.down), is_framed=True)
    for table in sorted(ruled, key=lambda table: -len(table.words)):
        take(table)
    for region in regions:
        if region.kind in ("table", "grid_fallback"):
            # It may take in the title above, or a sentence below.
            rows = [line.box for line in lines_of(words.inside(region.box)) if len(line.phrases(CELL_GAP)) > 1]
            if rows:
                take_open(region.box._replace(top=rows[0].top, bottom=rows[-1].bottom), is_framed=False)
    for box in _rows_of_labels(words):
        take_open(box, is_framed=False)
    return tables


def _rows_of_labels(words: Words) -> Iterator[Box]:
    """Runs of lines that each have several short phrases. liteparse may read such a table a column at a time."""
    runs: list[list[Box]] = []
    for line in lines_of(words.all):
        short = [phrase for phrase in line.phrases(LABEL_GAP) if length_of(phrase) <= LONGEST_LABEL / 2]
        if len(short) >= FEWEST_LABELS:
            box = around(map(box_of, short))
            if not runs or box.top - runs[-1][-1].bottom > FURTHEST_ROW * line.size:
                runs.append([])
            runs[-1].append(box)
    return (around(run) for run in runs if len(run) > FEWEST_LABELS)


def _extends(table: Table, other: Table) -> bool:
    is_fuller = set(table.words) > set(other.words) and len(table.rows) >= len(other.rows)
    return table.width >= other.width and (is_fuller or other.is_partly_ruled)


def _meet(one: Table, other: Table) -> bool:
    return one.box.shared_width(other.box) > 0 and one.box.shared_height(other.box) > 0


def _along_uprights(box: Box, down: Sequence[Box]) -> Box:
    """As far up and down as the rules between its columns reach, which may pass the first and last rule across."""
    inner = [rule for rule in down if box.left + THICKEST_RULE < rule.left < box.right - THICKEST_RULE]
    inner.sort(key=lambda rule: rule.top)
    for rule in [*inner, *reversed(inner)]:
        if rule.shared_height(box) > -THICKEST_RULE:
            box = around([box, rule])
    return box


def _stacks(dividers: Sequence[Box], words: Words) -> Iterator[Box]:
    """Runs of rules of one length that have nothing but rows between them, the longest first."""
    groups: list[list[Box]] = []
    for rule in (rule for rule in dividers if rule.width >= NARROWEST_TABLE):
        alike = (
            group
            for group in groups
            if max(abs(group[0].left - rule.left), abs(group[0].right - rule.right)) <= THICKEST_RULE
        )
        if group := next(alike, None):
            group.append(rule)
        else:
            groups.append([rule])
    for group in sorted(groups, key=lambda group: -group[0].width):
        run: list[Box] = []
        for band in map(around, pairwise(group)):
            if _holds_rows(band, lines_of(words.inside(band)), is_first=not run):
                run.append(band)
            elif run:
                yield around(run)
                run = []
        if run:
            yield around(run)


def _holds_rows(band: Box, lines: Sequence[Line], is_first: bool) -> bool:
    if not lines:
        return band.height < 2 * THICKEST_RULE
    edges = [band.top, *(y for line in lines for y in (line.box.top, line.box.bottom)), band.bottom]
    if any(below - above > 2.5 * lines[0].size for above, below in zip(edges[::2], edges[1::2], strict=True)):
        return False
    single = [line for line in lines if len(line.phrases(CELL_GAP)) == 1]
    if any(line.box.width > 0.7 * band.width and length_of(line.words) > LONGEST_LABEL for line in single):
        return False
    is_between_tables = any(CAPTION.match(line.text) for line in lines)
    return not is_between_tables and (len(single) < len(lines) or not is_first or len(lines) == 1)


def _extended(lines: list[Line], box: Box, words: Words, rules: Sequence[Box]) -> list[Line]:
    """With the rows just above and below that keep to the same columns. Only a full row may lie past a closing rule."""
    size, columns = lines[0].size, columns_of(lines)
    furthest = max(FURTHEST_ROW * size, 1.3 * max(below.level - line.level for line, below in pairwise(lines)))
    above = Box(box.left - 2 * size, box.top - MOST_ADDED * furthest, box.right + 2 * size, box.top - 0.01)
    below = above._replace(top=box.bottom + 0.01, bottom=box.bottom + MOST_ADDED * furthest)

    def rows(nearest: Line, edge: float, beyond: list[Line]) -> Iterator[Line]:
        is_closed = any(abs(rule.top - edge) < THICKEST_RULE and rule.shared_width(box) > 0 for rule in rules)
        for line in beyond:
            is_row = fits(line, columns, in_full=is_closed) and abs(line.size - size) < 0.2 * size
            if abs(line.level - nearest.level) > furthest or not is_row or CAPTION.match(line.text):
                return
            yield (nearest := line)

    higher = list(rows(lines[0], box.top, lines_of(words.inside(above))[::-1]))
    while higher and len(higher[-1].phrases(CELL_GAP)) == 1 and length_of(higher[-1].words) > LONGEST_LABEL / 2:
        higher.pop()  # the end of a paragraph
    return [*reversed(higher), *lines, *rows(lines[-1], box.bottom, lines_of(words.inside(below)))]
