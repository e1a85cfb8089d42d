"""Splits text in any language into terms that can be compared."""

from __future__ import annotations

import re
import unicodedata

# Scripts written without spaces, and Korean, whose particles stick to the word.
_UNSPACED = r"\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7a3"
_INDIC = r"\u0900-\u0963\u0966-\u0dff"  # their vowel signs are not word characters to `re`
_RUN = re.compile(rf"([{_UNSPACED}]+)|((?:[^\W_{_UNSPACED}]|[{_INDIC}])+)")
_UNSPACED_CHARACTER = re.compile(f"[{_UNSPACED}]")
_ACCENTS = re.compile(r"[\u0300-\u036f]")
_ENDING = re.compile(r"(?<=[a-z]{3})(?:ies|ied|ing|es|ed|(?<!s)s|e|y)$")

STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        "a about an and are as at be by can did do does for from has have how i if in is it its me my not of on or "
        "should that the their there this to vs was we were what when where which who why will with you your",
    )
)


def words(text: str) -> list[str]:
    """Words without case or accents; unspaced scripts give overlapping pairs of characters."""
    folded = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()))
    found = []
    for unspaced, word in _RUN.findall(folded):
        if word:
            found.append(word)
        else:
            found += [unspaced[index : index + 2] for index in range(max(1, len(unspaced) - 1))]
    return found


def stem(word: str) -> str:
    """Without its English ending, so that "caches", "cached" and "caching" meet."""
    return _ENDING.sub("", word)


def is_unspaced(word: str) -> bool:
    return _UNSPACED_CHARACTER.match(word) is not None
