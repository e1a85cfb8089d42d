"""Tells when a page's text is missing or meaningless: a scan, or a font with no map to Unicode."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence

import pypdfium2 as pdfium

from chromesearch.pdf.characters import Characters
from chromesearch.pdf.geometry import Box
from chromesearch.pdf.words import Word

FEWEST_CHARS = 20  # in one font, to judge it by
FEWEST_KINDS = 8  # of character; fewer are bullets or ornaments
SHORTEST_WORDS = 2.5  # characters on average; shorter ones are mathematics
MOST_UNPRINTABLE = 0.08
LEAST_WORDLIKE = 0.5
SAMPLES = 9

STAMP_CHARS = 300  # a scan may carry this much real text: a header, a serial number, a signature
SCAN_SHARE = 0.4  # of the page, under pictures
LOGO_SHARE = 0.05
OUTLINE_SEGMENTS = 500  # a line of text that was turned into curves has about this many
PAPER_SHARE = 0.7
FEWEST_PRINTED_LINES = 4
SURVEY_PIXELS = 500

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_WORDLIKE = re.compile(r"[A-Z]?[a-z]*[aeiouy][a-z]*|\b\d+(?:[.,]\d+)*\b|\.{2,}")


def garbled_words(words: Sequence[Word], characters: Characters) -> list[Word]:
    by_font: defaultdict[str, list[Word]] = defaultdict(list)
    for word in words:
        if not word.is_formula:
            by_font[word.font].append(word)
    return [word for own in by_font.values() if _is_garbled(own, characters) for word in own]


def is_scan(page: pdfium.PdfPage, whole: Box, words: Sequence[Word], pictures: Sequence[Box], segments: int) -> bool:
    """Whether what the page has to say is in pictures or curves."""
    chars = sum(len(word.text) for word in words)
    if chars > STAMP_CHARS:
        return False
    covered = sum(max(0, whole.shared_width(box)) * max(0, whole.shared_height(box)) for box in pictures) / whole.area
    if not chars:
        return covered > LOGO_SHARE or segments > OUTLINE_SEGMENTS
    is_outlined = segments > 10 * OUTLINE_SEGMENTS and chars < STAMP_CHARS / 10
    return (covered > SCAN_SHARE or is_outlined) and _looks_printed(page, len(words))


def _is_garbled(words: Sequence[Word], characters: Characters) -> bool:
    text = " ".join(word.text for word in words)
    count = len(text) - len(words) + 1
    if count < max(FEWEST_CHARS, SHORTEST_WORDS * len(words)) or len(set(text)) < FEWEST_KINDS:
        return False
    # TeX's bitmap fonts have no map either, but their codes are the right letters.
    if sum(map(len, _WORDLIKE.findall(text))) >= LEAST_WORDLIKE * count:
        return False
    if len(_UNPRINTABLE.findall(text)) > MOST_UNPRINTABLE * count:
        return True
    sample = words[:: len(words) // SAMPLES + 1]
    return sum(map(characters.is_unmapped, sample)) > len(sample) / 2


def _looks_printed(page: pdfium.PdfPage, word_count: int) -> bool:
    """Mostly paper, with more lines of ink than the page's own words explain; a photograph is neither."""
    from PIL import Image

    image = page.render(scale=SURVEY_PIXELS / max(page.get_size()), grayscale=True).to_pil()
    shades = image.histogram()
    paper = max(range(256), key=shades.__getitem__)
    ink = image.point([255 * (abs(shade - paper) > 40) for shade in range(256)])
    if ink.histogram()[0] < PAPER_SHARE * image.width * image.height:
        return False
    rows = ink.resize((1, image.height), Image.Resampling.BOX).tobytes()
    inked = bytes(row > min(rows) + 12 for row in rows)
    return len(re.findall(b"\0\1{1,12}(?=\0)", inked)) >= FEWEST_PRINTED_LINES + word_count / 5
