"""Small pages in each search engine's markup. A result is `(title, url, snippet)`; a source is `(title, url)`."""

import base64
from html import escape
from urllib.parse import quote, urlsplit

RESULTS = [
    ("Stream | Node.js Documentation", "https://nodejs.example/api/stream.html", "Node.js streams carry data."),
    ("Streams & backpressure in <Node.js>", "https://blog.example/streams?part=2&q=a%20b", "How nodejs streams pause."),
    ("Node.js 流入门", "https://docs.example/zh/streams", "An introduction to nodejs streams."),
]
ADS = [("Buy streams today", "https://shop.example/buy", "The best streams money can buy.")]
USER_IP = "203.0.113.7"


def page(title, body):
    return (
        f'<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{escape(title)}</title>'
        f"</head><body>{body}</body></html>"
    )


def _each(template, results, wrap=str):
    return "".join(
        template.format(
            title=escape(title),
            href=escape(wrap(url)),
            snippet=escape(snippet),
            url=escape(url),
            host=urlsplit(url).netloc,
        )
        for title, url, snippet in results
    )


def _hidden_fields(**fields):
    return "".join(
        f'<input type="hidden" name="{name}" value="{escape(str(value))}">' for name, value in fields.items()
    )


# Google

_GOOGLE_HIT = (
    '<div class="MjjYud"><div data-rpos="1"><div data-snc="a"><div data-snhf="0"><a href="{href}">'
    '<h3 class="LC20lb">{title}</h3><div><span>Site name</span><cite>https://{host} › page</cite></div></a></div>'
    '<div data-sncf="1"><div class="VwiC3b"><span>{snippet}</span></div></div></div></div></div>'
)
_GOOGLE_AD = (
    '<div data-text-ad="1"><span>Sponsored</span><a href="{href}"><div role="heading" aria-level="3">{title}</div></a>'
    "<div>{snippet}</div></div>"
)
_GOOGLE_SOURCE = (
    '<li><div data-src-id="1"><a href="{href}" aria-label="{title}. Opens in new tab."></a>'
    "<div><div>{title}</div><span>{snippet}</span></div></div></li>"
)


def google(results=RESULTS, *, next_link=None, ads=(), overview="", questions=(), account=None, top="", wrap=str):
    """`overview` comes from `google_overview`; `questions` are hits folded inside "People also ask".

    `top` is markup to put above the hits.
    """
    folded = f'<div class="related-question-pair" data-initq="q">{_each(_GOOGLE_HIT, questions)}</div>'
    pager = f'<div role="navigation"><a id="pnnext" href="{escape(next_link)}">Next</a></div>' if next_link else ""
    hits = (
        _each(_GOOGLE_HIT, results[:1], wrap) + _each(_GOOGLE_AD, ads) + folded + _each(_GOOGLE_HIT, results[1:], wrap)
    )
    return _google_frame(f'<div id="search"><div id="rso">{top}{hits}</div></div>{pager}', overview, account)


def google_featured(quotation, title="Leadership", url="https://acme.example/leaders"):
    link = f'<a href="{escape(url)}"><h3>{title}</h3><div><cite>https://{urlsplit(url).netloc}</cite></div></a>'
    return (
        '<div class="xpdopen"><h2 style="display:none">Featured snippet from the web</h2>'
        f'<div data-md="471"><div data-md="83">{quotation}</div><div><span>{link}</span></div></div>'
        '<div role="button">Feedback</div></div>'
    )


def google_definition(word, parts):
    """`parts` maps each part of speech to its senses."""
    sense = (
        '<li><div data-attrid="SenseDefinition"><div data-dobid="dfn">{}</div><div>"an example"</div></div>'
        '<div data-attrid="SenseThesaurus"><div role="button">a synonym</div></div></li>'
    )
    lists = (
        f"<div><div><i>{part}</i></div><ol>{''.join(map(sense.format, of))}</ol></div>" for part, of in parts.items()
    )
    header = f'<div data-attrid="EntryHeader"><span data-dobid="hdw">{word}</span></div>'
    return f'<div data-md="14">{header}{"".join(lists)}</div>'


def google_panel(description, url="https://wiki.example/Node"):
    source = f'<div><span>Source:</span> <a href="{escape(url)}">Wiki</a></div>'
    return f'<div data-attrid="description"><h3>Description</h3><span>{description}</span>{source}</div>'


