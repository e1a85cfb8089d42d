"""Chooses a country and language from the script that a query is written in."""

from __future__ import annotations

import re

DEFAULT_MARKET = ("us", "en")

# The first match wins: Japanese and Korean also use Han, and Ukrainian and Persian add letters to a shared script.
_MARKETS = (
    (r"[\u3041-\u30fa\uff66-\uff9d]", ("jp", "ja")),
    (r"[\uac00-\ud7a3\u3131-\u318e]", ("kr", "ko")),
    (r"[\u3400-\u9fff]", ("cn", "zh-CN")),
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
    return next((market for script, market in _MARKETS if re.search(script, text)), DEFAULT_MARKET)


def is_chinese(text: str) -> bool:
    return for_query(text)[1].startswith("zh")
