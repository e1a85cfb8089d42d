"""What holds for every engine. A new one fails here until `serps` has pages under its name."""

import re
import subprocess
import sys
from urllib.parse import parse_qs, urlsplit

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chromesearch.outcomes import Problem
from chromesearch.search.engines import NAMES, load_engine, news_engines
from chromesearch.search.records import Loosening, PageKind, Query, Visit
from tests.standins import serps

INSTANCE = "https://searx.example/sub/"
QUERY = Query("a & b 流", "de", "de")
every_engine = pytest.mark.parametrize("name", NAMES)
public_engines = pytest.mark.parametrize("name", [name for name in NAMES if name != "searxng"])
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=25)


def standin(name, kind=""):
    return getattr(serps, name.replace("-", "_") + kind)


def parse(name, html):
    engine = load_engine(name, INSTANCE)
    return engine.parse(html, engine.visit(QUERY).url)


def rows(page):
    return [(hit.title, hit.url, hit.snippet) for hit in page.hits]


def parameters(name, query):
    return {
        key: value for key, [value] in parse_qs(urlsplit(load_engine(name, INSTANCE).visit(query).url).query).items()
    }


@every_engine
def test_reads_results(name):
    page = parse(name, standin(name)())
    assert (page.kind, rows(page), page.next_page) == (PageKind.RESULTS, serps.RESULTS, None)


@every_engine
def test_no_results_only_when_the_page_says_so(name):
    assert parse(name, standin(name, "_no_results")()).kind == PageKind.NO_RESULTS
    for html in (standin(name)([]), "", serps.page("New look", "<p>Something else entirely.</p>")):
        assert parse(name, html).kind == PageKind.UNRECOGNISED


@public_engines
def test_a_challenge_is_told_from_results_about_challenges(name):
    assert parse(name, standin(name, "_challenge")()).kind == PageKind.CHALLENGE
    about = [("Verifying your request: captcha", "https://a.example/sorry/", "Unusual traffic? I'm not a bot.")]
    assert rows(parse(name, standin(name)(about))) == about


@public_engines
def test_ads_are_dropped_and_the_owners_own_sites_are_not(name):
    own = [(host, f"https://{host}/", "Home.") for host in ("www.google.com", "www.bing.com", "duckduckgo.com")]
    assert rows(parse(name, standin(name)(own, ads=serps.ADS))) == own


@every_engine
def test_dates_are_split_off_and_tracking_removed(name):
    [hit] = parse(name, standin(name)([("T", "https://a.example/?utm_source=x", "Mar 4, 2025 — The text.")])).hits
    assert (hit.url, hit.date, hit.snippet) == ("https://a.example/", "2025-03-04", "The text.")


@every_engine
def test_sites_become_operators(name):
    query = Query("a & b", "us", "en", sites=("x.org", "y.org"), excluded_sites=("z.org",))
    assert parameters(name, query)["wd" if name == "baidu" else "q"] == "a & b (site:x.org OR site:y.org) -site:z.org"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("google", {"gl": "de", "hl": "de", "tbs": "qdr:w"}),
        ("bing", {"mkt": "de-DE", "setlang": "de", "filters": 'ex1:"ez2"'}),
        ("bing-cn", {"mkt": "de-DE", "setlang": "de", "filters": 'ex1:"ez2"', "ensearch": "1"}),
        ("duckduckgo", {"kl": "de-de", "df": "w"}),
        ("brave", {"tf": "pw"}),
        ("searxng", {"language": "de-DE", "time_range": "week"}),
    ],
)
def test_market_and_period_are_asked_for(name, expected):
    assert parameters(name, Query("a", "de", "de", since="week")) == {"q": "a", **expected}


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("google", {"next_link": "/search?q=a&start=10"}, Visit("https://www.google.com/search?q=a&start=10")),
        ("google", {"next_link": "https://a.example/search?start=10"}, None),
        ("bing", {"next_link": "/search?q=a&first=9"}, Visit("https://www.bing.com/search?q=a&first=9")),
        ("bing-cn", {"next_link": "/search?q=a&first=9"}, Visit("https://cn.bing.com/search?q=a&first=9")),
        ("brave", {"next_link": "/search?q=a&offset=1"}, Visit("https://search.brave.com/search?q=a&offset=1")),
        ("baidu", {"next_link": "/s?wd=a&pn=10"}, Visit("https://www.baidu.com/s?wd=a&pn=10")),
        ("searxng", {"next_number": 2}, Visit("https://searx.example/search?q=test&pageno=2")),
        (
            "duckduckgo",
            {"next_offset": 10},
            Visit("https://html.duckduckgo.com/html/", form={"q": "test", "s": "10", "nextParams": "", "vqd": "4-1"}),
        ),
    ],
)
def test_finds_the_next_page(name, options, expected):
    assert parse(name, standin(name)(**options)).next_page == expected


@pytest.mark.parametrize("layout", [serps.duckduckgo_lite, serps.duckduckgo_scripted])
def test_duckduckgos_other_layouts_are_read(layout):
    assert rows(parse("duckduckgo", layout(ads=serps.ADS))) == serps.RESULTS


@pytest.mark.parametrize(
    ("gl", "hl", "region", "ignored"),
    [
        ("gb", "en", "uk-en", ()),
        ("jp", "ja", "jp-jp", ()),
        ("de", "en", "de-de", ("hl",)),
        ("is", "is", "is-is", ()),
        ("bd", "bn", "wt-wt", ("gl", "hl")),
    ],
)
def test_duckduckgo_says_when_it_has_no_such_region(gl, hl, region, ignored):
    visit = load_engine("duckduckgo").visit(Query("a", gl, hl))
    assert (visit.url.rpartition("kl=")[2], visit.ignored) == (region, ignored)


