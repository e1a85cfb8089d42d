"""Scores blocks with a network of one hidden layer, in plain Python. tools/train_content_model.py makes its weights."""

from __future__ import annotations

import json
import math
from collections.abc import Sequence
from functools import cache
from importlib.resources import files


class Model:
    """Each unit is a bias, a weight for its output, and a weight for the asinh of each feature."""

    def __init__(self, bias: float, units: Sequence[Sequence[float]]) -> None:
        self._bias = bias
        self._units = [(unit[0] + math.hypot(*unit[2:]) ** 2 / 2, unit[1], tuple(unit[2:])) for unit in units]

    def probability(self, row: Sequence[float]) -> float:
        # w·x = (|w|² + |x|² - |w - x|²) / 2. Python 3.11 has no dot product in C, but it has distances.
        inputs = tuple(map(math.asinh, row))
        half_square = math.hypot(*inputs) ** 2 / 2
        logit = self._bias
        for offset, output, weights in self._units:
            if (activation := offset + half_square - math.dist(weights, inputs) ** 2 / 2) > 0:
                logit += output * activation
        return (1 + math.tanh(logit / 2)) / 2


@cache
def trained_model() -> Model:
    return Model(**json.loads(files("chromesearch.content").joinpath("model.json").read_text(encoding="utf-8")))
