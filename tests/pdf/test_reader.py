import asyncio

import psutil
import pytest
from PIL import Image

from chromesearch.outcomes import Problem
from chromesearch.pdf.reader import read_pdf
from tests.standins import pdfs


@pytest.fixture
def start(tmp_path):
    def start(content, **options):
        path = tmp_path / "file.pdf"
        path.write_bytes(content)
        defaults = {"pages": None, "enough_chars": None, "image_count": 0, "timeout": 60}
        return read_pdf(path, image_stem=tmp_path / "file", **defaults | options)

    return start


@pytest.fixture
def read(start):
    return lambda content, **options: asyncio.run(start(content, **options))


def readers():
    return [child for child in psutil.Process().children() if "chromesearch.pdf.worker" in child.cmdline()]


def test_reads_every_page_under_its_number(read):
    found = read(pdfs.simple(2))
    assert found.text == f"## Page 1\n\n{pdfs.sentence(1)}\n\n## Page 2\n\n{pdfs.sentence(2)}"
    assert (found.page_count, found.title, found.complete, found.has_text) == (2, pdfs.TITLE, True, True)


def test_a_range_is_clipped_to_the_last_page_and_drawn_from_its_first(read):
    found = read(pdfs.simple(5), pages=(3, 9), image_count=2)
    assert [number for number in range(1, 6) if pdfs.sentence(number) in found.text] == [3, 4, 5]
    assert [image.name for image in found.images] == ["file-p3.png", "file-p4.png"]
    assert found.complete


def test_a_short_read_is_a_prefix_of_a_long_one(read):
    content = pdfs.simple(6)
    short, whole = read(content, enough_chars=60), read(content)
    assert short.text.endswith(pdfs.sentence(2))
    assert whole.text.startswith(short.text)
    assert not short.complete


def test_a_long_two_column_paper_is_read_only_as_far_as_asked_with_spaces_and_order_kept(read):
    found = read(pdfs.two_column(500), enough_chars=8000, image_count=2)
    expected = [
        pdfs.column_line(page, side, line)
        for page in (1, 2)
        for side in ("left", "right")
        for line in range(pdfs.LINES_PER_COLUMN)
    ]
    assert [line for line in found.text.split("\n") if "column line" in line] == expected
    assert (found.page_count, found.complete, len(found.images)) == (500, False, 2)


def test_a_scan_has_no_text_but_has_images_of_bounded_size(read):
    found = read(pdfs.scan(1, pixels=1500), image_count=2)
    assert (found.text, found.has_text, found.complete) == ("", False, True)
    assert [0 < image.stat().st_size < 3_000_000 for image in found.images] == [True]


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


def test_cancelling_ends_the_child(start):
    async def cancel_once_started():
        task = asyncio.create_task(start(pdfs.two_column(3)))
        while not (started := readers()) and not task.done():
            await asyncio.sleep(0.005)
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task
        return started

    assert [child.is_running() for child in asyncio.run(cancel_once_started())] == [False]
