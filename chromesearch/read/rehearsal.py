"""Readying an idle tab. Its process will show the next page, and keeps the code that it has compiled and touched."""

import contextlib

from chromesearch.browser.tab import PageChanged, Tab
from chromesearch.browser.worlds import script
from chromesearch.content.snapshot import snapshot_script
from chromesearch.read.gathering import gathering_script
from chromesearch.read.look import look_at

# In one step, so that nobody can meet the sample.
_READ_SAMPLE = """(_, snapshot) => {
    document.body.innerHTML = "<main><h1>A title</h1><p>Some <a href=#>text</a>.</p></main>";
    snapshot({});
    document.body.replaceChildren();
}"""


async def rehearse(tab: Tab) -> None:
    await tab.preload(script(__package__, "look.js"), gathering_script(), snapshot_script())
    with contextlib.suppress(PageChanged):
        await tab.run(_READ_SAMPLE, helpers=[snapshot_script()])
        await tab.pulse(None, 0, 0)
        await look_at(tab)
