"""Splits text in any language into terms that can be compared."""

from __future__ import annotations

import re
import unicodedata
from functools import cache

from Stemmer import Stemmer

# Scripts written without spaces, and Korean, whose particles stick to the word.
UNSPACED = r"\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7a3"
_INDIC = r"\u0900-\u0963\u0966-\u0dff"  # their vowel signs are not word characters to `re`
_RUN = re.compile(rf"([{UNSPACED}]+)|((?:[^\W_{UNSPACED}]+|[{_INDIC}])+)")
_ASCII_WORD = re.compile("[a-z0-9]+")
_UNSPACED_CHARACTER = re.compile(f"[{UNSPACED}]")
_MARKS = re.compile(r"[\u0300-\u036f\u05b0-\u05bd\u064b-\u0652]")  # accents, and Hebrew's and Arabic's vowels
_SCRIPT = re.compile(
    r"(?P<greek>[\u0370-\u03ff])|(?P<russian>[\u0400-\u04ff])|(?P<armenian>[\u0530-\u058f])"
    r"|(?P<arabic>[\u0600-\u06ff])|(?P<hindi>[\u0900-\u097f])|(?P<tamil>[\u0b80-\u0bff])"
)

STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        "a about an and are as at be by can did do does for from has have how i if in is it its me my not of on or "
        "should that the their there this to vs was we were what when where which who why will with you your "
        "also any been being could had he her his into many much s she so some such than them then these they those "
        "whom would",
    )
)


def words(text: str) -> list[str]:
    """Words without case or accents; unspaced scripts give overlapping pairs of characters."""
    return accented_words(unaccented(text))


def accented_words(text: str) -> list[str]:
    """The same with their accents, which a stemmer needs."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    found = []
    for unspaced, word in _RUN.findall(_MARKS.sub("", unicodedata.normalize("NFKC", text).casefold())):
        if word:
            found.append(word)
        else:
            found += [unspaced[index : index + 2] for index in range(max(1, len(unspaced) - 1))]
    return found


def unaccented(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFC", _MARKS.sub("", unicodedata.normalize("NFKD", text)))


def stem(word: str, language: str = "english") -> str:
    """Without its ending, so that "caches" and "caching" meet. `language` is for a word whose script names none."""
    script = _SCRIPT.match(word)
    return unaccented(_stemmer(script.lastgroup if script else language).stemWord(word))


def is_unspaced(word: str) -> bool:
    return _UNSPACED_CHARACTER.match(word) is not None


@cache
def _stemmer(language: str) -> Stemmer:
    return Stemmer(language, 0)  # with no cache of its own, since threads share it
