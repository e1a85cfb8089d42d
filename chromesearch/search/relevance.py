"""Notices well-formed hits that ignore the query, which is how Bing refuses without saying so.

A false alarm throws good results away, so every doubt counts in the hits' favour.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from difflib import get_close_matches
from urllib.parse import unquote

from chromesearch.search import links, market
from chromesearch.search.records import Hit
from chromesearch.text.terms import STOP_WORDS, is_unspaced, stem, words

FEWEST_HITS = 4  # fewer are too little evidence
MOST_STRAY_SHARE = 0.15  # of the hits; so many can touch a term by chance
MAJORITY = 0.6  # of the hits

# How many words after the first must go unanswered. Three can all be answered by synonyms: "honeywell c level
# management figures" rightly gives pages on its "executive team".
ENOUGH_WORDS = 4
ENOUGH_IF_FIRST_IS_MISSING_TOO = 3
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
    text = _FIELD.sub("", _OPERATOR.sub(" ", query_text))
    asked = list(dict.fromkeys(words(text)))
    if len(hits) < FEWEST_HITS or not asked or _ALTERNATIVES.search(text):
        return False
    # Numbers and stray letters turn up anywhere.
    rest = [word for word in asked[1:] if len(word) > 1 and not word.isdigit() and word not in STOP_WORDS]
    pages = [_Page(hit) for hit in hits]
    strays = 0
    for page in pages:
        touched = sum(map(page.mentions, rest))
        strays += bool(touched)
        if touched > len(rest) / 2 or strays > MOST_STRAY_SHARE * len(pages):
            return False
    unanswered = sum(0.5 if is_unspaced(word) else 1 for word in rest)  # overlapping pairs count each word twice
    return unanswered >= _words_needed(text, asked[0], pages)


class _Page:
    """The words that one hit shows."""

    def __init__(self, hit: Hit) -> None:
        self.title = hit.title
        self.text = f"{hit.title} {hit.snippet}"
        shown = words(self.text if links.is_wrapped(hit.url) else f"{self.text} {unquote(hit.url)}")
        self._words = set(shown)
        self._stems = set(map(stem, shown))
        self._run_together = "".join(shown)
        self._initials = "".join(word[0] for word in words(hit.title))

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
    if sum(_same_language(text, page.text) for page in pages) >= most:
        return ENOUGH_WORDS if echoing and first_word not in STOP_WORDS else ENOUGH_IF_FIRST_IS_MISSING_TOO
    # Hits in another language share no words with the query, except a name, which may well come first. English is
    # the exception: an engine has too many English pages to answer a long English query without any.
    return ENOUGH_WORDS if echoing >= most and text.isascii() else float("inf")


def _same_language(query: str, shown: str) -> bool:
    """As far as their letters tell."""
    return market.for_query(query) == market.for_query(shown) and (_has_accents(shown) or not _has_accents(query))


def _has_accents(text: str) -> bool:
    return any(character.isalpha() and not character.isascii() for character in text)
