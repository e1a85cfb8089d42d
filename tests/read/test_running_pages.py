"""Pages whose text comes from their own scripts, and what we say when some of it is missing."""
# ruff: noqa: E501  (pages are written inline)

import gzip
import json
import time

import pytest

from tests.standins import pdfs
from tests.standins.pages import FACT, NAV, PROSE, SIGN_IN_FORM, article, article_page, page
from tests.standins.tool import verdict
from tests.standins.web import Reply

SITE, OTHER = "https://site.example", "https://other.example"
PUT = f"late.textContent = {FACT!r}"


def within(script, markup='<p id="late">Seats left: 0</p>'):
    """A page that looks finished before its script has done anything."""
    return article_page("More follows.", f"{markup}<script>{script}</script>")


def code(text, delay=0.0):
    return Reply(text, content_type="text/javascript", delay=delay)


def events():
    for piece in ["One.", "Two.", FACT]:
        time.sleep(0.2)
        yield f"data: {piece}\n\n".encode()
    time.sleep(30)


FETCH = "fetch('/data').then(r => r.text()).then(text => late.textContent = text)"
SLOW_DATA = Reply(FACT, content_type="text/plain", delay=1.2)
WHOLE = {
    "r27 a value that replaces a wrong one": {"/": within(FETCH), "/data": SLOW_DATA},
    "a slow async script": {"/": within("", '<p id="late"></p><script async src="/a.js"></script>'), "/a.js": code(PUT, 2)},
    "a chain of modules": {
        "/": within("import('/a.js')"),
        "/a.js": code("import '/b.js'", 0.4),
        "/b.js": code(FETCH, 0.4),
        "/data": SLOW_DATA,
    },
    "a timer that is written into the page": {"/": within(f"setTimeout(() => {PUT}, 900)")},
    "an application that draws the rest after a timer": {
        "/": page('<main id="app"></main><script src="/a.js"></script>'),
        "/a.js": code(
            f"fetch('/data').then(() => {{ app.innerHTML = `{PROSE * 4}<p id=late></p>`;"
            f"setTimeout(() => requestIdleCallback(() => {PUT}), 300) }})"
        ),
        "/data": Reply(delay=0.2),
    },
    "a consent manager and a linked page's data that never answer": {
        "/": within(f"{PUT}; fetch('https://cdn.cookielaw.org/a.json'); fetch('/_next/data/b1/other.json')"),
        "https://cdn.cookielaw.org/a.json": Reply(delay=30),
        "/_next/data/b1/other.json": Reply(delay=30),
    },
    "a page's own data": {
        "/": within(FETCH.replace("/data", "/_next/data/b1/index.json")),
        "/_next/data/b1/index.json": SLOW_DATA,
    },
    "a page that waits for its consent manager": {
        "/": page(f"<main id=app>Welcome to the harbour.</main><script>fetch('https://cdn.cookielaw.org/b.json', {{mode: 'no-cors'}}).then(() => app.innerHTML = `{article()}`)</script>"),
        "https://cdn.cookielaw.org/b.json": SLOW_DATA,
    },
    "idle callbacks": {
        "/": within(
            "let n = 0; (function next() { late.append(` Part ${n}.`);"
            f"++n < 40 ? requestIdleCallback(next) : late.append({FACT!r}) }})()"
        )
    },
    "a worker": {
        "/": within("new Worker('/w.js').onmessage = (event) => late.textContent = event.data"),
        "/w.js": code(f"const end = Date.now() + 800; while (Date.now() < end); postMessage({FACT!r})", 0.2),
    },
    "a worker's own request": {
        "/": within("new Worker('/w.js', {type: 'module'}).onmessage = (event) => late.textContent = event.data"),
        "/w.js": code("fetch('/data').then(r => r.text()).then(postMessage)"),
        "/data": SLOW_DATA,
    },
    "a worker that is ended while it asks": {
        "/": within(f"const w = new Worker('/w.js'); w.onmessage = () => {{ w.terminate(); {PUT} }}"),
        "/w.js": code("fetch('/never'); fetch('/data').then(() => postMessage(0))"),
        "/never": Reply(delay=30),
        "/data": Reply(delay=0.3),
    },
    "a frame's own request": {
        "/": page(f'{NAV}<iframe src="/in" width="900" height="700"></iframe>'),
        "/in": within(FETCH),
        "/data": SLOW_DATA,
    },
    "a lazy frame from another site": {
        "/": article_page("Below.", f'<p style="height:9000px">Far.</p><iframe loading="lazy" src="{OTHER}/in" width="900" height="700"></iframe>'),
        f"{OTHER}/in": within(FETCH),
        f"{OTHER}/data": SLOW_DATA,
    },
    "a request that needs a preflight": {
        "/": within(f"fetch('{OTHER}/data', {{headers: {{key: 1}}}}).then(r => r.text()).then(t => late.textContent = t)"),
        f"{OTHER}/data": Reply(FACT, delay=0.3, headers={"Access-Control-Allow-Origin": "*", "Access-Control-Allow-Headers": "*"}),
    },
    "requests that fail, are abandoned, are redirected or are never read": {
        "/": within(
            "fetch('/drop').catch(() => 0); fetch('/unread'); fetch('/missing');"
            f"fetch('/never', {{signal: AbortSignal.timeout(100)}}).catch(() => 0); {FETCH}"
        ),
        "/drop": Reply(hang_up=True),
        "/unread": Reply("x" * 5000),
        "/never": Reply(delay=30),
        "/data": Reply(status=302, headers={"Location": "/moved"}),
        "/moved": SLOW_DATA,
    },
    "an event stream": {
        "/": within("new EventSource('/events').onmessage = (event) => late.append(event.data)"),
        "/events": lambda _: Reply(events(), content_type="text/event-stream"),
    },
    "a long poll and a clock": {
        "/": within(f"{PUT}; setInterval(() => t.textContent = Date.now(), 20); (function p() {{ fetch('/poll?_=' + Date.now()).then(p) }})()", '<p id="late"></p><p id="t"></p>'),
        "/poll": Reply(delay=1.2),
    },
    "a widget that never answers": {
        "/": within(PUT, '<p id="late"></p><script src="https://www.googletagmanager.com/g.js"></script>'),
        "https://www.googletagmanager.com/g.js": Reply(delay=30),
    },
    "a page that may run no script": {"/": Reply(article_page(more='<script src="/a.js"></script><link rel="stylesheet" href="/s.css">'), headers={"Content-Security-Policy": "sandbox"}), "/s.css": Reply(content_type="text/css", delay=0.3)},
}  # fmt: skip


