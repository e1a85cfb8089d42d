"""Word, Excel, PowerPoint, OpenDocument, RTF and EPUB."""

import pytest

from chromesearch.outcomes import Problem
from chromesearch.pdf.office_file import ONLY_PICTURES, PASSED_OVER
from chromesearch.pdf.package import MOST_UNPACKED_BYTES
from chromesearch.pdf.reader import Kind, recognise
from chromesearch.pdf.sheets import MOST_CELLS
from tests.standins import documents, pdfs
from tests.standins.documents import epub, excel, heading, opendocument, paragraph, powerpoint, rtf, word, zipped

TYPED_BREAK, LAID_OUT_BREAK = '<w:r><w:br w:type="page"/></w:r>', "<w:r><w:lastRenderedPageBreak/></w:r>"
OPEN_SLIDE = (
    '<draw:page draw:name="s"><draw:frame><draw:text-box><text:p>{}</text:p></draw:text-box></draw:frame></draw:page>'
)
OPEN_STYLES = (
    '<style:style style:name="up"><style:text-properties style:text-position="super 58%"/></style:style>'
    '<style:style style:name="new"><style:paragraph-properties fo:break-before="page"/></style:style>'
)
THREE_PAGES = {
    "typed breaks": word(
        paragraph("One", TYPED_BREAK), paragraph("Two"), paragraph("Three", properties="<w:pageBreakBefore/>")
    ),
    "laid-out breaks": word(
        paragraph("One", TYPED_BREAK), paragraph(LAID_OUT_BREAK, "Two"), paragraph(LAID_OUT_BREAK, "Three")
    ),
    "slides": powerpoint("One", "Two", "Three"),
    "open slides": opendocument("presentation", "".join(map(OPEN_SLIDE.format, ["One", "Two", "Three"]))),
    "open text": opendocument(
        "text",
        '<text:p>One</text:p><text:soft-page-break/><text:p>Two</text:p><text:p text:style-name="new">Three</text:p>',
        OPEN_STYLES,
    ),
    "rtf": rtf(r"One\par\page Two\par\pagebb Three\par"),
}


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (pdfs.simple(1), Kind.PDF),
        (b"Warning: stray output\n" + pdfs.simple(1), Kind.PDF),
        (word(), Kind.WORD),
        (excel({}), Kind.EXCEL),
        (powerpoint(), Kind.POWERPOINT),
        (opendocument("text", ""), Kind.OPENDOCUMENT),
        (rtf(""), Kind.RTF),
        (epub(), Kind.EPUB),
        (documents.compound_file("WordDocument"), Kind.WORD),
        (documents.compound_file("Workbook"), Kind.EXCEL),
        (documents.compound_file("EncryptedPackage"), Kind.LOCKED_OFFICE),
        (documents.compound_file("Thumbnails"), None),
        (opendocument("graphics", ""), None),
        (zipped({"mimetype": word(), "copy/word/document.xml": "", "copy/[Content_Types].xml": ""}), None),
        (word()[:200], None),
        (b"A PDF starts with %PDF-1.7.", None),
        (b"", None),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_a_document_is_told_by_its_bytes(content, kind):
    assert recognise(content) == kind


def test_a_word_file_with_no_breaks_is_one_page_with_no_page_line(read):
    table = documents.word_table([["Port", "Ships"], ["Aville", "12"], ["Bton", ""]])
    found = read(word(heading("Survey"), paragraph("港口"), table, heading("Page 2", 2)), image_count=2)
    assert (
        found.text == "# Survey\n\n港口\n\n| Port | Ships |\n| --- | --- |\n| Aville | 12 |\n| Bton |  |\n\n\\## Page 2"
    )
    assert (found.title, found.page_count, found.next_page, found.images) == (documents.TITLE, 1, None, ())


@pytest.mark.parametrize("name", THREE_PAGES)
def test_pages_can_be_chosen(read, name):
    found = read(THREE_PAGES[name], pages=(2, 9))
    assert (found.text, found.page_count) == ("## Page 2\n\nTwo\n\n## Page 3\n\nThree", 3)


