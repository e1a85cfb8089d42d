"""Reading a list of queries and URLs as people save it: lines, CSV or JSON Lines."""

from __future__ import annotations

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from chromesearch.outcomes import Problem, Reason, usage
from chromesearch.text.decoding import decoded

_COLUMNS = {
    **dict.fromkeys(("query", "queries", "q", "search", "search term", "keyword", "keywords"), "search"),
    **dict.fromkeys(("url", "urls", "link", "links"), "fetch"),
}
_DELIMITERS = ",;\t|"
_TITLE_ROWS = 20
_URL = re.compile(r"(https?://|www\.)\S+", re.IGNORECASE)
_CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f]")  # colours, from a list that a program printed
_FENCE = re.compile(r"^```\w* *$", re.MULTILINE)  # around a list that was copied from a chat
_UNSEEN = dict.fromkeys(map(ord, "\ufeff\u200b\x1a"))  # a mark from joined files, a pasted gap, DOS's end of file


class Item(NamedTuple):
    verb: str  # search or fetch
    text: str


def read_items(content: bytes, name: str) -> list[Item]:
    """Each item once, in order."""
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF", b"{\\rtf", b"\x1f\x8b")):
        raise _bad(name, "is a spreadsheet, document or archive. Save it as CSV or plain text")
    text = io.StringIO(decoded(content).translate(_UNSEEN), newline=None).read()
    text = _FENCE.sub("", text)
    if "\x00" in text:
        raise _bad(name, "is not text. Save it as UTF-8")
    suffix = name.lower().rpartition(".")[2]
    if suffix in ("jsonl", "ndjson", "json") or re.match(r'\s*(\{\s*"|\[\s*[{"])', text):
        found = _from_json(text, name)
    else:
        found = _from_table(text, name, is_table=suffix in ("csv", "tsv"))
    if not (items := list(dict.fromkeys(item for item in found if item.text))):
        raise _bad(name, "holds no queries or URLs")
    return items


def _item(typed: str, verb: str | None = None) -> Item:
    text = " ".join(_CONTROLS.sub("", typed).split())
    if verb == "fetch" or _URL.fullmatch(text):
        return Item("fetch", text)
    return Item("search", unicodedata.normalize("NFC", text))


def _column(heading: str) -> str | None:
    return _COLUMNS.get(" ".join(heading.lower().replace("_", " ").strip(' "').split()))


def _from_json(text: str, name: str) -> Iterator[Item]:
    decoder, at = json.JSONDecoder(), 0
    while start := re.compile(r"\S").search(text, at):
        try:
            value, at = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as cause:
            raise _bad(name, f"is not valid JSON at line {cause.lineno}: {cause.msg}") from None
        for entry in value if isinstance(value, list) else [value]:
            if isinstance(entry, str):
                yield _item(entry)
            elif isinstance(entry, Mapping) and any(map(_column, entry)):
                given = ((_column(key), part) for key, part in entry.items() if isinstance(part, str | int | float))
                yield from (_item(str(part), verb) for verb, part in given if verb)
            else:
                line = text.count("\n", 0, start.start()) + 1
                raise _bad(name, f'has an entry with no "query" or "url" at line {line}')


def _from_table(text: str, name: str, is_table: bool) -> Iterator[Item]:
    lines = text.strip("\n").split("\n")
    for number, line in enumerate(lines[:_TITLE_ROWS]):
        for delimiter in sorted(_DELIMITERS, key=line.count, reverse=True):
            headings = next(csv.reader([line[:1000]], delimiter=delimiter, skipinitialspace=True), [])
            verbs = list(map(_column, headings))
            # In a plain list, a later line that says "url" or "links, chains" is a query like any other.
            if any(verbs) and (is_table or (not number and ", " not in line) or set(verbs) >= {"search", "fetch"}):
                yield from _under_headings(lines[number + 1 :], number + 1, delimiter, verbs, name)
                return
    if not is_table:
        yield from (_item(line) for line in lines if not line.startswith("# "))
        return
    rows = _rows(lines, 0, max(_DELIMITERS, key=text.count), name)
    if any(len(row) > 1 and any(row[1:]) for _, row in rows):
        raise _bad(name, 'has several columns and none headed "query" or "url". Add that heading, or save it as .txt')
    yield from (_item(row[0]) for _, row in rows if row)


def _under_headings(lines: list[str], above: int, delimiter: str, verbs: list[str | None], name: str) -> Iterator[Item]:
    for line, row in _rows(lines, above, delimiter, name) if len(verbs) > 1 else enumerate(map(_only_cell, lines)):
        if any(row[len(verbs) :]):
            raise _bad(name, f"has more cells than headings at line {line}. Put quotes round a cell with {delimiter!r}")
        if list(map(_column, row)) != verbs:  # joined files repeat the headings
            yield from (_item(cell, verb) for verb, cell in zip(verbs, row, strict=False) if verb)


def _only_cell(line: str) -> list[str]:
    """People do not quote the commas in a single column, but spreadsheets do."""
    quoted = re.fullmatch(r'\s*"((?:[^"]|"")*)"[\s,;]*', line)
    return [quoted[1].replace('""', '"') if quoted else line.rstrip(_DELIMITERS)]


def _rows(lines: list[str], above: int, delimiter: str, name: str) -> list[tuple[int, list[str]]]:
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        return [(above + reader.line_num, row) for row in reader]
    except csv.Error as cause:
        where = f"at line {above + reader.line_num} ({cause})"
        raise _bad(name, f"is not valid CSV {where}. Double any quote inside a quoted cell") from None


def _bad(name: str, fault: str) -> Problem:
    return usage(f"{name} {fault}.", Reason.BAD_LIST)