def serve(web, replies):
    for path, reply in replies.items():
        web[path if "//" in path else SITE + path] = reply


@pytest.mark.parametrize("replies", WHOLE.values(), ids=WHOLE)
def test_the_text_is_what_a_person_would_see_and_is_called_complete(web, tool, replies):
    serve(web, replies)
    read = tool.fetch(f"{SITE}/")
    assert FACT in read["text"]
    assert (read["complete"], read.get("notes")) == (True, None)


def test_text_that_a_slow_stylesheet_hides_stays_out(web, tool):
    web[f"{SITE}/"] = article_page(more='<p class="x">Report nine ships.</p><link rel="stylesheet" href="/s.css">')
    web[f"{SITE}/s.css"] = Reply(".x{display:none}", content_type="text/css", delay=1.5)
    assert "nine ships" not in tool.fetch(f"{SITE}/")["text"]


def test_a_page_that_is_still_loading_says_so_serves_its_offsets_and_is_nobodys_cache_hit(web, tool):
    url = f"{SITE}/hanging"
    web[url], web[f"{SITE}/data"] = within(FETCH), Reply(delay=60)
    first = tool.fetch(url, "--max-chars", "500")
    assert (first["complete"], first["missing"]) == (False, ["still_loading"]) and "--patient" in first["notes"][0]
    second = tool("fetch", url, "--offset", first["nextOffset"])
    assert (second["cached"], second["complete"]) == (True, False)
    web[f"{SITE}/data"] = SLOW_DATA
    again = tool("fetch", url)
    assert (again["cached"], again["complete"], FACT in again["text"]) == (False, True, True)


