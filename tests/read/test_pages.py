import json
import time
from pathlib import Path

import pytest

from tests.standins.pages import FACT, NAV, PROSE, SIGN_IN_FORM, article, article_page, page
from tests.standins.tool import verdict
from tests.standins.web import Reply, redirect

SITE = "https://site.example"
OTHER = "https://other.example"
NEVER = Reply(delay=60)
ARTICLE = json.dumps(article())


def app(script, shell=""):
    return page(f'{NAV}<main id="app">{shell}</main><script>{script}</script>')


def script(text, delay):
    return Reply(text, content_type="text/javascript", delay=delay)


LATE = {
    "r7 an image that never ends": {"/": article_page(more='<img src="/i.png">'), "/i.png": NEVER},
    "r8 a streamed article": {
        "/": app(
            "setTimeout(() => later.hidden = false, 1500)",
            f'<p>Harbour news.</p><div id="later" hidden>{article()}</div>',
        )
    },
    "a shell that is fetching": {
        "/": app("fetch('/data').then(r => r.json()).then(html => app.innerHTML = html)"),
        "/data": Reply(ARTICLE, content_type="application/json", delay=1.5),
    },
    "a spinner": {"/": app(f"setTimeout(() => app.innerHTML = {ARTICLE}, 1200)", '<div class="spinner"></div>')},
    "an animation frame": {"/": app(f"requestAnimationFrame(() => app.innerHTML = {ARTICLE})")},
    "a deferred script that adds text": {
        "/": article_page('<span id="late"></span>', '<script defer src="/m.js"></script>'),
        "/m.js": script(f"late.textContent = {FACT!r}", 0.2),
    },
    "a slow script in the middle of the article": {
        "/": page(f'<article>{PROSE}{PROSE}<script src="/m.js"></script><p>{FACT}</p></article>'),
        "/m.js": script("", 1.5),
    },
    "a script at the foot that never comes": {
        "/": page(f'<main>{article()}</main><footer>End</footer><script src="/m.js"></script>'),
        "/m.js": NEVER,
    },
    "a stylesheet that never comes": {
        "/": page(article(), head='<link rel="stylesheet" href="/s.css"><script>1</script>'),
        "/s.css": NEVER,
    },
    "a timer behind a heading": {
        "/": app(f"setTimeout(() => app.innerHTML = {ARTICLE}, 1000)", "<h1>Harbour news</h1>")
    },
    "an empty root among boilerplate": {
        "/": page(
            f"<div id='app'></div>{PROSE}<script>fetch('/d').then(r => r.json()).then(h => app.innerHTML = h)</script>"
        ),
        "/d": Reply(ARTICLE, delay=1.2),
    },
    "a gap that fills on scrolling": {
        "/": article_page(
            "Below.",
            '<div style="height:3000px"></div><p id="late"></p><script>'
            f"new IntersectionObserver(([one]) => one.isIntersecting && late.append({FACT!r})).observe(late)</script>",
        )
    },
    "a refresh header": {"/": Reply(page("Moved."), headers={"Refresh": "1;url=/to"}), "/to": article_page()},
    "endless polling": {
        "/": article_page(more="<script>(function poll() { fetch('/poll').then(poll) })()</script>"),
        "/poll": Reply(delay=0.1),
    },
    "a redirect by script": {
        "/": page("<p>Redirecting…</p><script>setTimeout(() => location = '/to', 500)</script>"),
        "/to": article_page(),
    },
    "a refresh": {"/": page("Moved.", head='<meta http-equiv="refresh" content="1;url=/to">'), "/to": article_page()},
    "dialogs": {"/": page(f"<script>alert(1); confirm(2); prompt(3)</script>{article()}")},
    "a frame": {
        "/": page(f'{NAV}<iframe src="/in" width="900" height="700"></iframe>'),
        "/in": Reply(article_page(), delay=0.3),
    },
}


@pytest.mark.parametrize("replies", LATE.values(), ids=LATE)
def test_content_is_waited_for_and_nothing_else_is(web, tool, replies):
    for path, reply in replies.items():
        web[SITE + path] = reply
    read = tool.fetch(f"{SITE}/", "--timeout", "60000", "--deadline", "15000")
    assert FACT in read["text"]
    assert "Part 17 of the site" not in read["text"]


