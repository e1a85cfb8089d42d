"""A PDF page's tables."""

import pytest
from reportlab.lib import colors
from reportlab.platypus import Table

from tests.standins import pdfs

AROUND_TABLE = r"""Before the table.

| Town | People | Note |
| --- | --- | --- |
| Aville | 1,200 | north \| coast |
| Bton | 87 | inland |

After the table."""

STATEMENT = [
    ["Date", "Item", "Paid out", "Paid in", "Balance"],
    ["2 March", "Lamp oil", "310.00", "", "4,690.00"],
    ["9 March", "Berth fees and\nother dues", "", "875.00", "5,565.00"],
    ["16 March", "Rope", "42.50", "", "5,522.50"],
    ["23 March", "Pilot dues", "", "260.00", "5,782.50"],
]
ALL, HEADER, LAST = ((0, 0), (-1, -1)), ((0, 0), (-1, 0)), ((0, -1), (-1, -1))
GRID = [("GRID", *ALL, 0.5, colors.black)]
BOOK = [("LINEABOVE", *HEADER, 1, colors.black), ("LINEBELOW", *LAST, 1, colors.black)]
STYLES = {
    "no rules": [],
    "grid": GRID,
    "three rules": [*BOOK, ("LINEBELOW", *HEADER, 0.5, colors.black)],
    "a rule under each row": [("LINEBELOW", *ALL, 0.5, colors.grey)],
    "inner rules": [("INNERGRID", *ALL, 0.5, colors.black)],
    "stripes": [("ROWBACKGROUNDS", *ALL, [colors.lightblue, None])],
}


def set_out(rows, style):
    def draw(canvas):
        table = Table(rows, style=style)
        table.wrapOn(canvas, 500, 700)
        table.drawOn(canvas, 72, 500)

    return pdfs.drawn(draw)


def markdown(rows):
    lines = [rows[0], ["---"] * len(rows[0]), *rows[1:]]
    return "\n".join("| " + " | ".join(line).replace("\n", " ") + " |" for line in lines)


@pytest.mark.parametrize("sides", [True, False])
def test_a_ruled_table_becomes_markdown_in_its_place(text_of, sides):
    assert text_of(pdfs.ruled_table(sides=sides)) == AROUND_TABLE


@pytest.mark.parametrize("alignment", ["TOP", "MIDDLE"])
@pytest.mark.parametrize("style", STYLES)
def test_empty_and_wrapped_cells_keep_their_places(text_of, style, alignment):
    aligned = [("VALIGN", *ALL, alignment), ("ALIGN", (2, 0), (-1, -1), "RIGHT")]
    assert text_of(set_out(STATEMENT, STYLES[style] + aligned)) == markdown(STATEMENT)


@pytest.mark.parametrize(
    "rules", [GRID, [*BOOK, ("LINEBELOW", (1, 0), (2, 0), 0.5, "black"), ("LINEBELOW", (0, 1), (-1, 1), 0.5, "black")]]
)
def test_stacked_headings_are_joined(text_of, rules):
    rows = [["Port", "Ships this year", "", "Pilots"], ["", "Inward", "Outward", ""], ["Aville", "12", "9", "2"]]
    spans = [("SPAN", (1, 0), (2, 0)), ("SPAN", (0, 0), (0, 1)), ("SPAN", (3, 0), (3, 1)), ("ALIGN", *ALL, "CENTER")]
    header = ["Port", "Ships this year / Inward", "Ships this year / Outward", "Pilots"]
    assert text_of(set_out([*rows, rows[2]], rules + spans)) == markdown([header, rows[2], rows[2]])


def test_a_ruled_column_that_is_empty_throughout_keeps_its_place(text_of):
    rows = [["Lamp oil", "", ""], ["Rope", "", "42.50"], ["Tar", "", ""], ["Paint", "", ""]]
    assert markdown(rows) in text_of(pdfs.ruled_table(rows))


def test_a_merged_cell_is_repeated_in_each_row(text_of):
    rows = [["Coast", "Port"], ["North", "Aville"], ["North", "Bton"], ["South", "Cby"]]
    assert text_of(set_out(rows, [*GRID, ("SPAN", (0, 1), (0, 2))])) == markdown(rows)


def test_a_turned_heading_stays_in_its_cell(text_of):
    def draw(canvas):
        pdfs.table([["Town", "", "Note"], *pdfs.TABLE[1:]])(canvas)
        canvas.rotate(90)
        canvas.drawString(482, -220, "No.")

    assert text_of(pdfs.drawn(draw)) == AROUND_TABLE.replace("People", "No.")


def test_a_table_on_a_turned_page_keeps_its_rows(text_of):
    def draw(canvas):
        canvas.translate(600, 0)
        canvas.rotate(90)
        pdfs.table()(canvas)

    assert text_of(pdfs.drawn(draw, size=(600, 600))) == AROUND_TABLE


def test_a_table_inside_a_moved_form_is_found(text_of):
    def draw(canvas):
        canvas.beginForm("table")
        pdfs.table()(canvas)
        canvas.endForm()
        canvas.translate(50, 200)
        canvas.scale(0.8, 0.8)
        canvas.doForm("table")

    assert text_of(pdfs.drawn(draw)) == AROUND_TABLE


def test_rows_that_share_one_ruled_band_are_told_apart(text_of):
    rows = [["Town", "2024", "2025"], ["Aville", "1,200", "3.5"], ["Bton", "87", "9"]]
    assert markdown(rows) in text_of(pdfs.ruled_table(rows, rule_every=2))


def test_wrapped_words_stay_in_one_cell(text_of):
    rows = [["Town", "Note"], ["Upper", "on the"], ["Aville", "coast"]]
    assert "| Upper Aville | on the coast |" in text_of(pdfs.ruled_table(rows, rule_every=2))


def test_two_tables_of_one_width_stay_two(text_of):
    def draw(canvas):
        pdfs.table()(canvas)
        canvas.translate(0, -115)
        pdfs.table()(canvas)

    assert text_of(pdfs.drawn(draw)).count(AROUND_TABLE.split("\n\n")[1]) == 2


def test_a_charts_grid_is_no_table(text_of):
    def draw(canvas):
        canvas.grid(range(100, 400, 30), range(100, 400, 30))
        for x, y in [(110, 110), (200, 110), (110, 200), (200, 200)]:
            canvas.drawString(x, y, "7")

    assert text_of(pdfs.drawn(draw)).split() == ["7"] * 4
