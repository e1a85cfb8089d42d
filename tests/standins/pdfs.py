"""PDFs made for tests. Each function returns the file's bytes."""

import io
import random
from pathlib import Path

import pypdfium2 as pdfium
import reportlab
from PIL import Image
from reportlab.lib.pagesizes import A4
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

TITLE = "A made-up report"
TABLE = [["Town", "People", "Note"], ["Aville", "1,200", "north | coast"], ["Bton", "87", "inland"]]
LINES_PER_COLUMN = 50


def drawn(*pages, size=A4, **options):
    """One page for each function, which draws on a reportlab canvas."""
    file = io.BytesIO()
    canvas = Canvas(file, pagesize=size, invariant=True, **options)
    canvas.setTitle(TITLE)
    for draw in pages:
        canvas.setFont("Helvetica", 10)
        draw(canvas)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def lines(*texts):
    def draw(canvas):
        for index, text in enumerate(texts):
            canvas.drawString(72, 780 - 14 * index, text)

    return draw


def sentence(number):
    return f"This is the text of page {number}."


def simple(page_count=3, **options):
    return drawn(*(lines(sentence(number)) for number in range(1, page_count + 1)), **options)


def encrypted():
    return simple(1, encrypt="secret")


def column_line(page, side, line):
    return f"page {page} {side} column line {line} has tightly set words"


def two_column(page_count=500, dense_page=2, across=False, full_pages=5):
    """Words are placed 2 points apart with no space characters, and one page is dense with shapes.

    With `across`, lines are stored left, right, left, right instead of a column at a time.
    Pages after `full_pages` hold one line, since drawing 500 full ones takes seconds.
    """
    places = [(side, line) for side in ("left", "right") for line in range(LINES_PER_COLUMN)]
    if across:
        places.sort(key=lambda place: place[1])

    def draw(canvas):
        page = canvas.getPageNumber()
        canvas.drawCentredString(A4[0] / 2, 810, f"A heading that runs across both columns of page {page}")
        for side, line in places if page <= full_pages else places[:1]:
            text = canvas.beginText(60 if side == "left" else 320, 780 - 14 * line)
            for word in column_line(page, side, line).split():
                text.textOut(word)
                text.moveCursor(canvas.stringWidth(word) + 2, 0)
            canvas.drawText(text)
        if page == dense_page:
            chance = random.Random(0)
            for _ in range(30_000):
                canvas.rect(chance.uniform(20, 560), chance.uniform(10, 60), chance.uniform(1, 20), 8)

    return drawn(*[draw] * page_count)


def table(rows=TABLE, rule_every=1, sides=True):
    """Draws a table between two sentences, stored column by column."""

    def draw(canvas):
        xs = [72 + 120 * column for column in range(len(rows[0]) + 1)]
        ys = [500 - 20 * row for row in range(len(rows) + 1)]
        canvas.drawString(72, 520, "Before the table.")
        for x, column in zip(xs, zip(*rows, strict=True), strict=False):
            for y, text in zip(ys, column, strict=False):
                canvas.drawString(x + 4, y - 14, text)
        for y in [ys[0], *ys[1::rule_every]]:
            canvas.line(xs[0], y, xs[-1], y)
        for x in xs if sides else xs[1:-1]:
            canvas.line(x, ys[0], x, ys[-1])
        canvas.drawString(72, ys[-1] - 20, "After the table.")

    return draw


def ruled_table(rows=TABLE, **options):
    return drawn(table(rows, **options))


def scan(page_count=2, pixels=200):
    """Pages that are only a picture, of noise, which no format can compress."""
    noise = ImageReader(Image.frombytes("RGB", (pixels, pixels), random.Random(0).randbytes(3 * pixels**2)))
    return drawn(*[lambda canvas: canvas.drawImage(noise, 0, 0, *A4)] * page_count)


def by_hand(content, page_keys="", root_keys="", extra=(), font="/BaseFont /Helvetica /Encoding /WinAnsiEncoding"):
    """One US Letter page with the font `F1`, for what reportlab cannot write. `extra` objects are numbered from 6."""
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R {root_keys} >>",
        "<< /Type /Pages /Kids [4 0 R] /Count 1 >>",
        f"<< /Type /Font /Subtype /Type1 {font} >>",
        f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 5 0 R {page_keys} "
        "/Resources << /Font << /F1 3 0 R >> >> >>",
        stream(content),
        *extra,
    ]
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    return f"%PDF-1.7\n{body}trailer\n<< /Root 1 0 R >>\n%%EOF\n".encode("latin-1")


def stream(content):
    return f"<< /Length {len(content)} >>\nstream\n{content}\nendstream"


def put(x, y, text, size=10):
    return f"BT /F1 {size} Tf {x} {y} Td ({text}) Tj ET\n"


def photographed(content, turn=0):
    """A function that draws the first page of another PDF as a picture, turned anticlockwise by some degrees."""
    with pdfium.PdfDocument(content) as document:
        picture = document[0].render(scale=2, grayscale=True).to_pil().rotate(turn, fillcolor=255)
    return lambda canvas: canvas.drawImage(ImageReader(picture), 0, 0, *A4)


def unmapped(*texts, beside=""):
    """The font is told by its glyphs' numbers, which are no letters. `beside` is written in a sound font."""
    shown = "".join(
        f"BT /F2 12 Tf 72 {700 - 20 * line} Td <{''.join(f'{ord(letter) - 29:04x}' for letter in text)}> Tj ET\n"
        for line, text in enumerate(texts)
    )
    glyphs = (Path(reportlab.__file__).parent / "fonts/Vera.ttf").read_bytes()
    glyphs = glyphs.replace(b"cmap", b"cmaq", 1).replace(b"post", b"posu", 1)  # as a subsetter leaves it
    extra = [
        "<< /Type /Font /Subtype /Type0 /BaseFont /Vera /Encoding /Identity-H /DescendantFonts [7 0 R] >>",
        "<< /Type /Font /Subtype /CIDFontType2 /BaseFont /Vera /CIDToGIDMap /Identity /DW 650 /FontDescriptor 8 0 R "
        "/CIDSystemInfo << /Registry (Adobe) /Ordering (Identity) /Supplement 0 >> >>",
        "<< /Type /FontDescriptor /FontName /Vera /Flags 4 /FontFile2 9 0 R >>",
        stream(glyphs.decode("latin-1")),
    ]
    return by_hand(shown + put(72, 400, beside), extra=extra).replace(b"/F1 3 0 R", b"/F1 3 0 R /F2 6 0 R")
