"""A PDF's title, bookmarks and pages."""

from __future__ import annotations

import contextlib
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

import pypdfium2 as pdfium
from liteparse.types import ParseError
from pypdfium2 import raw

from chromesearch.pdf.annotations import wide_text
from chromesearch.pdf.images import picture_of
from chromesearch.pdf.layout import Layout, analyse
from chromesearch.pdf.page import PdfPage
from chromesearch.pdf.records import Bookmark, Opened, Page, Refusal, Source
from chromesearch.pdf.wording import printable

if TYPE_CHECKING:
    from PIL.Image import Image

# liteparse goes through the whole file's index and bookmarks at each call, so longer files get longer calls.
MOST_CALLS = 100
MOST_BOOKMARKS = 20_000
DAMAGED_PAGE = "(This page is damaged.)"


class PdfFile:
    has_page_lines = True

    def __init__(self, content: bytes) -> None:
        # Given anything that does not start as a PDF, liteparse would run LibreOffice on it.
        self._content = content[content.find(b"%PDF-") :]
        try:
            self._document = pdfium.PdfDocument(self._content)
        except pdfium.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                message = "The PDF is locked with a password. Ask the user for an unlocked copy."
                raise Refusal("encrypted_pdf", message) from None
            raise damaged() from None
        self._document.init_forms()
        title = printable(wide_text(raw.FPDF_GetMetaText, self._document, b"Title"))
        self.opened = Opened(len(self._document), title or None, list(islice(self._bookmarks(), MOST_BOOKMARKS)))

    def pages(self, numbers: range) -> Iterator[Page]:
        """Pages are analysed in groups that the file alone fixes, so a page reads the same whatever is asked for."""
        bookmarks: defaultdict[int, list[Bookmark]] = defaultdict(list)
        for bookmark in self.opened.bookmarks:
            bookmarks[bookmark.page].append(bookmark)
        count = self.opened.page_count
        size = count // MOST_CALLS + 1
        broken = 0
        for start in range(numbers[0] - (numbers[0] - 1) % size, numbers.stop, size):
            with contextlib.closing(_Group(self._content, self._document, range(start, start + size))) as group:
                for number in range(max(start, numbers[0]), min(start + size, numbers.stop)):
                    page = group.read(number, bookmarks[number])
                    if (broken := broken + (page.text == DAMAGED_PAGE)) == count:
                        raise damaged()
                    yield page

    def picture(self, number: int) -> Image | None:
        with contextlib.suppress(pdfium.PdfiumError), contextlib.closing(self._document[number - 1]) as page:
            return picture_of(page)
        return None

    def _bookmarks(self) -> Iterator[Bookmark]:
        for bookmark in self._document.get_toc():
            destination = bookmark.get_dest()
            index = destination.get_index() if destination else None
            title = printable(wide_text(raw.FPDFBookmark_GetTitle, bookmark))
            if title and index is not None and index < len(self._document):
                yield Bookmark(bookmark.level + 1, title, index + 1)


class _Group:
    """Pages that liteparse analyses in one call."""

    def __init__(self, content: bytes, document: pdfium.PdfDocument, numbers: range) -> None:
        self._content = content
        self._pages: dict[int, PdfPage] = {}
        self._layouts: dict[bool, dict[int, Layout]] = {}
        for number in numbers:
            with contextlib.suppress(pdfium.PdfiumError):
                self._pages[number] = PdfPage(document[number - 1])

    def read(self, number: int, bookmarks: list[Bookmark]) -> Page:
        if page := self._pages.get(number):
            return Page(number, *page.read(partial(self._layout, number), bookmarks))
        return Page(number, DAMAGED_PAGE, Source.UNREADABLE)

    def close(self) -> None:
        for page in self._pages.values():
            page.close()

    def _layout(self, number: int, keep_clipped: bool) -> Layout | None:
        if keep_clipped not in self._layouts:
            corrections = {number: page.correction for number, page in self._pages.items() if page.suits_liteparse}
            try:
                self._layouts[keep_clipped] = analyse(self._content, corrections, keep_clipped=keep_clipped)
            except ParseError:  # PDFium's own words serve instead
                self._layouts[keep_clipped] = {}
        return self._layouts[keep_clipped].get(number)


def damaged() -> Refusal:
    return Refusal("damaged_pdf", "The PDF is damaged or incomplete. Fetch it again, or look for another copy.")
