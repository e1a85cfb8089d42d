import pytest

from chromesearch.search.engines._dates import split_date


@pytest.mark.parametrize(
    "shown", ["Mar 4, 2025", "4 March 2025", "4. März 2025", "4 de mar. de 2025", "04.03.2025", "2025年3月4日"]
)
def test_a_full_date_becomes_iso(shown):
    assert split_date(f"{shown} · Text - more") == ("2025-03-04", "Text - more")


@pytest.mark.parametrize("shown", ["3 days ago", "vor 2 Tagen", "3 天之前", "3/4/2025"])
def test_an_age_or_an_ambiguous_date_stays_as_shown(shown):
    assert split_date(f"{shown} — Text") == (shown, "Text")


@pytest.mark.parametrize("snippet", ["Python 3 - a guide", "Feb 30, 2025 — no such day", "Windows 11 2024 - notes", ""])
def test_other_openings_stay_in_the_snippet(snippet):
    assert split_date(snippet) == (None, snippet)
