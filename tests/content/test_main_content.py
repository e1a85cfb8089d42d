import pytest

from chromesearch.content.extract import extract
from tests.content.pages import FOOTER, NAV, SIDEBAR, article, prose, sentence


def test_an_article_comes_without_the_page_around_it(read):
    share = '<div class="share"><a href="/f">Share on Facebook</a> <a href="/m">Email</a></div>'
    text = read(f"{NAV}<article><h1>Coast survey</h1>{share}{prose()}</article>{SIDEBAR}{FOOTER}").text
    assert text == "\n\n".join(["# Coast survey", *map(sentence, range(6))])


def test_an_article_split_by_adverts_comes_whole_and_in_order(read):
    advert = '<div class="ad-slot"><span>Advertisement</span></div>'
    parts = [
        f"<div><div>{prose(0, 5)}</div></div>",
        f"<section>{prose(5, 2)}</section>",
        f"<div><div><div>{prose(7, 2)}</div></div></div>",
    ]
    text = read(f"{NAV}<h1>Coast survey</h1>{advert.join(parts)}{SIDEBAR}{FOOTER}").text
    assert text == "\n\n".join(["# Coast survey", *map(sentence, range(9))])


def test_short_parts_inside_an_article_are_kept(read):
    middle = "<h2>Method</h2><p>Briefly:</p><ul><li>Sound<li>Log</ul><pre>x = 1</pre>"
    middle += "<table><tr><th>A<th>B<tr><td>1<td>2</table>"
    expected = "## Method\n\nBriefly:\n\n- Sound\n- Log\n\n```\nx = 1\n```\n\n| A | B |\n| --- | --- |\n| 1 | 2 |"
    assert expected in read(article(middle)).text


def test_documentation_keeps_sections_that_are_named_like_clutter(read):
    names = ["Syntax", "Comments", "Related types", "Share", "Search filters", "Errors"]
    sections = "".join(
        f'<section id="{name.lower().replace(" ", "-")}"><h2>{name}</h2>{prose(3 * n, 3)}<pre>step({n})</pre></section>'
        for n, name in enumerate(names)
    )
    text = read(f"{NAV}<main><h1>Reference</h1>{sections}</main>{FOOTER}", title="Reference").text
    assert [name for name in names if f"## {name}" not in text] == []
    assert [n for n in range(18) if sentence(n) not in text] == []


def test_every_post_of_a_thread_is_kept(read):
    posts = "".join(
        f'<div class="post"><div class="user"><a href="/u/{n}">sailor{n}</a></div><div class="message">'
        f"{sentence(n) if n % 4 else f'Agreed, {n} knots.'}</div>"
        f'<div class="actions"><a href="/r/{n}">Reply</a></div></div>'
        for n in range(1, 20)
    )
    text = read(
        f"{NAV}<h1>Coast survey</h1><div>{posts}</div>{SIDEBAR}{FOOTER}", url="http://site.example/forum/t/1"
    ).text
    assert [n for n in range(1, 20) if (sentence(n) if n % 4 else f"Agreed, {n} knots.") not in text] == []
    assert "Teaser" not in text


def test_a_listing_keeps_every_name_link_and_price(read):
    cards = "".join(
        f'<li class="card"><img src="{n}.png"><h3><a href="/p/{n}">Brass lamp, model {n}</a></h3>'
        f'<div class="price">${n}9.00</div></li>'
        for n in range(1, 25)
    )
    text = read(f"{NAV}<main><h1>Lamps</h1><ul>{cards}</ul></main>{FOOTER}", title="Lamps").text
    for n in range(1, 25):
        assert f"[Brass lamp, model {n}](http://site.example/p/{n})" in text
        assert f"${n}9.00" in text
    assert "Privacy" not in text


def test_a_product_keeps_its_name_price_and_description(read):
    product = '<h1>Brass lamp</h1><div class="price">$49.00</div><button>Add to cart</button>'
    product += f'<div class="description">{prose(0, 4)}</div>'
    text = read(f'{NAV}<main class="product">{product}</main>{SIDEBAR}{FOOTER}', title="Brass lamp").text
    assert text == "\n\n".join(["# Brass lamp", "$49.00", *map(sentence, range(4))])


