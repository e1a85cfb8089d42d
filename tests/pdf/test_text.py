"""A PDF page's running text."""

import pytest
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont

from chromesearch.pdf.wording import printable
from tests.standins import pdfs
from tests.standins.pdfs import by_hand, put

PROSE = [
    "The harbour board voted on Tuesday to dredge the inner channel, ending a dispute that",
    "has divided the fishing and ferry crews of the town for the best part of nine long years,",
    "and work will start in May.",
]
PARAGRAPH = " ".join(PROSE)


def styled(*rows):
    """Each row is a font, a size and lines of text, with a gap after it."""

    def draw(canvas):
        y = 720
        for font, size, texts in rows:
            canvas.setFont(font, size)
            for text in texts:
                canvas.drawString(72, y := y - 1.2 * size, text)
            y -= 14

    return draw


BODY = ("Helvetica", 10, PROSE)


def test_a_paragraph_is_one_line_and_short_lines_stay_apart(text_of):
    content = pdfs.drawn(styled(BODY, ("Helvetica", 10, ["Harbour Office", "Quay Street 4", "Skarvik"])))
    assert text_of(content) == f"{PARAGRAPH}\n\nHarbour Office\nQuay Street 4\nSkarvik"


def test_headings_stand_under_the_page_line_by_size_or_number(text_of):
    rows = [("Helvetica-Bold", 20, ["Coast survey"]), BODY, ("Helvetica-Bold", 12, ["2.1.4 Dredging"]), BODY]
    assert (
        text_of(pdfs.drawn(styled(*rows))) == f"### Coast survey\n\n{PARAGRAPH}\n\n##### 2.1.4 Dredging\n\n{PARAGRAPH}"
    )


def test_a_bookmark_gives_its_heading_a_level(text_of):
    def draw(canvas):
        styled(BODY, ("Helvetica-Bold", 10, ["Fees"]), BODY)(canvas)
        canvas.bookmarkPage("fees")
        canvas.addOutlineEntry("Fees", "fees")

    assert "\n\n### Fees\n\n" in text_of(pdfs.drawn(draw))


def test_a_running_header_and_a_caption_are_no_headings(text_of):
    def draw(canvas):
        styled(BODY, ("Helvetica-Bold", 14, ["Table 2. Fees by berth"]), BODY)(canvas)
        canvas.setFont("Helvetica-Bold", 10)
        canvas.drawString(72, 810, "Harbour Manual, Release 4")

    assert "#" not in text_of(pdfs.drawn(draw))


def test_code_keeps_its_lines_and_indentation(text_of):
    code = ["def ships(log):", "    for day in log:", "        yield day.count  # boats too"]
    fenced = "\n".join(["```", *code, "```"])
    assert text_of(pdfs.drawn(styled(BODY, ("Courier", 10, code), BODY))) == f"{PARAGRAPH}\n\n{fenced}\n\n{PARAGRAPH}"


def test_a_list_has_a_line_for_each_item(text_of):
    content = pdfs.drawn(styled(("Helvetica", 10, [f"• {PROSE[0]}", PROSE[2], "• tugs wait", "• pilots board"])))
    assert text_of(content) == f"- {PROSE[0]} {PROSE[2]}\n- tugs wait\n- pilots board"


@pytest.mark.parametrize("across", [False, True])
def test_columns_are_read_one_after_the_other_however_they_are_stored(text_of, across):
    lines = [pdfs.column_line(1, side, line) for side in ("left", "right") for line in range(pdfs.LINES_PER_COLUMN)]
    assert " ".join(lines) in " ".join(text_of(pdfs.two_column(1, across=across)).split())


def test_a_paragraph_runs_on_into_the_next_column(text_of):
    lines = [f"and so line {n} of the long paragraph goes on" for n in range(10, 70)]
    left = put(72, 740, "1 Tides", 16) + "".join(put(72, 716 - 12 * n, line) for n, line in enumerate(lines[:52]))
    right = "".join(put(320, 740 - 12 * n, line) for n, line in enumerate(lines[52:]))
    assert text_of(by_hand(left + right)) == f"### 1 Tides\n\n{' '.join(lines)}"


def test_a_page_dense_with_shapes_reads_like_any_other(text_of):
    assert text_of(pdfs.two_column(1, dense_page=1)) == text_of(pdfs.two_column(1))


