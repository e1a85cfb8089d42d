import re

import pytest

from chromesearch.search.engines import google
from chromesearch.search.records import PageKind, Reference
from tests.standins import serps

URL = "https://www.google.com/search?q=a"
ELSEWHERE = [("Elsewhere", "https://elsewhere.example/", "Not organic.")]


def parse(html, url=URL):
    return google.parse(html, url)


def rows(html):
    return [(hit.title, hit.url, hit.snippet) for hit in parse(html).hits]


def overview(answer, sources=()):
    return parse(serps.google(overview=serps.google_overview(answer, sources))).overview


def test_hits_survive_the_loss_of_every_class_and_id():
    html = serps.google(ads=serps.ADS, questions=ELSEWHERE)
    assert rows(re.sub(r' (class|id)="[^"]*"', "", html)) == serps.RESULTS


def test_hits_survive_another_kind_of_heading():
    html = serps.google(ads=serps.ADS).replace("<h3", '<div role="heading"').replace("</h3>", "</div>")
    assert rows(html) == serps.RESULTS


@pytest.mark.parametrize(
    "extra",
    [
        '<div data-hidden><a href="https://elsewhere.example/"><h3>Folded</h3></a></div>',
        '<table><tr><td><h3><a href="https://elsewhere.example/">Sitelink</a></h3></td></tr></table>',
        '<a href="/search?q=more"><h3>More places</h3></a>',
        '<a href="/aclk?sa=l"><h3>An unmarked ad</h3></a>',
    ],
)
def test_other_headed_links_are_not_hits(extra):
    assert rows(serps.google().replace('<div id="rso">', f'<div id="rso">{extra}')) == serps.RESULTS


def test_goto_links_come_out_absolute():
    box = serps.google_overview("<p>Answer.</p>", [("Source", "/goto?url=B"), ("Source", "/goto?url=C")])
    page = parse(serps.google([("Hit", "/goto?url=A", "Text.")], overview=box))
    assert page.hits[0].url == "https://www.google.com/goto?url=A"
    assert page.overview.references == (Reference("Source", "https://www.google.com/goto?url=B"),)


def test_the_overview_is_markdown_without_its_controls():
    answer = (
        "<div><div data-inline>Streams</div> are <b>lazy</b>.<button>Wikipedia +2</button></div>"
        '<div role="heading">Kinds</div><ol><li>Readable<ul><li>files</li></ul></li><li>Writable</li></ol>'
        "<div><div>js</div><pre>if (a)\n  b()</pre><div>Use code with caution.</div></div>"
        "<table><tr><th>A</th><th>B</th></tr><tr><td>1|2</td><td>3</td></tr></table>"
        "<p><math><msup><mn>2</mn><mn>3</mn></msup></math></p><div data-hidden>Feedback</div>"
    )
    assert overview(answer).text.split("\n\n") == [
        "Streams are **lazy**.",
        "### Kinds",
        "1. Readable\n   - files\n2. Writable",
        "```js\nif (a)\n  b()\n```",
        "| A | B |\n| --- | --- |\n| 1\\|2 | 3 |",
        "$2^{3}$",
    ]


def test_sources_are_unwrapped_and_listed_once():
    sources = [("One", "/url?url=https://one.example/%23:~:text%3Da"), ("One", "https://one.example/"), ("Share", "#")]
    assert overview("<p>Answer.</p>", sources).references == (Reference("One", "https://one.example/"),)


def test_an_overview_in_unknown_markup_is_still_read():
    answer = "A long enough answer. " * 10
    box = f'<div data-mcpr><div role="heading">Übersicht mit KI</div><p>{answer}</p><button>Mehr</button></div>'
    assert parse(serps.google(overview=box)).overview.text == answer.strip()


@pytest.mark.parametrize(
    ("box", "pending"),
    [
        ("", False),
        (serps.google_overview(), True),
        (serps.google_overview().replace(' style="display:none"', ""), False),
        (f"<div data-hidden>{serps.google_overview()}</div>", False),
        (f"<div data-initq>{serps.google_overview('<p>To another question.</p>')}</div>", False),
    ],
    ids=["no box", "searching", "not available", "hidden", "people also ask"],
)
def test_only_a_box_that_is_still_working_is_waited_for(box, pending):
    page = parse(serps.google(overview=box))
    assert (page.overview, page.overview_pending) == (None, pending)


@pytest.mark.parametrize(
    ("html", "url", "kind"),
    [
        (serps.google_script_gate(), URL, PageKind.GATE),
        (serps.google_verifying(), URL, PageKind.GATE),
        (serps.google_verifying().replace("Verifying your request", "Anfrage wird geprüft"), URL, PageKind.GATE),
        (serps.google_waiting(), URL, PageKind.GATE),
        ("<p>Turn on JavaScript</p>", "https://www.google.com/httpservice/retry/enablejs", PageKind.CHALLENGE),
        ("", "https://www.google.com/sorry/index", PageKind.CHALLENGE),
        (serps.google_no_results().replace("did not match any documents", "ergab nichts"), URL, PageKind.NO_RESULTS),
    ],
)
def test_other_states_are_told_apart_in_any_language(html, url, kind):
    assert parse(html, url).kind == kind


def test_consent_offers_only_the_form_that_rejects():
    page = parse(serps.google_consent())
    assert page.kind == PageKind.CONSENT
    assert ':has(input[name="set_eom"][value="true"])' in page.reject_selector
    assert parse(serps.google_consent().replace('"true"', '"false"')).reject_selector is None


def test_says_who_is_signed_in():
    signed_in, signed_out = parse(serps.google(account="ada@mail.example")), parse(serps.google())
    assert (signed_in.account, signed_in.signed_out) == ("ada@mail.example", False)
    assert (signed_out.account, signed_out.signed_out) == (None, True)


@pytest.mark.parametrize(
    ("name", "cite", "site"),
    [
        ("Docs", "https://Docs.a.example › page.html", "docs.a.example"),
        ("Docs", "a.example", "a.example"),
        ("Reddit · r/node", "1.2K+ comments · 5 years ago", "reddit.com"),
        ("Some Forum", "12.5 answers", None),
    ],
)
def test_a_wrapped_hit_has_the_site_that_is_shown(name, cite, site):
    html = serps.google([("reddit", "/goto?url=A", "Text.")]).replace("<span>Site name</span>", f"<div>{name}</div>")
    assert parse(html.replace("https:// › page", cite)).hits[0].site == site


def test_the_second_wrapper_is_kept_for_hits_and_sources():
    box = serps.google_overview("<p>Answer.</p>", [("Source", "/url?q=CAESabcdefghijkl&sa=t")])
    page = parse(serps.google([("Hit", "/url?url=CAESmnopqrstuvwx", "Text.")], overview=box))
    assert page.hits[0].url == "https://www.google.com/url?url=CAESmnopqrstuvwx"
    assert page.cited == ["https://www.google.com/url?q=CAESabcdefghijkl&sa=t"]
