"""Picks the passages that answer a question, within one budget for several documents."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from chromesearch.text.outline import outline
from chromesearch.text.syntax import LINK, fenced_spans
from chromesearch.text.terms import STOP_WORDS, is_unspaced, stem, words
from chromesearch.text.window import best_end, cut

PASSAGE_CHARS = 900  # a paragraph or two: enough to stand alone
SATURATION = 1.2  # BM25's k1
LENGTH_WEIGHT = 0.5  # BM25's b; low, since passages are of similar size
HEADING_WEIGHT = 2  # a term in a heading above a passage counts as this many in it
NEIGHBOUR_SHARE = 0.25  # an answer often runs on into the next passage without repeating the question's words
WEAKEST_SHARE = 0.1  # of the best score; anything under it is padding
SAME_DOCUMENT_DECAY = 0.9  # so that one long document does not crowd out the others
STRONGEST_DECAY = 0.5

_BLANK_LINE = re.compile(r"\n[ \t]*\n+")


class Passage(NamedTuple):
    offset: int
    text: str


@dataclass
class _Candidate:
    document: int
    span: range
    section: int  # the offset at which its section starts
    counts: Counter[str]  # of the question's terms
    score: float = 0.0


def best_passages(texts: Sequence[str], question: str, budget: int) -> list[list[Passage]]:
    """Each document's passages in page order, `budget` characters (0 for no limit) between them all.

    If everything fits, that is everything; if nothing matches, the openings. Passages that touch are joined.
    """
    if budget <= 0 or sum(map(len, texts)) <= budget:
        return [[Passage(0, text)] if text else [] for text in texts]
    terms = _Terms(question)
    size = min(PASSAGE_CHARS, budget)
    candidates = [candidate for index, text in enumerate(texts) for candidate in _candidates(index, text, terms, size)]
    if not any(candidate.counts for candidate in candidates):
        return _openings(texts, budget)
    _score(candidates)
    chosen: list[list[range]] = [[] for _ in texts]
    seen: set[str] = set()
    for candidate in _best_first(candidates):
        wording = texts[candidate.document][candidate.span.start : candidate.span.stop].strip()
        if len(candidate.span) <= budget and wording not in seen:
            seen.add(wording)
            budget -= len(candidate.span)
            chosen[candidate.document].append(candidate.span)
    return [_joined(text, spans) for text, spans in zip(texts, chosen, strict=True)]


def matches(text: str, question: str) -> bool:
    """Whether any term of the question is in the text. Where none is, `best_passages` can only give the opening."""
    return bool(_Terms(question).count(text))


class _Terms:
    """The terms of a question."""

    def __init__(self, question: str) -> None:
        asked = words(question)
        self._wanted = {stem(word) for word in [word for word in asked if word not in STOP_WORDS] or asked}
        # Texts are split into pairs, so a lone Chinese character is looked for directly.
        self._characters = [term for term in self._wanted if len(term) == 1 and is_unspaced(term)]
        self._stem = cache(stem)

    def count(self, markdown: str) -> Counter[str]:
        text = LINK.sub(r"\1", markdown)
        found = Counter(term for term in map(self._stem, words(text)) if term in self._wanted)
        return found | Counter({character: text.count(character) for character in self._characters})


def _candidates(document: int, text: str, terms: _Terms, size: int) -> Iterator[_Candidate]:
    headings = {heading.offset: heading for heading in outline(text)}
    above: dict[int, Counter[str]] = {}  # by level
    for start, stop in pairwise(sorted({0, *headings, len(text)})):
        if heading := headings.get(start):
            above = {level: counts for level, counts in above.items() if level < heading.level}
            above[heading.level] = terms.count(heading.title)
        context = Counter(dict.fromkeys((term for counts in above.values() for term in counts), HEADING_WEIGHT))
        section = text[start:stop]
        for first, last in pairwise(_passage_edges(section, size)):
            counts = terms.count(section[first:last]) + context
            yield _Candidate(document, range(start + first, start + last), start, counts)


def _passage_edges(section: str, size: int) -> Iterator[int]:
    """Whole blocks are grouped up to `size`; only a block that is longer by itself is split."""
    start = previous = 0
    yield start
    for end in _block_ends(section):
        if end - start > size and previous > start and not _is_lone_heading(section[start:previous]):
            start = previous
            yield start
        while end - start > size:
            start = best_end(section, start, start + size)
            yield start
        previous = end
    yield len(section)


def _is_lone_heading(block: str) -> bool:
    return block.startswith("#") and "\n" not in block.strip()


def _block_ends(section: str) -> Iterator[int]:
    start = 0
    for fence in [*fenced_spans(section), range(len(section), len(section))]:
        yield from (blank.end() for blank in _BLANK_LINE.finditer(section, start, fence.start))
        start = fence.stop
    yield len(section)


def _score(candidates: Sequence[_Candidate]) -> None:
    holders = Counter(term for candidate in candidates for term in candidate.counts)
    rarity = {term: math.log(1 + (len(candidates) - count + 0.5) / (count + 0.5)) for term, count in holders.items()}
    usual_length = sum(len(candidate.span) for candidate in candidates) / len(candidates)
    for candidate in candidates:
        damping = SATURATION * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * len(candidate.span) / usual_length)
        candidate.score = sum(rarity[term] * count / (count + damping) for term, count in candidate.counts.items())
    for (before, its_score), (after, _) in pairwise([(candidate, candidate.score) for candidate in candidates]):
        if (before.document, before.section) == (after.document, after.section):
            after.score = max(after.score, its_score * NEIGHBOUR_SHARE)


def _best_first(candidates: Sequence[_Candidate]) -> list[_Candidate]:
    weakest = WEAKEST_SHARE * max(candidate.score for candidate in candidates)
    taken: Counter[int] = Counter()
    ranked = []
    for candidate in sorted(candidates, key=lambda candidate: -candidate.score):
        if candidate.score >= weakest:
            decay = max(STRONGEST_DECAY, SAME_DOCUMENT_DECAY ** taken[candidate.document])
            ranked.append((candidate.score * decay, candidate))
            taken[candidate.document] += 1
    return [candidate for _, candidate in sorted(ranked, key=lambda pair: -pair[0])]


def _joined(text: str, spans: Sequence[range]) -> list[Passage]:
    joined: list[range] = []
    for span in sorted(spans, key=lambda span: span.start):
        start = joined.pop().start if joined and joined[-1].stop == span.start else span.start
        joined.append(range(start, span.stop))
    return [Passage(span.start, text[span.start : span.stop]) for span in joined]


def _openings(texts: Sequence[str], budget: int) -> list[list[Passage]]:
    """An even share each; what a short document leaves goes to the longer ones."""
    openings: list[list[Passage]] = [[] for _ in texts]
    for served, index in enumerate(sorted(range(len(texts)), key=lambda index: len(texts[index]))):
        share = budget // (len(texts) - served)
        if share and texts[index]:
            opening = cut(texts[index], 0, share).text
            openings[index].append(Passage(0, opening))
            budget -= len(opening)
    return openings
