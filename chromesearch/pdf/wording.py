"""Cleans the characters of any document's text."""

from __future__ import annotations

import re
import unicodedata

_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u202a-\u202e\ud800-\uf8ff\ufeff\ufffe\uffff]")
_PRESENTATION_FORM = re.compile(r"[\ufb00-\ufdcf\ufe70-\ufefc\u2f00-\u2fd5]")  # ligatures, and radicals for hanzi
_ORDINAL = re.compile(r"st|nd|rd|th|e|er|re|ème|\W*")


def printable(text: str) -> str:
    """Without control characters, icon-font glyphs and halves of surrogate pairs, and with ligatures spelt out."""
    text = _UNPRINTABLE.sub("", text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore"))
    return _PRESENTATION_FORM.sub(lambda form: unicodedata.normalize("NFKC", form[0]), text)


def is_ordinal(raised: str) -> bool:
    """Or a symbol: either reads the same when it is not raised."""
    return _ORDINAL.fullmatch(raised) is not None
