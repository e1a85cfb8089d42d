"""Pages whose text is a picture or cannot be decoded, with and without OCR."""

from pathlib import Path

import pytest

from chromesearch.pdf.page import GARBLED, NO_WORDS, SCANNED
from chromesearch.pdf.reader import ocr_is_installed
from tests.standins import pdfs

LINES = [f"Entry {n}: the keeper trimmed the lamp and counted the boats" for n in range(8)]
LOG = pdfs.drawn(pdfs.lines(*LINES))
SENTENCES = ("The keeper logged 4817 ships in March", "The strait was closed on eleven days")


def test_scanned_pages_are_named_and_the_first_of_them_drawn(read, no_ocr):
    typed, scanned = pdfs.lines("Typed"), pdfs.photographed(LOG)
    found = read(pdfs.drawn(typed, lambda canvas: None, typed, scanned, scanned, scanned), image_count=2)
    assert found.text.startswith(f"## Page 1\n\nTyped\n\n## Page 2\n\n## Page 3\n\nTyped\n\n## Page 4\n\n{SCANNED}\n\n")
    assert (found.scanned_pages, found.unreadable_pages, found.ocr_pages) == ((4, 5, 6), (), ())
    assert [image.name for image in found.images] == [f"file-p{number}.png" for number in (1, 2, 4, 5)]


def test_a_resumed_read_draws_only_missing_pages(read, no_ocr):
    found = read(pdfs.drawn(*[pdfs.lines("Typed")] * 2, pdfs.photographed(LOG)), resume_at=2, image_count=2)
    assert [image.name for image in found.images] == ["file-p3.png"]


def test_a_stamp_does_not_hide_a_scan_nor_a_photograph_make_one(read, no_ocr):
    def stamped(background):
        return lambda canvas: (background(canvas), canvas.drawString(72, 30, "Copy 00417"))

    found = read(pdfs.drawn(stamped(pdfs.photographed(LOG)), stamped(pdfs.photographed(pdfs.scan(1)))))
    assert found.text == f"## Page 1\n\n{SCANNED}\n\nCopy 00417\n\n## Page 2\n\nCopy 00417"
    assert found.scanned_pages == (1,)


def test_a_scan_with_a_text_layer_is_read_from_that(read, no_ocr):
    def draw(canvas):
        pdfs.photographed(LOG)(canvas)
        for index, line in enumerate(LINES):
            canvas.drawString(72, 780 - 14 * index, line, mode=3)

    found = read(pdfs.drawn(draw))
    assert (" ".join(LINES) in " ".join(found.text.split()), found.scanned_pages) == (True, ())


@pytest.mark.parametrize("space", [" ", "_"])
def test_text_in_an_unmapped_font_is_left_out_and_the_rest_kept(read, no_ocr, space):
    found = read(pdfs.unmapped(*(line.replace(" ", space) for line in SENTENCES), beside="Sound"), image_count=1)
    assert (found.text, found.unreadable_pages) == (f"## Page 1\n\n{GARBLED}\n\nSound", (1,))


def test_a_scans_image_is_of_bounded_size(read, no_ocr):
    assert [0 < image.stat().st_size < 3_000_000 for image in read(pdfs.scan(1, 1500), image_count=2).images] == [True]


def test_ocr_is_installed_for_development():
    assert ocr_is_installed()


def test_ocr_reads_an_unmapped_font(read):
    found = read(pdfs.unmapped(*SENTENCES))
    assert (found.ocr_pages, found.unreadable_pages) == ((1,), ())
    assert "The strait was closed on eleven days" in found.text


def test_ocr_reads_a_tilted_scan_in_column_order(read):
    def draw(canvas):
        for x, side in ((60, "left"), (320, "right")):
            for line in range(10):
                canvas.drawString(x, 600 - 14 * line, f"the {side} column goes on with line number {line} here")

    text = read(pdfs.drawn(pdfs.photographed(pdfs.drawn(draw), turn=2))).text
    assert [word for word in text.split() if word in ("left", "right")] == ["left"] * 10 + ["right"] * 10
    assert [word for word in text.split()[3:] if word.isdecimal()] == [str(line) for line in range(10)] * 2


def test_ocr_keeps_a_tables_rows_together(read):
    rows = [
        ["Month", "Ships", "Tonnes", "Share"],
        *([f"Week {n}", f"{n}17", f"{n}4,810", f"{n}.5"] for n in range(1, 9)),
    ]
    text = read(pdfs.drawn(pdfs.photographed(pdfs.ruled_table(rows), turn=-1.5))).text
    assert [line for line in text.split("\n") if "Week" in line] == [f"| {' | '.join(row)} |" for row in rows[1:]]


@pytest.mark.parametrize("turn", [90, 180, 270])
def test_ocr_reads_a_scan_that_was_fed_in_turned(read, turn):
    def draw(canvas):
        for index, line in enumerate(SENTENCES):
            canvas.drawString(200, 430 - 14 * index, line)

    found = read(pdfs.drawn(pdfs.photographed(pdfs.drawn(draw), turn)))
    assert " ".join(found.text.split()[3:]) == " ".join(SENTENCES)


def test_ocr_says_when_a_picture_has_no_text(read):
    found = read(pdfs.drawn(pdfs.photographed(pdfs.drawn(lambda canvas: canvas.line(90, 300, 400, 700)))))
    assert (found.text, found.scanned_pages) == (f"## Page 1\n\n{NO_WORDS}", ())


def test_ocr_reads_chinese_and_opens_no_socket(read, in_child):
    events = ("socket.connect", "socket.getaddrinfo")
    in_child(f"import os, sys; sys.addaudithook(lambda event, _: event in {events} and os._exit(9))")

    def draw(canvas):  # from a picture, since the machine may have no Chinese font
        canvas.drawImage(str(Path(__file__).with_name("chinese.png")), 72, 700, 200, 24)

    assert read(pdfs.drawn(pdfs.photographed(pdfs.drawn(draw)))).text == "## Page 1\n\n灯塔看守人三月记录了船只"