def test_a_table_that_runs_over_a_page_keeps_its_header(read):
    row = [LAID_OUT_BREAK + documents.run(text) for text in ("Bton", "9")]
    found = read(word(documents.word_table([["Port", "Ships"], ["Aville", "12"], row])), pages=(2, 2))
    assert (found.text, found.page_count) == ("## Page 2\n\n| Port | Ships |\n| --- | --- |\n| Bton | 9 |", 2)


def test_chapters_are_pages_with_their_headings_lowered_and_their_code_exact(read):
    second = '<h1 id="b">Code</h1><pre># one\n\n\n# two</pre>'
    found = read(epub('<p>See <a href="part%201.xhtml#b">the code</a>.</p>', second))
    first = f"## Page 1\n\n### {documents.TITLE}\n\nSee the code."
    assert found.text == f"{first}\n\n## Page 2\n\n### Code\n\n```\n# one\n\n\n# two\n```"


def test_each_sheet_is_a_page_and_a_table(read):
    found = read(excel({"Ports": [["Port", "Ships"], [], ["Aville", 12]], "Sums": [["", "All"], ["Ships", "=1+2"]]}))
    assert found.text == (
        "## Page 1\n\n### Ports\n\n| Port | Ships |\n| --- | --- |\n| Aville | 12 |\n\n"
        "## Page 2\n\n### Sums\n\n|  | All |\n| --- | --- |\n| Ships | =1+2 |"
    )


def test_a_long_sheet_comes_in_parts_that_each_have_its_header(read):
    numbers = range(MOST_CELLS * 5 // 4)
    found = read(excel({"Log": [["Day", "Twice"], *([n, 2 * n] for n in numbers)]}))
    rows = [line for line in found.text.split("\n") if line[2:3].isdecimal()]
    assert rows == [f"| {n} | {2 * n} |" for n in numbers]
    assert (found.page_count, found.text.count("| Day | Twice |\n| ---")) == (3, 3)
    assert "## Page 3\n\n### Log (part 3)" in found.text


@pytest.mark.parametrize(
    "content",
    [
        word(paragraph("10", documents.run("6", '<w:vertAlign w:val="superscript"/><w:lang w:val="en"/>'))),
        powerpoint('<a:r><a:t>10</a:t></a:r><a:r><a:rPr lang="en" baseline="30000"/><a:t>6</a:t></a:r>'),
        opendocument("text", '<text:p>10<text:span text:style-name="up">6</text:span></text:p>', OPEN_STYLES),
        rtf(r"10{\super 6}\par"),
        epub("<p>10<sup>6</sup></p>"),
    ],
    ids=["word", "slides", "open text", "rtf", "epub"],
)
def test_raised_text_is_marked(read, content):
    assert read(content).text.endswith("10<sup>6</sup>")


def test_a_lost_slide_is_named(read):
    found = read(powerpoint("One", None, "Three"))
    assert found.text == f"## Page 1\n\nOne\n\n## Page 2\n\n{PASSED_OVER}\n\n## Page 3\n\nThree"
    assert found.unreadable_pages == (2,)


def test_a_document_of_pictures_says_so(read):
    found = read(word(paragraph(), others={"word/media/image1.png": "a scan"}))
    assert (found.text, found.scanned_pages) == (ONLY_PICTURES, (1,))


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: word(others={"word/padding.xml": bytes(MOST_UNPACKED_BYTES)}), "too_large"),
        (lambda: word("<w:sdt>" * 5000), "too_large"),
        (
            lambda: word(paragraph("One")).replace(b"PK\x03\x04", b"PK\x03\x05").replace(b"\x05", b"\x04", 1),
            "damaged_document",
        ),
        (lambda: epub(others={"META-INF/container.xml": "<container"}), "damaged_document"),
        (lambda: documents.compound_file("WordDocument"), "damaged_document"),
        (lambda: documents.compound_file("EncryptedPackage"), "encrypted_document"),
        (lambda: epub("", others={"META-INF/rights.xml": "", "META-INF/encryption.xml": ""}), "encrypted_document"),
    ],
    ids=["expands", "nests", "broken archive", "broken index", "empty", "password", "drm"],
)
def test_a_failure_says_why(read, make, reason):
    with pytest.raises(Problem) as caught:
        read(make())
    assert (caught.value.status, caught.value.reason) == ("failed", reason)
