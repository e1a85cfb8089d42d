"""What is known about a page beside its text: its links, its next page, and whether it is the real thing."""

import json

import pytest

from tests.content.pages import FOOTER, NAV, article, prose

SITE = "http://site.example"
NEWS = '<meta property="og:type" content="article"><meta property="article:published_time" content="2024-05-02">'


def test_each_link_comes_once_in_page_order(read):
    body = """<nav><a href=/a>Home</a><ul hidden><li><a href=/b>Closed
        menu</a></ul></nav><a href=/c><img src=x.png></a><a href=/c><div>Card</div><div>text</div></a>
        <div><template shadowrootmode=open><a href=/d aria-label=Icon></a></template></div>
        <a href=/a>Again</a><a href=#top>Top</a><a href=#/route>Route</a><a href=mailto:a@b.example>Mail</a>"""
    expected = [
        ("Home", "/a"),
        ("Closed menu", "/b"),
        ("Card text", "/c"),
        ("Icon", "/d"),
        ("Route", "/guide/page#/route"),
    ]
    assert read(body).links == [(text, SITE + path) for text, path in expected]


@pytest.mark.parametrize(
    ("path", "control", "head", "expected"),
    [
        ("/guide/a", "", "<link rel=next href=b>", "/guide/b"),
        ("/guide/a", "<a href=b>Next</a>", "", "/guide/b"),
        ("/guide/a", "<a href=b aria-label='Next chapter'></a>", "", "/guide/b"),
        ("/guide/a", "<nav class=pagination-nav><a href=b><div>Next</div><div>Tides</div></a></nav>", "", "/guide/b"),
        ("/list", "<a href=?page=2>Weiter »</a>", "", "/list?page=2"),
        ("/list", "<a href=?after=x7>下一页</a>", "", "/list?after=x7"),
        ("/list?page=2", "<a href=?page=1>1</a> 2 <a href=?page=3>3</a> <a href=?page=9>»</a>", "", "/list?page=3"),
        ("/list?start=20", "<li class=next><a href=?start=40>›</a>", "", "/list?start=40"),
        ("/list", "<a href=?page=6 title='Next pages'>…</a> <a class=next href=?page=2>Next</a>", "", "/list?page=2"),
        ("/list", "<a href=/list/page/2>Load more</a>", "", "/list/page/2"),
        ("/blog/", "<a href=/blog/page/2/>Older posts</a>", "", "/blog/page/2/"),
        ("/2024/tides/", "<a href=2/>2</a>", f"{NEWS}<link rel=next href=/2024/winds/>", "/2024/tides/2/"),
        ("/news/501.html", "<a href=501_2.html>下一页</a>", NEWS, "/news/501_2.html"),
        ("/news/501.html", "<a href=502.html>Next</a>", NEWS, None),
        ("/2024/tides/", "<a rel=next href=/2024/winds/>Winds</a>", "", None),
        ("/tides", "<a rel=next href=/winds>Next post</a>", "<link rel=next href=/winds>", None),
        ("/list?page=3", "<a href=?page=2>2</a> 3 <a class='next disabled' href=?page=4>Next</a>", "", None),
        ("/guide/a", "<a href=#>Next</a> <a href=/nextjs>Next.js</a> <a href=/b>Next steps</a>", "", None),
        ("/guide/a", "<a href=/functions#next>next</a> <a href=/iterator/next><code>next</code></a>", "", None),
        ("/guide/a", "<a href=http://other.example/b>Next</a>", "", None),
        ("/guide/a?q=tide", "", "<link rel=next href=b>", None),
        ("/items/1", "<a href=/items/2>2</a>", "", None),
    ],
)
def test_the_next_page(read, path, control, head, expected):
    assert read(article() + control, head, url=SITE + path).next_page == (expected and SITE + expected)


def locked(**fields):
    story = {"@type": "NewsArticle", "isAccessibleForFree": False, **fields}
    return f'<script type="application/ld+json">{json.dumps(story)}</script>'


def offer(words, opening="<div>"):
    return f"{opening}<p>{words}</p><a href=/plans>See plans</a></div>"


