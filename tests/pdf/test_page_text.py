import pypdfium2 as pdfium
import pytest

from chromesearch.pdf.page_text import page_text, printable
from tests.standins import pdfs

AROUND_TABLE = r"""Before the table.

| Town | People | Note |
| --- | --- | --- |
| Aville | 1,200 | north \| coast |
| Bton | 87 | inland |

After the table."""


def text_of(content):
    with pdfium.PdfDocument(content) as document:
        return page_text(document[0])


@pytest.mark.parametrize("sides", [True, False])
def test_a_ruled_table_becomes_markdown_in_its_place(sides):
    assert text_of(pdfs.ruled_table(sides=sides)) == AROUND_TABLE


def test_a_table_on_a_turned_page_keeps_its_rows():
    def draw(canvas):
        canvas.setPageRotation(90)
        canvas.translate(600, 0)
        canvas.rotate(90)
        pdfs.table()(canvas)

    assert text_of(pdfs.drawn(draw, size=(600, 600))) == AROUND_TABLE


def test_a_table_inside_a_moved_form_is_found():
    def draw(canvas):
        canvas.beginForm("table")
        pdfs.table()(canvas)
        canvas.endForm()
        canvas.translate(50, 200)
        canvas.scale(0.8, 0.8)
        canvas.doForm("table")

    assert text_of(pdfs.drawn(draw)) == AROUND_TABLE


def test_rows_that_share_one_ruled_band_are_told_apart():
    rows = [["Town", "2024", "2025"], ["Aville", "1,200", "3.5"], ["Bton", "87", "9"]]
    assert "| Aville | 1,200 | 3.5 |\n| Bton | 87 | 9 |" in text_of(pdfs.ruled_table(rows, rule_every=2))


def test_wrapped_words_stay_in_one_cell():
    rows = [["Town", "Note"], ["Upper", "on the"], ["Aville", "coast"]]
    assert "| Upper Aville | on the coast |" in text_of(pdfs.ruled_table(rows, rule_every=2))


def test_a_charts_grid_is_no_table():
    def draw(canvas):
        canvas.grid(range(100, 400, 30), range(100, 400, 30))
        for x, y in [(110, 110), (200, 110), (110, 200), (200, 200)]:
            canvas.drawString(x, y, "7")

    assert text_of(pdfs.drawn(draw)).split() == ["7"] * 4


def test_columns_stored_across_the_page_are_read_one_after_the_other():
    tangled = text_of(pdfs.two_column(1, across=True))
    assert tangled == text_of(pdfs.two_column(1))
    assert tangled.index(pdfs.column_line(1, "left", 49)) < tangled.index(pdfs.column_line(1, "right", 0))


def test_broken_words_are_rejoined_but_names_keep_their_hyphen():
    content = pdfs.drawn(pdfs.lines("A long exam-", "ple of the Navier-", "Stokes equations"))
    assert text_of(content) == "A long example of the Navier-Stokes equations"


def test_a_line_of_code_is_not_taken_for_a_heading():
    assert text_of(pdfs.drawn(pdfs.lines("# a comment"))) == r"\# a comment"


def test_control_characters_go_and_surrogate_pairs_join():
    assert printable("a\x00\x1b\ud835\udc65\ud835b\n") == "a\U0001d465b\n"
