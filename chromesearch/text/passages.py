"""Picks the passages that answer a question, within one budget for several texts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from chromesearch.text import ranking
from chromesearch.text.addresses import shown
from chromesearch.text.excerpts import Budget, Excerpt, Excerpter
from chromesearch.text.languages import language_of
from chromesearch.text.pieces import Piece, Sizes, pieces_of
from chromesearch.text.question import Question
from chromesearch.text.shortlist import shortlist
from chromesearch.text.structure import Structure

SHORTLIST_CHARS = 150_000
SHORTLIST_BUDGETS = 4
PIECES_A_BUDGET = 12
SMALLEST_PIECE, LARGEST_PIECE = 350, 650
WEAKEST = 5.0  # points under the best; anything lower is padding
# Points off for each better piece of the same text, and again of the same section, so that others get some room.
CROWDING, MOST_CROWDING = 0.1, 0.6
_SAMPLE_CHARS = 5000


class Answers:
    """Ranks once, in pieces that suit `budget`. The passages can then be had for any smaller budget too."""

    def __init__(self, structures: Sequence[Structure], asked: str, budget: int) -> None:
        self._structures = structures
        self._best_first: list[tuple[int, Piece]] = []
        question = Question(asked, language_of(f"{asked} {_sample(structures)}"))
        regions, bias, self.have_a_term = shortlist(structures, question, SHORTLIST_CHARS + SHORTLIST_BUDGETS * budget)
        sizes = Sizes.within(budget, max(SMALLEST_PIECE, min(LARGEST_PIECE, budget // PIECES_A_BUDGET)))
        pieces = [(index, piece) for index, region in regions for piece in pieces_of(structures[index], region, sizes)]
        if pieces and (question.words or question.symbols):
            befores = [None, *(piece for _, piece in pieces)]
            candidates = [
                _candidate(structures[index], piece, befores[row]) for row, (index, piece) in enumerate(pieces)
            ]
            points, closeness = ranking.scores(candidates, question, bias)
            self.have_a_term |= {index for (index, _), close in zip(pieces, closeness, strict=True) if close == 1}
            if closeness.max() >= ranking.CLOSE:
                self._best_first = _best_first(pieces, candidates, points.tolist())

    def __bool__(self) -> bool:
        return bool(self._best_first)

    def excerpts(self, chars: int) -> list[Excerpt]:
        budget = Budget(chars)
        excerpters = [Excerpter(structure, budget) for structure in self._structures]
        for index, piece in self._best_first:
            excerpters[index].take(piece)
        return [excerpter.written() for excerpter in excerpters]


def _sample(structures: Sequence[Structure]) -> str:
    """From the middle, since a text may open with code or a menu."""
    share = _SAMPLE_CHARS // max(1, len(structures))
    return " ".join(one.masked[max(0, len(one.text) - share) // 2 :][:share] for one in structures)


def _candidate(structure: Structure, piece: Piece, before: Piece | None) -> ranking.Candidate:
    section, root = piece.section, structure.root
    return ranking.Candidate(
        text=shown(structure.masked[piece.start : piece.stop]),
        label="\n".join([*(title.text for title in section.path if title is not root), piece.opening]),
        title=f"{structure.title or ''}\n{root.text if root else ''}",
        opens_section=piece.start == section.body and not structure.continues(section),
        opens_paragraph=piece.start == section.body or structure.text.endswith("\n\n", 0, piece.start),
        follows_on=before is not None and before.section is section and before.stop == piece.start,
    )


def _best_first(
    pieces: Sequence[tuple[int, Piece]], candidates: Sequence[ranking.Candidate], points: Sequence[float]
) -> list[tuple[int, Piece]]:
    """Without the weak ones, and without what another page or section repeats."""
    weakest, taken, crowded = max(0, max(points) - WEAKEST), Counter[object](), {}
    seen: set[tuple[str, str]] = set()
    for row in sorted(range(len(pieces)), key=lambda row: -points[row]):
        (index, piece), candidate = pieces[row], candidates[row]
        wording = candidate.label, candidate.text.strip("> \t\r\n")  # a quotation's empty line says nothing
        if points[row] > weakest and wording[1] and wording not in seen:
            seen.add(wording)
            groups = index, (index, piece.section.start)
            crowded[row] = points[row] - sum(min(MOST_CROWDING, CROWDING * taken[group]) for group in groups)
            taken.update(groups)
    return [pieces[row] for row in sorted(crowded, key=lambda row: -crowded[row])]
