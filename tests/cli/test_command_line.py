import json
import os
import re
import shlex
import subprocess
import sys

import pytest
import typer

from chromesearch import results
from chromesearch.cli.main import COMMANDS, build
from chromesearch.outcomes import EXIT_CODES, Problem, Reason, Record, Status
from chromesearch.settings import load_settings
from tests.standins import serps
from tests.standins.engines import GOOGLE, QUERY, URLS, urls_of
from tests.standins.pages import FACT, article_page
from tests.standins.tool import COMMAND, ROOT, outcome_of
from tests.standins.web import Reply

SKILL = (ROOT / "skill/SKILL.md").read_text("utf-8")
CLI = typer.main.get_command(build(*COMMANDS))


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ([], "Give a command"),
        (["search"], "query"),
        (["search", " "], "empty"),
        (["search", "x", "--max", "21"], "--max"),
        (["search", "x", "--since", "ever"], "--since"),
        (["search", "x", "--engine", "altavista"], "altavista"),
        (["search", "x", "--engine", "searxng"], "GSEARCH_SEARXNG_URL"),
        (["search", "x" * 2001], "2,000"),
        (["search", "x", "--site", "two words"], "two words"),
        (["fetch", "a.example", "--nope"], "--nope"),
        (["fetch", "a.example", "--pages", "7-3"], "--pages"),
        (["fetch", *["a.example"] * 51], "50"),
        (["login", "--import-from", "chrome"], "--site"),
        (["launch", "--status", "--kill"], "--kill"),
    ],
    ids=range(14),
)
def test_bad_arguments_give_json_and_exit_64(tool, arguments, named):
    outcome = tool(*arguments)
    assert outcome["status"] == "usage" and named.lower() in outcome["message"].lower()


def test_bare_words_are_a_search_and_shared_flags_may_come_first(web, tool):
    web[GOOGLE] = serps.google()
    assert urls_of(tool("nodejs", "streams", "-n", "2")) == URLS[:2]
    assert tool("--json", "--profile", tool.profile, "launch", "--status")["running"] is True


def test_r19_output_is_utf8_under_any_locale(web, tool):
    web["*"] = article_page("مرحبا 🚢 灯塔")
    assert (
        "مرحبا 🚢 灯塔"
        in tool.fetch("https://site.example/灯塔", PYTHONIOENCODING="gbk", LC_ALL="C", PYTHONUTF8="0")["text"]
    )


def on_a_terminal(tool, *arguments, **variables):
    ours, theirs = os.openpty()
    env = tool.env | {"TERM": "xterm", "COLUMNS": "60", **variables}
    subprocess.run([COMMAND, *arguments], env=env, stdout=theirs, check=True)
    shown = os.read(ours, 9999).decode()
    os.close(ours), os.close(theirs)
    return shown.replace("\r\n", "\n")


@pytest.mark.parametrize("flags", [[], ["--json"]])
@pytest.mark.linux
def test_a_terminal_gets_no_control_characters_from_a_page(web, tool, flags):
    web["*"] = Reply("Plain \x1b[2J\x07\x9b31m [red]words", content_type="text/plain; charset=utf-8")
    shown = on_a_terminal(tool, "fetch", "https://site.example/a.txt", *flags)
    assert "[red]words" in shown and shown.startswith("{") == bool(flags)
    assert not re.search("[\x1b\x07\x9b]", re.sub(r"\x1b\[[\d;]+m", "", shown))


@pytest.mark.linux
def test_a_terminal_gets_wrapped_and_styled_text_unless_it_wants_no_colour(web, tool):
    code, address = "x = a ** b ** c  # " + "long " * 20 + "line", "https://site.example/" + "long" * 20
    words = f'<li>{"Tides turn. " * 9}<b>Bold</b> 10<sup>6</sup> <a href="{address}">link</a> {"潮汐" * 40}</li>'
    web["*"] = f'<meta charset="utf-8"><main><h2>Tides</h2><ul>{words}</ul><pre>{code}</pre></main>'
    arguments = ("fetch", "https://site.example/styled", "--max-age", "0")
    styled, plain = on_a_terminal(tool, *arguments), on_a_terminal(tool, *arguments, NO_COLOR="1")
    assert "\x1b[1mBold\x1b[0m" in styled and "\x1b" not in plain and "**Bold**" in plain
    for shown in (re.sub(r"\x1b\[[\d;]+m", "", styled), plain):
        too_long = [line for line in shown.splitlines() if len(line) + line.count("潮") * 2 > 61]
        assert [address in too_long[0], too_long[1:]] == [True, [code]]
        assert "\n  Tides turn." in shown or "\n  turn." in shown
        assert "10<sup>6</sup>" in shown and shown.count("潮") == 40


