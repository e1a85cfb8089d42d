"""Trains the model that tells a page's main content from the rest, or measures it on sites that it has not seen.

    python -m tools.train_content_model SNAPSHOTS CORPUS...
    python -m tools.train_content_model SNAPSHOTS CORPUS... --cross-validate

The first writes chromesearch/content/model.npz, which holds only weights. The second splits the sites of every corpus
into ten folds, reads each page with a model trained on the other nine, and prints mean F1.
Snapshots are kept in the folder SNAPSHOTS; empty it after a change to the snapshot script.
"""

from __future__ import annotations

import argparse
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import chromesearch.content
from chromesearch.content.blocks import Outline
from chromesearch.content.clutter import remove_clutter
from chromesearch.content.extract import extract, read_page
from chromesearch.content.features import describe
from chromesearch.content.metadata import read_metadata
from chromesearch.content.model import MODEL_FILE, Model
from chromesearch.content.survey import Array, Survey
from tools.content_corpus import Saved, read_corpus, take_snapshots
from tools.content_scores import CJK_OR_WORD, print_scores, runs_of

FOLDS = 10
# Several small networks are trained, and their votes are summed by one wide one.
NETWORKS = 8
UNITS = 48
STEPS = 4000
BATCH = 256
LEARNING_RATE = 0.005
# The corpus is small and its labels are noisy, so the weights are held back hard.
WEIGHT_DECAY = 0.003
INPUT_DROPOUT = 0.1
MIN_SPREAD = 0.05
# A block's weight grows with its words, less than in proportion, so that headings and labels count too.
WORD_WEIGHT_POWER = 0.7
# Each page weighs about the same, measured mostly by its content, as its F1 is.
CONTENT_WEIGHT = 0.8
# A page that shows less of its expected text than this would teach that content is furniture.
MIN_SHOWN_SHARE = 0.5
# The pages of a small set weigh more, so that its language and its kind of page are learnt too.
SET_BALANCE = 0.8
RUN_LENGTH = 4
CONTEXT_BLOCKS = 3
IDLE_UNIT_WEIGHT = 1e-2
# Smaller weights would decay into subnormal numbers, which are very slow.
LEAST_WEIGHT = 1e-7

Words = tuple[str, ...]


@dataclass
class Example:
    page: Saved
    rows: Array
    labels: Array
    weights: Array


def words_of(text: str) -> Words:
    return tuple(CJK_OR_WORD.findall(text.lower()))


def label_blocks(blocks: list[Words], expected: str) -> list[float]:
    """The share of each block's words that lie in a run of words that the expected text has too."""
    wanted = words_of(expected)
    runs, lines = set(runs_of(wanted, RUN_LENGTH)), set(map(words_of, expected.split("\n")))
    covered = [0] * sum(map(len, blocks))
    for start, run in enumerate(runs_of(tuple(word for block in blocks for word in block), RUN_LENGTH)):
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


def make_example(saved: Saved, snapshots: Path) -> Example | None:
    page = read_page(saved.snapshot(snapshots)["html"], saved.url)
    metadata = read_metadata(page)
    remove_clutter(page)
    outline = Outline(page.root)
    blocks = [words_of(block.text) for block in outline.blocks]
    labels, counts = np.array(label_blocks(blocks, saved.text)), np.array([len(block) for block in blocks])
    if not blocks or labels @ counts < MIN_SHOWN_SHARE * len(words_of(saved.text)):
        return None
    weights = (counts + 1.0) ** WORD_WEIGHT_POWER
    weights /= CONTENT_WEIGHT * (weights * labels).sum() + (1 - CONTENT_WEIGHT) * weights.sum()
    return Example(saved, np.arcsinh(describe(Survey(outline, page, metadata))), labels, weights)


def fit(rows: Array, labels: Array, chances: Array, seed: int) -> tuple[Array, ...]:
    """Adam on the cross-entropy, with blocks drawn by their chances."""
    random = np.random.default_rng(seed)
    hidden = random.normal(0, 0.05, (rows.shape[1], UNITS)).astype(np.float32)
    output = random.normal(0, 0.1, UNITS).astype(np.float32)
    hidden_bias, bias = np.zeros(UNITS, np.float32), np.zeros(1, np.float32)
    parameters = (hidden, hidden_bias, output, bias)
    moments = [(np.zeros_like(parameter), np.zeros_like(parameter)) for parameter in parameters]
    for step, batch in enumerate(random.choice(len(labels), (STEPS, BATCH), p=chances)):
        inputs = rows[batch] * (random.random((BATCH, rows.shape[1]), np.float32) > INPUT_DROPOUT) / (1 - INPUT_DROPOUT)
        active = np.maximum(inputs @ hidden + hidden_bias, 0)
        error = ((1 + np.tanh((active @ output + bias) / 2)) / 2 - labels[batch]) / BATCH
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
            parameter[abs(parameter) < LEAST_WEIGHT] = LEAST_WEIGHT
    return parameters


def train(examples: list[Example]) -> Model:
    rows = np.vstack([example.rows for example in examples])
    labels = np.concatenate([example.labels for example in examples], dtype=np.float32)
    counts = Counter(example.page.set for example in examples)
    weights = np.concatenate([example.weights / counts[example.page.set] ** SET_BALANCE for example in examples])
    mean, spread = rows.mean(axis=0), rows.std(axis=0) + MIN_SPREAD
    rows = (rows - mean) / spread
    networks = [fit(rows, labels, weights / weights.sum(), seed) for seed in range(NETWORKS)]
    hidden, hidden_bias, output, bias = map(np.hstack, zip(*networks, strict=True))
    # Fold the scaling of the inputs into the weights, and drop the units that the decay has emptied.
    used = abs(output) > IDLE_UNIT_WEIGHT
    hidden, hidden_bias = hidden[:, used], hidden_bias[used]
    scaled = np.ascontiguousarray(hidden / spread[:, None])
    return Model(scaled, hidden_bias - (mean / spread) @ hidden, output[used] / NETWORKS, bias.mean(keepdims=True))


def cross_validate(pages: list[Saved], examples: list[Example], snapshots: Path) -> dict[Saved, str]:
    """Each page's text, from a model that has seen no page of its site."""
    texts = {}
    for fold in range(FOLDS):
        model = train([example for example in examples if example.page.fold(FOLDS) != fold])
        for page in pages:
            if page.fold(FOLDS) == fold:
                texts[page] = extract(page.snapshot(snapshots)["html"], page.url, model=model).text
    return texts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("snapshots", type=Path)
    parser.add_argument("corpora", type=Path, nargs="+", metavar="corpus")
    parser.add_argument("--cross-validate", action="store_true", help="print held-out F1, and write no model")
    arguments = parser.parse_args()
    corpora = {folder: read_corpus(folder) for folder in arguments.corpora}
    pages = [page for corpus in corpora.values() for page in corpus]
    take_snapshots(pages, arguments.snapshots)
    examples = [example for page in pages if (example := make_example(page, arguments.snapshots))]
    if arguments.cross_validate:
        texts = cross_validate(pages, examples, arguments.snapshots)
        for folder, corpus in corpora.items():
            print(folder)
            print_scores({page: texts[page] for page in corpus})
    else:
        path = Path(chromesearch.content.__file__).with_name(MODEL_FILE)
        np.savez_compressed(path, **vars(train(examples)))
        print(f"Trained on {len(examples)} pages: {path}")


if __name__ == "__main__":
    main()