def test_patient_outwaits_the_usual_bound(web, tool):
    web[f"{SITE}/"], web[f"{SITE}/data"] = within(FETCH), Reply(FACT, delay=7)
    assert FACT in tool.fetch(f"{SITE}/", "--patient")["text"]


def test_a_frame_that_cannot_be_read_is_named(web, tool):
    web[f"{SITE}/"] = article_page(more=f'<iframe src="{OTHER}/table" width="900" height="700"></iframe>')
    web[f"{OTHER}/table"] = Reply(page("Down."), 503)
    read = tool.fetch(f"{SITE}/")
    assert read["missing"] == ["frame"] and f"{OTHER}/table" in read["notes"][0]


def feed(pages):
    entries = "".join(
        f'<section style="height:260px"><h2>Entry {n}</h2><p>On day {n} the keeper trimmed the lamp.</p></section>'
        for n in range(10)
    )
    more = (
        "let n = 0; new IntersectionObserver(([seen]) => seen.isIntersecting && fetch('/more?page=' + ++n)"
        ".then(r => r.text()).then(html => feed.insertAdjacentHTML('beforeend', html))).observe(end)"
    )

    def later(request):
        number = int(request.query["page"])
        return Reply(entries.replace("Entry ", f"Entry {number}") if number < pages else "", delay=0.1)

    return {
        "/": page(
            f'<main><h1>Log</h1><div id="feed">{entries}</div><div id="end" style="height:1px"></div></main><script>{more}</script>'
        ),
        "/more": later,
    }


def test_r37_a_lazy_list_is_scrolled_to_its_end(web, tool):
    serve(web, feed(4))
    read = tool.fetch(f"{SITE}/")
    assert (read["text"].count("## Entry"), read["complete"]) == (40, True)


def test_an_endless_list_is_scrolled_within_a_bound_and_says_that_there_is_more(web, tool):
    serve(web, feed(10_000))
    read = tool.fetch(f"{SITE}/", "--max-chars", "0")
    assert read["missing"] == ["more_on_scroll"] and 40 < read["text"].count("## Entry") < 200


@pytest.mark.parametrize("pane", ["pane", "document.scrollingElement"], ids=["in a pane", "in the window"])
@pytest.mark.parametrize("recycles", [False, True], ids=["redrawn", "recycled"])
def test_r36_every_row_of_a_virtual_list_comes_once_and_in_order(web, tool, pane, recycles):
    draw = f"""function draw() {{
      const first = Math.max(0, Math.floor({pane}.scrollTop / 40) - 3);
      if (!{json.dumps(recycles)}) rows.replaceChildren();
      for (let n = first; n < Math.min(200, first + 30); n++) {{
        const row = ({json.dumps(recycles)} && rows.children[n % 30]) || rows.appendChild(document.createElement("div"));
        row.style.cssText = `position:absolute;top:${{n * 40}}px;height:40px`;
        row.textContent = `Buoy B${{n}} is moored in the fairway.`;
      }}
    }}
    addEventListener("scroll", draw, true); draw()"""
    style = 'style="height:480px;overflow:auto"' if pane == "pane" else ""
    markup = f'<div id="pane" {style}><div id="rows" style="height:8000px;position:relative"></div></div>'
    web[f"{SITE}/"] = page(f"<main><h1>Buoys</h1>{markup}</main><script>{draw}</script>")
    read = tool.fetch(f"{SITE}/", "--max-chars", "0")
    assert [word for word in read["text"].split() if word[1:].isdecimal()] == [f"B{n}" for n in range(200)]
    assert read["complete"]


