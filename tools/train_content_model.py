"""Trains the model that tells a page's main content from the rest, and writes chromesearch/content/model.json.

    python tests/benchmarks/extraction.py CORPUS --snapshots SNAPSHOTS
    python tools/train_content_model.py CORPUS SNAPSHOTS

CORPUS holds manifest.jsonl, with the `file`, `url` and expected `text` of each saved page. The model holds only
weights. --hold-out leaves out the sites that the benchmark reports as held out, to measure pages it has not seen.
"""

from __future__ import annotations

import argparse
import json
import re
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from chromesearch.content.blocks import Outline
from chromesearch.content.clutter import remove_clutter, remove_unseen
from chromesearch.content.features import feature_rows
from chromesearch.content.metadata import read_metadata
from chromesearch.content.survey import Survey
from chromesearch.content.tree import read_snapshot

ROOT = Path(__file__).parents[1]
sys.path.append(str(ROOT / "tests" / "benchmarks"))

from extraction import corpus_rows, is_held_out  # type: ignore[import-not-found]  # noqa: E402

UNITS = 48
STEPS = 3000
BATCH = 256
LEARNING_RATE = 0.005
# The corpus is small and its labels are noisy, so the weights are held back hard.
WEIGHT_DECAY = 0.012
INPUT_DROPOUT = 0.1
MIN_SPREAD = 0.05
# A block's weight grows with its words, less than in proportion, so that headings and labels count too.
WORD_WEIGHT_POWER = 0.6
# Each page weighs about the same, measured mostly by its content, as its F1 is.
CONTENT_WEIGHT = 0.8
RUN_LENGTH = 4
CONTEXT_BLOCKS = 3
IDLE_UNIT_WEIGHT = 1e-3

_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_TOKEN = re.compile(rf"[{_CJK}]|[^\W{_CJK}]+")

Array = NDArray[np.float64]
Words = tuple[str, ...]


@dataclass
class Example:
    rows: Array
    labels: Array
    weights: Array


def words_of(text: str) -> Words:
    return tuple(_TOKEN.findall(text.lower()))


def runs_of(words: Words) -> list[Words]:
    return [words[start : start + RUN_LENGTH] for start in range(len(words) - RUN_LENGTH + 1)]


def label_blocks(blocks: list[Words], expected: str) -> list[float]:
    """The share of each block's words that lie in a run of words that the expected text has too."""
    wanted = words_of(expected)
    runs, lines = set(runs_of(wanted)), set(map(words_of, expected.split("\n")))
    covered = [0] * sum(map(len, blocks))
    for start, run in enumerate(runs_of(tuple(word for block in blocks for word in block))):
        if run in runs:
            covered[start : start + RUN_LENGTH] = [1] * RUN_LENGTH
    ends = np.cumsum([len(block) for block in blocks])
    labels = [sum(covered[end - len(block) : end]) / (len(block) or 1) for block, end in zip(blocks, ends, strict=True)]
    context = [labels[max(index - CONTEXT_BLOCKS, 0) : index + CONTEXT_BLOCKS + 1] for index in range(len(blocks))]
    copies: defaultdict[Words, list[int]] = defaultdict(list)
    for index, block in enumerate(blocks):
        if 0 < len(block) < RUN_LENGTH and block in lines and max(context[index]) > 0.5:
            labels[index] = 1
        if labels[index] > 0.5:
            copies[block].append(index)
    # A text that the page repeats is content only as often as it is expected, where its neighbours are content.
    joined = f" {' '.join(wanted)} "
    for block, indexes in copies.items():
        indexes.sort(key=lambda index: -round(sum(context[index]) / 2))
        for index in indexes[max(1, joined.count(f" {' '.join(block)} ")) :]:
            labels[index] = 0
    return labels


def make_example(snapshot: str, url: str, expected: str) -> Example | None:
    page = read_snapshot(snapshot, url, {})
    metadata = read_metadata(page)
    remove_unseen(page.root)
    remove_clutter(page.root)
    outline = Outline(page.root)
    if not outline.blocks:
        return None
    blocks = [words_of(block.text) for block in outline.blocks]
    labels = np.array(label_blocks(blocks, expected))
    weights = (np.array([len(block) for block in blocks]) + 1.0) ** WORD_WEIGHT_POWER
    weights /= CONTENT_WEIGHT * (weights * labels).sum() + (1 - CONTENT_WEIGHT) * weights.sum()
    return Example(
        np.arcsinh(np.array(feature_rows(Survey(outline, page, metadata), metadata), dtype=float)), labels, weights
    )


def train(examples: list[Example]) -> dict[str, object]:
    """Adam on the cross-entropy, with blocks drawn by their weight. Returns the arguments of `Model`."""
    random = np.random.default_rng(0)
    rows = np.vstack([example.rows for example in examples])
    labels = np.concatenate([example.labels for example in examples])
    weights = np.concatenate([example.weights for example in examples])
    mean, spread = rows.mean(axis=0), rows.std(axis=0) + MIN_SPREAD
    rows = (rows - mean) / spread
    hidden, hidden_bias = random.normal(0, 0.05, (rows.shape[1], UNITS)), np.zeros(UNITS)
    output, bias = random.normal(0, 0.1, UNITS), np.zeros(1)
    parameters = (hidden, hidden_bias, output, bias)
    moments = [(np.zeros_like(parameter), np.zeros_like(parameter)) for parameter in parameters]
    for step, batch in enumerate(random.choice(len(labels), (STEPS, BATCH), p=weights / weights.sum())):
        inputs = rows[batch] * (random.random(rows[batch].shape) > INPUT_DROPOUT) / (1 - INPUT_DROPOUT)
        active = np.maximum(inputs @ hidden + hidden_bias, 0)
        error = (1 / (1 + np.exp(-(active @ output + bias))) - labels[batch]) / BATCH
        hidden_error = np.outer(error, output) * (active > 0)
        gradients = (
            inputs.T @ hidden_error + WEIGHT_DECAY * hidden,
            hidden_error.sum(axis=0),
            active.T @ error + WEIGHT_DECAY * output,
            error.sum(),
        )
        for parameter, gradient, (first, second) in zip(parameters, gradients, moments, strict=True):
            first += 0.1 * (gradient - first)
            second += 0.01 * (gradient**2 - second)
            parameter -= LEARNING_RATE * (1 - step / STEPS) * first / (np.sqrt(second) + 1e-8)
    # Fold the scaling of the inputs into the weights, and drop the units that the decay has emptied.
    units = np.column_stack([hidden_bias - (mean / spread) @ hidden, output, (hidden / spread[:, None]).T])
    return {"bias": round(float(bias[0]), 5), "units": units[abs(output) > IDLE_UNIT_WEIGHT].round(5).tolist()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("snapshots", type=Path)
    parser.add_argument("--hold-out", action="store_true", help="leave out a third of the sites")
    parser.add_argument("--out", type=Path, default=ROOT / "chromesearch" / "content" / "model.json")
    arguments = parser.parse_args()
    examples = []
    for row in corpus_rows(arguments.corpus):
        if not (arguments.hold_out and is_held_out(row["url"])):
            snapshot = json.loads((arguments.snapshots / f"{row['file']}.json").read_text(encoding="utf-8"))
            if example := make_example(snapshot["html"], row["url"], row["text"]):
                examples.append(example)
    arguments.out.write_text(json.dumps(train(examples), separators=(",", ":")) + "\n", encoding="utf-8")
    print(f"Trained on {len(examples)} pages: {arguments.out}")


if __name__ == "__main__":
    main()