def google_questions(questions):
    pair = '<div class="related-question-pair" data-q=""><div role="button">{}</div><div hidden>Its answer.</div></div>'
    return f'<div data-initq="q"><div role="heading">People also ask</div>{"".join(map(pair.format, questions))}</div>'


def google_stories(stories, wrap=str):
    """Cards from "The Daily", 3 hours old. They are the top stories, and the whole of the news tab."""
    card = (
        '<div data-news-doc-id="1"><a href="{href}"><div>2:21</div><div>The Daily</div>'
        '<div role="heading">{title}</div><div>{snippet}</div>'
        '<div><span data-ts="1770000000">3 hours ago</span></div></a></div>'
    )
    return _each(card, stories, wrap)


def google_news(results=RESULTS):
    return google([], top=google_stories(results))


def google_respelled(corrected, typed=None):
    """Without `typed` it only suggests."""
    offer = f'<a href="/search?q={quote(corrected)}&amp;spell=1"><b>{escape(corrected)}</b></a>'
    back = (
        f'<span>Stattdessen <a href="/search?q={quote(typed)}&amp;nfpr=1">{escape(typed)}</a></span>' if typed else ""
    )
    return f'<div role="heading">{"Ergebnisse für" if typed else "Meintest du"} {offer}{back}</div>'


def google_overview(answer=None, sources=()):
    """The box, around an answer in HTML. With no answer it is still pending."""
    cards = _each(_GOOGLE_SOURCE, [(title, url, "From the source's page.") for title, url in sources])
    body = (
        f'<div data-subtree="aimc"><div data-container-id="main-col">{answer}</div>'
        f'<div data-container-id="rhs-col"><ul>{cards}</ul></div></div><div role="button">Show more</div>'
    )
    return (
        '<div data-mcpr=""><span style="display:none">An AI Overview is not available for this search</span>'
        f'<div role="heading" aria-level="2">{"AI Overview" if answer else "Searching"}</div>'
        f"{body if answer else ''}</div>"
    )


def google_no_results(account=None):
    notice = (
        '<p role="heading">Your search - <em>qzxv</em> - did not match any documents.</p>'
        "<p>Suggestions:</p><ul><li>Try different keywords.</li></ul>"
    )
    return _google_frame(f'<div id="search"></div><div id="botstuff">{notice}</div>', "", account)


def _google_frame(column, overview, account):
    if account:
        label = escape(f"Google Account: Ada Example\n({account})")
        person = f'<a href="https://accounts.google.com/SignOutOptions?hl=en" aria-label="{label}"></a>'
    else:
        person = '<a href="https://accounts.google.com/ServiceLogin?hl=en">Sign in</a>'
    return page(
        "search - Google Search",
        f'<form action="/search"><textarea name="q"></textarea></form>{person}{overview}'
        f'<div id="center_col" role="main">{column}</div>'
        '<div role="contentinfo"><a href="#" role="button"><span>12345, Sampleton</span></a></div>',
    )


def google_challenge():
    """Served at /sorry/index."""
    token = base64.urlsafe_b64encode(b"\x12\x04" + bytes(map(int, USER_IP.split("."))) + bytes(18)).decode()
    return page(
        "https://www.google.com/search",
        f'<form id="captcha-form" action="index" method="post"><div class="g-recaptcha"></div>{_hidden_fields(q=token)}'
        f"</form><div>Our systems have detected unusual traffic.<br>IP address: {USER_IP}</div>",
    )


def google_consent(continue_url="https://www.google.com/search?q=test"):
    """Both forms post to consent.google.com/save; `set_eom=true` is the refusal. Accepting comes first."""
    forms = "".join(
        '<form action="https://consent.google.com/save" method="POST">'
        f"{_hidden_fields(**{'continue': continue_url}, **choices)}<button>{label}</button></form>"
        for label, choices in [
            ("Alle akzeptieren", {"set_eom": "false", "set_sc": "true", "set_aps": "true"}),
            ("Alle ablehnen", {"set_eom": "true"}),
        ]
    )
    return page("Bevor Sie fortfahren", f"<h1>Bevor Sie zu Google weitergehen</h1>{forms}")


def google_script_gate(moves_to=None, after_ms=200):
    script = f"<script>setTimeout(() => location.replace({moves_to!r}), {after_ms})</script>" if moves_to else ""
    retry = '<div style="display:none">Having trouble? <a href="/search?q=test&amp;emsg=SG_REL">Click here</a></div>'
    return page("Google Search", retry + script)