def test_an_index_of_links_is_content(read):
    links = "".join(f'<li><a href="/c{n}">Chapter {n}</a></li>' for n in range(80))
    text = read(f"{NAV}<main><h1>Contents</h1>{prose(0, 1)}<ul>{links}</ul></main>{FOOTER}").text
    assert text.count("[Chapter ") == 80


@pytest.mark.parametrize(
    "wrapper",
    ['<div class="sidebar">{}</div>', '<div class="comments">{}</div>', "<nav>{}</nav>", "<div role=dialog>{}</div>"],
)
def test_a_misnamed_wrapper_does_not_lose_the_page(read, wrapper):
    text = read("<p>Welcome</p>" + wrapper.format(prose(0, 10))).text
    assert [n for n in range(10) if sentence(n) not in text] == []


@pytest.mark.parametrize(
    ("body", "expected"),
    [("<p>All calm.</p>", "All calm."), ("Bare text", "Bare text"), ("", ""), (f"{NAV}<h1>Gone</h1>", "# Gone")],
)
def test_a_tiny_page_gives_its_text(read, body, expected):
    assert read(body).text == expected


@pytest.mark.parametrize(
    ("charset", "language", "line"),
    [
        ("gbk", "zh", "港口管理员在星期二关闭了东边的航道，因为一艘驳船在大雾中搁浅了。"),
        ("shift_jis", "ja", "港の管理者は火曜日、濃い霧の中ではしけが座礁したため、東の水路を閉鎖した。"),
    ],
)
def test_legacy_cjk_pages_are_read(browser, charset, language, line):
    paragraphs = "".join(f"<p>{n}{line}</p>" for n in range(8))
    body = f"{NAV}<div><h1>港</h1><div>2024年5月6日 作者：林海</div><div>{paragraphs}</div></div>"
    page = f'<html lang="{language}"><meta charset="{charset}"><title>港</title>{body}'
    browser.serve("http://site.example/cjk", page.encode(charset), {"Content-Type": "text/html"})
    browser.driver.get("http://site.example/cjk")
    found = extract(browser.snapshot()["html"], "http://site.example/cjk")
    assert found.text.count(line) == 8
    assert (found.title, found.byline, found.published) == ("港", "林海", "2024-05-06")


def test_controls_go_but_buttons_that_label_content_stay(read):
    table = "<table><tr><th><button>Port</button><th><button>Ships</button><tr><td>Oban<td>4</table>"
    text = read(article(f"<div><button>Copy</button><pre>x = 1</pre></div>{table}")).text
    assert "| Port | Ships |" in text
    assert "Copy" not in text


def test_a_fixed_app_that_mentions_cookies_is_not_a_consent_notice(read):
    assert sentence(0) in read(f'<div style="position:fixed;inset:0">{prose()}<p>We baked cookies.</p></div>').text


def test_a_dark_page_is_not_taken_for_white_on_white(read):
    assert sentence(0) in read(article(), '<meta name="color-scheme" content="dark">').text


@pytest.mark.parametrize("path", ["harbour/tides/issues/7", "r/tides/comments/7", "item?id=7"])
def test_the_comments_of_a_discussion_are_its_content(read, path):
    replies = [sentence(n) if n % 3 else f"Same here, on version {n}." for n in range(10, 22)]
    comments = "".join(
        f'<div class="comment"><div class="comment-header"><a href="/u/{n}">sailor{n}</a> on May 2, 2024</div>'
        f'<div class="comment-body"><p>{reply}</p></div></div>'
        for n, reply in enumerate(replies)
    )
    opening = prose(0, 1 if "item" in path else 7)
    body = f'{NAV}<main><h1>Coast survey</h1><div>{opening}</div><div class="comments">{comments}</div></main>{FOOTER}'
    text = read(body, url=f"http://site.example/{path}").text
    assert [line for line in [sentence(0), *replies] if line not in text] == []


def test_comments_under_a_short_news_story_stay_out(read):
    head = '<meta property="og:type" content="article"><meta property="article:published_time" content="2024-05-02">'
    comments = "".join(f'<div class="comment"><div class="content">{prose(n, 2)}</div></div>' for n in range(10, 40, 2))
    text = read(f"{NAV}<article><h1>Coast survey</h1>{prose(0, 4)}</article><div>{comments}</div>{FOOTER}", head).text
    assert text == "\n\n".join(map(sentence, range(4)))
