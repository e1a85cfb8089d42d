"""A response that is not a page: fetched once, and recognised by its bytes."""

from __future__ import annotations

import asyncio
import codecs
import mimetypes
import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

from chromesearch import limits
from chromesearch.browser.response import Response
from chromesearch.browser.tab import Tab
from chromesearch.browser.tunnel import CommandFailed
from chromesearch.deadline import Deadline
from chromesearch.outcomes import Problem, Reason, failed
from chromesearch.read.budget import chars_needed
from chromesearch.read.document import Document
from chromesearch.requests import Fetch
from chromesearch.results import Kind
from chromesearch.store.files import SavedFiles
from chromesearch.text.decoding import decoded

_OPENING_BYTES = 8192
_PDF = re.compile(rb"\A(?:\xef\xbb\xbf)?\s*%PDF-")
_HTML = re.compile(rb"\A(?:\xef\xbb\xbf)?\s*<(!doctype html|html|head|body)", re.IGNORECASE)
_NOT_IN_TEXT = re.compile(rb"[\x00-\x06\x0e-\x19\x1c-\x1f]")


async def read_file(tab: Tab, url: str, files: SavedFiles) -> Document | None:
    """None if the bytes turn out to be a page, which the tab then shows."""
    response = tab.response
    assert response
    body = await _download(tab, response)
    opening, headers = body[:_OPENING_BYTES], response.headers
    declared = headers.get_content_type() if "Content-Type" in headers else None
    wide = opening.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    is_page = (_HTML.match(opening) and declared != "text/plain") or (not response.is_file and not _PDF.match(opening))
    if is_page and len(body) < limits.TEXT_CHARS:
        await tab.show_as_page(body, headers.get_content_charset() or ("utf-8" if _is_utf8(body) else None))
        return None
    if _PDF.match(opening) or (declared == "application/pdf" and b"%PDF-" in opening[:1024]):
        kind = Kind.PDF
    else:
        kind = Kind.TEXT if (wide or not _NOT_IN_TEXT.search(opening)) and len(body) <= limits.TEXT_CHARS else Kind.FILE
    path = await asyncio.to_thread(files.save, _name(response, kind), body)
    document = Document(url, response.url, response.status, kind, file=str(path), is_parsed=kind != Kind.PDF)
    if kind == Kind.TEXT:
        document.text = await asyncio.to_thread(decoded, body, headers.get_content_charset())
    elif kind == Kind.FILE:
        document.notes.append(f"Saved as a file of {len(body):,} bytes; it was not read as text.")
    return document


async def read_pdf_pages(document: Document, request: Fetch, deadline: Deadline, files: SavedFiles) -> None:
    """Fill in a saved PDF's text, as far as it is needed."""
    from chromesearch.pdf.reader import read_pdf

    path = Path(str(document.file))
    try:
        pdf = await read_pdf(
            path,
            pages=request.page_range,
            enough_chars=None if (needed := chars_needed(request)) == float("inf") else int(needed),
            image_count=0 if document.cached else request.pdf_pages,
            image_stem=files.new_path(path.stem.partition("-")[2]),
            timeout=deadline.left,
        )
    except Problem as problem:
        problem.failure.final_url, problem.failure.file = document.final_url, document.file
        raise
    files.record(*pdf.images)
    document.text, document.title, document.is_parsed = pdf.text, pdf.title, pdf.complete
    document.page_count, document.images_asked = (
        pdf.page_count,
        max(document.images_asked, request.pdf_pages * (not document.cached)),
    )
    document.images += map(str, pdf.images)
    if not pdf.has_text:
        document.notes = ["These pages hold no text: the PDF is a scan. Look at `images` (more with --pdf-pages)."]


async def _download(tab: Tab, response: Response) -> bytes:
    too_large = failed(Reason.TOO_LARGE, f"The file is over the limit of {limits.FILE_BYTES // limits.MB} MB.")
    length = response.headers.get("Content-Length", "")
    promised = int(length) if length.isdigit() and "Content-Encoding" not in response.headers else 0
    if promised > limits.FILE_BYTES:
        raise too_large
    body = bytearray()
    try:
        async for chunk in tab.file_body():
            body += chunk
            if len(body) > limits.FILE_BYTES:
                raise too_large
    except CommandFailed:
        promised = len(body) + 1
    if len(body) < promised:
        raise failed(Reason.NETWORK, f"The download broke off after {len(body):,} bytes. Try again.")
    return bytes(body)


def _is_utf8(body: bytes) -> bool:
    return body.decode(errors="ignore").encode() == body


def _name(response: Response, kind: Kind) -> str:
    name = response.headers.get_filename() or unquote(urlsplit(response.url).path.rpartition("/")[2]) or "download"
    if kind == Kind.PDF:
        return name if name.lower().endswith(".pdf") else f"{name}.pdf"
    return name if "." in name else name + (mimetypes.guess_extension(response.headers.get_content_type()) or "")
