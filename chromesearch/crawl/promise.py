"""How likely each of a page's links is to lead to what is wanted."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

import numpy as np

from chromesearch.read.document import Document
from chromesearch.text.meaning import Numbers, likeness, rarity, vectors_of
from chromesearch.text.question import Question, symbol_pattern
from chromesearch.text.syntax import LINK
from chromesearch.text.terms import STOP_WORDS, stem, words

_AROUND_CHARS = 200
_AROUND_WEIGHT = 0.6  # of a word beside the link, against one in it
_SOURCE_WEIGHT = 0.25  # of how well the page that links matches
_OTHER_LINKS_WEIGHT = 0.3  # of what all the links to a page say together
_HUB_PROMISE = 0.9  # an index says what every other page is about
_SECTION_PROMISE = 0.3
_SYMBOL_WEIGHT = 2
_HUB = re.compile(
    r"(?i)\W*(?:(?:(?:complete|full|general|global|module) )*index(?: on one page)?|(?:(?:\w+ )?table of )?contents"
    r"|site ?map|all pages|目录|索引)\W*(?:\(.*\))?"
)
_SECTION = re.compile(r"(?i)(?:\w+ )?(?:reference|documentation|docs|manual|guides?|api|faq|help)|文档|手册|指南")
_TARGET = re.compile(r"\]\((\S+)\)$")

_stem = lru_cache(50_000)(stem)


class Lead(NamedTuple):
    url: str
    label: str
    promise: float
    is_next: bool = False


def in_reading_order(document: Document, turn: int) -> Iterator[Lead]:
    """The next page, then the links of the text, then the navigation's. `turn` counts the pages read."""
    if document.next_page:
        yield Lead(document.next_page, "", 2 + turn, is_next=True)
    yield from (Lead(url, label, 1) for url, label, _ in _links_in(document.text))
    yield from (Lead(url, label, 0) for label, url in document.links)


class Scent:
    """A text's match is a number for each of a question's words and symbols: 1 for it, and less for a related one."""

    def __init__(self, text: str) -> None:
        asked = Question(text, "english")
        self._terms = list(asked.words) or [text]
        self._vectors = vectors_of(self._terms)
        self._symbols = list(map(symbol_pattern, asked.symbols))
        self._rarity = np.append(rarity(self._terms), [_SYMBOL_WEIGHT] * len(self._symbols))
        self._holders = np.zeros(len(self._rarity))  # among the links seen
        self._seen = 0
        self._match_of_word = lru_cache(100_000)(self._likeness)

    def leads(self, document: Document, is_first: bool) -> list[Lead]:
        links = [*_links_in(document.text), *((url, label, "") for label, url in document.links)]
        links += [(document.next_page, "", "")] if document.next_page else []
        matches = [
            np.maximum(self._match(f"{label} {_wording(url)}"), _AROUND_WEIGHT * self._match(around))
            for url, label, around in links
        ]
        self._holders += sum(match >= _AROUND_WEIGHT for match in matches)
        self._seen += len(matches)
        together: dict[str, Numbers] = {}
        for (url, _, _), match in zip(links, matches, strict=True):
            page = url.partition("#")[0]
            together[page] = np.maximum(together.get(page, match), match)
        weights, source = self._weights(), _SOURCE_WEIGHT * self._match(document.title or "")
        leads = []
        for (url, label, _), match in zip(links, matches, strict=True):
            share = (match + source + _OTHER_LINKS_WEIGHT * together[url.partition("#")[0]]) @ weights
            share += _HUB_PROMISE * bool("#" not in url and _HUB.fullmatch(label))
            share += _SECTION_PROMISE * bool(is_first and _SECTION.fullmatch(label))
            leads.append(Lead(url, label, float(share), url == document.next_page))
        return leads

    def promise_of(self, url: str, wording: str) -> float:
        return float(self._match(f"{wording} {_wording(url)}") @ self._weights())

    def answered_by(self, document: Document) -> float:
        """How much of the question the page's best paragraph or row holds, with the heading above it: up to 1."""
        heading, best, weights = self._match(""), 0.0, self._weights()
        for block in document.text.split("\n\n"):
            if block.startswith("#"):
                heading = self._match(LINK.sub(r"\1", block))
            elif not is_list_of_links(block):
                rows = LINK.sub(r"\1", block).split("\n|")
                best = max(best, *(float((np.maximum(heading, self._match(row)) > 0.9) @ weights) for row in rows))
        return best

    def _likeness(self, word: str) -> Numbers:
        root = _stem(word)
        alike = likeness(vectors_of([root]), self._vectors)[0] * (word not in STOP_WORDS)
        match: Numbers = np.maximum(alike, [root == term for term in self._terms])
        return match

    def _match(self, text: str) -> Numbers:
        of_words = np.max([self._match_of_word(word) for word in {"", *words(text)}], axis=0)
        match: Numbers = np.append(of_words, [bool(symbol.search(text)) for symbol in self._symbols])
        return match

    def _weights(self) -> Numbers:
        """They add up to 1. A word that is rare on the site and in English counts for more."""
        rare = np.log(1 + (self._seen + 1) / (self._holders + 5)) * self._rarity
        weights: Numbers = rare / rare.sum()
        return weights


def is_list_of_links(text: str) -> bool:
    """Such as a table of contents, which names every subject and answers nothing."""
    links = LINK.findall(text)
    return len(links) >= 3 and sum(map(len, links)) > 0.4 * len(re.sub(r"\s+", " ", LINK.sub(r"\1", text)))


def _links_in(markdown: str) -> Iterator[tuple[str, str, str]]:
    """Each link's address and label, and the words of its line and of the list items that it stands under."""
    above: list[tuple[int, str]] = []
    for line in filter(str.strip, markdown.splitlines()):
        depth = len(line) - len(line.lstrip())
        above = [(level, text) for level, text in above if level < depth]
        for link in LINK.finditer(line):
            if not link[0].startswith("!") and (target := _TARGET.search(link[0])):
                before, after = LINK.sub(" ", line[: link.start()]), LINK.sub(" ", line[link.end() :])
                around = [*(text for _, text in above), before[-_AROUND_CHARS // 2 :], after[: _AROUND_CHARS // 2]]
                yield target[1], link[1], " ".join(around)
        above.append((depth, LINK.sub(r"\1", line)[:_AROUND_CHARS]))


def _wording(url: str) -> str:
    try:
        parts = urlsplit(url)
    except ValueError:
        return ""
    return unquote(" ".join((parts.path, parts.query, parts.fragment)))
