"""How alike two English words are, by the vectors that tools/train_word_vectors.py distils."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float32]

_UNRELATED = 0.35  # a cosine that words reach by chance
_COMMONEST_PLACE = 20  # the words before it say nothing
_SMOOTHING = 50


def likeness(vectors: Numbers, others: Numbers) -> Numbers:
    """Of words, from 0 to 1, with a row for each of `vectors`."""
    alike: Numbers = np.clip((vectors @ others.T - _UNRELATED) / (1 - _UNRELATED), 0, 1)
    return alike


def cosines(sums: Numbers, other: Numbers) -> Numbers:
    found: Numbers = sums @ other / np.maximum(np.linalg.norm(sums, axis=1) * np.linalg.norm(other), 1e-9)
    return found


def rarity(stems: Sequence[str]) -> Numbers:
    """In English at large: near 0 for the commonest words, and 1 for those that have no vector."""
    places, _ = _model()
    found = np.array([places.get(stem, len(places)) for stem in stems], np.float32)
    rare: Numbers = np.log((found + _SMOOTHING) / _COMMONEST_PLACE) / np.log(
        (len(places) + _SMOOTHING) / _COMMONEST_PLACE
    )
    return rare


def vectors_of(stems: Sequence[str]) -> Numbers:
    """Of length 1; or 0, for a word that has none."""
    places, vectors = _model()
    rows = np.array([places.get(stem, -1) for stem in stems], np.intp)
    found = vectors[rows].astype(np.float32)
    units: Numbers = found / np.linalg.norm(found, axis=1, keepdims=True) * (rows >= 0)[:, None]
    return units


@cache
def _model() -> tuple[dict[str, int], NDArray[np.int8]]:
    """Each stem's row, commonest first, and the rows."""
    with files(__package__).joinpath("vectors.npz").open("rb") as file, np.load(file) as saved:
        return {stem: row for row, stem in enumerate(saved["stems"].item().decode().split())}, saved["vectors"]
