"""Ranges, parts, deadlines and the child process."""

import asyncio
import subprocess
import sys

import psutil
import pytest
from PIL import Image

from chromesearch.outcomes import Problem
from chromesearch.pdf import child
from chromesearch.pdf.pdf_file import DAMAGED_PAGE
from tests.standins import documents, pdfs

# Stands in for a page on which a library hangs, crashes or takes all the memory.
AT_PAGE_THREE = """
import os, signal, time
from chromesearch.pdf import pdf_file
sound = pdf_file._Group.read
def read(self, number, bookmarks):
    if number == 3:
        {}
    return sound(self, number, bookmarks)
pdf_file._Group.read = read
"""


def readers():
    return [each for each in psutil.Process().children() if "chromesearch.pdf.worker" in each.cmdline()]


def test_reads_every_page_under_its_number(read):
    found = read(pdfs.simple(2))
    assert found.text == f"## Page 1\n\n{pdfs.sentence(1)}\n\n## Page 2\n\n{pdfs.sentence(2)}"
    assert (found.page_count, found.title, found.next_page, found.is_out_of_time) == (2, pdfs.TITLE, None, False)


def test_bytes_before_the_header_do_no_harm(read):
    assert read(b"Warning: stray output\n" + pdfs.simple(1)).text == read(pdfs.simple(1)).text


def test_nothing_else_looks_like_a_page_line(read):
    def draw(canvas):
        canvas.setFont("Courier", 10)
        pdfs.lines("## Page 7", "print(ships)")(canvas)

    assert read(pdfs.drawn(draw)).text == "## Page 1\n\n```\n\\## Page 7\nprint(ships)\n```"


def test_a_range_is_clipped_to_the_last_page_and_drawn_from_its_first(read):
    found = read(pdfs.simple(5), pages=(3, 9), image_count=2)
    assert [number for number in range(1, 6) if pdfs.sentence(number) in found.text] == [3, 4, 5]
    assert [image.name for image in found.images] == ["file-p3.png", "file-p4.png"]
    assert found.next_page is None


@pytest.mark.parametrize("content", [pdfs.simple(250), documents.powerpoint(*map(pdfs.sentence, range(250)))], ids="ab")
def test_resumed_reads_join_into_the_whole(read, content):
    parts = [read(content, pages=(2, 240), enough_chars=4000)]
    while parts[-1].next_page:
        parts.append(read(content, pages=(2, 240), enough_chars=4000, resume_at=parts[-1].next_page))
    assert len(parts) == 3
    assert "".join(part.text for part in parts) == read(content, pages=(2, 240)).text


def test_a_long_paper_is_read_only_as_far_as_asked(read):
    found = read(pdfs.two_column(500), enough_chars=8000, image_count=2)
    assert pdfs.column_line(2, "right", pdfs.LINES_PER_COLUMN - 1) in found.text
    assert (found.page_count, found.next_page, found.is_out_of_time, len(found.images)) == (500, 3, False, 2)


def test_bookmarks_have_their_levels_and_pages(read):
    def marked(title, level):
        return lambda canvas: (canvas.bookmarkPage(title), canvas.addOutlineEntry(title, title, level))

    found = read(pdfs.drawn(marked("Tides", 0), pdfs.lines(""), marked("潮汐", 1)), enough_chars=1)
    assert found.bookmarks == ((1, "Tides", 1), (2, "潮汐", 3))


def test_a_damaged_page_is_named_and_the_rest_read(read):
    found = read(pdfs.by_hand(pdfs.put(72, 700, "Sound")).replace(b"[4 0 R] /Count 1", b"[4 0 R 9 0 R] /Count 2"))
    assert (found.text, found.unreadable_pages) == (f"## Page 1\n\nSound\n\n## Page 2\n\n{DAMAGED_PAGE}", (2,))


def test_a_poster_is_drawn_within_2000_pixels(read):
    found = read(pdfs.simple(1, size=(9000, 3000)), image_count=1)
    with Image.open(found.images[0]) as image:
        assert 1900 < max(image.size) <= 2000


@pytest.mark.parametrize(
    ("content", "options", "status", "reason"),
    [
        (pdfs.encrypted(), {}, "failed", "encrypted_pdf"),
        (pdfs.simple()[:300], {}, "failed", "damaged_pdf"),
        (b"", {}, "failed", "damaged_pdf"),
        (pdfs.simple(3), {"pages": (4, 5)}, "usage", "bad_arguments"),
        (pdfs.simple(), {"timeout": 0}, "failed", "timeout"),
    ],
    ids=["locked", "cut short", "empty", "past the end", "out of time"],
)
def test_a_failure_says_why_and_leaves_no_process(read, content, options, status, reason):
    with pytest.raises(Problem) as caught:
        read(content, **options)
    assert (caught.value.status, caught.value.reason) == (status, reason)
    assert not readers()


def test_the_timeout_keeps_the_pages_read_so_far(read, in_child):
    in_child(AT_PAGE_THREE.format("time.sleep(60)"))
    found = read(pdfs.simple(4), timeout=5)
    assert (found.text.endswith(pdfs.sentence(2)), found.next_page, found.is_out_of_time) == (True, 3, True)
    assert not readers()


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("hoard = b'x' * 400_000_000; time.sleep(60)", "too_large"),
        ("signal.raise_signal(signal.SIGSEGV)", "damaged_pdf"),
        ("1 / 0", "pdf_reader_failed"),
    ],
)
def test_a_child_that_cannot_go_on_says_where(read, in_child, monkeypatch, fault, reason):
    monkeypatch.setattr(child, "MOST_MEMORY_BYTES", 300_000_000)
    in_child(AT_PAGE_THREE.format(fault))
    with pytest.raises(Problem, match="near page 3") as caught:
        read(pdfs.simple(4))
    assert caught.value.reason == reason


def test_cancelling_ends_the_child(start):
    async def cancel_once_started():
        task = asyncio.create_task(start(pdfs.two_column(3)))
        while not (started := readers()) and not task.done():
            await asyncio.sleep(0.005)
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task
        return started

    assert [each.is_running() for each in asyncio.run(cancel_once_started())] == [False]


def test_the_reader_loads_no_heavy_library():
    code = "import sys; from chromesearch.pdf import reader; reader.ocr_is_installed(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"pypdfium2", "liteparse", "pdfplumber", "anydoc", "PIL", "rapidocr", "onnxruntime", "lxml"} & {*loaded}
