"""What liteparse makes of a page: its words, and its regions in reading order."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import pypdfium2 as pdfium
from liteparse.parser import LiteParse
from liteparse.types import AnnotationRect, ParsedPage, TextItem, WordBox

from chromesearch.pdf.geometry import Box
from chromesearch.pdf.words import Line, Word, box_of, lines_of, trimmed

MOST_TILT = 5  # degrees by which a line may lean and still be upright
BOLD_WEIGHT = 600
ASCENT = 0.78  # of a word's box, above its baseline

_BOLD_NAME = re.compile(r"bold|black|heavy|demi|cmbx|sfbx", re.IGNORECASE)
_NOT_ASCII = re.compile(r"[^ -~]")


class Region(NamedTuple):
    kind: str  # liteparse's: heading, paragraph, list_item, code, table or grid_fallback
    box: Box


class Layout(NamedTuple):
    words: list[Word]  # the upright ones, each with the number of its region
    regions: list[Region]
    width: float
    has_turned_text: bool = False


def analyse(pdf: bytes, corrections: Mapping[int, int], *, keep_clipped: bool = False) -> dict[int, Layout]:
    """The pages whose numbers are keys, each first turned back by its value in degrees. A broken page is left out."""
    if not corrections:
        return {}
    parser = LiteParse(
        target_pages=",".join(map(str, corrections)),
        max_pages=len(corrections),
        page_orientation_corrections=[(number, angle) for number, angle in corrections.items() if angle],
        ocr_enabled=False,
        ocr_backend="tesseract",  # otherwise models that the user once pulled would change the layout
        quiet=True,
        continue_on_page_error=True,
        extract_blocks=True,
        emit_word_boxes=True,
        extract_text_metadata=True,  # for the size of a font as it is drawn
        keep_headers_footers=True,
        keep_clipped_text=keep_clipped,
        preserve_very_small_text=True,
    )
    return {page.page_num: _layout(page) for page in parser.parse(pdf).pages}


def arrange(words: list[Word], page: Box) -> Layout:
    """The layout of words from elsewhere, such as OCR. liteparse reads only PDFs, so it is given a mock-up."""
    phrases = [phrase for line in lines_of(words) for phrase in line.phrases()]
    regions = analyse(_mock_up(phrases, page), {1: 0})[1].regions if words else []
    for phrase in phrases:
        place(phrase, regions)
    return Layout(words, regions, page.width)


def place(words: Sequence[Word], regions: Sequence[Region], claim: int | None = None) -> None:
    """Put neighbouring words in the region that claims them, the smallest that holds them, or else the nearest."""
    box = box_of(words)
    holders = [n for n, region in enumerate(regions) if region.box.holds(box)] if claim is None else [claim]
    if holders:
        chosen = min(holders, key=lambda number: regions[number].box.area)
    else:
        chosen = min(range(len(regions)), key=lambda number: regions[number].box.distance_to(box), default=0)
    for word in words:
        word.region, word.in_heading = chosen, bool(holders) and regions[chosen].kind == "heading"


def is_bold(font: str, weight: int | None) -> bool:
    return (weight or 0) >= BOLD_WEIGHT or _BOLD_NAME.search(font) is not None


def is_upright(degrees: float) -> bool:
    return min(degrees % 360, -degrees % 360) <= MOST_TILT


def _layout(page: ParsedPage) -> Layout:
    regions: list[Region] = []
    claims: dict[int, int] = {}  # by item; liteparse gives them for most blocks, but for no table
    for block in page.blocks or []:
        if block.bbox and block.kind not in ("rule", "figure"):
            claims |= dict.fromkeys(block.text_item_indices, len(regions))
            regions.append(Region(block.kind, _box(block.bbox)))
    words: list[Word] = []
    for index, item in enumerate(page.text_items):
        if is_upright(item.rotation) and (found := list(_words(item))):
            place(found, regions, claims.get(index))
            words += found
    return Layout(words, regions, page.width, not all(is_upright(item.rotation) for item in page.text_items))


def _words(item: TextItem) -> Iterator[Word]:
    """A formula in the item's text has no box of its own, and is given the room between its neighbours."""
    font, whole = item.font_name or "", _box(item)
    size = _size(item)
    style = (size, font, is_bold(font, item.font_weight))
    text, position, reach, box = item.text, 0, whole.left, trimmed(whole, size)

    boxed, written = "".join(word.text for word in item.words), text.replace(" ", "")
    if boxed != written and sorted(boxed) == sorted(written):  # mixed directions; only the boxes can be trusted
        yield from (Word(word.text, trimmed(_box(word), size), *style) for word in item.words if word.text)
        return

    def piece(start: int, end: int, box: Box) -> Word:
        return Word(text[start:end].strip(), box, *style, " " in text[start - 1 : start + 1] if start else None)

    for word in item.words:
        start = text.find(word.text, position)
        if start < 0 or not word.text.strip():
            continue
        box = trimmed(_box(word), size)
        if text[position:start].strip():
            yield piece(position, start, box._replace(left=min(reach, box.left), right=box.left))
        position, reach = start + len(word.text), box.right
        yield piece(start, position, box)
    if text[position:].strip():
        yield piece(position, len(text), box._replace(left=reach, right=whole.right))


def _size(item: TextItem) -> float:
    """An item is given the size of its first character, which may be a footnote's mark."""
    size = item.font_height or item.font_size or item.height or 1
    heights = [word.height for word in item.words[:3]]
    if len(heights) == 3 and 0 < heights[0] < 0.8 * min(heights[1:]):
        return size * min(heights[1:]) / heights[0]
    return size


def _box(place: AnnotationRect | TextItem | WordBox) -> Box:
    return Box(place.x, place.y, place.x + place.width, place.y + place.height)


def _mock_up(phrases: Sequence[Sequence[Word]], page: Box) -> bytes:
    """A page with each phrase in its place, in letters that a standard font has."""
    raw = pdfium.raw
    with pdfium.PdfDocument.new() as document:
        sheet = document.new_page(page.width, page.height)
        for phrase in map(Line, phrases):
            font = b"Helvetica-Bold" if phrase.is_bold else b"Helvetica"
            text = pdfium.PdfObject(raw.FPDFPageObj_NewTextObj(document, font, phrase.size), pdf=document)
            wording = _NOT_ASCII.sub("n", phrase.text)
            raw.FPDFText_SetText(text, (raw.FPDF_WCHAR * (len(wording) + 1))(*map(ord, wording)))
            sheet.insert_obj(text)
            _, _, width, _ = text.get_bounds()
            baseline = page.height - phrase.typical.box.top - ASCENT * phrase.typical.box.height
            text.transform(pdfium.PdfMatrix(phrase.box.width / (width or 1), 0, 0, 1, phrase.box.left, baseline))
        sheet.gen_content()
        file = io.BytesIO()
        document.save(file)
    return file.getvalue()
