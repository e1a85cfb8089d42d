"""A response that is not a page: fetched once, and recognised by its bytes."""

from __future__ import annotations

import asyncio
import codecs
import gzip
import mimetypes
import re
import zlib
from pathlib import Path
from urllib.parse import unquote, urlsplit

from chromesearch import limits
from chromesearch.browser.response import Response
from chromesearch.browser.tab import Tab
from chromesearch.browser.traffic import Opening
from chromesearch.pdf import kinds
from chromesearch.read.document import Document
from chromesearch.results import Kind
from chromesearch.store.files import SavedFiles
from chromesearch.text.decoding import decoded

_OPENING_BYTES = 8192
_HTML = re.compile(rb"\A(?:\xef\xbb\xbf)?\s*<(!doctype html|html|head|body)", re.IGNORECASE)
_GZIP = b"\x1f\x8b"
_NOT_IN_TEXT = re.compile(rb"[\x00-\x06\x0e-\x19\x1c-\x1f]")


async def read_file(tab: Tab, url: str, files: SavedFiles) -> Document | None:
    """None if the bytes turn out to be a page, which the tab then shows."""
    response = tab.response
    assert response
    path = files.new_path(_name(response))
    try:
        is_known_whole = await tab.save_file(path)
        document = await asyncio.to_thread(_recognised, path, url, response, files)
    finally:
        path.unlink(missing_ok=True)  # one that is kept has been moved
    if document.kind == Kind.PAGE:
        await tab.open(response.url, Opening(html=document.text))
        return None
    if not is_known_whole:
        document.notes.append("The file gave no length, so on a Grid we cannot tell that it arrived whole.")
    return document


def _recognised(path: Path, url: str, response: Response, files: SavedFiles) -> Document:
    declared, size = response.headers.get_content_type(), path.stat().st_size
    document = Document(url, response.url, response.status, Kind.FILE)
    with path.open("rb") as file:
        opening = file.read(_OPENING_BYTES)
    if (kind := kinds.recognise(path)) or (declared == "application/pdf" and b"%PDF-" in opening[:1024]):
        document.kind, document.is_parsed = Kind.PDF if kind in (None, kinds.Kind.PDF) else Kind.DOCUMENT, False
    elif (body := _text_bytes(path, opening)) is None:
        document.notes.append(f"Saved as a file of {size:,} bytes; it was not read as text.")
    else:
        document.kind, document.text = Kind.TEXT, decoded(body, response.headers.get_content_charset())
        is_plain = declared == "text/plain" and "Content-Type" in response.headers
        if not response.is_file or (_HTML.match(body) and not is_plain):
            document.kind = Kind.PAGE
            return document
    wants_suffix = document.kind == Kind.PDF and path.suffix.lower() != ".pdf"
    document.file = str(files.adopt(path, _name(response) + ".pdf" * wants_suffix))
    return document


def _text_bytes(path: Path, opening: bytes) -> bytes | None:
    """None unless the file is text of a size that we read, or such text gzipped."""
    try:
        with gzip.open(path) if opening.startswith(_GZIP) else path.open("rb") as file:
            body = file.read(_OPENING_BYTES)
            if _NOT_IN_TEXT.search(body) and not body.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                return None
            body += file.read(limits.TEXT_CHARS)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        return None
    return body if len(body) <= limits.TEXT_CHARS else None


def _name(response: Response) -> str:
    name = response.headers.get_filename() or unquote(urlsplit(response.url).path.rpartition("/")[2]) or "download"
    kind = response.headers.get_content_type()
    return name if "." in name or kind.endswith("/octet-stream") else name + (mimetypes.guess_extension(kind) or "")
