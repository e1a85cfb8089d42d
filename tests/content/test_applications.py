"""Threads and application-like pages are kept whole."""

import pytest

from tests.content.pages import FOOTER, NAV, prose, sentence

NETWORKS = '<footer><a href="https://facebook.com/harbour">Us</a> <a href="https://x.com/harbour">Us</a></footer>'
REPLIES = ["+1", sentence(30), "Fixed in 2.1.", "Thanks, closing."]


def post(number, body, name="timeline-comment"):
    return (
        f'<div class="{name}"><div class=header><div class=author><a href=/u/{number}>keeper{number}</a></div>'
        f"<div><time>May {number + 1}, 2024</time></div></div><div class=vote-count>{7 - 3 * number}</div>"
        f"<div class='userContent body'>{body}</div><div class=actions><button>Reply</button></div></div>"
    )


@pytest.mark.parametrize("footer", [FOOTER, NETWORKS], ids=["plain", "publisher"])
@pytest.mark.parametrize("path", ["harbour/tides/issues/7", "forum/t/7", "7"])
def test_each_post_comes_apart_with_its_author_date_and_score(read, path, footer):
    bodies = [prose(0, 9), *(f"<p>{reply}</p>" for reply in REPLIES)]
    posts = [post(number, body) for number, body in enumerate(bodies)]
    body = f"{NAV}<main><h1>Coast survey</h1>{posts[0]}<div class=comments>{''.join(posts[1:])}</div></main>{footer}"
    _, first, *rest = read(body, url=f"http://site.example/{path}").text.split("\n\n---\n\n")
    credits = "[keeper{0}](http://site.example/u/{0})\n\nMay {1}, 2024\n\n{2}\n\n"
    assert first == credits.format(0, 1, 7) + "\n\n".join(map(sentence, range(9)))
    assert rest == [credits.format(n, n + 1, 7 - 3 * n) + reply for n, reply in enumerate(REPLIES, 1)]


def test_a_signature_is_left_out(read):
    posts = "".join(
        post(n, f"<p>{sentence(n)}</p>")[:-6] + "<div class=signature>Fair winds!</div></div>" for n in range(4)
    )
    text = read(f"{NAV}<h1>Coast survey</h1>{posts}", url="http://site.example/forum/t/7").text
    assert (sentence(3) in text, "Fair winds" in text) == (True, False)


def test_an_application_keeps_its_links_and_labels_beside_its_prose(read):
    files = "".join(f"<div><a href=/f/{n}>file{n}.py</a></div>" for n in range(20))
    figures = "<div class=widget><div>Ships</div><div>4,817</div></div><div class=stats>84 passed</div>"
    text = read(f"{NAV}<main><h1>Coast survey</h1>{figures}<div>{files}</div><div>{prose()}</div></main>{FOOTER}").text
    assert text.count(".py](") == 20
    assert "Ships\n\n4,817\n\n84 passed" in text
    assert "All rights reserved" not in text


def test_a_search_layer_is_the_page_when_the_address_asks_for_it(read):
    hits = "".join(f"<li><a href=/d/{n}>Tides of the strait, part {n}</a>" for n in range(6))
    layer = f"<div role=dialog><div role=search><input value='spring tide'><ol>{hits}</ol></div></div>"
    body = f"{layer}<main>{prose()}</main>"
    asked = read(body, url="http://site.example/?q=spring+tide").text
    assert (asked.count("Tides of the strait"), sentence(0) in asked) == (6, False)
    assert read(body).text == "\n\n".join(map(sentence, range(6)))


def test_a_carousel_s_copies_are_written_once(read):
    card = "<div class=card><h3><a href=/p/{0}>Brass lamp {0}</a></h3><p>$4{0}</p><p>{1}</p></div>"
    cards = [card.format(n, sentence(n)) for n in range(8)]
    text = read(f"{NAV}<main><h1>Coast survey</h1><div>{''.join(cards + cards[:2])}</div></main>{NETWORKS}").text
    assert [text.count(f"Brass lamp {n}") for n in range(8)] == [1] * 8


def test_plans_may_list_the_same_feature(read):
    plan = "<div class=plan><h2>Plan {0}</h2><p>${0}0 a month</p><ul><li>Unlimited charts of the coast</ul></div>"
    text = read(f"{NAV}<main><h1>Coast survey</h1>{''.join(map(plan.format, range(1, 4)))}</main>{NETWORKS}").text
    assert text.count("Unlimited charts") == 3


@pytest.mark.parametrize("name", ["market-share", "social-impact", "card-footer", "popular", "feedback"])
def test_an_application_s_figures_are_kept_whatever_their_box_is_called(read, name):
    cards = "".join(f"<div class=card><h3>Port {n}</h3><div class={name}>{n}1%</div></div>" for n in range(1, 5))
    text = read(f"{NAV}<main><h1>Coast survey</h1>{prose()}<div>{cards}</div></main>{FOOTER}").text
    assert [n for n in range(1, 5) if f"Port {n}\n\n{n}1%" not in text] == []


def test_an_application_without_landmarks_keeps_what_follows_its_introduction(read):
    rows = "".join(f"<div>GET /tides/{n}</div>" for n in range(5))
    assert read(f"<div><h1>Coast survey</h1>{prose(0, 20)}</div><div>{rows}</div>").text.count("GET /tides/") == 5
