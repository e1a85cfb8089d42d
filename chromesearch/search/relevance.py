"""Notices well-formed hits that ignore the query, which is how Bing refuses without saying so.

A false alarm throws good results away, so every doubt counts in the hits' favour.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from difflib import get_close_matches
from itertools import pairwise
from urllib.parse import unquote

from chromesearch.search import links, market
from chromesearch.search.records import Hit
from chromesearch.text.terms import STOP_WORDS, is_unspaced, stem, words

FEWEST_HITS = 4  # fewer are too little evidence
MOST_STRAY_SHARE = 0.15  # of the hits; so many can touch a term by chance
MOST_DRIFTED_SHARE = 0.1
MAJORITY = 0.6  # of the hits

SHORTEST_RARE_WORD = 5
SHORT_WORD_WEIGHT = 0.25  # so one such as "git" still counts when most hits have it
FEWEST_IN_LOWER_CASE = 2  # hits that write a word so, which shows that it is no name

# How many words after the first must go unanswered. Three can all be answered by synonyms: "honeywell c level
# management figures" rightly gives pages on its "executive team".
ENOUGH_WORDS = 4
ENOUGH_IF_FIRST_IS_MISSING_TOO = 3
ENOUGH_IF_FIRST_IS_COMMON = 3
ENOUGH_IF_FIRST_IS_DEFINED = 2

TYPO_SIMILARITY = 0.8
SHORTEST_FUZZY_TERM = 5  # shorter words are all near each other, and inside longer ones
ACRONYM_LENGTHS = range(3, 6)

_OPERATOR = re.compile(r'(?<!\S)\(?(?:-"[^"]*"|-\S+|(?:site|filetype|ext|inurl|link|related|before|after|lang):\S+)')
_FIELD = re.compile(r"\b(?:all)?in(?:title|text|anchor):")
_ALTERNATIVES = re.compile(r"\sOR\s|\|")
_ABOUT_A_WORD = re.compile(r"(?i)\b(?:defin|mean|dictionar|synonym|translat|explain|explanation)|意思|用法|翻译|词典")


def unrelated(query_text: str, hits: Sequence[Hit]) -> bool:
    """Whether the hits answer no more than the query's first word."""
    text = _plain(query_text)
    asked = list(dict.fromkeys(words(text)))
    if len(hits) < FEWEST_HITS or not asked or _ALTERNATIVES.search(text):
        return False
    rest = _telling(asked[1:])
    pages = [_Page(hit) for hit in hits]
    weights = [page.weight_of(rest, asked) for page in pages]
    has_an_answer = max(weights) >= 1 and max(weights) > sum(map(_rarity, rest)) / 2
    if has_an_answer or _share(weights) > MOST_STRAY_SHARE:
        return False
    unanswered = sum(0.5 if is_unspaced(word) else 1 for word in rest)  # overlapping pairs count each word twice
    return unanswered >= _words_needed(text, asked[0], pages)


def drifted(query_text: str, earlier: Sequence[Hit], later: Sequence[Hit]) -> bool:
    """Whether a later page drops the words that the first one answered. That shows even for a short query."""
    asked = list(dict.fromkeys(words(_plain(query_text))))
    if len(later) < FEWEST_HITS:
        return False
    before, after = ([_Page(hit) for hit in hits] for hits in (earlier, later))
    return any(
        sum(any(map(page.mentions, terms)) for page in before) >= MAJORITY * len(before)
        and _share([page.weight_of(terms, asked) for page in after]) < MOST_DRIFTED_SHARE
        for terms in (_telling(asked), _telling(asked[1:]))
    )


def _plain(query_text: str) -> str:
    return _FIELD.sub("", _OPERATOR.sub(" ", query_text))


def _telling(asked: Sequence[str]) -> list[str]:
    """Numbers and stray letters turn up anywhere."""
    return [word for word in asked if len(word) > 1 and not word.isdigit() and word not in STOP_WORDS]


def _rarity(word: str) -> float:
    """In every language the short words are the frequent ones, and without its accents a syllable is several words."""
    return 1.0 if is_unspaced(word) or len(word) >= SHORTEST_RARE_WORD else SHORT_WORD_WEIGHT


def _share(weights: Sequence[float]) -> float:
    return sum(min(1.0, weight) for weight in weights) / len(weights)


class _Page:
    """The words that one hit shows."""

    def __init__(self, hit: Hit) -> None:
        self.title = hit.title
        self.text = f"{hit.title} {hit.snippet}"
        shown = words(self.text if links.is_wrapped(hit.url) else f"{self.text} {unquote(hit.url)}")
        self._words = set(shown)
        self._pairs = set(pairwise(shown))
        self._stems = set(map(stem, shown))
        self._run_together = "".join(shown)
        self._initials = "".join(word[0] for word in words(hit.title))

    def weight_of(self, terms: Sequence[str], asked: Sequence[str]) -> float:
        """Of those that it mentions. Two words in the query's order are rare, however short each is."""
        paired = {second for first, second in pairwise(asked) if (first, second) in self._pairs and _telling([first])}
        return sum(1.0 if term in paired else _rarity(term) for term in terms if self.mentions(term))

    def has_in_lower_case(self, term: str) -> bool:
        return any(word.islower() and words(word) == [term] for word in self.text.split() if word.isalpha())

    def mentions(self, term: str) -> bool:
        if stem(term) in self._stems or (len(term) in ACRONYM_LENGTHS and term in self._initials):
            return True
        if is_unspaced(term) or len(term) < SHORTEST_FUZZY_TERM:
            return False
        alike = [word for word in self._words if word[0] == term[0]]  # a typo seldom hits the first letter
        return term in self._run_together or bool(get_close_matches(term, alike, 1, TYPO_SIMILARITY))


def _words_needed(text: str, first_word: str, pages: Sequence[_Page]) -> float:
    most = MAJORITY * len(pages)
    echoing = sum(page.mentions(first_word) for page in pages)
    defining = sum(bool(_ABOUT_A_WORD.search(page.title)) for page in pages)
    if echoing >= most and defining >= most / 2 and not _ABOUT_A_WORD.search(text):
        return ENOUGH_IF_FIRST_IS_DEFINED
    is_same_language = sum(_same_language(text, page.text) for page in pages) >= most
    is_common = sum(page.has_in_lower_case(first_word) for page in pages) >= FEWEST_IN_LOWER_CASE
    if echoing >= most and is_common and (is_same_language or text.isascii()):
        return ENOUGH_IF_FIRST_IS_COMMON
    if is_same_language:
        return ENOUGH_WORDS if echoing and first_word not in STOP_WORDS else ENOUGH_IF_FIRST_IS_MISSING_TOO
    # Hits in another language share no words with the query, except a name, which may well come first. English is
    # the exception: an engine has too many English pages to answer a long English query without any.
    return ENOUGH_WORDS if echoing >= most and text.isascii() else float("inf")


def _same_language(query: str, shown: str) -> bool:
    """As far as their letters tell."""
    return market.for_query(query) == market.for_query(shown) and (_has_accents(shown) or not _has_accents(query))


def _has_accents(text: str) -> bool:
    return any(character.isalpha() and not character.isascii() for character in text)
