"""A Word, Excel, PowerPoint, OpenDocument, RTF or EPUB file as pages of Markdown."""

from __future__ import annotations

import re
import zipfile
import zlib
from collections.abc import Callable, Iterator

import anydoc

from chromesearch.pdf import office_marks, package
from chromesearch.pdf.kinds import ZIP, Kind
from chromesearch.pdf.office_marks import LOWER_MARK, NUMBER_END, PAGE_MARK, RAISE_MARK
from chromesearch.pdf.records import TOP_HEADING_LEVEL, Opened, Page, Refusal, Source
from chromesearch.pdf.sheets import prepare_sheets
from chromesearch.pdf.wording import is_ordinal, printable
from chromesearch.text.syntax import fenced_spans

PASSED_OVER = "(This part of the document could not be read.)"
ONLY_PICTURES = "(The document holds only pictures; their text was not read.)"

_PREPARATIONS: dict[Kind, Callable[[package.Parts], int | None]] = {
    Kind.WORD: office_marks.mark_word,
    Kind.EXCEL: prepare_sheets,
    Kind.POWERPOINT: office_marks.mark_slides,
    Kind.OPENDOCUMENT: office_marks.mark_opendocument,
    Kind.EPUB: office_marks.mark_chapters,
}
_BROKEN_ARCHIVE = (zipfile.BadZipFile, zlib.error, SyntaxError, EOFError, LookupError, ValueError, RuntimeError)

_NUMBERED_MARK = re.compile(rf"^.*{PAGE_MARK}(\d+){NUMBER_END}.*$", re.MULTILINE)
_RAISED = re.compile(f"{RAISE_MARK}([^{RAISE_MARK}{LOWER_MARK}\n]*){LOWER_MARK}")
_MARK = re.compile(rf"(\*+|~~){PAGE_MARK}\1|[{PAGE_MARK}-{LOWER_MARK}]")
_INNER_LINK = re.compile(r'<a id="[^"\n]*"></a>|(?<!\\)\[([^\[\]\n]*)\]\(#[^()\s]*\)')
_BLANK_HEADER = re.compile(r"^\|(?: +\|)+\n(\|(?: -+ \|)+)\n(.+)", re.MULTILINE)
_BLANK_ROW = re.compile(r"\n\|(?: +\|)+(?=\n(?!\| -)|\Z)")
_SHEET = re.compile(r"\n\n(?=## )")
_HEADING = re.compile(r"^(#{1,6}) ", re.MULTILINE)
_BLANK_LINES = re.compile(r"\n{3,}")


class OfficeFile:
    def __init__(self, content: bytes, kind: Kind) -> None:
        title, numbered, has_pictures = "", 0, False
        if kind == Kind.LOCKED_OFFICE:
            raise package.locked()
        if kind == Kind.RTF:
            content = office_marks.mark_rtf(content)
        elif content.startswith(ZIP):
            try:
                parts = package.unpack(content)
                numbered = _PREPARATIONS[kind](parts) or 0
            except _BROKEN_ARCHIVE as error:
                raise package.damaged(str(error)) from None
            content, title, has_pictures = package.pack(parts), package.title_of(parts), package.has_pictures(parts)
        markdown = _tidy(_converted(content))
        if numbered and _NUMBERED_MARK.search(markdown):
            self._texts = _by_number(markdown, numbered)
        elif anydoc.format_from_bytes(content) in ("xlsx", "ods"):
            self._texts = list(_SHEET.split(markdown))
        else:
            self._texts = list(_by_breaks(markdown))
        self._is_pictures = has_pictures and not any(_MARK.sub("", text or "").strip() for text in self._texts)
        self.has_page_lines = len(self._texts) > 1
        levels = (len(hashes) for prose, _ in _prose_and_code(markdown) for hashes in _HEADING.findall(prose))
        self._lowering = TOP_HEADING_LEVEL - min(levels, default=1) if self.has_page_lines else 0
        self.opened = Opened(len(self._texts), " ".join(printable(title).split()) or None, [])

    def pages(self, numbers: range) -> Iterator[Page]:
        for number in numbers:
            if (text := self._texts[number - 1]) is None:
                yield Page(number, PASSED_OVER, Source.UNREADABLE)
            elif self._is_pictures:
                yield Page(number, ONLY_PICTURES, Source.SCANNED)
            else:
                pieces = _prose_and_code(printable(_MARK.sub("", text)))
                text = "".join(_BLANK_LINES.sub("\n\n", self._lowered(prose)) + code for prose, code in pieces)
                yield Page(number, text.strip("\n"), Source.TEXT)

    def picture(self, number: int) -> None:
        """Only a PDF's pages can be drawn."""

    def _lowered(self, prose: str) -> str:
        """With its headings under the page's own."""
        return _HEADING.sub(lambda found: "#" * min(6, len(found[1]) + self._lowering) + " ", prose)


def _converted(content: bytes) -> str:
    try:
        return anydoc.to_markdown_bytes(content, ocr="reject")  # "hosted" would upload the file
    except anydoc.EncryptedError:
        raise package.locked() from None
    except anydoc.ResourceLimitError as error:
        raise Refusal("too_large", f"The document is too large to read ({error}).") from None
    except anydoc.ConvertError as error:
        raise package.damaged(str(error)) from None


def _tidy(markdown: str) -> str:
    """Links within the file lead nowhere once it is text, and a table's empty rows say nothing."""
    markdown = markdown.replace(LOWER_MARK + RAISE_MARK, "")
    markdown = _RAISED.sub(lambda found: found[1] if is_ordinal(found[1]) else f"<sup>{found[1]}</sup>", markdown)
    markdown = _INNER_LINK.sub(lambda found: found[1] or "", markdown)
    return _BLANK_HEADER.sub(r"\2\n\1", _BLANK_ROW.sub("", markdown))


def _prose_and_code(markdown: str) -> Iterator[tuple[str, str]]:
    """Each stretch of prose, with the fenced code that follows it."""
    start = 0
    for fence in fenced_spans(markdown):
        yield markdown[start : fence.start], markdown[fence.start : fence.stop]
        start = fence.stop
    yield markdown[start:], ""


def _by_number(markdown: str, count: int) -> list[str | None]:
    opening, *rest = _NUMBERED_MARK.split(markdown)
    texts = dict(zip(map(int, rest[::2]), rest[1::2], strict=True))
    texts[min(texts)] = opening + texts[min(texts)]
    return [texts.get(number) for number in range(1, count + 1)]


def _by_breaks(markdown: str) -> Iterator[str]:
    """A paragraph or row goes to the page that holds most of it, and a table that runs on keeps its header."""
    fences = list(fenced_spans(markdown))[::-1]
    page: list[str] = []
    table: list[str] = []
    owed, offset = 0, 0  # breaks that have been passed but not yet made
    for line in markdown.split("\n"):
        while fences and fences[-1].stop < offset:
            fences.pop()
        may_break = not (fences and fences[-1].start < offset) and len(table) != 1
        offset += len(line) + 1
        is_row = line.startswith("|")
        marks = min(1, line.count(PAGE_MARK)) if is_row else line.count(PAGE_MARK)  # a row has one in each cell
        early = marks if is_row else line[: len(line) // 2 + 1].count(PAGE_MARK)
        owed += early
        if owed and may_break and _MARK.sub("", line).strip():
            yield from ["\n".join(page), *[""] * (owed - 1)]
            page, owed = table[:2] * is_row, 0
        owed += marks - early
        table = [*table[:2], line] if is_row else []
        page.append(line)
    yield "\n".join(page)
