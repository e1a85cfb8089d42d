import asyncio

from chromesearch.browser.rules import Rules
from chromesearch.browser.tabs import Tabs
from chromesearch.call import Call
from chromesearch.deadline import Deadline
from chromesearch.read.page import PageReader
from chromesearch.read.rehearsal import rehearse
from chromesearch.requests import Fetch
from chromesearch.store.files import SavedFiles
from tests.standins.pages import FACT, PROSE, article_page, page
from tests.standins.web import Reply

SITE = "https://site.example"


def test_a_rehearsed_tab_is_blank_and_reads_each_kind_of_document(web, pool, tmp_path):
    pages = {
        "/plain": article_page(),
        "/sandboxed": Reply(article_page(), headers={"Content-Security-Policy": "sandbox"}),
        "/moved": page('<script>location = "https://other.example/"</script>'),
        "/framed": page(f'<main>{PROSE}<iframe width="800" height="600" src="/plain"></iframe></main>'),
    }
    web["*"] = article_page()
    for path, reply in pages.items():
        web[SITE + path] = reply
    tabs = Tabs(pool, Call(), allow_private=False, ephemeral=False)

    async def read(url):
        async with tabs.once(Rules(tabs.guard(), text_only=True)) as tab:
            await rehearse(tab)
            assert await tab.ask(str, "() => document.body.innerHTML") == ""
            await tab.open(url)
            return await PageReader(tab, url, Fetch(url), Deadline.after(60_000), SavedFiles(tmp_path)).read()

    async def read_all():
        try:
            return {path: FACT in (await read(SITE + path)).text for path in pages}
        finally:
            await pool.stop()

    assert asyncio.run(asyncio.wait_for(read_all(), 120)) == dict.fromkeys(pages, True)
