import contextlib
import gzip
import itertools
import re
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import psutil
import pytest

from chromesearch.read.pdf import MOST_WORKERS
from tests.standins import documents, pdfs
from tests.standins.pages import FACT, article_page
from tests.standins.tool import Tool, outcome_of, verdict
from tests.standins.web import Reply, redirect

URL = "https://files.example/get"
PDF = "application/pdf"


def test_r13_a_one_time_attachment_that_needs_a_cookie_is_fetched_once(web, tool):
    headers = {"Content-Disposition": 'attachment; filename="../../re port;$(x)"'}
    attachment = Reply(pdfs.simple(3), content_type="application/octet-stream", headers=headers)
    web[URL] = redirect(f"{URL}/file", Set_Cookie="ticket=1")
    web[f"{URL}/file"] = lambda request: attachment if "ticket=1" in request.cookies else None
    read = tool.fetch(URL)
    assert (read["kind"], read["pageCount"], len(read["images"])) == ("pdf", 3, 2)
    assert pdfs.sentence(3) in read["text"]
    saved = Path(read["file"])
    assert re.fullmatch(r"\w+-re_port_x_\.pdf", saved.name) and saved.parent == tool.profile / "files"
    assert saved.read_bytes() == attachment.body
    assert len(web.requests(f"{URL}/file")) == 1


@pytest.mark.parametrize(
    ("body", "content_type", "kind", "text"),
    [
        (b'{"a": "<b>"}', "application/json", "text", '{"a": "<b>"}'),
        ("a;ü\r\n".encode("utf-16"), "text/csv", "text", "a;ü\r\n"),
        ("灯塔".encode("gbk"), "text/plain; charset=gbk", "text", "灯塔"),
        (b"\x89PNG\r\n\x1a\n\x00\x00", "text/plain", "file", ""),
        (pdfs.simple(1), "text/html", "pdf", pdfs.sentence(1)),
        (article_page().encode(), "application/octet-stream", "page", FACT),
        (article_page().encode(), "", "page", FACT),
    ],
    ids=range(7),
)
def test_a_file_is_recognised_by_its_bytes(web, tool, body, content_type, kind, text):
    web[URL] = Reply(body, content_type=content_type)
    read = tool.fetch(URL)
    assert read["kind"] == kind and text in read["text"]


def test_a_long_pdf_is_read_only_as_far_as_needed_and_reads_on_from_the_saved_file(web, tool):
    web[URL] = Reply(pdfs.simple(500), content_type=PDF)
    first = tool.fetch(URL, "--max-chars", "1000")
    second = tool("fetch", URL, "--offset", first["nextOffset"], "--max-chars", "0")
    assert first["textLength"] < second["textLength"] / 2
    assert re.findall(r"text of page (\d+)", first["text"] + second["text"]) == [str(n) for n in range(1, 501)]
    assert len(web.requests(URL)) == 1
    assert re.findall(r"text of page (\d+)", tool.fetch(URL, "--pages", "3-5")["text"]) == ["3", "4", "5"]


def test_a_cached_answer_whose_file_is_gone_is_a_miss(web, tool):
    web[URL] = Reply(pdfs.simple(1), content_type=PDF)
    Path(tool.fetch(URL)["images"][0]).unlink()
    assert tool("fetch", URL)["cached"] is False


def partly_scanned():
    typed = [pdfs.lines(pdfs.sentence(number)) for number in range(1, 4)]
    return Reply(pdfs.drawn(*typed, pdfs.photographed(pdfs.drawn(pdfs.lines(FACT)))), content_type=PDF)


