"""Dates as engines print them in front of a snippet."""

from __future__ import annotations

import re
from datetime import date

from chromesearch.text.terms import words

# How each month starts in English, German, French, Spanish, Portuguese, Italian and Dutch, without accents.
_MONTHS = (
    "jan|ene|gen", "feb|fev", "mar|mrt|mrz", "apr|avr|abr", "may|mai|mag|mei", "jun|juin|giu",
    "jul|juil|lug", "aug|aou|ago", "sep|set", "oct|okt|out|ott", "nov", "dec|dez|dic",
)  # fmt: skip
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_DAY = r"(?P<day>\d\d?)"
_NAMED_MONTH = r"(?P<month>[^\W\d]{3,10})\.?"
_FORMATS = tuple(
    re.compile(pattern)
    for pattern in (
        rf"{_YEAR} ?[-/.年년] ?(?P<month>\d\d?) ?[-/.月월] ?{_DAY}(?:[日일.]|[T ][\d:.+Z-]+)?",
        rf"{_DAY}\. ?(?P<month>\d\d?)\. ?{_YEAR}",
        rf"{_DAY} thg (?P<month>\d\d?), {_YEAR}",
        rf"{_NAMED_MONTH} {_DAY},? {_YEAR}",
        rf"{_DAY}\.?[ -](?:de )?{_NAMED_MONTH},?[ -](?:de )?{_YEAR}",
    )
)
# Ages need a clock, and 3/4/2025 a country, so these stay as shown.
_OTHER_DATE = re.compile(
    r"\d+ \w+ (?:ago|fa|geleden|trước|назад|temu|önce)|(?:vor|hace|há|il y a|قبل) \d+ \w+|\d+ ?\w{1,3} ?[之以]?[前전]"
    r"|\d\d?/\d\d?/\d{4}|\d\d?\.? [^\W\d]+\.? (?:19|20)\d\d(?: г\.)?"
    r"|\d\d?月\d\d?日|[今昨前]天(?: ?\d\d?:\d\d)?",
    re.IGNORECASE,
)
_PREFIX = re.compile(r"(.{3,32}?)(?: ?— ?| [–·-](?: |$))")


def read_date(shown: str) -> str | None:
    """The ISO date if it can be known, `shown` if that is some other kind of date, else None."""
    for match in filter(None, (pattern.fullmatch(shown) for pattern in _FORMATS)):
        try:
            return date(int(match["year"]), _month_number(match["month"]), int(match["day"])).isoformat()
        except ValueError:
            continue
    return shown if _OTHER_DATE.fullmatch(shown) else None


def split_date(snippet: str) -> tuple[str | None, str]:
    """The date that opens a snippet, and the rest."""
    prefix = _PREFIX.match(snippet)
    found = read_date(prefix[1]) if prefix else None
    return (found, snippet[prefix.end() :]) if prefix and found else (None, snippet)


def _month_number(month: str) -> int:
    if month.isdigit():
        return int(month)
    return next((number for number, start in enumerate(_MONTHS, 1) if re.match(start, "".join(words(month)))), 0)