@pytest.mark.parametrize(
    ("paragraphs", "after", "head", "expected"),
    [
        (3, offer("Subscribe to continue reading."), "", True),
        (3, offer("Sign in to read the full story", "<div role=dialog>"), "", True),
        (3, offer("Create a free account to keep reading"), "", True),
        (40, offer("This post is for paid subscribers"), NEWS, True),
        (3, "<div><h3>To Read the Full Story</h3><a href=/plans>Subscribe</a></div>", "", True),
        (40, offer("Subscribe to continue reading.", "<div role=dialog>"), NEWS, False),
        (3, offer("La suite est réservée aux abonnés."), "", True),
        (3, offer("Jetzt weiterlesen mit Harbour Plus"), "", True),
        (3, offer("登录后查看全文"), "", True),
        (3, offer("Subscribe for $1", "<div class=paywall>"), locked(), True),
        (3, "", locked(wordCount=1400), True),
        (3, "", locked(), False),
        (40, "", locked(wordCount=720), False),
        (40, offer("Subscribe to continue reading."), locked(wordCount=720), False),
        (40, offer("You have 2 free articles left. Subscribe to keep reading."), locked(), False),
        (3, offer("Subscribe to our newsletter"), "", False),
        (3, offer("Sign in to join this conversation"), "", False),
        (3, offer("Subscribe to continue reading.", "<div hidden>"), "", False),
        (3, offer("The banner says “subscribe to continue reading”, which few do."), "", False),
    ],
)
def test_a_teaser(read, paragraphs, after, head, expected):
    body = f"{NAV}<article><h1>Coast survey</h1>{prose(0, paragraphs)}</article>{after}{FOOTER}"
    assert read(body, head).is_teaser is expected


SORRY = "<p>It may have been moved or deleted.</p><a href=/>Home</a>"


@pytest.mark.parametrize(
    ("title", "main", "expected"),
    [
        ("Harbour", f"<h1>404 - Page not found</h1>{SORRY}", True),
        ("Page not found | Harbour", f"<h1>Lost at sea</h1>{SORRY}", True),
        ("Harbour", f"<h1>Oops! That page can’t be found.</h1>{SORRY}", True),
        ("Harbour", f"<h1>404</h1>{SORRY}", True),
        ("Harbour", "<div>404</div><div>This page could not be found.</div>", True),
        ("Harbour", "<h2>Sorry, we couldn't find that page</h2>", True),
        ("Harbour", "<p>The page you are looking for doesn't exist.</p>", True),
        ("Harbour", "<h1>Seite nicht gefunden</h1>", True),
        ("Harbour", "<h1>Erreur 404 : page introuvable</h1>", True),
        ("Harbour", "<h1>Página no encontrada</h1>", True),
        ("Harbour", "<h1>Страница не найдена</h1>", True),
        ("Harbour", "<h1>抱歉，您访问的页面不存在</h1>", True),
        ("Harbour", "<h1>お探しのページは見つかりませんでした</h1>", True),
        ("How to fix a 404", "<h1>How to fix a 404 page not found error</h1><p>Check the link.</p>", False),
        ("404 Not Found", f"<h1>404 Not Found</h1>{prose(0, 12)}", False),
        ("404 Not Found", "<h1>404 Not Found</h1><p>This status code indicates a missing resource.</p>", False),
        (
            "Page not found",
            "<h1>Page not found</h1><p>ada wrote <time>today</time></p><p>The docs are gone.</p>",
            False,
        ),
        ("Search", "<h1>Nothing found</h1><p>Nothing matched your search terms.</p>", False),
        ("Search", "<h1>No results found</h1>", False),
        ("Wreck not found", "<h1>Wreck not found</h1><p>Divers gave up on Friday.</p>", False),
        ("Room 404", "<h1>Room 404</h1><p>Seats twelve.</p>", False),
        ("Ships", "<div>404</div><div>ships passed today</div>", False),
    ],
)
def test_a_not_found_notice(read, title, main, expected):
    assert read(f"{NAV}<main>{main}</main>{FOOTER}", title=title).is_not_found is expected