def test_a_scanned_page_is_named_and_given_as_an_image(web, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['rapidocr'] = None", "utf-8")
    web[URL] = partly_scanned()
    with Tool(web, tmp_path / "profile", PYTHONPATH=str(tmp_path)) as tool:
        read = tool.fetch(URL)
        assert "[ocr]" in next(check["detail"] for check in tool("doctor")["checks"] if check["name"] == "ocr")
    assert (read["complete"], read["missing"]) == (False, ["scanned_pages"])
    assert [path[-6:] for path in read["images"]] == ["p1.png", "p2.png", "p4.png"]
    assert read["notes"][0].startswith("Scanned, so not in the text: page 4.") and "ocr" in read["notes"][0]


def test_with_the_ocr_extra_a_scanned_page_is_read_unasked(web, tool):
    web[URL] = partly_scanned()
    read = tool.fetch(URL, "--timeout", "80000")
    assert read["complete"] and FACT in read["text"]
    assert read["notes"] == ["Read by OCR, which may mistake a character: page 4."]


def test_a_long_pdf_reads_the_same_in_parts_as_side_by_side(web, tool):
    web[URL] = web[f"{URL}?again"] = Reply(pdfs.simple(200), content_type=PDF)
    whole = tool.fetch(URL, "--max-chars", "0")
    assert re.findall(r"## Page (\d+)", whole["text"]) == [str(number) for number in range(1, 201)]
    assert (whole["complete"], whole["truncated"], len(whole["images"])) == (True, False, 2)
    text, offset = "", 0
    while offset is not None:
        part = tool.fetch(f"{URL}?again", "--max-chars", "3000", "--offset", str(offset))
        text, offset = text + part["text"], part["nextOffset"]
    assert text == whole["text"]
    some = tool.fetch(URL, "--max-chars", "0", "--pages", "30-170")["text"]
    assert re.findall(r"## Page (\d+)", some) == [str(number) for number in range(30, 171)]


def test_many_long_pdfs_share_a_few_workers_and_the_wait_is_not_theirs(web, tool):
    web["*"], most = Reply(pdfs.simple(40), content_type=PDF), 0
    keeper = psutil.Process(tool("launch")["pid"])
    process = tool.start(
        "fetch", *(f"{URL}/{number}" for number in range(24)), "--pdf-pages", "0", "--timeout", "15000"
    )
    with ThreadPoolExecutor(1) as reader:
        outcome = reader.submit(outcome_of, process, 200)
        while not wait([outcome], 0.05).done:
            with contextlib.suppress(psutil.Error):
                most = max(most, sum("chromesearch.pdf.worker" in child.cmdline() for child in keeper.children()))
    assert [page["status"] for page in outcome.result()["pages"]] == ["ok"] * 24 and 1 <= most <= MOST_WORKERS


def test_a_document_is_told_by_its_bytes_and_obeys_the_budget(web, tool):
    web[URL] = Reply(documents.powerpoint(*(f"Slide about topic{number}" for number in range(1, 9))), content_type="")
    read = tool.fetch(URL, "--pages", "3-4")
    assert (read["kind"], read["pageCount"], re.findall(r"topic\d", read["text"])) == (
        "document",
        8,
        ["topic3", "topic4"],
    )
    assert tool.fetch(URL, "--max-chars", "100")["truncated"]


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (Reply(pdfs.encrypted(), content_type=PDF), "encrypted_pdf"),
        (Reply(b"%PDF-1.7 and no more", content_type=PDF), "damaged_pdf"),
        (Reply(iter([b"x"]), content_type=PDF, headers={"Content-Length": 10**10}), "too_large"),
        (Reply(itertools.repeat(b"\xff" * (1 << 20), 120), content_type=PDF), "too_large"),
        (Reply(iter([b"a,b"]), content_type="text/csv", headers={"Content-Length": 999}), "network"),
    ],
    ids=["locked", "damaged", "promises too much", "sends too much", "cut off"],
)
def test_a_bad_file_gets_a_clear_error(web, tool, reply, reason):
    web[URL] = reply
    assert verdict(tool.fetch(URL, "--timeout", "60000")) == ("failed", reason)


ROWS = b"".join(b"%d,%d\n" % (n, n * n) for n in range(20_000))
PACKED = gzip.compress(ROWS)


def chunk(data):
    return b"%x\r\n%b\r\n" % (len(data), data)


@pytest.mark.parametrize(
    ("sent", "headers"),
    [
        (chunk(ROWS[:5000]), {"Transfer-Encoding": "chunked"}),
        (chunk(PACKED[:5000]), {"Transfer-Encoding": "chunked", "Content-Encoding": "gzip"}),
        (PACKED[:5000], {"Content-Length": len(PACKED), "Content-Encoding": "gzip"}),
        (ROWS[:5000], {"Content-Length": len(ROWS), "ETag": '"1"', "Accept-Ranges": "bytes"}),
    ],
    ids=["chunked", "chunked and gzipped", "gzipped", "resumable"],
)
def test_a_download_that_breaks_off_fails_and_is_not_cached(web, tool, sent, headers):
    url = f"{URL}/{len(sent)}{len(headers)}.csv"
    web[url] = lambda _: Reply(iter([sent]), content_type="text/csv", headers=headers)
    assert verdict(tool("fetch", url)) == ("failed", "network")
    web[url] = Reply(PACKED, content_type="text/csv", headers={"Content-Encoding": "gzip"})
    assert tool("fetch", url, "--max-chars", "0")["text"] == ROWS.decode()


@pytest.mark.parametrize("flags", [[], ["--ephemeral"]])
def test_r58_gzipped_text_is_unpacked_but_not_past_the_limit(web, tool, flags):
    web[URL] = Reply(PACKED, content_type="application/x-gzip")
    assert tool.fetch(URL, "--max-chars", "0", *flags)["text"] == ROWS.decode()
    web[URL] = Reply(gzip.compress(b"a" * 50_000_000), content_type="application/x-gzip")
    assert tool.fetch(URL, *flags)["kind"] == "file"


@pytest.mark.parametrize(
    ("text", "encoding"), [("港,担当\n横浜,髙台支所\n神戸,港湾①課\n", "cp932"), ("día\nmañana\n", "cp1252")]
)
def test_r52_a_short_file_in_a_windows_code_page(web, tool, text, encoding):
    web[URL] = Reply(text.encode(encoding), content_type="text/csv")
    assert tool.fetch(URL)["text"] == text
