"""Tells a text's language by its commonest words, and knows which words say little."""

from __future__ import annotations

from collections import Counter
from functools import cache

from stop_words import get_stop_words

from chromesearch.text.terms import STOP_WORDS, accented_words

# Those in Latin letters that have both a stemmer and a list of stop words.
_LANGUAGES = (
    "english", "catalan", "czech", "danish", "dutch", "finnish", "french", "german", "hungarian", "indonesian",
    "italian", "norwegian", "polish", "portuguese", "romanian", "spanish", "swedish", "turkish",
)  # fmt: skip
_IN_OTHER_SCRIPTS = ("arabic", "chinese", "greek", "hebrew", "hindi", "russian", "ukrainian")
_LEAST_SHARE = 0.08  # of the words; code and lists of names have fewer stop words in any language


def language_of(sample: str) -> str:
    """That of its words in Latin letters; English if they do not tell."""
    counts = Counter(word for word in accented_words(sample) if len(word) > 1)
    common = {language: sum(counts[word] for word in counts.keys() & _listed(language)) for language in _LANGUAGES}
    best = max(common, key=common.__getitem__)
    return best if common[best] >= _LEAST_SHARE * counts.total() else "english"


@cache
def stop_words_in(language: str) -> frozenset[str]:
    return _listed(language).union(*map(_listed, _IN_OTHER_SCRIPTS))


@cache
def _listed(language: str) -> frozenset[str]:
    # The library's English list has words that a manual is asked about, such as "index", "null" and "value".
    return STOP_WORDS if language == "english" else frozenset(get_stop_words(language))
