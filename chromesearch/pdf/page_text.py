"""One page's text in reading order, with its ruled tables as Markdown."""

from __future__ import annotations

import contextlib
import re
import unicodedata
from collections.abc import Sequence

import pypdfium2 as pdfium

from chromesearch.pdf.characters import BREAK_HYPHEN, Character, characters
from chromesearch.pdf.columns import find_gutter, untangle
from chromesearch.pdf.geometry import shown_box
from chromesearch.pdf.ruling import table_cells
from chromesearch.pdf.tables import Table

WORD_BY_WORD_SHARE = 0.5  # with this many pieces of text to a word, words were placed one by one

_BROKEN_WORD = re.compile(rf"[{BREAK_HYPHEN}\xad]\n?(.?)")
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
_LIGATURE = re.compile(r"[\ufb00-\ufb06]")
_LOOKS_LIKE_MARKUP = re.compile(r"^(?=#{1,6} |```|~~~)", re.MULTILINE)


def page_text(page: pdfium.PdfPage) -> str:
    with contextlib.closing(page.get_textpage()) as text_page:
        plain: str = text_page.get_text_range()
        if not plain.strip():
            return ""
        rotation = page.get_rotation()
        rectangles = map(text_page.get_rect, range(text_page.count_rects()))
        pieces = [shown_box(x0, y0, x1, y1, rotation) for x0, y0, x1, y1 in rectangles]
        tables = [Table(cells) for cells in table_cells(page)]
        gutter = None if tables else find_gutter(pieces, page.get_width())
        if not tables and not gutter and len(pieces) < WORD_BY_WORD_SHARE * len(plain.split()):
            return _tidy(plain)  # several times faster than going through the characters
        placed = characters(text_page, rotation)
        return _tidy(_with_tables(untangle(placed, gutter) if gutter else placed, tables))


def printable(text: str) -> str:
    """Without control characters and halves of surrogate pairs."""
    return _UNPRINTABLE.sub("", text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore"))


def _with_tables(placed: Sequence[Character], tables: Sequence[Table]) -> str:
    """Each character goes to one table or stays in the running text, so none is lost or repeated."""
    owners: list[Table | None] = [None] * len(placed)
    for table in tables:
        owners = [
            owner or (table if table.take(character) else None) for owner, character in zip(owners, placed, strict=True)
        ]
    unwritten = {table: markdown for table in tables if (markdown := table.markdown())}
    real = set(unwritten)
    pieces = []
    for owner, character in zip(owners, placed, strict=True):
        if owner not in real:
            pieces.append(character.space + character.text)
        elif owner in unwritten:
            pieces.append(f"\n\n{unwritten.pop(owner)}\n\n")
    return "".join(pieces)


def _tidy(text: str) -> str:
    text = _BROKEN_WORD.sub(_rejoined, text.replace("\r\n", "\n").replace("\r", "\n"))
    text = _LIGATURE.sub(lambda ligature: unicodedata.normalize("NFKC", ligature[0]), printable(text))
    text = "\n".join(" ".join(line.split()) for line in text.split("\n"))
    return _LOOKS_LIKE_MARKUP.sub(r"\\", re.sub(r"\n{3,}", "\n\n", text).strip())


def _rejoined(broken: re.Match[str]) -> str:
    """Before a capital or a digit the hyphen is part of the word: "Navier-Stokes", "COVID-19"."""
    following = broken[1]
    return following if following.islower() else f"-{following}"
