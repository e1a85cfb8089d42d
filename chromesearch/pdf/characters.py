"""A page's characters with their places, for the pages whose text PDFium does not get right by itself."""

from __future__ import annotations

import ctypes
import sys
from typing import NamedTuple

import pypdfium2 as pdfium

from chromesearch.pdf.geometry import Box, shown_box

BREAK_HYPHEN = "\ufffe"  # PDFium's mark for a hyphen that ends a line; character by character it gives \x02
WORD_GAP = 0.13  # of the line's height: wider than kerning, narrower than a tight space
FIRST_CJK = "\u2e80"  # gaps between these are justification, not spaces


class Character(NamedTuple):
    space: str  # the white space in front of it
    text: str
    box: Box


def characters(text_page: pdfium.PdfTextPage, rotation: int) -> list[Character]:
    """Each visible character, in PDFium's order. PDFium misses narrow gaps between words placed one by one."""
    found: list[Character] = []
    space = ""
    handle, place = text_page.raw, pdfium.raw.FS_RECTF()
    for index in range(text_page.count_chars()):
        text = chr(min(pdfium.raw.FPDFText_GetUnicode(handle, index), sys.maxunicode))
        if text.isspace():
            space += text
            continue
        pdfium.raw.FPDFText_GetLooseCharBox(handle, index, place)
        box = shown_box(place.left, place.bottom, place.right, place.top, rotation)
        is_apart = not space and found and box.left - found[-1].box.right > WORD_GAP * box.height
        if is_apart and text < FIRST_CJK and _text_object(text_page, index) != _text_object(text_page, index - 1):
            space = " "
        found.append(Character(space, BREAK_HYPHEN if text == "\x02" else text, box))
        space = ""
    return found


def _text_object(text_page: pdfium.PdfTextPage, index: int) -> int | None:
    """Gaps within one object are letter spacing, which PDFium tells from spaces well."""
    return ctypes.cast(pdfium.raw.FPDFText_GetTextObject(text_page, index), ctypes.c_void_p).value
