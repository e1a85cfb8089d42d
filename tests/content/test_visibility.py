import pytest

from chromesearch.content.extract import extract
from tests.content.pages import NAV, article, prose, sentence

MAX_NODES, MAX_DEPTH = 500_000, 1_500  # as documented

NOTE = "The harbour master closed the eastern channel on Tuesday, after a barge ran aground in the fog."


@pytest.mark.parametrize(
    "style",
    [
        "display:none",
        "visibility:hidden",
        "opacity:0",
        "font-size:0",
        "color:transparent",
        "color:#fff",
        "position:absolute;left:-9999px",
        "position:absolute;top:-500px",
        "position:relative;left:-9999px",
        "text-indent:-9999px",
        "height:0;overflow:hidden",
        "width:1px;height:1px;overflow:hidden",
        "position:absolute;clip:rect(0,0,0,0)",
        "clip-path:inset(100%)",
        "transform:scale(0)",
        "content-visibility:hidden",
    ],
)
@pytest.mark.parametrize(
    "hidden", [f"<p class=x>{NOTE}</p>", f"<div class=x><p>{NOTE}</p></div>"], ids=["own", "inherited"]
)
def test_hidden_text_is_left_out(read, style, hidden):
    text = read(article(hidden), f"<style>.x{{{style}}}</style>").text
    assert sentence(7) in text
    assert "barge" not in text


@pytest.mark.parametrize(
    "part",
    [
        f"<details><summary>Closures</summary><p>{NOTE}</p></details>",
        f"<button aria-expanded=false aria-controls=more>Closures</button><div id=more hidden><p>{NOTE}</p></div>",
        f"<h3><button aria-expanded=false>Closures</button></h3><div hidden><p>{NOTE}</p></div>",
        f'<div role=tabpanel style="visibility:hidden"><p>{NOTE}</p></div>',
        f'<div class="accordion-body" style="max-height:0;overflow:hidden"><p>{NOTE}</p></div>',
        f"<div hidden=until-found><p>{NOTE}</p></div>",
        f'<p style="opacity:0;transition:opacity 1s">{NOTE}</p>',
        f'<div style="visibility:hidden"><p style="visibility:visible">{NOTE}</p></div>',
        f'<div style="font-size:0"><p style="font-size:16px">{NOTE}</p></div>',
        f'<div style="background:#000"><p style="color:#fff">{NOTE}</p></div>',
        f'<div style="display:contents"><p>{NOTE}</p></div>',
        f'<div style="margin-top:5000px;content-visibility:auto"><p>{NOTE}</p></div>',
        f"<form><input name=id><input name=matches><input name=children><input name=firstChild><p>{NOTE}</p></form>",
    ],
    ids=lambda part: part[:45],
)
def test_what_a_reader_can_see_or_open_is_kept(read, part):
    assert read(article(part)).text.count(NOTE) == 1


def test_a_page_that_waits_to_fade_in_is_read(read):
    assert sentence(3) in read(f'{NAV}<main style="opacity:0">{prose(0, 12)}</main>').text


@pytest.mark.parametrize(
    "opening",
    ["<div role=dialog>", '<div style="position:fixed;inset:0">', '<div id="cookie-banner">', "<dialog open>"],
)
def test_a_consent_notice_gives_way_to_the_shorter_article_under_it(read, browser, opening):
    notice = "<p>We and our partners store cookies on your device, to measure adverts and to build a profile.</p>" * 24
    closing = "</dialog>" if "<dialog" in opening else "</div>"
    button = "<button onclick=\"document.title='accepted'\">Accept</button>"
    text = read(f"{opening}{notice}{button}{closing}<main aria-hidden=true>{prose(0, 7)}</main>").text
    assert text == "\n\n".join(map(sentence, range(7)))
    assert browser.driver.title == "Coast survey"


def test_each_visible_paragraph_comes_once_with_shadow_roots_flattened(read):
    shadow = f"<template shadowrootmode=open><p>{NOTE}</p><slot name=a></slot></template>"
    host = f"<div>{shadow}<p slot=a>{sentence(20)}</p><p slot=none>{sentence(21)}</p></div>"
    text = read(article(f'<p style="display:none">{sentence(0)}</p>{host}')).text
    assert [text.count(part) for part in (sentence(0), NOTE, sentence(20), sentence(21))] == [1, 1, 1, 0]
    assert text.index(NOTE) < text.index(sentence(20))


