"""Prepares an Excel workbook for anydoc, which refuses a long sheet and leaves an uncalculated formula blank."""

from __future__ import annotations

import re
from copy import deepcopy

from lxml import etree

from chromesearch.pdf.package import Parts, parsed, relation_of, targets_of

MOST_CELLS = 200_000  # in one sheet; anydoc refuses about three times as many

_ROW = re.compile(rb"<row[ >]")
_ROW_NUMBER = re.compile(rb'( r="[A-Z]*)(\d+)"')

_UNCALCULATED = re.compile(rb'<c (r="\w+")(?: [st]="\w+")*><f>([^<]+)</f>(?:<v ?/>|<v></v>)?</c>')


def prepare_sheets(parts: Parts) -> None:
    """A long sheet is cut into several, each of which starts with its first row."""
    main, relations = "xl/workbook.xml", "xl/_rels/workbook.xml.rels"
    if main not in parts or relations not in parts:  # a binary workbook
        return
    book, links = parsed(parts, main), parsed(parts, relations)
    targets = targets_of(links, main)
    for sheet in book.findall("{*}sheets/{*}sheet"):
        relation, name = relation_of(sheet), targets.get(relation_of(sheet), "")
        parts[name], *others = _pieces(_UNCALCULATED.sub(rb'<c \1 t="str"><v>=\2</v></c>', parts.get(name, b"")))
        for number, piece in reversed(list(enumerate(others, 2))):
            parts[f"{name}{number}.xml"] = piece
            link = deepcopy(next(link for link in links if link.get("Id") == relation))
            link.attrib.update({"Id": f"{relation}-{number}", "Target": f"/{name}{number}.xml"})
            links.append(link)
            sheet.addnext(copy := deepcopy(sheet))
            copy.attrib.update({key: f"{relation}-{number}" for key in sheet.attrib if key.endswith("}id")})
            copy.set("name", f"{sheet.get('name')} (part {number})")
    parts[main], parts[relations] = etree.tostring(book), etree.tostring(links)


def _pieces(sheet: bytes) -> list[bytes]:
    cells = sheet.count(b"<c ") + sheet.count(b"<c>")
    if cells <= MOST_CELLS or len(starts := [row.start() for row in _ROW.finditer(sheet)]) < 3:
        return [sheet]
    end, rows = sheet.rindex(b"</sheetData>"), max(2, MOST_CELLS * len(starts) // cells)
    pieces: list[bytes] = []
    for start, stop in zip(starts[::rows], [*starts[rows::rows], end], strict=True):
        header = sheet[starts[0] : starts[1]] if pieces else b""
        if number := _ROW_NUMBER.search(sheet, start, stop):
            header = _ROW_NUMBER.sub(rb'\g<1>%d"' % (int(number[2]) - 1), header)
        pieces.append(sheet[: starts[0]] + header + sheet[start:stop] + sheet[end:])
    return pieces
