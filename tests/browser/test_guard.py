"""The guard is given stub resolvers and makes no connection; Chrome is only aimed at the test's own servers."""

import asyncio
import ipaddress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chromesearch.browser.guard import Guard
from chromesearch.browser.rules import Rules
from chromesearch.outcomes import Problem
from chromesearch.proxy import parse_proxy
from chromesearch.urls import web_url
from tests.standins.pages import FACT, article, article_page, page
from tests.standins.web import Reply, redirect

SITE = "https://site.example"
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=100)


def is_refused(host, answers=("93.184.216.34",), **options):
    async def resolver(_):
        return list(answers)

    return asyncio.run(Guard(resolver=resolver, **options).refusal(f"http://{host}/")) is not None


@pytest.mark.parametrize(
    "host",
    "localhost a.localhost. 127.1 2130706433 0x7f.0.0.1 0177.0.0.1 %31%32%37.0.0.1 １２７。０。０。１ 0 [::1] [::] "  # noqa: SIM905
    "[::ffff:127.0.0.1] [64:ff9b::7f00:1] [2002:7f00:1::] 10.0.0.1 100.64.0.1 198.18.0.1 [fd00::1] router nas.local "
    "a.example@127.0.0.1".split(),
)
def test_every_spelling_of_a_private_address_is_refused(host):
    assert is_refused(host)
    assert not is_refused(host, allow_private=True)


def test_a_name_is_judged_by_all_of_its_answers():
    assert not is_refused("site.example")
    assert is_refused("site.example", ["93.184.216.34", "127.0.0.1"])


def test_r20_names_pass_behind_a_fake_ip_proxy():
    assert not is_refused("site.example", ["198.18.0.7", "fdfe:dcba:9876::7"])


def test_names_that_the_proxy_carries_are_not_looked_up():
    proxy = parse_proxy("127.0.0.1:1", "direct.example")
    assert not is_refused("site.example", ["127.0.0.1"], proxy=proxy)
    assert is_refused("www.direct.example", ["127.0.0.1"], proxy=proxy)


@seeded
@given(st.ip_addresses(v=4))
def test_spelling_never_changes_the_verdict(address):
    spellings = (address, int(address), hex(int(address)), f"[{ipaddress.IPv6Address(f'::ffff:{address}')}]")
    assert len({is_refused(str(host)) for host in spellings}) == 1


@seeded
@given(st.sampled_from(["", "http://", "HTTPS://", "file:", "javascript:", "//"]), st.text() | st.text("[]:/@.a1\\ "))
def test_any_typed_text_is_a_web_url_or_a_clear_refusal(start, rest):
    try:
        assert web_url(start + rest).lower().startswith(("http://", "https://"))
    except Problem as problem:
        assert problem.reason == "refused_url"


def test_loopback_needs_allow_private(tool, loopback):
    loopback[f"{loopback.origin}/"] = article_page()
    assert tool.fetch(loopback.origin)["reason"] == "refused_url" and not loopback.seen
    assert FACT in tool.fetch(loopback.origin, "--allow-private")["text"]
    assert tool("fetch", loopback.origin)["reason"] == "refused_url"


def test_redirects_are_guarded(web, tool, loopback):
    odd = f"http://0x7f.1:{loopback.server_port}/"
    web[f"{SITE}/1"], web[f"{SITE}/2"] = redirect(odd), page(f"<script>location = '{odd}'</script>")
    assert [one["reason"] for one in tool.fetch(f"{SITE}/1", f"{SITE}/2")["pages"]] == ["refused_url"] * 2
    assert not loopback.seen


def test_a_page_that_keeps_trying_reaches_nothing_as_its_tab_or_chrome_closes(web, pool, loopback):
    web["*"] = article_page()

    async def set_trying(tab):
        await tab.open(SITE)
        await tab.send("Runtime.evaluate", expression=f"setInterval(() => location = '{loopback.origin}', 50)")
        while not tab.was_refused:
            await tab.change(1)

    async def close_on_it():
        async with pool.scratch(None) as chrome:
            for _ in range(5):
                async with chrome.tab(Rules()) as tab:
                    await set_trying(tab)
            await set_trying(await chrome.front_tab(Rules()))

    asyncio.run(asyncio.wait_for(close_on_it(), 90))
    assert loopback.seen == []


@pytest.mark.parametrize("scheme", ["https", "http"])
def test_frames_subresources_and_scripts_are_guarded(web, tool, loopback, scheme):
    site, private = f"{scheme}://site.example", loopback.origin
    reach = f"fetch('{private}/fetch', {{mode: 'no-cors'}}).catch(() => 0)"
    web[f"{site}/worker.js"] = Reply(f"{reach}.then(() => fetch('/done'))", content_type="text/javascript")
    web[f"{site}/hop.js"] = redirect(f"{private}/hop")
    web[f"{scheme}://other.example/"] = page(f'<script src="{private}/framed"></script><script>{reach}</script>')
    web[f"{site}/"] = page(
        f"""<main id="app" class="loading"></main><img src="{private}/image"><iframe src="{private}/frame"></iframe>
        <link rel="prefetch" href="{private}/prefetch"><script src="/hop.js"></script>
        <iframe src="{scheme}://other.example/"></iframe>
        <script type="speculationrules">{{"prerender": [{{"urls": ["{private}/prerender"]}}]}}</script>
        <script>
          {reach}; navigator.sendBeacon("{private}/beacon"); open("{private}/popup");
          new Worker("/worker.js"); new SharedWorker("/worker.js"); navigator.serviceWorker?.register("/worker.js");
          new WebSocket("{private.replace("http", "ws")}/socket");
          setTimeout(() => app.outerHTML = `{article()}`, 1500);
        </script>"""
    )
    assert FACT in tool.fetch(f"{site}/", "--screenshot")["text"]
    assert web.requests(f"{site}/done")
    assert [request.url for request in loopback.seen] == []
