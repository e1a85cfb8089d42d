"""Cuts a region into the pieces that passages are made of."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, Self

from chromesearch.text.addresses import shown, shown_length
from chromesearch.text.structure import LONGEST_WHOLE_CODE, Region, Section, Solid, Structure
from chromesearch.text.syntax import outside

_SLACK = 1.25  # a block this much over the size stays whole
_SCRAP_SHARE = 0.25  # of the size; a shorter paragraph joins the next

_BLANK_LINE = re.compile(r"\n[ \t>\r]*\n+")
_LINE_END = re.compile(r"\n+")
_SENTENCE_END = re.compile(
    r"[.!?](?<!\b[A-Z]\.)(?<!\b[A-Z][a-z]\.)(?<!\.[a-z]\.)(?<!\b(?:al|vs|cf)\.)(?<!^\d\.)"  # not an abbreviation's
    r"""["')”’]?\s+(?=[^a-z\s(,])|[。！？；।][」』”）]?\s*"""
    r"|\n(?=[ \t>]*(?:[-*+]|\d+\.) )",
    re.MULTILINE,
)
_CLAUSE_END = re.compile(r"[,;:] +|[，、：]|<br>")
_SPACE = re.compile(r"\s+")


class Piece(NamedTuple):
    """`opening` and `closing` are needed where the piece before or after it is not shown."""

    section: Section
    start: int
    stop: int
    opening: str = ""
    closing: str = ""


class Sizes(NamedTuple):
    usual: int
    longest: int  # code, a row or a sentence is cut only if it is longer

    @classmethod
    def within(cls, budget: int, usual: int) -> Self:
        """With room left for a label."""
        longest = min(LONGEST_WHOLE_CODE, budget * 3 // 4)
        return cls(max(1, min(usual, longest * 2 // 3)), max(1, longest))


def pieces_of(structure: Structure, region: Region, sizes: Sizes) -> list[Piece]:
    """They join again into all of the region that follows its section's title."""
    masked, section, pieces = structure.masked, region.section, list[Piece]()
    start, stop = max(region.start, section.body), region.stop
    solids = list(structure.solids_in(start, stop)) if start < stop else []
    for index, prose in enumerate(outside((range(solid.start, solid.stop) for solid in solids), start, stop)):
        for first, last in pairwise(_edges(masked, prose.start, prose.stop, _BLANK_LINE)):
            edges = _split(masked, first, last, sizes, (_SENTENCE_END,), (_LINE_END, _CLAUSE_END, _SPACE))
            pieces += [Piece(section, *span) for span in pairwise(edges)]
        if index < len(solids):
            pieces += _parts_of(solids[index], masked, region._replace(start=start), sizes)
    return _with_scraps_joined(masked, pieces, sizes)


def _parts_of(solid: Solid, masked: str, region: Region, sizes: Sizes) -> Iterator[Piece]:
    start, stop = max(solid.start, region.start), min(solid.stop, region.stop)
    room = sizes.longest - len(solid.opening) - len(solid.closing)
    if room < sizes.longest / 2:  # so wide a header would leave no room for a row
        solid, room = solid._replace(opening="", closing=""), sizes.longest
    sizes = Sizes(min(sizes.usual, room), room)
    if solid.closing and (start, stop) == (solid.start, solid.stop) and stop - start <= room:
        edges = [start, stop]
    else:
        first, last = min(stop, max(start, solid.body)), max(start, min(stop, solid.stop - len(solid.closing)))
        lines = (_BLANK_LINE, _LINE_END) if solid.closing else (_LINE_END,)
        edges = [start, *_split(masked, first, last, sizes, lines, (_SENTENCE_END, _CLAUSE_END, _SPACE))[1:-1], stop]
    for first, last in pairwise(edges):
        yield Piece(
            region.section, first, last, solid.opening * (first > solid.start), solid.closing * (last < solid.stop)
        )


def _split(
    masked: str, start: int, stop: int, sizes: Sizes, good: Sequence[re.Pattern[str]], bad: Sequence[re.Pattern[str]]
) -> list[int]:
    """The edges of even parts. `bad` boundaries serve only in what is too long to show, or to rank as one."""
    length = shown_length(masked, start, stop)
    if length <= min(sizes.longest, sizes.usual * (_SLACK if good else 3)):
        return [start, stop]
    if not good and not bad:
        return [*range(start, stop, sizes.usual), stop]
    boundary, good, bad = (good[0], good[1:], bad) if good else (bad[0], good, bad[1:])
    even, edges, held = length / math.ceil(length / sizes.usual), [start], 0
    for first, last in pairwise(_edges(masked, start, stop, boundary)):
        for inner_first, inner_last in pairwise(_split(masked, first, last, sizes, good, bad)):
            size = shown_length(masked, inner_first, inner_last)
            if held and (held + size / 2 > even or held + size > sizes.longest):
                edges.append(inner_first)
                held = 0
            held += size
    return [*edges, stop]


def _edges(masked: str, start: int, stop: int, boundary: re.Pattern[str]) -> list[int]:
    return sorted({start, *(found.end() for found in boundary.finditer(masked, start, stop)), stop})


def _with_scraps_joined(masked: str, pieces: Sequence[Piece], sizes: Sizes) -> list[Piece]:
    """A caption, a signature or a line that leads in stays with what follows it."""
    joined: list[Piece] = []
    for piece in pieces:
        if joined:
            before = joined[-1]
            words, more = (shown(masked[one.start : one.stop]).strip() for one in (before, piece))
            size = len(words) + len(more)
            is_signature = bool(piece.section.path) and before.stop <= piece.section.path[-1].body
            leads_in = (is_signature or words.endswith((":", "："))) and size <= 2 * sizes.usual
            is_scrap = len(words) < _SCRAP_SHARE * sizes.usual and size <= _SLACK * sizes.usual
            if not words or not more or ((leads_in or is_scrap) and size <= sizes.longest):
                joined[-1] = before._replace(stop=piece.stop, closing=piece.closing)
                continue
        joined.append(piece)
    return joined
