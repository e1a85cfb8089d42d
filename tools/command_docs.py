"""Writes docs/commands.md from each command's --help, or with --print prints it."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

import typer

from chromesearch.cli.main import COMMANDS, build

INTRODUCTION = """\
# Commands

`make docs` writes this page from `--help`. Each command runs as `chromesearch COMMAND` or `scripts/run.py COMMAND`;
`search`, `fetch`, `launch`, `login`, `account` and `install-browser` are also `scripts/COMMAND.py`.
"""


def page() -> str:
    commands: Any = typer.main.get_command(build(*COMMANDS))
    sections = []
    for name, command in commands.commands.items():
        context = typer.Context(command, info_name=f"chromesearch {name}", terminal_width=110)
        sections.append(f"## {name}\n\n```\n{command.get_help(context)}\n```\n")
    return "\n".join([INTRODUCTION, *sections])


if __name__ == "__main__":
    if sys.argv[1:] == ["--print"]:
        sys.stdout.write(page())
    else:
        (Path(__file__).resolve().parents[1] / "docs/commands.md").write_text(page(), "utf-8")
