"""Writing an outcome: JSON into a pipe, text on a terminal, and UTF-8 whatever the locale."""

from __future__ import annotations

import contextlib
import re
import sys
from collections.abc import Mapping
from typing import TextIO

from chromesearch import limits, platforms
from chromesearch.jsonline import json_line, size_of
from chromesearch.outcomes import Failure, Outcome

_TERMINAL_CONTROLS = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"

as_text = False


class Interrupted(BaseException):
    """A signal came. Typer would turn KeyboardInterrupt into an exit with no JSON."""


def choose_format(arguments: list[str]) -> None:
    """Read ahead of the parser, since its own errors are printed in the chosen format."""
    global as_text
    flags = arguments[: arguments.index("--")] if "--" in arguments else arguments
    as_text = "--json" not in flags and ("--text" in flags or bool(sys.stdout and sys.stdout.isatty()))


def show(outcome: Outcome, **labels: object) -> None:
    """`labels` say which of a batch's items this is."""
    if isinstance(outcome, Failure) and outcome.denied:
        write(sys.stderr, f"chromesearch: {outcome.denied}\n")  # DSH looks for the system's phrase here
    if platforms.under_dsh() and size_of(outcome) > limits.OUTPUT_BYTES:
        from chromesearch.cli.overflow import fitted

        outcome = fitted(outcome)
    if as_text:
        write(sys.stdout, _text_of(outcome, labels))
    else:
        write(sys.stdout, json_line(outcome, **labels))


def _text_of(outcome: Outcome, labels: Mapping[str, object]) -> str:
    from chromesearch.cli.render import render

    blocks = [block._replace(text=re.sub(_TERMINAL_CONTROLS, "", block.text)) for block in render(outcome, labels)]
    if not (sys.stdout and sys.stdout.isatty()):
        return "\n\n".join(block.text for block in blocks) + "\n"
    from chromesearch.cli.terminal import styled

    return styled(blocks)


def progress(news: str) -> None:
    if news:
        write(sys.stderr, re.sub(_TERMINAL_CONTROLS, "", news) + "\n")


def write(stream: TextIO | None, text: str) -> None:
    if stream:
        with contextlib.suppress(BrokenPipeError):  # the reader, such as `head`, has had enough
            stream.flush()
            stream.buffer.write(text.encode(errors="replace"))
            stream.buffer.flush()
