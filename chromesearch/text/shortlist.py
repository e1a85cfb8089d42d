"""Narrows long texts down to the regions that are worth ranking, without splitting them into words."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from chromesearch.text.addresses import shown
from chromesearch.text.meaning import Numbers
from chromesearch.text.question import Question
from chromesearch.text.ranking import rarity_among, saturated
from chromesearch.text.structure import Region, Structure

_LEAST_CHARS = 100  # that a region counts for, since each has a cost of its own


class Shortlist(NamedTuple):
    regions: list[tuple[int, Region]]  # in order, each with the index of its text
    bias: Numbers | float  # how many times commoner each term is in them than in the texts
    have_a_term: set[int]  # of the texts that were left out whole, those that seem to hold a term


def shortlist(structures: Sequence[Structure], question: Question, chars: int) -> Shortlist:
    regions = [(index, region) for index, structure in enumerate(structures) for region in structure.regions]
    sizes = np.array([max(_LEAST_CHARS, region.stop - region.start) for _, region in regions], np.float32)
    if sizes.sum() <= chars:
        return Shortlist(regions, 1.0, set())
    probes, texts = question.probes, (_searchable(structures[index], region) for index, region in regions)
    counts = np.array([list(map(text.count, probes)) for text in texts], np.float32)
    points = saturated(counts, sizes) @ rarity_among((counts > 0).sum(axis=0), len(regions))
    best_first = np.argsort(-points, kind="stable")
    kept = np.sort(best_first[: np.searchsorted(sizes[best_first].cumsum(), chars) + 1])
    bias = (counts[kept].sum(axis=0) + 1) / (counts.sum(axis=0) + 1) * sizes.sum() / sizes[kept].sum()
    left_out = {regions[row][0] for row in np.flatnonzero(points)} - {regions[row][0] for row in kept}
    return Shortlist([regions[row] for row in kept], bias, left_out)


def _searchable(structure: Structure, region: Region) -> str:
    titles = (title.text for title in region.section.path)
    return " ".join([*titles, shown(structure.masked[region.start : region.stop])]).casefold()
