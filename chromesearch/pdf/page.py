"""One page of a PDF as Markdown."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import pypdfium2 as pdfium

from chromesearch.pdf.annotations import annotations_of
from chromesearch.pdf.characters import Characters, text_rotation
from chromesearch.pdf.code import Pitches
from chromesearch.pdf.drawing import Drawing, Objects, joined_rules
from chromesearch.pdf.geometry import View
from chromesearch.pdf.headings import Headings
from chromesearch.pdf.inline import running_text
from chromesearch.pdf.layout import Layout, arrange, place
from chromesearch.pdf.legibility import garbled_words, is_scan
from chromesearch.pdf.marks import add_marks
from chromesearch.pdf.order import rejoin_rows
from chromesearch.pdf.prose import escaped, page_markdown
from chromesearch.pdf.records import Bookmark, Source, ocr_is_installed
from chromesearch.pdf.repairs import close_letter_spacing, open_narrow_spaces, restore_dropped
from chromesearch.pdf.table_search import take_tables
from chromesearch.pdf.word_index import Words
from chromesearch.pdf.words import Line

SCANNED = "(This page is a scan or a picture; its text was not read.)"
GARBLED = "(Text on this page is in a font that cannot be decoded, and was left out.)"
NO_WORDS = "(This page is a picture with no text.)"


Analyse = Callable[[bool], Layout | None]  # liteparse's layout of the page, with or without text that is clipped away


class PdfPage:
    def __init__(self, page: pdfium.PdfPage) -> None:
        self._page = page
        self._text_page = page.get_textpage()
        self._objects = Objects(page)
        self._rotation = text_rotation(self._text_page, otherwise=page.get_rotation())
        self.correction = (page.get_rotation() - self._rotation) % 360
        self.suits_liteparse = not self._objects.is_dense

    def close(self) -> None:
        self._page.close()

    def read(self, analyse: Analyse, bookmarks: Sequence[Bookmark]) -> tuple[str, Source]:
        layout = analyse(False)
        view = View(self._page.get_bbox(), self._rotation)
        view = view._replace(scale=layout.width / (view.page.width or 1)) if layout else view
        characters = Characters(self._text_page, view)
        turned = characters.turned_lines() if layout is None or layout.has_turned_text else []
        if layout is None:
            layout = arrange(characters.upright_words(), view.page)
            words = Words(layout.words, characters)
        else:
            close_letter_spacing(layout.words, characters)
            words = Words((word for word in layout.words if view.page.holds(word.box)), characters)
            open_narrow_spaces(words, characters)
            restore_dropped(words, turned, layout.regions, characters, lambda: analyse(True))
        drawing = self._objects.drawing(view)

        source, remark = Source.TEXT, ""
        if garbled := set(garbled_words(words.all + turned, characters)):
            source, remark = Source.UNREADABLE, GARBLED
            words.remove(garbled)
            turned = [line for line in turned if line not in garbled]
        elif is_scan(self._page, view.page, words.all + turned, drawing.pictures, self._objects.segments):
            source, remark = Source.SCANNED, SCANNED
        if remark and ocr_is_installed() and (text := self._read_by_ocr(characters, bookmarks)):
            return text, Source.OCR

        rejoin_rows(words.all, layout.regions, characters.text)
        add_marks(words, annotations_of(self._page, view), joined_rules(drawing.across), layout.regions)
        for line in turned:
            place([line], layout.regions)
        pitches, headings = Pitches(words.all), Headings(words.all, view.page, bookmarks)
        tables = take_tables(words, turned, drawing, layout.regions, pitches)
        # A turned line that is in no table's cell goes to the end of the page.
        in_tables = {word for table in tables for word in table.words}
        aside = "\n".join(escaped(running_text([Line([line])])) for line in turned if line not in in_tables)
        return "\n\n".join(filter(None, [remark, page_markdown(words.all, tables, headings, pitches), aside])), source

    def _read_by_ocr(self, characters: Characters, bookmarks: Sequence[Bookmark]) -> str | None:
        from chromesearch.pdf import ocr

        if not (seen := ocr.read(self._page)):
            return None
        regions, words = arrange(seen.words, seen.page).regions, Words(seen.words, characters)
        headings, no_code = Headings(seen.words, seen.page, bookmarks), Pitches([])
        tables = take_tables(words, [], Drawing([], [], [], []), regions, no_code)
        return page_markdown(words.all, tables, headings, no_code) or NO_WORDS