@pytest.mark.parametrize(
    "tag", ['<iframe src="{}" SIZE></iframe>', '<embed src="{}" SIZE>', '<object data="{}" SIZE></object>']
)
@pytest.mark.parametrize("host", [SITE, OTHER])
def test_r43_a_page_that_only_frames_a_pdf_gives_its_text(web, tool, tag, host):
    frame = tag.format(f"{host}/report").replace("SIZE", 'width="900" height="700"')
    web[f"{SITE}/"] = page(f"{NAV}<main><h1>Annual report</h1>{frame}</main>")
    web[f"{host}/report"] = Reply(pdfs.simple(2), content_type="application/pdf")
    read = tool.fetch(f"{SITE}/")
    assert (read["kind"], read["finalUrl"], pdfs.sentence(2) in read["text"]) == ("pdf", f"{host}/report", True)


def test_an_article_that_also_frames_a_pdf_stays_the_article_and_names_it(web, tool):
    web[f"{SITE}/"] = article_page(more=f'{PROSE}<iframe src="/report.pdf" width="900" height="700"></iframe>')
    web[f"{SITE}/report.pdf"] = Reply(pdfs.simple(1), content_type="application/pdf")
    read = tool.fetch(f"{SITE}/")
    assert (FACT in read["text"], read["missing"]) == (True, ["frame"]) and f"{SITE}/report.pdf" in read["notes"][0]


@pytest.mark.parametrize(
    "text", ["The café at Sète charges 12 € in août.", "灯塔看守人记录了船只。", "Смотритель маяка считал суда."]
)
@pytest.mark.parametrize("late", [False, True], ids=["at once", "after much ASCII"])
def test_r44_undeclared_utf8(web, tool, text, late):
    markup = page(f"<!--{'x' * 200_000 * late}-->{article(text)}")
    web[f"{SITE}/"] = Reply(markup.encode(), content_type="text/html")
    assert text in tool.fetch(f"{SITE}/")["text"]


def test_undeclared_windows_1252_stays_right(web, tool):
    web[f"{SITE}/"] = Reply(article_page("The café charges 12 €.").encode("cp1252"), content_type="text/html")
    assert "The café charges 12 €." in tool.fetch(f"{SITE}/")["text"]


BODY = article_page(more=PROSE * 20).encode()
PACKED = gzip.compress(BODY + bytes(range(48, 122)) * 50)


@pytest.mark.parametrize(
    ("sent", "headers"),
    [
        (b"%x\r\n%b\r\n" % (9000, BODY[:9000]), {"Transfer-Encoding": "chunked"}),
        (BODY[:9000], {"Content-Length": len(BODY)}),
        (PACKED[:-200], {"Content-Length": len(PACKED), "Content-Encoding": "gzip"}),
    ],
    ids=["chunked", "with a length", "gzipped"],
)
def test_html_that_breaks_off_fails(web, tool, sent, headers):
    web[f"{SITE}/"] = lambda _: Reply(iter([sent]), headers=headers)
    assert verdict(tool.fetch(f"{SITE}/")) == ("failed", "network")


def test_a_page_that_stops_its_own_loading_is_read(web, tool):
    web[f"{SITE}/"] = article_page(more="<script>setTimeout(stop)</script><img src='/never'>")
    assert FACT in tool.fetch(f"{SITE}/")["text"]


def test_a_sign_in_form_in_place_of_the_page_fails_but_the_sign_in_page_itself_is_read(web, tool):
    web[f"{SITE}/reports"] = web[f"{SITE}/login"] = SIGN_IN_FORM
    assert verdict(tool.fetch(f"{SITE}/reports")) == ("failed", "login_required")
    assert "Sign in" in tool.fetch(f"{SITE}/login")["text"]