def test_page_numbers_stay_with_their_titles(text_of):
    titles = [f"1.{n} {title}" for n, title in enumerate(["Tides", "Berths and their fees", "Pilots", "Tugs"] * 5)]
    entries = "".join(
        put(72, 700 - 14 * n, title) + put(500, 700 - 14 * n, str(n + 3)) for n, title in enumerate(titles)
    )
    assert text_of(by_hand(entries)).split("\n") == [f"{title} {n + 3}" for n, title in enumerate(titles)]


def test_broken_words_are_rejoined_but_compounds_keep_their_hyphen(text_of):
    content = pdfs.drawn(pdfs.lines("A well-known exam-", "ple of the Navier-", "Stokes equations is well-", "known"))
    assert text_of(content).replace("\n", " ") == "A well-known example of the Navier-Stokes equations is well-known"


def test_chinese_lines_join_with_no_space(text_of):
    pdfmetrics.registerFont(UnicodeCIDFont("STSong-Light"))
    lines = ["港务局于星期二表决通过疏浚内航道的方案从而结束了渔民与渡轮", "船员之间持续九年的争议。"]
    assert text_of(pdfs.drawn(styled(("STSong-Light", 12, lines)))) == "".join(lines)


def test_text_is_not_taken_for_markup(text_of):
    assert text_of(pdfs.drawn(pdfs.lines("# a comment"))) == r"\# a comment"


@pytest.mark.parametrize(("raised", "expected"), [("6", "10<sup>6</sup>"), ("th", "10th")])
def test_raised_text_is_marked_unless_it_reads_the_same(text_of, raised, expected):
    content = f"BT /F1 11 Tf 72 690 Td (about 10) Tj /F1 7 Tf 4 Ts ({raised}) Tj /F1 11 Tf 0 Ts ( in all) Tj ET"
    assert text_of(by_hand(content)) == f"about {expected} in all"


@pytest.mark.parametrize(
    ("drawing", "annotation", "expected"),
    [
        ("116.5 703 16.7 0.6 re f", "", "The fee is ~~$40~~$55 a night."),
        ("", "/Subtype /StrikeOut /Rect [116.5 697 133.2 710]", "The fee is ~~$40~~$55 a night."),
        ("116.5 698.5 16.7 0.6 re f", "", "The fee is $40$55 a night."),
        ("20 703 500 0.6 re f", "", "The fee is $40$55 a night."),
    ],
    ids=["rule", "annotation", "underline", "grid line"],
)
def test_struck_text_is_marked(text_of, drawing, annotation, expected):
    content = put(72, 700, "The fee is $40$55 a night.") + drawing
    assert text_of(by_hand(content, f"/Annots [<< {annotation} >>]")) == expected


def test_an_underscore_that_is_drawn_as_a_rule_joins_its_name(text_of):
    content = put(72, 700, "Set FIT") + "105.2 700 3 0.4 re f " + put(108.5, 700, "LOG to a file.")
    assert text_of(by_hand(content)) == "Set FIT_LOG to a file."


@pytest.mark.parametrize(
    ("words", "address", "expected"),
    [
        ("the tables", "https://tides.example/a (1)", "See [the tables](https://tides.example/a%20%281%29)"),
        ("tides.example/a", "https://tides.example/a", "See tides.example/a"),
        ("the tables", "javascript:go", "See the tables"),
    ],
)
def test_a_link_gives_its_address_once(text_of, words, address, expected):
    link = f"/Annots [<< /Subtype /Link /Rect [91 697 170 711] /A << /S /URI /URI ({address}) >> >>]"
    assert text_of(by_hand(put(72, 700, f"See {words}"), link)) == expected


def test_a_form_gives_its_values_beside_their_labels(text_of):
    def draw(canvas):
        for y, label in zip((700, 670, 640, 610), ("Vessel:", "Berth:", "Insured:", "Towed:"), strict=True):
            canvas.drawString(72, y, label)
        form, place = canvas.acroForm, {"x": 150, "height": 16, "fontSize": 10}
        form.textfield(name="vessel", value="Grey Petrel", y=696, **place)
        form.choice(name="berth", value="North", options=["South", "North"], y=666, **place)
        form.checkbox(name="insured", checked=True, x=150, y=637, size=12)
        form.checkbox(name="towed", x=150, y=607, size=12)

    assert " ".join(text_of(pdfs.drawn(draw)).split()) == "Vessel: Grey Petrel Berth: North Insured: [x] Towed: [ ]"