def test_a_frame_of_the_same_site_is_read_in_place(read, browser):
    browser.serve(
        "http://site.example/inner/doc", f'{prose()}<p>See <a href="log">the log</a> for the rest of it.</p>{prose(6)}'
    )
    text = read(f'{NAV}<iframe src="/inner/doc" width=900 height=700></iframe>').text
    assert sentence(0) in text
    assert "[the log](http://site.example/inner/log)" in text


def test_only_content_frames_of_other_sites_are_asked_for(snapshot):
    wanted = "http://other.example/report"
    frames = [
        f'<iframe src="{wanted}" width=900 height=700></iframe>',
        '<iframe src="http://other.example/small" width=300 height=250></iframe>',
        '<iframe src="http://other.example/hidden" width=900 height=700 hidden></iframe>',
        '<iframe src="http://ads.example/slot" width=900 height=700></iframe>',
        '<iframe src="http://other.example/clip" allow=autoplay width=900 height=700></iframe>',
    ]
    outer = snapshot(article("".join(frames)))
    inner = snapshot(f"<p>{NOTE}</p>", url=wanted)
    assert outer["frames"] == [wanted]
    text = extract(outer["html"], "", {wanted: inner["html"]}).text
    assert text.index(sentence(3)) < text.index(NOTE) < text.index(sentence(4))


def test_the_snapshot_leaves_the_page_as_it_was(snapshot, browser):
    watch = "changes = 0; new MutationObserver(() => changes++).observe(document, options)"
    snapshot(article(f"<details><summary>More</summary>{NOTE}</details>"))
    browser.driver.execute_script(f"const options = {{subtree: true, childList: true, attributes: true}}; {watch}")
    browser.snapshot()
    assert browser.driver.execute_script("return changes") == 0


def test_a_selector_gives_every_match_once_and_nothing_else(read):
    body = article('<div class="x">One <div class="x">two</div></div>') + '<nav class="x">Three</nav>'
    assert read(body, selector=".x").text == "One\n\ntwo\n\nThree"


@pytest.mark.parametrize(("selector", "error"), [("p[", "bad_selector"), ("#absent", "no_match")])
def test_a_selector_that_fails_says_why(snapshot, selector, error):
    assert snapshot(article(), selector=selector)["error"] == error


def nested(tags, depth):
    grow = f"for (let n = 0; n < {depth}; n++) at = at.appendChild(document.createElement(tags[n % tags.length]))"
    return f"<script>const tags = {tags}; let at = document.body; {grow}; at.innerHTML = '{prose()}'</script>"


@pytest.mark.parametrize(
    "tags", [["div"], ["span"], ["ul", "li"], ["blockquote"], ["table", "tr", "td"], ["h2"], ["em", "a"]]
)
def test_a_deep_page_is_read(read, tags):
    assert sentence(5) in read(nested(tags, 900)).text


def test_a_page_past_the_limits_is_refused(snapshot):
    assert snapshot(nested(["div"], MAX_DEPTH + 1))["error"] == "too_large"
    many = f"<script>document.body.innerHTML = '<meta>'.repeat({MAX_NODES})</script>"
    assert snapshot(many)["error"] == "too_large"


@pytest.mark.parametrize(
    "style",
    [
        "@keyframes wait { 0%, 99% { color: transparent } } p { animation: wait 9s }",
        "@keyframes wait { from { visibility: hidden } } main { animation: wait 9s steps(1, end) both }",
        ".wf-loading p { visibility: hidden }",
        "@keyframes go { to { opacity: 0; visibility: hidden } } p { animation: go 1s 8s both }",
    ],
    ids=["unpainted", "veiled", "for its font", "about to leave"],
)
def test_text_that_is_hidden_only_while_it_enters_is_read(read, style):
    head = f"<style>{style}</style><script>document.documentElement.className = 'wf-loading'</script>"
    assert sentence(3) in read(f"{NAV}<main>{prose(0, 12)}</main>", head).text
