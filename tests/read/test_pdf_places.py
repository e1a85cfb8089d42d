import re

import pytest

from chromesearch.read import budget
from chromesearch.read.document import Document
from chromesearch.requests import Fetch
from chromesearch.results import Kind
from tests.standins import pdfs
from tests.standins.pages import FACT
from tests.standins.web import Reply

URL = "https://files.example/book.pdf"


def leaf(number):
    def draw(canvas):
        opens = number % 10 == 0
        if opens:
            canvas.bookmarkPage(str(number))
            canvas.addOutlineEntry(f"Voyage {number // 10}", str(number))
            canvas.setFont("Helvetica-Bold", 18)
            canvas.drawString(72, 700, f"Voyage {number // 10}")
            canvas.setFont("Helvetica", 10)
        canvas.drawString(72, 650, f"{pdfs.sentence(number)} {FACT * (number == 259)}")

    return draw


BOOK = pdfs.drawn(*map(leaf, range(1, 301)))


@pytest.fixture(autouse=True)
def _book(web):
    web[URL] = Reply(BOOK, content_type="application/pdf")


def pages_in(text):
    return list(map(int, re.findall(r"text of page (\d+)", text)))


def test_a_passage_has_its_own_page_and_bookmark(tool):
    read = tool.fetch(URL, "--focus", "ferry passengers", "--max-chars", "200")
    assert read["text"].startswith("## Voyage 25 (page 259)\n\n") and FACT in read["text"]
    passage = read["passages"][0]
    assert (passage["heading"], passage["page"], passage["url"]) == ("Voyage 25", 259, f"{URL}#page=259")
    assert tool("fetch", passage["url"])["offset"] == passage["offset"]


def test_a_far_page_is_read_without_those_before_it_and_reads_on_with_or_without_the_fragment(web, tool):
    parts = [tool.fetch(f"{URL}#page=259", "--max-chars", "600")]
    assert parts[0]["text"].startswith("## Page 259\n") and parts[0]["textLength"] < 3000
    while parts[-1]["nextOffset"]:
        url = URL + "#page=259" * (len(parts) % 2)
        parts.append(tool("fetch", url, "--offset", parts[-1]["nextOffset"], "--max-chars", "600"))
    whole = tool("fetch", URL, "--max-chars", "0")["text"]
    assert "".join(part["text"] for part in parts) == whole[whole.index("## Page 259") :]
    assert tool("fetch", URL, "--offset", parts[1]["offset"], "--max-chars", "600")["text"] == parts[1]["text"]
    assert len(web.requests(URL)) == 1


def test_a_near_page_has_its_true_offset_and_a_missing_one_gives_the_top(tool):
    near, missed = tool.fetch(f"{URL}#page=3&zoom=80", f"{URL}#page=301", "--max-chars", "300")["pages"]
    assert (pages_in(near["text"])[0], near["offset"]) == (3, missed["text"].index("## Page 3"))
    assert "It has 300 pages" in missed["notes"][0]


def test_the_outline_is_the_bookmarks_and_needs_no_later_page(tool):
    read = tool.fetch(URL, "--outline")
    assert [(one["title"], one["page"]) for one in read["outline"]] == [(f"Voyage {n}", n * 10) for n in range(1, 31)]
    assert read["textLength"] < 200
    for entry in read["outline"][0], read["outline"][-1]:
        assert pages_in(tool("fetch", URL, "--offset", entry["offset"])["text"])[0] == entry["page"]


def test_without_bookmarks_the_outline_is_the_headings(web, tool):
    def headed(canvas):
        pdfs.lines("", "", "", *[pdfs.sentence(2)] * 9)(canvas)
        canvas.setFont("Helvetica-Bold", 20)
        canvas.drawString(72, 770, "Tide tables")

    web[URL] = Reply(pdfs.drawn(pdfs.lines(pdfs.sentence(1)), headed), content_type="application/pdf")
    assert [(one["title"], one["page"]) for one in tool.fetch(URL, "--outline")["outline"]] == [("Tide tables", 2)]


@pytest.mark.parametrize("asked", [{"find": "ferry"}, {"focus": "ferry"}])
def test_a_part_of_a_pdf_is_never_passed_off_as_all_of_it(asked):
    part = Document(URL, URL, 200, Kind.PDF, f"## Page 1\n\n{FACT}", is_parsed=False, resume_at=2, page_count=9)
    (page,) = budget.each_page([part], Fetch(URL, **asked))
    assert not page.complete and "Pages from 2 on were not searched" in page.notes[-1]
    assert "only in part" in budget.answering_pages([part], Fetch(URL, **asked)).notes[0]
