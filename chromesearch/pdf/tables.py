"""A table's cells, and how they are written as Markdown."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from chromesearch.pdf.inline import running_text
from chromesearch.pdf.words import Word, box_of, lines_of

MOST_HEADER_ROWS = 4
LONGEST_REPEAT = 60  # characters of a merged cell that is written in each place it covers

_FIGURE = re.compile(r"[-+−(<>~±]? ?[$€£¥]? ?\d+(?:[,. ]\d{3})*(?:[.,]\d{1,2}|\.\d+)?(?:[eE][-+]?\d+)? ?[%)KMB*]?")


@dataclass(eq=False)
class Cell:
    words: list[Word]
    columns: range


Row = list[Cell]  # only the cells that hold words; one that is merged downwards is in each of its rows


class Table:
    def __init__(self, rows: Sequence[Row], ruled_columns: Iterable[int] = (), is_partly_ruled: bool = False) -> None:
        self._columns = {*ruled_columns, *(cell.columns[0] for row in rows for cell in row)}
        self.is_partly_ruled = is_partly_ruled
        self.rows = [row for row in rows if row]
        self.words = list(dict.fromkeys(word for row in rows for cell in row for word in cell.words))
        self.box = box_of(self.words)
        self.width = max(map(len, self.rows))  # in cells

    def markdown(self, vocabulary: frozenset[str]) -> str:
        """A merged cell is repeated in each place that it covers, and stacked headings are joined."""
        lines = {cell: lines_of(cell.words) for row in self.rows for cell in row}
        texts = {cell: running_text(own, vocabulary).replace("|", r"\|") for cell, own in lines.items()}
        reads_leftward = sum(own[0].reads_leftward for own in lines.values()) > sum(
            own[0].text[0].isalpha() and not own[0].reads_leftward for own in lines.values()
        )
        columns = sorted(self._columns, reverse=reads_leftward)
        header, body = self.rows[: self._header_rows()], self.rows[self._header_rows() :]
        stacked = dict.fromkeys(cell for row in header for cell in row)
        grid = [[" / ".join(texts[cell] for cell in stacked if column in cell.columns) for column in columns]]
        grid.append(["---"] * len(columns))
        written = set(stacked)
        for row in body:
            values: dict[int, list[str]] = {column: [] for column in columns}
            for cell in row:
                for column in (column for column in cell.columns if column in values):
                    if cell not in written or (len(row) > 1 and len(texts[cell]) <= LONGEST_REPEAT):
                        values[column].append(texts[cell])
                    written.add(cell)
            grid.append([" ".join(value) for value in values.values()])
        return "\n".join(f"| {' | '.join(line)} |" for line in grid)

    def _header_rows(self) -> int:
        """One, and one more for each row that divides a heading above it between columns."""
        for count, (above, row) in enumerate(pairwise(self.rows[:MOST_HEADER_ROWS]), 1):
            own = [cell for cell in row if cell not in above]
            if not any(sum(cell.columns[0] in over.columns for cell in own) > 1 for over in above):
                return count
            if own[0].columns[0] == 0 and any(is_figure(cell.words) for cell in own) and len(above[0].columns) > 1:
                return count
        return max(1, min(MOST_HEADER_ROWS, len(self.rows) - 1))


def is_figure(words: Sequence[Word]) -> bool:
    return _FIGURE.fullmatch(" ".join(word.text for word in words)) is not None