def test_a_frame_from_another_site_is_read(web, tool):
    web[f"{SITE}/"] = page(f'{NAV}<iframe src="{OTHER}/in" width="900" height="700"></iframe>')
    web[f"{OTHER}/in"] = app(f"setTimeout(() => app.innerHTML = {ARTICLE}, 200)")
    assert FACT in tool.fetch(f"{SITE}/")["text"]


@pytest.mark.parametrize(
    ("charset", "text"), [("gbk", "灯塔看守人记录了船只。"), ("shift_jis", "灯台守は船を記録した。")]
)
def test_r12_a_charset_named_only_in_the_page(web, tool, charset, text):
    html = f'<html lang="zh"><meta charset="{charset}"><article>{f"<p>{text}</p>" * 30}</article>'
    web[f"{SITE}/"] = Reply(html.encode(charset), content_type="text/html")
    assert text in tool.fetch(f"{SITE}/")["text"]


def test_images_fonts_and_trackers_are_fetched_only_for_a_screenshot(web, tool):
    font = "<style>@font-face{font-family:x;src:url(/f.woff2)}p{font-family:x}</style>"
    web[f"{SITE}/"] = article_page(
        more=f'{font}<img src="/i.png"><script src="https://www.googletagmanager.com/g.js"></script>'
    )
    extras = (f"{SITE}/f.woff2", f"{SITE}/i.png", "https://www.googletagmanager.com/")
    tool.fetch(f"{SITE}/")
    assert not web.requests(extras)
    assert Path(tool.fetch(f"{SITE}/", "--screenshot")["screenshot"]).is_file()
    assert len(web.requests(extras)) == 3


@pytest.mark.parametrize(
    ("reply", "expected", "status"),
    [
        (Reply(page("<h1>Gone</h1>"), 404), ("failed", "http_error"), 404),
        (Reply(status=500), ("failed", "http_error"), 500),
        (Reply(status=401, headers={"WWW-Authenticate": "Basic"}), ("failed", "http_error"), 401),
        (Reply(status=204), ("failed", "no_text"), 204),
        (Reply(page("")), ("failed", "no_text"), 200),
        (Reply(hang_up=True), ("failed", "network"), None),
        (redirect(f"{SITE}/"), ("failed", "network"), None),
        (redirect(f"{SITE}/login"), ("failed", "login_required"), 200),
        (app("", "<p>Loading…</p>"), ("failed", "timeout"), 200),
        (page("<script>_cf_chl_opt = {}</script><p>Wait.</p>"), ("blocked", "bot_wall"), 200),
        (page("<h1>Access Denied</h1>Reference #18.86ca2c17.17"), ("blocked", "access_denied"), 200),
        (page("<p>All systems go.</p>"), ("ok", None), 200),
        (page('<h1>Contact</h1><input type="email"><div class="g-recaptcha"></div>'), ("ok", None), 200),
        (
            article_page("Please verify you are human, says the CAPTCHA.", '<i id="px-captcha"></i>' + PROSE),
            ("ok", None),
            200,
        ),
    ],
    ids=range(14),
)
def test_statuses_are_true(web, tool, reply, expected, status):
    web[f"{SITE}/"], web[f"{SITE}/login"] = reply, SIGN_IN_FORM
    read = tool.fetch(f"{SITE}/", "--timeout", "4000")
    assert (verdict(read), read.get("httpStatus")) == (expected, status)


def test_a_wall_that_clears_unaided_is_waited_for_and_gets_its_images(web, tool):
    clearing = "<script>_cf_chl_opt = {}; function go() { document.cookie = 'c=1'; location.reload() }</script>"
    wall = Reply(page(f'{clearing}<img src="/token.png" onerror="setTimeout(go, 500)">'), 403)
    web[f"{OTHER}/"] = lambda request: article_page() if "c=1" in request.cookies else wall
    read = tool.fetch(f"{OTHER}/", "--ephemeral")
    assert (read["httpStatus"], FACT in read["text"], len(web.requests(f"{OTHER}/token.png"))) == (200, True, 1)