def test_text_shows_the_overview_and_the_results(web, tool):
    web[GOOGLE] = serps.google(overview=serps.google_overview("<p>In pieces.</p>", [("Docs", URLS[0])]))
    shown = tool.start("search", QUERY, "--text", "--max-age", "0").communicate()[0].decode()
    assert shown.startswith("AI Overview\n\nIn pieces.\n\nResults\n\n1. Stream | Node.js")
    assert shown.endswith(f"The overview's sources\n\n- Docs: {URLS[0]}\n")


def test_a_script_works_from_any_folder_under_another_python(web, tool, tmp_path):
    web[GOOGLE] = serps.google()
    command = [sys._base_executable, ROOT / "scripts/search.py", QUERY]
    script = subprocess.Popen(command, cwd=tmp_path, env=tool.env, stdout=subprocess.PIPE)
    assert urls_of(outcome_of(script)) == URLS


@pytest.mark.linux
def test_make_search_keeps_its_query_as_text(web, tool, tmp_path):
    web[GOOGLE] = serps.google_no_results()
    query = f"""-x "a" 'b' $HOME $(shell touch {tmp_path}/made) `touch {tmp_path}/ran`; 流 \\ #%"""
    made = subprocess.run(["make", "-s", "search", f"Q={query}"], cwd=ROOT, env=tool.env, capture_output=True)
    assert json.loads(made.stdout)["query"] == web.requests(GOOGLE)[0].query["q"] == query
    assert not list(tmp_path.iterdir())


def test_a_flag_beats_a_variable_which_beats_the_file_which_beats_the_ambient_proxy(tmp_path, monkeypatch):
    saved = '\ufeffProxy = "file:1"\r\nGSEARCH_ENGINES = ["Brave", "bing"]\r\nmin-delay = "2"\r\n'
    (tmp_path / "settings.toml").write_bytes(saved.encode())
    monkeypatch.setattr(os, "environ", {"HTTPS_PROXY": "ambient:1"})
    settings = load_settings(str(tmp_path))
    assert (settings.launch.proxy, settings.search.engines, settings.search.min_delay) == (
        "file:1",
        ("brave", "bing"),
        2,
    )
    os.environ["GSEARCH_PROXY"] = "variable:1"
    assert load_settings(str(tmp_path)).launch.proxy == "variable:1"
    assert load_settings(str(tmp_path), proxy="flag:1").launch.proxy == "flag:1"


@pytest.mark.parametrize(
    ("saved", "named"), [("proxi = 'a'", "proxi"), ("idle = 'soon'", "soon"), ("proxy = a:1", "line 1")]
)
def test_a_bad_settings_file_names_the_cause(tmp_path, saved, named):
    (tmp_path / "settings.toml").write_text(saved)
    with pytest.raises(Problem, match=named):
        load_settings(str(tmp_path))


def test_every_command_in_the_skill_parses():
    shown = re.findall(r"python3 DIR/scripts/([\w-]+)\.py([^`\n]*)", SKILL.replace("NAME.py", ""))
    for script, rest in shown:
        name, *arguments = shlex.split(rest if script == "run" else script + rest)
        CLI.commands[name].make_context(name, arguments)
    assert {script for script, _ in shown} == {path.stem for path in (ROOT / "scripts").glob("[!_]*.py")}


def test_the_skill_is_short_and_its_flags_statuses_and_reasons_exist():
    flags = {flag for command in CLI.commands.values() for parameter in command.params for flag in parameter.opts}
    assert len(SKILL) < 8000
    assert set(re.findall(r"--[a-z][a-z-]+", SKILL)) <= flags
    assert {status: int(code) for code, status in re.findall(r"^\| (\d+) \| `(\w+)`", SKILL, re.M)} == EXIT_CODES
    records = [one for one in vars(results).values() if isinstance(one, type) and issubclass(one, Record)]
    known = {*Status, *Reason, *results.Missing, *(name for one in records for name in one.__struct_encode_fields__)}
    words = set(re.findall(r"`([a-z]+(?:_[a-z]+|[A-Z]\w+))`", SKILL))
    assert words - known == set()


def test_the_commands_page_is_current():
    written = subprocess.check_output([sys.executable, ROOT / "tools/command_docs.py", "--print"], text=True)
    assert (ROOT / "docs/commands.md").read_text("utf-8") == written, "run: make docs"


def test_a_bare_url_is_read_unless_a_search_is_asked_for(web, tool):
    url = "https://a.example/bare"
    web[url], web[GOOGLE] = article_page(), serps.google()
    assert FACT in tool("--json", url, "--max-chars", "0")["text"]
    assert len(tool(url, url)["pages"]) == 2
    assert [tool(*words)["query"] for words in (["search", url], [url, "streams"])] == [url, f"{url} streams"]
