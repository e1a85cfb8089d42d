"""Chooses a country and language from the script that a query is written in."""

from __future__ import annotations

import re

from chromesearch.text.terms import STOP_WORDS

DEFAULT_MARKET = ("us", "en")

_HAN = re.compile(r"[\u3400-\u9fff]")
_CHINA = ("cn", "zh-CN")
# Each country's old character set holds the forms that it writes: 天气, 天氣 and 天気 are in one each.
_HAN_MARKETS = (("gb2312", _CHINA), ("big5", ("tw", "zh-TW")), ("shift_jis", ("jp", "ja")))

# The first match wins: Japanese and Korean also use Han, and Ukrainian and Persian add letters to a shared script.
_MARKETS = (
    (r"[\u3041-\u30fa\uff66-\uff9d]", ("jp", "ja")),
    (r"[\uac00-\ud7a3\u3131-\u318e]", ("kr", "ko")),
    (_HAN.pattern, _CHINA),
    (r"(?i)[іїєґ]", ("ua", "uk")),
    (r"[\u0400-\u04ff]{2}", ("ru", "ru")),
    (r"[ٹڈڑںے]", ("pk", "ur")),
    (r"[پچژگکی]", ("ir", "fa")),
    (r"[\u0621-\u064a]{2}", ("sa", "ar")),
    (r"[\u05d0-\u05ea]{2}", ("il", "he")),
    (r"[\u0e01-\u0e5b]{2}", ("th", "th")),
    (r"[\u0900-\u097f]{2}", ("in", "hi")),
    (r"[\u0980-\u09ff]{2}", ("bd", "bn")),
    (r"[\u0b80-\u0bff]{2}", ("in", "ta")),
    (r"[\u0386-\u03ce]{3}", ("gr", "el")),  # a letter or two is mathematics
    (r"(?i)[ơư\u1ea0-\u1ef9]", ("vn", "vi")),
)


def for_query(text: str) -> tuple[str, str]:
    """`(gl, hl)` for a query that names neither."""
    found = next((market for script, market in _MARKETS if re.search(script, text)), DEFAULT_MARKET)
    return _by_han(text) if found == _CHINA else found


def is_chinese(text: str) -> bool:
    return for_query(text)[1].startswith("zh")


def _by_han(text: str) -> tuple[str, str]:
    han = "".join(_HAN.findall(text))
    if _only_quotes(han, text):
        return DEFAULT_MARKET
    return next((market for codec, market in _HAN_MARKETS if b"?" not in han.encode(codec, "replace")), _CHINA)


def _only_quotes(han: str, text: str) -> bool:
    """As "what does 加油 mean" does. "react hooks 报错" is Chinese."""
    latin = re.findall(r"\b[a-z]+\b", text.lower())
    return bool(latin) and (len(han) == 1 or (len(latin) > len(han) and not STOP_WORDS.isdisjoint(latin)))
