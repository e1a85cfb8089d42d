"""Marks code in Markdown, with more backticks than it holds."""

import re


def fenced(code: str, language: str = "") -> str:
    fence = "`" * max(3, _longest_run(code) + 1)
    return f"{fence}{language}\n{code}\n{fence}"


def code_span(code: str) -> str:
    fence = "`" * (_longest_run(code) + 1)
    padding = " " if "`" in (code[0], code[-1]) else ""
    return f"{fence}{padding}{code}{padding}{fence}"


def _longest_run(code: str) -> int:
    return max(map(len, re.findall("`+", code)), default=0)
