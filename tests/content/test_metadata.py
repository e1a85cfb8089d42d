import json
import socket
import subprocess
import sys

import pytest

from chromesearch.content.extract import extract
from tests.content.pages import NAV, article, prose


def linked_data(value):
    return f'<script type="application/ld+json">{json.dumps(value)}</script>'


def credits_of(found):
    return found.byline, found.published, found.site_name


def test_linked_data_gives_the_credits(read):
    story = {"@type": "NewsArticle", "author": [{"@id": "#a"}, "Bo Lund"], "datePublished": "2024-03-09T23:00:00-05:00"}
    graph = [story, {"@id": "#a", "name": "Ada Moss"}, {"@type": "WebSite", "name": "Tide &amp; Time"}]
    found = read(article(), linked_data({"@graph": graph}))
    assert credits_of(found) == ("Ada Moss, Bo Lund", "2024-03-09", "Tide & Time")
    assert found.title == "Coast survey"
    assert "Coast survey" not in found.text


def test_meta_tags_stand_in_for_broken_linked_data(read):
    head = '<script type="application/ld+json">{"a":</script>' + linked_data(
        [None, {"@type": ["Article"], "author": 7}]
    )
    head += '<meta name="author" content="By Ada Moss"><meta property="og:site_name" content="Tides">'
    head += '<meta property="article:published_time" content="2024-13-40"><meta name="date" content="2024/3/9">'
    assert credits_of(read(article(), head)) == ("Ada Moss", "2024-03-09", "Tides")


@pytest.mark.parametrize(
    ("line", "byline", "published"),
    [
        ('<p><span class="author">Ada Moss and Bo Lund</span> March 9, 2024</p>', "Ada Moss, Bo Lund", "2024-03-09"),
        ('<p>By Ada Moss</p><time datetime="2024-03-09T08:00">Saturday</time>', "Ada Moss", "2024-03-09"),
        ("<p>March 2024</p>", None, None),
    ],
)
def test_credits_are_read_from_under_the_headline_with_no_connection(snapshot, monkeypatch, line, byline, published):
    comments = '<div class="comments"><span class="author">Cy Drift</span> May 1, 2024</div>'
    page = snapshot(f"{NAV}<article><h1>Coast survey</h1>{line}{prose(0, 10)}</article>{comments}")
    attempts = []
    with monkeypatch.context() as patch:
        patch.setattr(socket.socket, "connect", lambda *arguments: attempts.append(arguments))
        patch.setattr(socket, "getaddrinfo", lambda *arguments, **_: attempts.append(arguments))
        found = extract(page["html"], "")
    assert (found.byline, found.published, attempts) == (byline, published, [])


def test_a_page_without_credits_does_not_load_newspaper(snapshot):
    script = (
        "import sys; from chromesearch.content.extract import extract, warm_up\n"
        "print(len(extract(sys.stdin.read(), '').text) > 0, 'newspaper' in sys.modules)\n"
        "warm_up(); print('newspaper' in sys.modules)"
    )
    run = subprocess.run(
        [sys.executable, "-c", script], input=snapshot(article())["html"], capture_output=True, encoding="utf-8"
    )
    assert (run.stdout.split(), run.stderr) == (["True", "False", "True"], "")
