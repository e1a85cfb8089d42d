import re

import pytest

from chromesearch.search.engines import load_engine
from chromesearch.search.redact import for_bug_report
from tests.standins import serps


def test_account_and_town_go_everywhere_and_the_results_stay():
    page = serps.google(account="ada@mail.example", overview="<p>Hello Ada Example. Results for Sampleton</p>")
    redacted = for_bug_report(page)
    assert not re.search("ada@|Ada Example|Sampleton|12345", redacted)
    hits = load_engine("google").parse(redacted, "https://www.google.com/search").hits
    assert [hit.url for hit in hits] == [url for _, url, _ in serps.RESULTS]


def test_the_address_goes_from_a_captchas_text_and_form():
    page = serps.google_challenge()
    token = re.search('name="q" value="(.+?)"', page)[1]
    redacted = for_bug_report(page)
    assert serps.USER_IP not in redacted
    assert token not in redacted
    assert "captcha-form" in redacted


@pytest.mark.parametrize(
    ("markup", "secret"),
    [
        ("<p>IP address:2001:db8::7f.</p>", "db8"),
        ("<p>From 203.0.113.7.</p>", "113"),
        ('<a href="/x?ip=2001%3Adb8%3A%3A7">a</a>', "db8"),
        ('<a href="/x?next=%2Fy%3Fip%3D203.0.113.7">a</a>', "113"),
        ('<a href="/x?user=ada%40mail.example">a</a>', "ada"),
        ('<a href="/search?q=a&uule=w+CAIQICIG">a</a>', "CAIQ"),
        ('<a href="/sorry/index?q=EgTLAHEHGAAAAAAAAAAAAAAAAAAA">a</a>', "EgTL"),
        ('<div data-centre="52.52001,13.40495"></div>', "52001"),
    ],
)
def test_other_spellings_go_too(markup, secret):
    assert secret not in for_bug_report(markup)


def test_times_versions_and_code_stay():
    text = "At 10:42:07, version 3.11.2 of std::vector"
    assert text in for_bug_report(f"<p>{text}</p>")
