"""The `chromesearch` command. Only the command that was asked for is imported and built, since every call waits."""

from __future__ import annotations

import os
import re
import signal
import sys
from importlib import import_module
from itertools import takewhile
from types import FrameType

import typer

from chromesearch import __version__
from chromesearch.cli import output
from chromesearch.outcomes import EXIT_CODES, Reason, error, failure_of, usage

# Each command, with its module in this package.
COMMANDS = {
    "search": "web",
    "fetch": "web",
    "crawl": "crawl",
    "inspect": "web",
    "verify": "person",
    "login": "person",
    "account": "person",
    "batch": "batch",
    "launch": "launch",
    "doctor": "setup",
    "install-browser": "setup",
    "install-skill": "setup",
    "mcp": "setup",
}
_ABOUT = """Web search and page reading for AI agents through your own Chrome.

chromesearch "nodejs streams" is a search, and chromesearch https://example.com reads the page.
chromesearch --version prints the version."""
_URL = r"(?i)https?://\S+"
_LEADING_FLAGS = {"--profile": 2, "--chrome": 2, "--proxy": 2, "--json": 1, "--text": 1}


def build(*names: str) -> typer.Typer:
    app = typer.Typer(
        help=_ABOUT,
        add_completion=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
    )
    for name in names:
        app.command(name)(getattr(import_module(f"{__package__}.{COMMANDS[name]}"), name.replace("-", "_")))
    return app


def main() -> None:
    signal.signal(signal.SIGTERM, _interrupt)
    signal.signal(signal.SIGINT, _interrupt)
    code = run(sys.argv[1:])
    for stream in (sys.stdout, sys.stderr):
        output.write(stream, "")
    os._exit(code)  # tearing the interpreter down would add a tenth to a warm call


def run(arguments: list[str]) -> int:
    output.choose_format(arguments)
    name = ""
    try:
        if arguments[:1] == ["--version"]:
            output.write(sys.stdout, f"chromesearch {__version__}\n")
            return 0
        if arguments[:1] in (["--help"], ["-h"]):
            command = typer.main.get_command(build(*COMMANDS))
            return int(command.main(arguments, "chromesearch", standalone_mode=False))
        name, rest = _split(arguments)
        return int(typer.main.get_command(build(name)).main(rest, f"chromesearch {name}", standalone_mode=False))
    except typer.TyperException as cause:
        said = getattr(cause, "format_message", cause.__str__)().rstrip(".")
        outcome = usage(f"{said}. See: chromesearch {name} --help").failure
    except output.Interrupted:
        outcome = error(Reason.INTERRUPTED, "The command was interrupted before it finished.").failure
    except Exception as cause:
        outcome = failure_of(cause)
    output.show(outcome)
    return EXIT_CODES[outcome.status]


def _split(arguments: list[str]) -> tuple[str, list[str]]:
    """The command's name, which the shared flags may precede, and its arguments. URLs are read; words, searched."""
    if not arguments:
        raise usage('Give a command or some words to search for, such as: chromesearch "nodejs streams". See --help.')
    at = 0
    while at < len(arguments) and (flag := arguments[at].partition("="))[0] in _LEADING_FLAGS:
        at += 1 if flag[1] else _LEADING_FLAGS[flag[0]]
    if at < len(arguments) and arguments[at] in COMMANDS:
        return arguments[at], arguments[:at] + arguments[at + 1 :]
    words = list(takewhile(lambda argument: not argument.startswith("-"), arguments[at:]))
    return "fetch" if words and all(re.fullmatch(_URL, word) for word in words) else "search", arguments


def _interrupt(_number: int, _frame: FrameType | None) -> None:
    raise output.Interrupted
