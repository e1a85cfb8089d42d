import asyncio
import base64
import io
import json
import random
import urllib.request

from mcp import Client, StdioServerParameters
from PIL import Image

from chromesearch.host.mcp_images import MOST_BYTES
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
            assert (await call("crawl", url=URLS[0]))["visited"] == 1
            assert (await call("inspect", url=URLS[0]))["shown"] == ["image/png"]
            assert (await call("account"))["status"] == "not_logged_in"
            assert verdict(await call("login", wait=500)) == ("not_logged_in", "timeout")
            assert (await call("fetch", url=WALLED, verify_timeout=500))["status"] == "verification_required"
            passing = asyncio.to_thread(person.clicks, "Check", lambda: web.requests(f"{WALLED}pass"))
            assert (await asyncio.gather(call("verify"), passing))[0]["verifiedViaHuman"]
            return {tool.name for tool in (await client.list_tools()).tools}

    assert asyncio.run(session()) == called and len(called) == 9
    assert "Waiting for the person to pass the check from walled.example." in news


def over_mcp(tool, work):
    async def session():
        async with Client(StdioServerParameters(command=COMMAND, args=["mcp"], env=tool.env)) as client:
            return await work(client)

    return asyncio.run(session())


def test_the_tools_are_described_truly_and_briefly(tool):
    tools = {one.name: one for one in over_mcp(tool, lambda client: client.list_tools()).tools}
    read_only = {name for name, one in tools.items() if one.annotations.read_only_hint}
    assert set(tools) - read_only == {"inspect", "verify", "login"}
    assert tools["search"].input_schema["properties"]["since"]["enum"] == ["day", "week", "month", "year"]
    assert list(tools["search_and_fetch"].input_schema["properties"]) == ["query", "fetch_top"]
    assert {"complete", "nextOffset", "text"} <= set(tools["fetch"].output_schema["properties"])
    assert "out" not in tools["crawl"].input_schema["properties"]
    assert sum(len(json.dumps([one.description, one.input_schema])) for one in tools.values()) < 10_000


def test_unknown_arguments_are_refused_and_stringly_ones_understood(web, tool):
    web["*"] = article_page()

    async def work(client):
        calls = [
            ("fetch", {"url": URLS[0], "maxChars": 50}),
            ("crawl", {"url": URLS[0], "out": "file"}),
            ("fetch", {"url": json.dumps(URLS[:2]), "max_chars": "50", "focus": None}),
            ("fetch", {"url": URLS[:1]}),
        ]
        return [(await client.call_tool(*call)).structured_content for call in calls]

    misspelt, withheld, several, one = over_mcp(tool, work)
    assert verdict(misspelt) == verdict(withheld) == ("usage", "bad_arguments")
    assert "maxChars" in misspelt["message"] and "max_chars" in misspelt["message"]
    assert [len(page["text"]) <= 50 for page in several["pages"]] == [True, True] and FACT in one["text"]


def test_an_image_url_comes_back_as_an_image_and_all_images_share_a_cap(web, tool):
    for name, side in (("small", 40), ("large", 1500), ("larger", 2500)):
        Image.frombytes("RGB", (side, side), random.Random(0).randbytes(3 * side**2)).save(file := io.BytesIO(), "PNG")
        web[f"https://files.example/{name}"] = Reply(file.getvalue(), content_type="image/png")
    web["https://files.example/other"] = Reply(b"\0\1\2", content_type="image/png")
    urls = [f"https://files.example/{name}" for name in ("small", "other", "large", "larger")]
    _, *images = over_mcp(tool, lambda client: client.call_tool("fetch", {"url": urls})).content
    contents = [base64.b64decode(image.data) for image in images]
    assert [Image.open(io.BytesIO(content)).format for content in contents] == ["PNG", "JPEG", "JPEG"]
    assert sum(map(len, contents)) <= MOST_BYTES


def test_with_no_screen_verify_gives_a_link(web, fresh):
    guard_with_wall(web, WALLED, article_page())

    async def work(client):
        assert (await client.call_tool("fetch", {"url": WALLED})).structured_content["status"] == "blocked"
        offer = (await client.call_tool("verify", {"link": True})).structured_content
        assert offer["status"] == "ok", offer
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(offer["link"]) as shown:
            return offer, shown.status

    offer, status = over_mcp(fresh, work)
    assert (offer["site"], status) == ("walled.example", 200) and offer["tunnel"].startswith("ssh ")