def test_several_urls_come_back_in_order_and_are_read_at_once(web, tool):
    def meet(request):
        while len(web.requests(SITE)) < 3 and time.monotonic() < request.at + 10:
            time.sleep(0.01)
        return article_page(f"Page {request.url[-1]} met {len(web.requests(SITE))}.")

    for n in range(3):
        web[f"{SITE}/{n}"] = meet
    read = tool.fetch(f"{SITE}/0", "file:///etc/passwd", f"{SITE}/1", "site.example/2")
    assert [one.get("reason") or one["text"].splitlines()[-1] for one in read["pages"]] == [
        "Page 0 met 3.",
        "refused_url",
        "Page 1 met 3.",
        "Page 2 met 3.",
    ]


def test_selector_and_html(web, tool):
    web[f"{SITE}/"] = article_page(more='<b class="price">7 crowns</b>')
    read = tool.fetch(f"{SITE}/", "--selector", ".price", "--html")
    assert (read["text"].strip("*\n"), read["html"]) == ("7 crowns", '<b class="price">7 crowns</b>')
    assert tool.fetch(f"{SITE}/", "--selector", ".none")["reason"] == "selector_not_found"
    assert tool.fetch(f"{SITE}/", "--selector", "')]")["status"] == "usage"


def test_a_service_worker_does_not_answer_the_next_visit(web, tool):
    worker = "onfetch = (event) => event.respondWith(new Response('Stale.', {headers: {'Content-Type': 'text/html'}}))"
    install = (
        f"const sw = navigator.serviceWorker; sw.register('/w.js'); sw.ready.then(() => app.innerHTML = {ARTICLE})"
    )
    web["https://worker.example/"], web["https://worker.example/w.js"] = app(install), script(worker, 0)
    assert [FACT in tool.fetch("https://worker.example/")["text"] for _ in range(2)] == [True, True]


@pytest.mark.parametrize("flags", [[], ["--max-age", "0"]])
@pytest.mark.parametrize("api", ["cached.example", "api.example"])
def test_a_page_and_its_data_pass_chromes_own_cache_but_its_scripts_come_from_there(web, fresh, flags, api):
    lasting = {"Cache-Control": "max-age=86400", "Access-Control-Allow-Origin": "*"}
    fill = f"fetch('http://{api}/data').then(r => r.text()).then(text => late.textContent = text)"
    web["http://cached.example/a.js"] = Reply(fill, content_type="text/javascript", headers=lasting)
    for edition in ("first", "second"):
        more = '<p id="late"></p><script src="/a.js"></script>'
        web["http://cached.example/"] = Reply(article_page(f"The {edition} page.", more), headers=lasting)
        web[f"http://{api}/data"] = Reply(f"The {edition} data.", content_type="text/plain", headers=lasting)
        # Another selector misses our own cache.
        text = fresh("fetch", "http://cached.example/", "--selector", f"article, {edition}", *flags)["text"]
        assert f"The {edition} page." in text and f"The {edition} data." in text
    assert len(web.requests("http://cached.example/a.js")) == 1


@pytest.mark.parametrize(
    "ending", ["<details><summary>Ferries</summary><p>{}</p></details>", "<section><h2>Ferries</h2><p>{}</p></section>"]
)
def test_a_short_last_section_is_kept(web, tool, ending):
    web[f"{SITE}/"] = page(f"<article><h1>Harbour report</h1>{PROSE}{ending.format(FACT)}</article>")
    text = tool.fetch(f"{SITE}/")["text"]
    assert "Ferries" in text and FACT in text


def test_a_sign_in_box_in_the_header_does_not_make_a_redirect_a_sign_in(web, tool):
    web[f"{SITE}/"] = redirect(f"{SITE}/thread")
    web[f"{SITE}/thread"] = page(f'<header><input type="password"></header><p>{FACT}</p>')
    assert FACT in tool.fetch(f"{SITE}/")["text"]
