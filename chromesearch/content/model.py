"""Scores blocks with a network of one hidden layer. tools/train_content_model.py makes its weights."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from chromesearch.content.survey import Array

MODEL_FILE = "model.npz"


@dataclass(frozen=True)
class Model:
    hidden: Array
    hidden_bias: Array
    output: Array
    bias: Array

    def scores(self, features: Array) -> Array:
        """For each row, the chance that its block is content."""
        # Not `@`, whose threads cost more than they save on matrices this small.
        active = np.maximum(np.einsum("bf,fu->bu", np.arcsinh(features), self.hidden) + self.hidden_bias, 0)
        scores: Array = (1 + np.tanh((np.einsum("bu,u->b", active, self.output) + self.bias) / 2)) / 2
        return scores.astype(float)


@cache
def trained_model() -> Model:
    with files(__package__).joinpath(MODEL_FILE).open("rb") as file:
        return Model(**np.load(file))
