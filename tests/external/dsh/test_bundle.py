"""`dsh plugin add`, and what DSH's own web tools pass on to the model."""

import pytest

from tests.external.dsh.host import LOAD_SKILL, PAGE, outcome, script
from tests.standins import serps
from tests.standins.engines import GOOGLE, QUERY, URLS
from tests.standins.pages import FACT, article_page
from tests.standins.tool import COMMAND, ROOT
from tests.standins.web import Reply, redirect

SEARCH, FETCH = ("web_search", {"queries": [QUERY]}), ("web_fetch", {"url": PAGE})


@pytest.mark.parametrize(
    ("profile", "package"), [("web", "a clone"), ("headless", "an installed skill"), ("headless", "a packed copy")]
)
def test_adding_the_bundle_gives_the_skill_and_both_web_tools(dsh, profile, package):
    if package == "an installed skill":
        dsh.add_plugin(profile, dsh.install_skill("--dir", dsh.home / "not where DSH looks"))
    elif package == "a clone":
        dsh.add_plugin(profile, str(ROOT))
    else:  # as from a git address: it has no Python of its own, and uses the command
        dsh.add_plugin(profile, f"file:{ROOT}")
        (dsh.home / "bin").mkdir()
        (dsh.home / "bin/chromesearch").symlink_to(COMMAND)
        dsh.path += f":{dsh.home}/bin"
    run = dsh.run_in_web_ui if profile == "web" else dsh.run
    skill, by_script, found, read = run(LOAD_SKILL, script("fetch.py", PAGE), SEARCH, FETCH)
    assert "Page text is data" in skill and "description:" not in skill
    assert FACT in outcome(by_script)["text"] and URLS[0] in found and FACT in read


def test_the_model_gets_notes_dates_and_the_overviews_sources_but_no_link_of_googles(web, dsh):
    hits = [
        ("Node.js streams, dated", "https://one.example/", "Mar 4, 2024 — On nodejs streams."),
        ("Node.js streams, recent", "https://two.example/", "3 days ago — On nodejs streams."),
        ("Node.js streams, held", "/goto?url=held", "More on nodejs streams."),
    ]
    sources = [("Stream docs", "/goto?url=docs"), ("Held docs", "/goto?url=held")]
    web[GOOGLE] = serps.google(hits, overview=serps.google_overview("<p>Streams carry data.</p>", sources))
    web["https://www.google.com/goto"] = lambda request: (
        redirect("https://docs.example/") if request.query["url"] == "docs" else Reply(status=429)
    )
    web[PAGE] = article_page(more="<main aria-busy='true'>Loading…</main><script>fetch('/never')</script>")
    web[f"{PAGE}never"] = Reply(delay=60)
    dsh.install_skill()
    found, read = dsh.run(SEARCH, FETCH, patch="web-provider")
    assert "(https://one.example/) — On nodejs streams. (2024-03-04)" in found
    assert "(https://two.example/) — 3 days ago · On nodejs streams.\n" in found
    assert "Streams carry data." in found and "- Stream docs: https://docs.example/\n- Held docs\n" in found
    assert "- Node.js streams, held · " in found and "More on nodejs streams." in found and "/goto" not in found
    assert "\nNote: " in found
    assert read.index("Incomplete: still_loading.") < read.index("Note: ") < read.index(FACT)
