"""How likely each of a page's links is to lead to what is wanted."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from chromesearch.read.document import Document
from chromesearch.text.syntax import LINK
from chromesearch.text.terms import STOP_WORDS, stem, words

_AROUND_CHARS = 200
_AROUND_WEIGHT = 0.6  # of a word beside the link, against one in it
_SOURCE_WEIGHT = 0.25  # of how well the page that links matches
_HUB_PROMISE = 0.3
_HUB = re.compile(
    r"(?i)\b(?:contents|index|reference|site ?map|all pages|documentation|docs|manual|guide|api)\b|目录|索引"
)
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


class Question:
    def __init__(self, text: str) -> None:
        asked = words(text)
        self._terms = {_stem(word) for word in [word for word in asked if word not in STOP_WORDS] or asked}
        self._holders: Counter[str] = Counter()  # of each term, among the links and lines seen
        self._seen = 0

    def leads(self, document: Document) -> list[Lead]:
        links = [*_links_in(document.text), *((url, label, "") for label, url in document.links)]
        if document.next_page:
            links.append((document.next_page, "", ""))
        weighed = [(self._terms_in(f"{label} {_wording(url)}"), self._terms_in(around)) for url, label, around in links]
        self._count(inside | around for inside, around in weighed)
        source = _SOURCE_WEIGHT * self._share(self._terms_in(document.title or ""))
        leads = []
        for (url, label, _), (inside, around) in zip(links, weighed, strict=True):
            share = self._share(inside) + _AROUND_WEIGHT * self._share(around - inside)
            is_hub = len(label) < 40 and _HUB.search(label)
            leads.append(Lead(url, label, share + source + _HUB_PROMISE * bool(is_hub), url == document.next_page))
        return leads

    def promise_of(self, url: str, wording: str) -> float:
        return self._share(self._terms_in(f"{wording} {_wording(url)}"))

    def answered_by(self, document: Document) -> float:
        """How much of the question the page's best paragraph holds, with the heading above it: from 0 to 1."""
        heading, paragraphs = set[str](), []
        for block in document.text.split("\n\n"):
            if block.startswith("#"):
                heading = self._terms_in(LINK.sub(r"\1", block))
            elif not is_list_of_links(block):
                paragraphs += [heading | self._terms_in(line) for line in LINK.sub(r"\1", block).split("\n|")]
        return max(map(self._share, paragraphs), default=0)

    def _count(self, found: Iterable[set[str]]) -> None:
        for terms in found:
            self._holders.update(terms)
            self._seen += 1

    def _terms_in(self, text: str) -> set[str]:
        return self._terms.intersection(map(_stem, words(text)))

    def _share(self, terms: set[str]) -> float:
        """Of the question, with its rare words counting for more."""

        def rarity(term: str) -> float:
            return math.log(1 + (self._seen + 1) / (self._holders[term] + 5))

        return sum(map(rarity, terms)) / sum(map(rarity, self._terms)) if terms else 0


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
