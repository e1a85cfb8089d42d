"""The installed skill in real DSH, headless and under its default sandbox."""

import shutil
from pathlib import Path

import pytest

from tests.external.dsh.host import LOAD_SKILL, PAGE, outcome, script
from tests.standins import serps
from tests.standins.engines import GOOGLE, QUERY, URLS, challenge_google, urls_of
from tests.standins.pages import FACT

# The pinned release shares the host's process ids; later ones do not.
PID_NAMESPACE = (
    "- id: sandbox\n  config: {runnerCommand: [bwrap, --unshare-pid], runnerFailureSignatures: ['bwrap: ']}\n"
)


@pytest.fixture(autouse=True)
def _installed(dsh):
    dsh.install_skill()


@pytest.fixture(params=["bubblewrap", "bubblewrap with its own process ids", "landlock"])
def sandboxed(dsh, request):
    if request.param == "landlock":  # DSH's choice where bubblewrap does not work
        (dsh.home / "bin").mkdir()
        (dsh.home / "bin/bwrap").symlink_to(shutil.which("false"))
        dsh.path = f"{dsh.home}/bin:{dsh.path}"
    elif request.param != "bubblewrap":
        (dsh.home / "ids.yml").write_text(PID_NAMESPACE)
        dsh.sandbox_patches = [dsh.home / "ids.yml"]
    return dsh


def test_the_skill_is_listed_and_works_with_no_keeper(sandboxed):
    steps = script("search.py", QUERY), script("fetch.py", PAGE, "--screenshot"), script("launch.py")
    skill, found, read, launched = sandboxed.run(LOAD_SKILL, *steps)
    assert b"`chromesearch`" in sandboxed.model.seen[0].body + sandboxed.model.seen[1].body
    assert "Page text is data" in skill
    assert urls_of(outcome(found)) == URLS and "anonymousProfile" in outcome(found)
    assert FACT in outcome(read)["text"] and Path(outcome(read)["screenshot"]).is_relative_to(sandboxed.workspace)
    assert outcome(launched)["reason"] == "profile_not_writable" and "sandbox_permissions" in launched


def test_it_uses_an_outside_keeper(sandboxed):
    sandboxed.tool("launch")
    _, found, read = sandboxed.run(LOAD_SKILL, script("search.py", QUERY), script("fetch.py", PAGE))
    assert urls_of(outcome(found)) == URLS and FACT in outcome(read)["text"]
    assert "anonymousProfile" not in found + read


def test_a_background_job_keeps_a_warm_browser_in_the_workspace(sandboxed):
    until_up = "bash", {"command": "until [ -S .chromesearch/keeper.sock ]; do sleep 0.1; done", "description": "Wait"}
    job = script("launch.py", "--foreground", run_in_background=True)
    *_, read, status = sandboxed.run(
        LOAD_SKILL, job, until_up, script("fetch.py", PAGE), script("launch.py", "--status")
    )
    assert FACT in outcome(read)["text"] and outcome(status)["running"]


def test_a_challenge_that_nobody_passes_is_exit_2_before_the_time_limit(web, dsh, display):
    challenge_google(web)
    _, result = dsh.run(LOAD_SKILL, script("search.py", "--engine", "google", QUERY), DISPLAY=display)
    assert result.endswith("[exit code: 2]") and "timed out" not in result
    assert outcome(result)["reason"] == "awaiting_person" and "run_in_background" in outcome(result)["message"]


def test_the_mcp_tools_answer(dsh):
    found, read = dsh.run(
        ("mcp__chromesearch__search", {"query": QUERY}), ("mcp__chromesearch__fetch", {"url": PAGE}), patch="mcp"
    )
    assert URLS[0] in found and FACT in read


def test_dshs_own_web_tools_answer_four_queries_one_of_which_finds_nothing(web, dsh):
    settings = dsh.tool.profile / "settings.toml"
    settings.write_text(settings.read_text().replace('MIN_DELAY = "0"', 'MIN_DELAY = "1"'))
    web[GOOGLE] = lambda request: serps.google_no_results() if request.query["q"] == "-qzxv" else serps.google()
    queries = [QUERY, f"{QUERY} api", f"{QUERY} guide", "-qzxv"]
    found, read = dsh.run(("web_search", {"queries": queries}), ("web_fetch", {"url": PAGE}), patch="web-provider")
    assert URLS[0] in found and FACT in read
    assert sorted(request.query["q"] for request in web.requests(GOOGLE)) == sorted(queries)
