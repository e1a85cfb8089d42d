"""Scores pieces of text as answers to a question. docs/passages.md describes the signals."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chromesearch.text import meaning
from chromesearch.text.meaning import Numbers
from chromesearch.text.question import Question, symbol_pattern, terms_in
from chromesearch.text.terms import is_unspaced, stem

SATURATION = 2.0  # BM25's k1
LENGTH_WEIGHT = 0.75  # BM25's b
CLOSE = 0.5  # a likeness at which one word can stand for another
FAINT = 0.15  # of the best match
PARAGRAPH_STEP = 1.5  # points
_AT_MOST_ALIKE = 0.99  # only a word itself is 1


class Candidate(NamedTuple):
    text: str
    label: str
    title: str  # its document's
    opens_section: bool
    opens_paragraph: bool
    follows_on: bool  # from the candidate before it


class Scores(NamedTuple):
    points: Numbers  # each makes a candidate about e times as likely to answer; none if nothing ties it to the question
    closeness: Numbers  # of its likest word to one of the question's


def scores(candidates: Sequence[Candidate], question: Question, bias: Numbers | float = 1.0) -> Scores:
    """`bias` is how many times commoner each term is in the candidates than in the texts that they come from."""
    texts, labels, titles, opens_section, opens_paragraph, follows_on = zip(*candidates, strict=True)
    body, label, title = (_Counts(column, question) for column in (texts, labels, titles))
    held, follows, shape = np.maximum(body.best, label.best), np.array(follows_on), question.answer_shape
    weights = rarity_among(body.best.sum(axis=0) / bias, len(texts)) * body.rarity
    match = _scaled(saturated(body.total + label.best, body.lengths) @ weights)
    neighbours = np.roll(match, 1) * follows + np.roll(match * follows, -1)
    points = (
        3.5 * match
        + 1.5 * _scaled(held @ weights)
        + 2.0 * label.best @ weights / weights.sum()
        + 1.5 * title.best @ weights / weights.sum()
        + 0.3 * _scaled(body.phrases() + label.phrases())
        + 2.0 * meaning.cosines(body.gists + label.gists, body.asked_gist)
        + 0.3 * neighbours
        + 0.8 * np.array(opens_section)
        + 0.5 * np.array(opens_paragraph)
        + 0.25 * np.log([len(text) + 20 for text in texts])
        + 2.0 * np.array([bool(shape and shape.search(text)) for text in texts])
    )
    points = _with_paragraphs(points * (match + neighbours >= FAINT), follows & ~np.array(opens_paragraph))
    return Scores(points, held.max(axis=1))


def _with_paragraphs(points: Numbers, runs_on: NDArray[np.bool_]) -> Numbers:
    """The rest of a good piece's paragraph is nearly as good, since an answer runs on without repeating its words."""
    beside = np.maximum(np.roll(points, 1) * runs_on, np.roll(points * runs_on, -1))
    raised: Numbers = np.maximum(points, beside - PARAGRAPH_STEP)
    return raised


def rarity_among(holders: Numbers, count: int) -> Numbers:
    rarity: Numbers = np.log(1 + (np.maximum(count - holders, 0) + 0.5) / (holders + 0.5))
    return rarity


def saturated(counts: Numbers, lengths: Numbers) -> Numbers:
    damping = SATURATION * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * lengths / lengths.mean())
    shares: Numbers = counts / (counts + damping[:, None])
    return shares


def _scaled(values: Numbers) -> Numbers:
    scaled: Numbers = values / (values.max() or 1)
    return scaled


class _Counts:
    """How each text holds each of the question's terms: a row for a text, and a column for a word or a symbol."""

    def __init__(self, texts: Sequence[str], question: Question) -> None:
        self._question = question
        distinct = {text: row for row, text in enumerate(dict.fromkeys(texts))}
        self._rows = [distinct[text] for text in texts]
        split = [["", *terms_in(text)] for text in distinct]  # the empty word keeps every row from being empty
        forms = {word: stem(word, question.language) for word in dict.fromkeys(chain.from_iterable(split))}
        self._places = {root: place for place, root in enumerate(dict.fromkeys(forms.values()))}
        by_form = {word: self._places[root] for word, root in forms.items()}
        self._words = np.array([by_form[word] for word in chain.from_iterable(split)])
        lengths = np.array([len(words) for words in split])
        self._starts = lengths.cumsum() - lengths
        stems, asked = list(self._places), list(question.words)
        vectors, asked_vectors = meaning.vectors_of(stems), meaning.vectors_of(asked) * (question.language == "english")
        vectors[[by_form[word] for word in by_form.keys() & question.stop_words]] = 0
        alike = self._with_same_words(meaning.likeness(vectors, asked_vectors) * _AT_MOST_ALIKE)[self._words]
        literal = self._literal_counts(list(distinct))
        self.lengths = lengths[self._rows]
        self.total = np.hstack([np.add.reduceat(alike, self._starts), literal])[self._rows]
        self.best = np.hstack([np.maximum.reduceat(alike, self._starts), np.minimum(literal, 1)])[self._rows]
        self.rarity = np.concatenate([meaning.rarity(asked), np.ones(len(question.symbols))])
        self.asked_gist = meaning.rarity(asked) @ asked_vectors
        vectors *= meaning.rarity(stems)[:, None]
        self.gists = np.array([vectors[np.unique(one)].sum(axis=0) for one in np.split(self._words, self._starts[1:])])
        self.gists = self.gists[self._rows]

    def phrases(self) -> Numbers:
        """How many of the question's pairs of words each text has side by side."""
        found = np.zeros(len(self._starts), np.float32)
        for first, second in set(self._question.pairs):
            if first in self._places and second in self._places:
                is_here = (self._words == self._places[first]) & (np.roll(self._words, -1) == self._places[second])
                found += np.maximum.reduceat(is_here, self._starts)
        return found[self._rows]

    def _with_same_words(self, alike: Numbers) -> Numbers:
        for column, root in enumerate(self._question.words):
            if len(root) == 1 and is_unspaced(root):  # texts are split into pairs
                alike[:, column] = [root in pair for pair in self._places]
            elif root in self._places:
                alike[self._places[root], column] = 1
        return alike

    def _literal_counts(self, texts: Sequence[str]) -> Numbers:
        patterns = list(map(symbol_pattern, self._question.symbols))
        unescaped = (text.replace("\\|", "|") for text in texts)
        counts = [[len(pattern.findall(text)) for pattern in patterns] for text in unescaped]
        return np.array(counts, np.float32).reshape(len(texts), len(patterns))