@pytest.mark.parametrize(
    "annotation", ["/Subtype /Widget /FT /Tx /T (v) /V (Grey Petrel)", "/Subtype /FreeText /Contents (Grey Petrel)"]
)
def test_a_value_that_was_never_drawn_is_read_too(text_of, annotation):
    typed = [f"<< /Type /Annot /F 4 /Rect [150 696 300 712] {annotation} >>"]
    content = by_hand(put(72, 700, "Vessel:"), "/Annots [6 0 R]", "/AcroForm << /Fields [6 0 R] >>", typed)
    assert text_of(content) == "Vessel: Grey Petrel"


IN_HALVES = put(72, 500, "The keeper logged") + put(158, 500, "4817 ships.")
TURNS = ["0 1 -1 0 612 0 cm ", "-1 0 0 -1 612 792 cm ", "0 -1 1 0 0 792 cm "]


@pytest.mark.parametrize("turn", ["", *TURNS])
@pytest.mark.parametrize("rotation", [0, 90])
def test_a_turned_page_is_read_upright(text_of, turn, rotation):
    assert text_of(by_hand(turn + IN_HALVES, f"/Rotate {rotation}")) == "The keeper logged 4817 ships."


@pytest.mark.parametrize("turn", TURNS)
def test_a_turned_line_is_read_whole_after_the_rest(text_of, turn):
    body = "".join(put(140, 760 - 12 * n, line) for n, line in enumerate(PROSE))
    assert text_of(by_hand(body + turn + IN_HALVES)) == f"{PARAGRAPH}\n\nThe keeper logged 4817 ships."


def test_a_slanted_stamp_stays_out_of_the_sentences_under_it(text_of):
    body = "".join(put(140, 700 - 12 * n, line) for n, line in enumerate(PROSE))
    assert (
        text_of(by_hand(f"{body}.8 .6 -.6 .8 200 600 cm {put(0, 0, 'DRAFT COPY', 40)}")) == f"{PARAGRAPH}\n\nDRAFT COPY"
    )


def test_text_drawn_twice_is_read_once(text_of):
    rows = "".join(put(72, 700 - 14 * n, f"Line {n}, total {n}40") for n in range(9))
    assert text_of(by_hand(f"{rows}1 0 0 1 .3 0 cm {rows}")).split("\n") == [f"Line {n}, total {n}40" for n in range(9)]


def test_text_off_the_page_or_clipped_away_is_left_out(text_of):
    hidden = put(700, 700, "Off the sheet") + put(72, 20, "Cropped") + "0 0 9 9 re W n " + put(72, 600, "Clipped")
    assert text_of(by_hand(put(72, 700, "Shown") + hidden, "/CropBox [0 50 612 792]")) == "Shown"


def test_letter_spacing_does_not_break_words(text_of):
    spaced = "BT /F1 11 Tf 72 700 Td 1.9 Tc (COURSE MARKING DRIVERS) Tj ET"
    assert text_of(by_hand(spaced)).lstrip("# ") == "COURSE MARKING DRIVERS"


def test_a_run_that_another_overlaps_is_not_lost(text_of):
    upper, lower = "The first line has all of its words", "and so has the second one below"
    tall = (
        "<< /Type /FontDescriptor /FontName /Tall /Flags 32 /Ascent 700 /Descent -1300 /FontBBox [0 -1300 999 700] >>"
    )
    content = by_hand(
        put(72, 700, upper) + put(72, 690.2, lower), extra=[tall], font="/BaseFont /Tall /FontDescriptor 6 0 R"
    )
    assert text_of(content).split() == f"{upper} {lower}".split()


def test_right_to_left_text_keeps_its_ligatures_and_its_english_words_in_order(text_of):
    # Drawn from the left, with one glyph for lam and alef.
    letters = {"A": "0645", "B": "06440627", "C": "0633", "D": "0628", "E": "0627"}
    pairs = " ".join(f"<{ord(code):02x}> <{letter}>" for code, letter in letters.items())
    unicode_map = f"1 begincodespacerange <00> <ff> endcodespacerange 5 beginbfchar {pairs} endbfchar"
    content = put(72, 700, "ABC") + put(97, 700, "go on") + put(126, 700, "DED")
    pdf = by_hand(content, extra=[pdfs.stream(unicode_map)], font="/BaseFont /Helvetica /ToUnicode 6 0 R")
    assert text_of(pdf) == "باب go on سلام"


def test_control_characters_go_and_surrogate_pairs_join():
    assert printable("a\x00\x1b\ud835\udc65\ud835b\ufb01\n") == "a\U0001d465bfi\n"
