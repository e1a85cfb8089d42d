"""Pages built on real libraries from npm."""

import json
import mimetypes
import re

import pytest

from tests.standins import npm, pdfs
from tests.standins.pages import page
from tests.standins.web import Reply

SITE = "https://app.example"
PACKAGES = {
    "ace-builds": "1.45.2",
    "ag-grid-community": "36.3.0",
    "codemirror": "5.65.21",
    "pdfjs-dist": "5.6.205",
    "swagger-ui-dist": "5.36.0",
    "tabulator-tables": "6.7.1",
}
ROWS = [{"buoy": f"B{n}", **{f"c{c}": None if c == n % 12 else n * 100 + c for c in range(12)}} for n in range(200)]
CODE = "\n".join(f"function f{n}() {{\n    return {n};\n}}\n" for n in range(80)).strip()


@pytest.fixture
def read(web, tool):
    modules = npm.installed("libraries", PACKAGES)

    def module(request):
        path = modules / request.url.removeprefix(f"{SITE}/")
        kind = f"{mimetypes.guess_type(path)[0]}; charset=utf-8"
        return Reply(path.read_bytes(), content_type=kind) if path.is_file() else None

    def read(files, script):
        tags = "".join(
            f'<link rel="stylesheet" href="/{name}">' if name.endswith(".css") else f'<script src="/{name}"></script>'
            for name in files
        )
        place = '<main><h1>Register</h1><div id="place" style="height: 500px; position: relative"></div></main>'
        web["*"], web[f"{SITE}/"] = module, page(f'{place}{tags}<script type="module">{script}</script>')
        return tool.fetch(f"{SITE}/", "--max-chars", "0", "--max-age", "0")

    return read


def data(value):
    return Reply(json.dumps(value), content_type="application/json", delay=0.3)


def test_swagger_ui_gives_its_endpoints(web, read):
    paths = {f"/buoys/kind{n}": {"get": {"summary": f"List the buoys of kind {n}", "responses": {}}} for n in range(12)}
    web[f"{SITE}/api.json"] = data({"openapi": "3.0.0", "info": {"title": "Buoys", "version": "1"}, "paths": paths})
    files = ["swagger-ui-dist/swagger-ui.css", "swagger-ui-dist/swagger-ui-bundle.js"]
    outcome = read(files, "SwaggerUIBundle({url: '/api.json', dom_id: '#place', validatorUrl: null})")
    assert outcome["complete"]
    assert re.findall(r"GET\W+(buoys/kind\d+)\W+List the buoys", outcome["text"]) == [path[1:] for path in paths]


@pytest.mark.parametrize(
    ("files", "script"),
    [
        (
            ["ag-grid-community/dist/ag-grid-community.min.js"],
            "agGrid.createGrid(place, {rowData, columnDefs: Object.keys(rowData[0]).map(field => ({field}))})",
        ),
        (
            ["tabulator-tables/dist/css/tabulator.min.css", "tabulator-tables/dist/js/tabulator.min.js"],
            "new Tabulator(place, {height: 500, data: rowData, autoColumns: true})",
        ),
    ],
    ids=["ag-grid", "tabulator"],
)
def test_a_virtualised_grid_gives_every_cell_under_its_heading(web, read, files, script):
    web[f"{SITE}/rows.json"] = data(ROWS)
    outcome = read(files, f"const rowData = await (await fetch('/rows.json')).json(); {script}")
    lines = [line for line in outcome["text"].splitlines() if line.startswith("|")]
    headings, _, *rows = [[cell.strip() for cell in line[1:-1].split("|")] for line in lines]
    assert [heading.replace(" ", "").lower() for heading in headings] == list(ROWS[0])
    assert rows == [["" if value is None else str(value) for value in row.values()] for row in ROWS]
    assert outcome["complete"]


@pytest.mark.parametrize(
    ("files", "script"),
    [
        (
            ["codemirror/lib/codemirror.css", "codemirror/lib/codemirror.js"],
            "CodeMirror(place, {value, lineNumbers: true})",
        ),
        (["ace-builds/src-min/ace.js"], "ace.edit(place, {value})"),
    ],
    ids=["codemirror", "ace"],
)
def test_an_editor_gives_all_of_its_code_with_its_indentation(web, read, files, script):
    web[f"{SITE}/code.json"] = data(CODE)
    outcome = read(files, f"const value = await (await fetch('/code.json')).json(); {script}")
    assert outcome["complete"] and CODE in outcome["text"]


def test_pdf_js_gives_the_whole_file_that_it_shows(web, read):
    web[f"{SITE}/report.pdf"] = Reply(pdfs.simple(30), content_type="application/pdf")
    script = """
        const pdfjs = await import("/pdfjs-dist/legacy/build/pdf.mjs");
        const {EventBus, PDFViewer} = await import("/pdfjs-dist/legacy/web/pdf_viewer.mjs");
        pdfjs.GlobalWorkerOptions.workerSrc = "/pdfjs-dist/legacy/build/pdf.worker.mjs";
        place.style = "position: absolute; inset: 80px 0 0; overflow: auto";
        place.innerHTML = '<div class="pdfViewer"></div>';
        const viewer = new PDFViewer({container: place, eventBus: new EventBus()});
        viewer.setDocument(await pdfjs.getDocument({url: "/report.pdf"}).promise);
    """
    outcome = read(["pdfjs-dist/web/pdf_viewer.css"], script)
    assert outcome["complete"] and all(pdfs.sentence(number) in outcome["text"] for number in range(1, 31))
