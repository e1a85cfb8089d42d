"""Every value stays under its heading, however the table is built."""

import pytest

from tests.content.pages import article

HEAD = ["Port", "Ships", "Depth"]
ROWS = [["Oban", "", "3.5"], ["Wick", "12", ""], ["Leith", "7", "9"]]
TABLE = "\n".join(f"| {' | '.join(row)} |" for row in [HEAD, ["---"] * 3, *ROWS])


def cells(values, opening="<div>", closing="</div>"):
    return "".join(opening.format(n=n + 1, left=100 * n) + value + closing for n, value in enumerate(values))


def indexed(number, columns=(1, 2, 3)):
    values, role = [HEAD, *ROWS][number], "gridcell" if number else "columnheader"
    inner = "".join(f"<div role={role} aria-colindex={n}>{values[n - 1]}</div>" for n in columns if values[n - 1])
    return f"<div role=row aria-rowindex={number + 1}>{inner}</div>"


def placed(number, columns=(0, 1, 2), top=0):
    values, role = [HEAD, *ROWS][number], "cell" if number else "columnheader"
    place = "position:absolute;width:90px;height:20px"
    inner = "".join(f"<div role={role} style={place};left:{100 * n}px>{values[n]}</div>" for n in columns if values[n])
    return f"<div role=row style=position:absolute;width:300px;height:20px;top:{top + 30 * number}px>{inner}</div>"


def grid(*parts):
    return f"<div role=grid style=position:relative;height:200px>{''.join(parts)}</div>"


def rows(opening):
    return "".join(f"{opening}{cells(row)}</div>" for row in [HEAD, *ROWS])


FLEX = ".r{display:flex}.r>*{width:100px}"
BODY = "".join(f"<tr>{cells(row, '<td>', '')}" for row in ROWS)
BUILDS = {
    "plain roles": grid(
        f"<div role=row>{cells(HEAD, '<span role=columnheader>', '</span>')}</div>",
        *(f"<div role=row>{cells(row, '<span role=cell>', '</span>')}</div>" for row in ROWS),
    ),
    "rows and cells out of order": grid(*(indexed(n, (3, 1, 2)) for n in (2, 0, 3, 1))),
    "pinned columns": grid(*(f"<div>{''.join(indexed(n, part) for n in range(4))}</div>" for part in ((2, 3), (1,)))),
    "rows drawn twice": grid(*map(indexed, (0, 1, 2, 1, 2, 3)), indexed(1, (1,))),
    "placed by geometry": grid(*(placed(n, (2, 0, 1)) for n in (3, 0, 2, 1))),
    "pinned by geometry": grid(
        *(f"<div>{''.join(placed(n, part) for n in range(4))}</div>" for part in ((1, 2), (0,)))
    ),
    "displayed as a table": "<style>.r{display:table-row}.r>*{display:table-cell}</style>"
    f"<div style=display:table>{rows('<div class=r>')}</div>",
    "flex rows": f"<style>{FLEX}</style><div>{rows('<div class=r>')}</div>",
    "flex rows under their headings": f"<style>{FLEX}</style><div><div class=r>{cells(HEAD)}</div>"
    f"<div>{''.join(f'<div class=r>{cells(row)}</div>' for row in ROWS)}</div></div>",
    "rows of a CSS grid": "<div style='display:grid;grid-template-columns:1fr 1fr 1fr'>"
    f"{rows('<div style=display:contents>')}</div>",
    "cells of a CSS grid": "<div style='display:grid;grid-template-columns:1fr 1fr 1fr'>"
    f"{''.join(map(cells, [HEAD, *ROWS]))}</div>",
    "headings in a table of their own": f"<div><table><tr>{cells(HEAD, '<th>', '')}</table></div>"
    f"<div><table>{BODY}</table></div>",
    "headings cloned to stay in view": f"<table><tr>{cells(HEAD, '<th>', '')}</table>"
    f"<table><tr>{cells(HEAD, '<th>', '')}{BODY}</table>",
    "drawn on a canvas": f"<canvas><table role=grid><tr>{cells(HEAD, '<th>', '')}{BODY}</table></canvas>",
}


@pytest.mark.parametrize("build", BUILDS)
def test_a_grid_is_a_table(read, build):
    assert f"moved.\n\n{TABLE}\n\nStation 4" in read(article(BUILDS[build])).text


def test_text_in_a_grid_but_outside_its_cells_is_kept(markdown):
    assert markdown(grid(*map(indexed, range(4)), "<div>3 of 60 rows</div>")) == f"{TABLE}\n\n3 of 60 rows"


def test_tiles_are_not_a_table(markdown):
    tiles = cells(["Oban", "Wick", "Leith"] * 3)
    assert "|" not in markdown(f"<div style='display:grid;grid-template-columns:1fr 1fr 1fr'>{tiles}</div>")


def test_a_table_in_a_cell_gives_each_value_its_heading(markdown):
    inner = "<table><tr><th>Boat<th>Day<th>Week<tr><td>Dinghy<td><td>35<tr><td>Yacht<td>22<td></table>"
    text = markdown(f"<table><tr><th>Port<th>Fees<tr><td>Oban<td>{inner}</table>")
    assert text.endswith("| Oban | Boat: Dinghy; Week: 35<br>Boat: Yacht; Day: 22 |")


@pytest.mark.parametrize("overflow", ["auto", "hidden"])
def test_rows_far_outside_a_pane_are_read_in_the_order_they_are_placed(markdown, overflow):
    tops = [90000, -5000, 0, 40]
    lines = "".join(f"<div style=position:absolute;top:{top}px>Row {top}</div>" for top in tops)
    text = markdown(f"<div style=position:relative;height:60px;overflow:{overflow}>{lines}</div>")
    assert text == "\n\n".join(f"Row {top}" for top in sorted(tops))
