import asyncio
import re
import subprocess
import sys

import pytest

import chromesearch
from chromesearch import AsyncClient, Client, Failure, Page, Reason, Status
from chromesearch.jsonline import printed
from tests.standins import serps
from tests.standins.engines import GOOGLE, QUERY, URLS
from tests.standins.pages import FACT, article_page
from tests.standins.tool import ROOT, wait_until
from tests.standins.web import Reply

URL = "https://example.com/guide"
EXAMPLES = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8"), re.DOTALL)


@pytest.fixture(autouse=True)
def _same_settings_as_the_command(web, tool, monkeypatch):
    web["*"], web[GOOGLE], web["https://example.com/gone"] = article_page(), serps.google(), Reply(status=404)
    for name, value in tool.env.items():
        monkeypatch.setenv(name, value)


def test_the_exported_names():
    names = "Account AsyncClient Client Crawled Failure Hit Inspection KeeperStatus Kind Missing Outcome Page Pages"
    assert " ".join(chromesearch.__all__) == f"{names} Passage Problem Reason Results Status"
    assert [getattr(chromesearch, name).__name__ for name in chromesearch.__all__] == chromesearch.__all__
    assert (ROOT / "chromesearch/py.typed").is_file()


def test_both_clients_have_the_same_verbs():
    blocking, waiting = ({name for name in vars(one) if not name.startswith("_")} for one in (Client, AsyncClient))
    assert blocking ^ waiting == {"close", "around"}


def test_a_record_is_what_the_command_prints(tool):
    tool.fetch(URL)
    page = Client().fetch(URL, max_chars=500)
    assert isinstance(page, Page) and printed(page) == tool("fetch", URL, "--max-chars", "500")


def test_search_and_fetch_all():
    found = Client().search(QUERY, fetch_top=1, max_age=0)
    assert ([hit.url for hit in found.results], FACT in found.pages[0].text) == (URLS, True)
    assert [page.status for page in Client().fetch_all([URL, "https://example.com/gone"]).pages] == ["ok", "failed"]


def test_a_failure_is_returned_and_explains_itself_when_taken_for_an_answer():
    gone = Client().fetch("https://example.com/gone")
    assert (type(gone), gone.status, gone.reason, gone.http_status) == (Failure, Status.FAILED, Reason.HTTP_ERROR, 404)
    with pytest.raises(AttributeError, match="answered HTTP 404"):
        _ = gone.text


@pytest.mark.parametrize(("options", "named"), [({"max": 99}, "--max"), ({"site": "a.example"}, "--site")])
def test_a_bad_argument_is_named(options, named):
    refused = Client().search(QUERY, **options)
    assert refused.status == Status.USAGE and named in refused.message


def test_cancelling_a_call_cancels_the_keepers_work(web, tool):
    web[URL] = Reply(delay=60)

    async def give_up():
        call = asyncio.create_task(AsyncClient().fetch(URL, max_age=0, timeout=60_000))
        await asyncio.to_thread(wait_until, lambda: web.requests(URL))
        call.cancel()

    asyncio.run(give_up())
    wait_until(lambda: tool("launch", "--status")["queue"] == 0, 10)


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_the_manuals_examples_run(tool, example):
    assert subprocess.check_output([sys.executable, "-X", "utf8", "-c", example], env=tool.env, timeout=90).strip()


def test_the_manuals_examples_are_typed_and_a_wrong_keyword_is_caught(tmp_path):
    for number, example in enumerate([*EXAMPLES, 'from chromesearch import Client\nClient().search("x", top=3)']):
        (tmp_path / f"example{number}.py").write_text(example)
    command = [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", *tmp_path.glob("*.py")]
    errors = re.findall(r"error: (.*)", subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout)
    assert len(errors) == 1 and 'Unexpected keyword argument "top"' in errors[0]
