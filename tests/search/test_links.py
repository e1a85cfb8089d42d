from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chromesearch.search import links
from chromesearch.urls import host_of
from tests.standins import serps

GOOGLE = links.GOOGLE_ORIGIN
WRAPPERS = [serps.bing_wrapped, serps.duckduckgo_wrapped, lambda url: f"/url?sa=t&url={quote(url, safe='')}"]
seeded = settings(derandomize=True, deadline=None, database=None)


@seeded
@given(st.text("ab/%25+&=?é字", max_size=20), st.sampled_from(WRAPPERS))
def test_a_wrapped_link_is_decoded_exactly_once(path, wrap):
    target = f"https://a.example/{path}"
    assert links.destination(wrap(target), GOOGLE) == target


@pytest.mark.parametrize(
    "href",
    [
        None,
        "#",
        "javascript:go()",
        "http://[bad",
        "/url?q=file:///x",
        "https://www.bing.com/ck/a?u=a1%FF",
        "mailto:a@b",
    ],
)
def test_only_web_links_come_out(href):
    assert links.destination(href, GOOGLE) is None


def test_another_sites_lookalike_is_not_unwrapped():
    url = "https://a.example/url?q=https://b.example/"
    assert links.destination(url, GOOGLE) == url
    assert not links.is_wrapped("https://google.com.a.example/goto?url=x")
    assert links.is_wrapped(links.destination("/goto?url=x", GOOGLE))


@pytest.mark.parametrize(
    ("url", "tidy"),
    [
        ("https://a.example/?utm_source=x&id=a%20b&srsltid=y", "https://a.example/?id=a%20b"),
        ("https://a.example/p?gclid=1#:~:text=word", "https://a.example/p"),
        ("https://a.example/p#part:~:text=word", "https://a.example/p#part"),
        ("https://a.example/p?ref=main&&b", "https://a.example/p?ref=main&&b"),
    ],
)
def test_clean_removes_tracking_and_nothing_else(url, tidy):
    assert links.clean(url) == tidy


def test_spellings_of_one_page_share_a_key():
    spellings = ["https://a.example/é~/?x=1&y=2", "http://WWW.a.example:80/%c3%a9%7E?y=2&utm_term=z&x=1#top"]
    assert len(set(map(links.canonical, spellings))) == 1


def test_different_pages_have_different_keys():
    ends = ["/a", "/A", "/a/b", "/a%2Fb", "/a?id=1", "/a?id=2", ":8080/a", "/#/one", "/#/two", "/?a=1&a=2", "/?a=2&a=1"]
    assert len({links.canonical(f"https://a.example{end}") for end in ends}) == len(ends)


@pytest.mark.parametrize(
    ("site", "expected"),
    [
        ("python.org", True),
        ("https://www.Python.org/", True),
        (".org", True),
        ("docs.python.org/3", True),
        ("thon.org", False),
        ("python.org/3/lib", False),
        ("", False),
    ],
)
def test_on_site(site, expected):
    assert links.on_site("https://docs.python.org/3/library/", site) is expected


@seeded
@given(st.sampled_from(["", "https://", "//", "https://a.example/", "/url?q="]), st.text() | st.text("[]:/?#%@.a1"))
def test_any_text_is_safe_and_cleaning_settles(start, rest):
    url = links.destination(start + rest, GOOGLE)
    assert url is None or (host_of(url) and links.canonical(url) == links.canonical(links.clean(url)))
    assert links.clean(links.clean(start + rest)) == links.clean(start + rest)