def google_verifying():
    return page("search - Google Search", "<h1>Verifying your request</h1><button>Continue</button>")


def google_waiting(head=""):
    """Verifying your request, in German. `head` may hold a refresh or a script."""
    box = (
        '<div id="wait"><g-loading-icon></g-loading-icon><div>Deine Anfrage wird geprüft</div>'
        "<div>Gleich geht es weiter.</div>"
        """<div role="button" onclick="fetch('/pressed')"><div>Weiter</div></div></div>"""
    )
    return page("Google", '<a href="#main">Zum Inhalt</a><form><input name="q"></form>' + box).replace(
        "</head>", f"{head}</head>"
    )


def script_redirect(target):
    """What /goto can answer instead of a 302."""
    literal = target.replace("=", r"\x3d").replace("&", r"\x26")
    return page("Redirecting", f"<script>var url='{literal}';window.location.replace(url);</script>")


# Bing and cn.bing

_BING_ITEM = (
    '<div class="b_tpcn"><a href="{href}"><cite>site.example</cite></a></div><h2><a href="{href}">{title}</a></h2>'
    '<div class="b_caption"><p>{snippet}</p></div>'
)


def bing_wrapped(url):
    return f"https://www.bing.com/ck/a?!&&p=1f&u=a1{base64.urlsafe_b64encode(url.encode()).decode().rstrip('=')}&ntb=1"


def bing(results=RESULTS, *, next_link=None, ads=(), wrap=bing_wrapped):
    items = _each(f'<li class="b_ad">{_BING_ITEM}</li>', ads) + _each(
        f'<li class="b_algo">{_BING_ITEM}</li>', results, wrap
    )
    pager = f'<li class="b_pag"><a class="sb_pagN" href="{escape(next_link)}">Next</a></li>' if next_link else ""
    return _bing_frame(f'<ol id="b_results">{items}{pager}</ol>')


def bing_news(results=RESULTS):
    card = (
        '<div class="news-card"><a class="title" href="{href}">{title}</a><div class="snippet">{snippet}</div>'
        '<div class="source"><span>The Daily</span><span aria-label="3 hours ago">3h</span></div></div>'
    )
    return _bing_frame(_each(card, results))


def bing_no_results():
    return _bing_frame('<ol id="b_results"><li class="b_no"><h1>There are no results for qzxv</h1></li></ol>')


def bing_challenge():
    return _bing_frame('<div class="captcha"><div>One last step</div><div id="turnstile-widget"></div></div>')


def _bing_frame(body):
    return page("search - Search", f'<form action="/search"><input name="q"></form>{body}')


def bing_cn(results=RESULTS, **options):
    return bing(results, wrap=str, **options)


bing_cn_no_results = bing_no_results
bing_cn_challenge = bing_challenge


# Baidu

_BAIDU_ITEM = (
    '<div tpl="www_index" mu="{url}"><h3><a href="{href}">{title}</a></h3><div data-module="abstract">{snippet}</div>'
    '<div><a href="{href}">{host}</a></div></div>'
)


def baidu(results=RESULTS, *, next_link=None, ads=()):
    own = '<div tpl="fy_fanyi" mu="https://fanyi.baidu.com/"><h3>百度翻译</h3></div>'
    own += '<div tpl="video" mu="http://nourl.ubs.baidu.com/1"><h3><a href="/sf/vsearch">视频大全</a></h3></div>'
    items = _each(_BAIDU_ITEM, ads, lambda _: "http://www.baidu.com/baidu.php?url=x")
    items += _each(_BAIDU_ITEM, results, lambda _: "http://www.baidu.com/link?url=x")
    pager = f'<div id="page"><a href="{escape(next_link)}">下一页</a></div>' if next_link else ""
    return page("search_百度搜索", f'<div id="content_left">{own}{items}</div>{pager}')


def baidu_news(results=RESULTS):
    item = '<div tpl="news-normal" mu="{url}"><h3><a href="{href}">{title}</a></h3>'
    item += "<div><span>3小时前</span><span>{snippet}</span></div></div>"
    return page("百度资讯搜索", _each(item, results))


def baidu_no_results():
    return page("qzxv_百度搜索", '<div class="content_none"><p>抱歉，未找到相关结果。</p></div>')


