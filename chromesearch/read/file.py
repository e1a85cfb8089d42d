"""A response that is not a page: fetched once, and recognised by its bytes."""

from __future__ import annotations

import asyncio
import codecs
import mimetypes
import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

from chromesearch import limits
from chromesearch.browser.tab import Tab
from chromesearch.browser.traffic import Response
from chromesearch.browser.tunnel import CommandFailed
from chromesearch.deadline import Deadline
from chromesearch.options import Reading
from chromesearch.outcomes import Problem, failed
from chromesearch.read.document import Document
from chromesearch.store.files import SavedFiles
from chromesearch.text.decoding import decoded

_OPENING_BYTES = 8192
_PDF = re.compile(rb"\A(?:\xef\xbb\xbf)?\s*%PDF-")
_HTML = re.compile(rb"\A(?:\xef\xbb\xbf)?\s*<(!doctype html|html|head|body)", re.IGNORECASE)
_NOT_IN_TEXT = re.compile(rb"[\x00-\x06\x0e-\x19\x1c-\x1f]")


async def read_file(tab: Tab, url: str, response: Response, files: SavedFiles) -> Document | None:
    """None if the bytes turn out to be a page, which the tab then shows."""
    body = await _download(tab, response)
    opening, headers = body[:_OPENING_BYTES], response.headers
    declared = headers.get_content_type() if "Content-Type" in headers else None
    wide = opening.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if _HTML.match(opening) and declared != "text/plain" and len(body) < limits.TEXT_CHARS:
        await tab.traffic.render_file(body, headers.get_content_charset())
        return None
    if _PDF.match(opening) or (declared == "application/pdf" and b"%PDF-" in opening[:1024]):
        kind = "pdf"
    else:
        kind = "text" if (wide or not _NOT_IN_TEXT.search(opening)) and len(body) <= limits.TEXT_CHARS else "file"
    path = files.save(_name(response, kind), body)
    document = Document(url, response.url, response.status, kind, file=str(path))
    if kind == "text":
        document.text = await asyncio.to_thread(decoded, body, headers.get_content_charset())
    elif kind == "file":
        document.notes.append(f"Saved as a file of {len(body):,} bytes; it was not read as text.")
    return document


async def read_pdf_pages(
    document: Document, reading: Reading, enough_chars: int | None, images: int, deadline: Deadline, files: SavedFiles
) -> None:
    """Fill in a saved PDF's text, as far as it is needed."""
    from chromesearch.pdf.reader import read_pdf

    path = Path(str(document.file))
    try:
        pdf = await read_pdf(
            path,
            pages=reading.page_range,
            enough_chars=enough_chars,
            image_count=images,
            image_stem=files.new_path(path.stem.partition("-")[2]),
            timeout=deadline.left,
        )
    except Problem as problem:
        problem.fields |= {"finalUrl": document.final_url, "file": document.file}
        raise
    files.record(*pdf.images)
    document.text, document.title, document.complete = pdf.text, pdf.title, pdf.complete
    document.page_count = pdf.page_count
    document.images += map(str, pdf.images)
    if not pdf.has_text:
        document.notes = ["These pages hold no text: the PDF is a scan. Look at `images` (more with --pdf-pages)."]


async def _download(tab: Tab, response: Response) -> bytes:
    too_large = failed("too_large", f"The file is over the limit of {limits.FILE_BYTES // limits.MB} MB.")
    length = response.headers.get("Content-Length", "")
    promised = int(length) if length.isdigit() and "Content-Encoding" not in response.headers else 0
    if promised > limits.FILE_BYTES:
        raise too_large
    body = bytearray()
    try:
        async for chunk in tab.traffic.file_body():
            body += chunk
            if len(body) > limits.FILE_BYTES:
                raise too_large
    except CommandFailed:
        promised = len(body) + 1
    if len(body) < promised:
        raise failed("network", f"The download broke off after {len(body):,} bytes. Try again.")
    return bytes(body)


def _name(response: Response, kind: str) -> str:
    name = response.headers.get_filename() or unquote(urlsplit(response.url).path.rpartition("/")[2]) or "download"
    if kind == "pdf":
        return name if name.lower().endswith(".pdf") else f"{name}.pdf"
    return name if "." in name else name + (mimetypes.guess_extension(response.headers.get_content_type()) or "")
