"""Writes lines of words as one run of Markdown."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple
from urllib.parse import quote, unquote

from chromesearch.pdf.wording import is_ordinal, printable
from chromesearch.pdf.words import Line, Word, is_cjk

RAISED_HEIGHT = 0.85  # of the line's, at most
RAISED_BY = 0.22  # of the line's height, at least

_LEADER = re.compile(r"(?: ?[.·…]){5,} ?")
_BLANK_TO_FILL = re.compile(r"_{5,}")
_BROKEN_ADDRESS = re.compile(r"(?:://|www\.)\S*[/_=?&#-]$|https?:$")
_SCHEME = re.compile(r"^(?:\w+://|mailto:)")


class _Piece(NamedTuple):
    space: str
    text: str
    link: str | None
    struck: bool
    raised: bool


def running_text(lines: Sequence[Line], vocabulary: frozenset[str] = frozenset()) -> str:
    """`vocabulary` is the page's words, which show whether a hyphen at a line's end belongs to the word."""
    pieces: list[_Piece] = []
    for line in lines:
        first, *rest = _pieces(line)
        if pieces:
            pieces[-1], first = _across_break(pieces[-1], first, vocabulary)
        pieces += [first, *rest]
    text = "".join(_linked(list(run), link) for link, run in groupby(pieces, lambda piece: piece.link))
    return " ".join(_BLANK_TO_FILL.sub("___", _LEADER.sub(" ... ", printable(text))).split())


def _pieces(line: Line) -> Iterator[_Piece]:
    for space, word, space_after in zip(line.spaces, line.words, [*line.spaces[1:], " "], strict=True):
        is_logo = word.text.isupper() and not space + space_after  # as the A of LaTeX
        yield _Piece(space, word.text, word.link, word.struck, _is_raised(word, line) and not is_logo)


def _is_raised(word: Word, line: Line) -> bool:
    usual = line.typical.box
    if usual.bottom - word.box.bottom < RAISED_BY * usual.height or word.box.height > RAISED_HEIGHT * usual.height:
        return False
    return word.box.top - usual.top < RAISED_BY * usual.height and not is_ordinal(word.text)


def _across_break(last: _Piece, first: _Piece, vocabulary: frozenset[str]) -> tuple[_Piece, _Piece]:
    stem, ending = last.text[:-1], last.text[-1]
    if _BROKEN_ADDRESS.search(last.text) and (
        last.link == first.link is not None or ending != "/" or "/" in first.text
    ):
        return last, first
    if ending in "-\xad" and stem[-1:].isalnum():
        head, tail = stem.lower(), first.text.lower().rstrip(".,;:)")
        is_compound = "-" in stem or f"{head}-{tail}" in vocabulary or {head, tail} <= vocabulary
        # Before a capital or a digit the hyphen is part of the word: "Navier-Stokes", "COVID-19".
        is_broken = first.text[0].islower() and (head + tail in vocabulary or not is_compound)
        return last._replace(text=stem) if is_broken else last, first
    return last, first._replace(space="" if is_cjk(ending) and is_cjk(first.text[0]) else " ")


def _letters(address: str) -> str:
    return "".join(filter(str.isalnum, unquote(address)))


def _linked(pieces: list[_Piece], link: str | None) -> str:
    text = ""
    for (struck, raised), run in groupby(pieces, lambda piece: (piece.struck, piece.raised)):
        wording = "".join(piece.space + piece.text for piece in run)
        space, wording = " " * wording.startswith(" "), wording.lstrip()
        wording = f"<sup>{wording}</sup>" if raised else wording
        text += space + (f"~~{wording}~~" if struck else wording)
    if link is None or _SCHEME.sub("", link).rstrip("/") in text:  # an address is written once
        return text
    address = quote(link, safe="%/:?#@!$&'*+,;=~")
    if "/" in text and _letters(text) in _letters(link):  # the address itself, broken over lines
        return pieces[0].space + address
    label = text.lstrip().replace("[", "(").replace("]", ")")
    return f"{pieces[0].space}[{label}]({address})"