@pytest.mark.parametrize(
    ("gl", "hl", "cookies", "ignored"),
    [
        ("gb", "en", ("gb", "en-gb"), ()),
        ("kr", "ko", ("kr", "ko"), ()),
        ("tw", "zh-TW", ("tw", "zh-tw"), ()),
        ("ua", "en", ("all", "en-us"), ("gl",)),
        ("in", "hi", ("in", "en-us"), ("hl",)),
    ],
)
def test_brave_says_when_it_has_no_such_country_or_language(gl, hl, cookies, ignored):
    visit = load_engine("brave").visit(Query("a", gl, hl))
    assert (tuple(visit.cookies.values()), visit.ignored) == (cookies, ignored)


def test_baidu_has_periods_but_only_one_market():
    start, end = map(int, re.findall(r"\d{6,}", parameters("baidu", Query("a", "cn", "zh", since="week"))["gpc"]))
    assert end - start == 7 * 86_400
    assert load_engine("baidu").visit(QUERY).ignored == ("gl", "hl")


@pytest.mark.parametrize("name", ["duckduckgo", "brave", "searxng"])
@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("css :is selector", "css ':is' selector"),
        ("!w vim w! !!", "'!w' vim 'w!' '!!'"),
        ("i <3 you", "i '<3' you"),
        (r"\n in a\b", r"'\n' in a\b"),
        ('"a:b c!d" site:x.org -y', '"a:b c!d" site:x.org -y'),
    ],
)
def test_an_engines_commands_stay_words(name, typed, sent):
    assert parameters(name, Query(typed, "us", "en"))["q"] == sent


@pytest.mark.parametrize("name", news_engines())
def test_news_is_asked_for_and_has_dates(name):
    engine = load_engine(name, INSTANCE)
    url = engine.visit(Query("a", "us", "en", news=True)).url
    page = engine.parse(standin(name, "_news")(), url)
    assert re.search("tbm=nws|/news/search|tn=news|categories=news", url)
    assert rows(page) == serps.RESULTS
    assert {hit.date for hit in page.hits} < {"3 hours ago", "3小时前", "2026-02-04"}


@pytest.mark.parametrize(
    ("name", "notice", "way_back"),
    [
        ("google", '<p>For <a href="/search?q=b&spell=1">right</a> {}</p>', '<a href="/search?q=a&nfpr=1">rihgt</a>'),
        (
            "bing",
            '<div><div id="sp_requery">For <a href="/search?q=b"><strong>right</strong></a></div>{}</div>',
            '<div id="sp_recourse">Only <a href="/search?q=%2ba">rihgt</a>?</div>',
        ),
        (
            "duckduckgo",
            '<div>For <a href="/html/?q=b">right</a>{}</div>',
            '<div><a href="/html/?q=a&norw=1">rihgt</a></div>',
        ),
        (
            "brave",
            '<div>For <a href="/search?q=b">right</a>{}</div>',
            '<p><a href="/search?q=a&spellcheck=0">rihgt</a></p>',
        ),
        (
            "baidu",
            '<div id="super_se_tip">“<strong>right</strong>”{}</div>',
            '仍然搜索：<a href="/s?wd=a"><strong>rihgt</strong></a>',
        ),
    ],
)
def test_a_correction_is_reported_and_a_suggestion_is_not(name, notice, way_back):
    corrected, suggested = (standin(name)().replace("<body>", f"<body>{notice.format(one)}") for one in (way_back, ""))
    assert (parse(name, corrected).corrected_query, parse(name, suggested).corrected_query) == ("right", None)


def test_brave_says_when_it_dropped_the_operators():
    words = "search operators were not applied"
    assert parse("brave", serps.brave().replace("<body>", f"<body><div>{words}</div>")).loosenings == (
        Loosening.OPERATORS,
    )
    assert parse("brave", serps.brave([(words, "https://a.example/", words)])).loosenings == ()


def test_searxng_tells_failed_sources_from_no_results():
    assert parse("searxng", serps.searxng_upstream_failure()).kind == PageKind.UPSTREAM_FAILURE


def test_only_bings_empty_page_is_doubted():
    assert [name for name in NAMES if not load_engine(name, INSTANCE).empty_is_trusted] == ["bing", "bing-cn"]


@pytest.mark.parametrize("name", ["altavista", "_dom", "searxng"])
def test_an_unknown_or_unconfigured_engine_is_a_usage_error(name):
    with pytest.raises(Problem) as caught:
        load_engine(name)
    assert caught.value.status == "usage"


def test_listing_the_engines_does_not_import_lxml():
    code = "import sys, chromesearch.search.engines; print('lxml' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


@every_engine
@seeded
@given(
    st.lists(st.text("ab<>&\"'é流😀 ", min_size=1).map(str.split).filter(bool).map(" ".join), min_size=1, max_size=4)
)
def test_any_wording_comes_back_as_written(name, texts):
    results = [(text, f"https://a.example/{index}", text) for index, text in enumerate(texts)]
    assert rows(parse(name, standin(name)(results))) == results


@every_engine
@seeded
@given(st.integers(0, 2500), st.integers(0, 300), st.text(max_size=20))
def test_a_damaged_page_gives_only_web_links(name, start, length, noise):
    html = standin(name)()
    page = parse(name, html[:start] + noise + html[start + length :])
    assert all(hit.title and hit.url.lower().startswith(("http://", "https://")) for hit in page.hits)
    assert bool(page.hits) == (page.kind == PageKind.RESULTS)
