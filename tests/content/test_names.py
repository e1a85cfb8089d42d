"""A name is matched as a whole word, and never removes text by itself."""

import pytest

from chromesearch.content.extract import extract
from tests.content.pages import article

NOTE = "The harbour master closed the eastern channel on Tuesday, after a barge ran aground in the fog."
NEWS = '<meta property="og:type" content="article"><meta property="article:published_time" content="2024-05-02">'
LOOKALIKES = [
    "sticky-table",
    "kentucky-derby",
    "lucky-dip",
    "trusted-source",
    "trustee_list",
    "osanos",
    "shareholder",
    "adapter",
    "download",
    "loading-dock",
    "headline",
    "navy",
    "canvas",
    "menuet",
    "promotion-history",
    "socialism",
    "unrelated",
    "preface",
    "stock",
    "tocsin",
    "commentary",
    "modality",
    "copy-small",
    "clipboard-history",
    "cookie-recipe",
    "tag-cookie-banner",
    "category-newsletter",
    "has-sidebar",
    "no-ads",
    "gutter-sm",
]


@pytest.mark.parametrize("head", ["", NEWS], ids=["plain", "news"])
def test_a_name_that_only_looks_like_furniture_removes_nothing(read, head):
    parts = "".join(f'<div class="{name}" id="{name}"><p>{name}: {NOTE}</p></div>' for name in LOOKALIKES)
    text = read(article(parts), head).text
    assert [name for name in LOOKALIKES if f"{name}: {NOTE}" not in text] == []


@pytest.mark.parametrize("name", ["cookie-notice", "cky-table", "sidebar", "share", "related", "toolbar"])
def test_a_name_alone_does_not_remove_a_section(read, name):
    section = (
        f'<div class="{name}"><p>{NOTE} We log this in a cookie.</p><p>{NOTE} It opened again on Friday.</p></div>'
    )
    assert read(article(section)).text.count(NOTE) == 2


@pytest.mark.parametrize("name", ["research-accordion", "unavailable-collapse", "faq-menuet"])
def test_a_panel_is_opened_though_its_name_holds_a_pop_up_s(read, name):
    assert NOTE in read(article(f'<div class="{name}" hidden>{NOTE}</div>')).text


@pytest.mark.parametrize(
    "hidden",
    [
        f'<div class="border-collapse" hidden>{NOTE}</div>',
        f'<div class="landslide" hidden>{NOTE}</div>',
        f'<div class="slide-in" hidden>{NOTE}</div>',
        f'<div class="disappeared" style="opacity:0">{NOTE}</div>',
        f'<div class="faqir"></div><div hidden>{NOTE}</div>',
    ],
)
def test_hidden_text_is_not_opened_by_part_of_a_name(read, hidden):
    assert "barge" not in read(article(hidden)).text


@pytest.mark.parametrize("name", ["aftermath", "formula-one", "texture"])
def test_a_picture_is_not_a_formula_by_part_of_its_name(markdown, name):
    assert markdown(f'<img class="{name}" src=/a.png alt="The race">') == "![The race](http://site.example/a.png)"


@pytest.mark.parametrize("name", ["timeline-number", "barcode", "kiln", "inline-note"])
def test_a_number_in_code_is_not_a_gutter_by_part_of_its_name(markdown, name):
    assert markdown(f'<pre><span class="{name}">42</span> ships</pre>') == "```\n42 ships\n```"


@pytest.mark.parametrize(
    "source",
    ["http://other.example/twitter-study", "http://other.example/video-game-sales", "http://chat-board.example/"],
)
def test_a_frame_is_not_a_widget_by_its_subject(snapshot, source):
    assert snapshot(article(f'<iframe src="{source}" width=900 height=700></iframe>'))["frames"] == [source]


def test_a_floating_box_that_mentions_cookies_is_no_notice_unless_it_offers_a_choice(read):
    assert "bribe" in read(article('<p style="position:fixed">We bribe the keeper with cookies every day.</p>')).text


@pytest.mark.parametrize("path", ["news/community-questions-the-forum", "t/mesh-chairs"])
def test_part_of_an_address_does_not_make_a_discussion(snapshot, path):
    comments = "".join(f'<div class="comment"><a href="/u/{n}">reader{n}</a><p>{n}: {NOTE}</p></div>' for n in range(4))
    url = f"http://site.example/{path}"
    page = snapshot(article() + f'<div class="comments">{comments}</div>', NEWS, url=url)
    assert "barge" not in extract(page["html"], url).text
