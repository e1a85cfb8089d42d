import asyncio
import json

from mcp import Client, StdioServerParameters

from tests.standins import pdfs, serps
from tests.standins.engines import GOOGLE, QUERY, URLS, urls_of
from tests.standins.pages import FACT, article_page, guard_with_wall
from tests.standins.tool import COMMAND, verdict
from tests.standins.web import Reply

WALLED = "https://walled.example/"


def test_the_official_client_lists_and_calls_every_tool(web, fresh, person):
    web["*"], web[GOOGLE] = article_page(), serps.google()
    web["https://files.example/a"] = Reply(pdfs.simple(3), content_type="application/pdf")
    guard_with_wall(web, WALLED, article_page())
    called, news = set(), []

    async def on_progress(_step, _total, message):
        news.append(message)

    async def session():
        async with Client(StdioServerParameters(command=COMMAND, args=["mcp"], env=fresh.env)) as client:

            async def call(name, **arguments):
                called.add(name)
                text, *images = (await client.call_tool(name, arguments, progress_callback=on_progress)).content
                return json.loads(text.text) | {"shown": [image.mime_type for image in images]}

            assert (await call("health"))["status"] == "ok"
            assert urls_of(await call("search", query=QUERY, max=2)) == URLS[:2]
            assert (await call("search", query=QUERY, max=99))["status"] == "usage"
            assert [FACT in one["text"] for one in (await call("search_and_fetch", query=QUERY))["pages"]] == [True] * 3
            assert (await call("fetch", url="https://files.example/a"))["shown"] == ["image/png"] * 2
            assert len((await call("fetch", url=URLS))["pages"]) == 3
            assert (await call("inspect", url=URLS[0]))["shown"] == ["image/png"]
            assert (await call("account"))["status"] == "not_logged_in"
            assert verdict(await call("login", wait=500)) == ("not_logged_in", "timeout")
            assert (await call("fetch", url=WALLED, verify_timeout=500))["status"] == "verification_required"
            passing = asyncio.to_thread(person.clicks, "Check", lambda: web.requests(f"{WALLED}pass"))
            assert (await asyncio.gather(call("verify"), passing))[0]["verifiedViaHuman"]
            return {tool.name for tool in (await client.list_tools()).tools}

    assert asyncio.run(session()) == called and len(called) == 8
    assert "Waiting for the person to pass the check from walled.example." in news