def baidu_challenge():
    return page("百度安全验证", "<div>请完成下方验证后继续操作</div>")


# DuckDuckGo

_DUCKDUCKGO_ITEM = '<h2><a class="result__a" href="{href}">{title}</a></h2><a class="result__snippet">{snippet}</a>'


def duckduckgo_wrapped(url):
    return f"//duckduckgo.com/l/?uddg={quote(url, safe='')}&rut=1f"


def duckduckgo(results=RESULTS, *, next_offset=None, ads=()):
    """The plain layout. Its next page is a POST to /html/ with `s=next_offset`."""
    items = _each(f'<div class="result result--ad">{_DUCKDUCKGO_ITEM}</div>', ads)
    items += _each(f'<div class="result web-result">{_DUCKDUCKGO_ITEM}</div>', results, duckduckgo_wrapped)
    fields = _hidden_fields(q="test", s=next_offset, nextParams="", vqd="4-1")
    pager = f'<form action="/html/" method="post"><input type="submit" value="Next">{fields}</form>'
    return page("search at DuckDuckGo", f'<div id="links">{items}{pager if next_offset else ""}</div>')


def duckduckgo_lite(results=RESULTS, *, ads=()):
    rows = '<tr{0}><td><a class="result-link" href="{{href}}">{{title}}</a></td></tr>'
    rows += '<tr{0}><td class="result-snippet">{{snippet}}</td></tr>'
    items = _each(rows.format(' class="result-sponsored"'), ads) + _each(rows.format(""), results, duckduckgo_wrapped)
    return page("search at DuckDuckGo", f"<table>{items}</table>")


def duckduckgo_scripted(results=RESULTS, *, ads=()):
    item = (
        '<h2><a data-testid="result-title-a" href="{href}">{title}</a></h2><div data-result="snippet">{snippet}</div>'
    )
    items = _each(f'<li data-layout="ad">{item}</li>', ads) + _each(f'<li data-layout="organic">{item}</li>', results)
    return page("search at DuckDuckGo", f"<ol>{items}</ol>")


def duckduckgo_no_results():
    ads = _each(f'<div class="result result--ad">{_DUCKDUCKGO_ITEM}</div>', ADS)
    return page("qzxv at DuckDuckGo", f'<div id="links">{ads}<div class="no-results">No results.</div></div>')


def duckduckgo_challenge():
    return page("DuckDuckGo", '<div class="anomaly-modal__modal">Unfortunately, bots use DuckDuckGo too.</div>')


# Brave

_BRAVE_ITEM = (
    '<a href="{href}"><div><cite>site.example</cite></div><div class="title">{title}</div></a>'
    '<div class="generic-snippet"><div class="content">{snippet}</div></div>'
)


def brave(results=RESULTS, *, next_link=None, ads=()):
    items = _each(f'<div class="snippet" data-type="ad">{_BRAVE_ITEM}</div>', ads)
    items += _each(f'<div class="snippet" data-type="web">{_BRAVE_ITEM}</div>', results)
    pager = f'<div id="pagination"><a href="{escape(next_link)}">Next</a></div>' if next_link else ""
    return page("search - Brave Search", f'<input name="q"><div id="results">{items}{pager}</div>')


def brave_no_results():
    return page("qzxv - Brave Search", '<input name="q"><div id="bad-results-info-banner">Not many great matches</div>')


def brave_challenge():
    return page("PoW Captcha - Brave Search", "")


# SearXNG


def searxng(results=RESULTS, *, next_number=None):
    item = '<article class="result"><h3><a href="{href}">{title}</a></h3><p class="content">{snippet}</p></article>'
    pager = (
        f'<form class="next_page" method="GET" action="/search">{_hidden_fields(q="test", pageno=next_number)}</form>'
    )
    return page("search - SearXNG", f'<div id="urls">{_each(item, results)}</div>{pager if next_number else ""}')


def searxng_news(results=RESULTS):
    return searxng(results).replace("</h3>", '</h3><time datetime="2026-02-04 10:00:00">3 hours ago</time>')


def searxng_no_results(messages=""):
    notice = '<div class="dialog-error-block" role="alert">Sorry! No results were found.</div>'
    return page("qzxv - SearXNG", f'<div id="engines_msg">{messages}</div>{notice}')


def searxng_upstream_failure():
    return searxng_no_results('<table><tr><td>bing</td><td class="response-error">timeout</td></tr></table>')
