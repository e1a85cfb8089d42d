"""Tells a document by its bytes. This runs outside the child process, so it only searches and never unpacks."""

from __future__ import annotations

import re
from enum import StrEnum
from pathlib import Path

OPENING_BYTES = 1024
ZIP_END_BYTES = 65_557  # the closing record, and the longest comment that may follow it
ZIP_DIRECTORY_BYTES = 4_000_000
OLE_ENTRY_BYTES = 128
MOST_OLE_LOOKALIKES = 100

OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"  # the container of Office files up to 2003
ZIP = b"PK\x03\x04"


class Kind(StrEnum):
    PDF = "pdf"
    WORD = "word"
    EXCEL = "excel"
    POWERPOINT = "powerpoint"
    OPENDOCUMENT = "opendocument"
    RTF = "rtf"
    EPUB = "epub"
    LOCKED_OFFICE = "locked_office"  # Word, Excel or PowerPoint; encryption hides which


_PDF = re.compile(rb"(?:\xef\xbb\xbf)?\s{0,1024}%PDF-")
_OPENDOCUMENT = re.compile(rb"application/vnd\.oasis\.opendocument\.(\w+)")
_OLE_STREAMS = {
    "__properties_version1.0": None,  # an Outlook message, whose attachments may have the names below
    "EncryptedPackage": Kind.LOCKED_OFFICE,
    "PowerPoint Document": Kind.POWERPOINT,
    "WordDocument": Kind.WORD,
    "Workbook": Kind.EXCEL,
    "Book": Kind.EXCEL,
}
_ZIP_ENTRIES = {
    Kind.EPUB: (b"META-INF/container.xml", b"mimetype"),
    Kind.OPENDOCUMENT: (b"META-INF/manifest.xml", b"content.xml"),
    Kind.WORD: (b"[Content_Types].xml", b"word/"),
    Kind.EXCEL: (b"[Content_Types].xml", b"xl/"),
    Kind.POWERPOINT: (b"[Content_Types].xml", b"ppt/"),
}


def recognise(file: Path | bytes) -> Kind | None:
    """`file` is the whole of it, since an archive's directory is at its end."""
    content = file.read_bytes() if isinstance(file, Path) else file
    if content.startswith(ZIP):
        return _zip_kind(content)
    if content.startswith(OLE):
        return next((kind for name, kind in _OLE_STREAMS.items() if _has_stream(content, name)), None)
    if content.startswith(b"{\\rtf"):
        return Kind.RTF
    is_prefixed_pdf = b"%PDF-" in content[:OPENING_BYTES] and content[-OPENING_BYTES:].rstrip().endswith(b"%%EOF")
    return Kind.PDF if _PDF.match(content) or is_prefixed_pdf else None


def _zip_kind(content: bytes) -> Kind | None:
    declared = _OPENDOCUMENT.search(content, 0, 200)
    if declared and not declared[1].startswith((b"text", b"spreadsheet", b"presentation")):
        return None
    end = content.rfind(b"PK\x05\x06", -ZIP_END_BYTES)
    size = int.from_bytes(content[end + 12 : end + 16], "little")
    # A ZIP64 archive has 76 more bytes of closing records.
    directory = content[max(0, end - min(size + 76, ZIP_DIRECTORY_BYTES)) : end] if end > 0 else b""
    for kind, names in _ZIP_ENTRIES.items():
        if all(re.search(rb"PK\x01\x02.{42}" + re.escape(name), directory, re.DOTALL) for name in names):
            return kind
    return None


def _has_stream(content: bytes, name: str) -> bool:
    """An entry of the directory starts with its name."""
    entry, position = f"{name}\0".encode("utf-16-le"), 0
    for _ in range(MOST_OLE_LOOKALIKES):
        position = content.find(entry, position + 1)
        if position < 0 or position % OLE_ENTRY_BYTES == 0:
            break
    return position % OLE_ENTRY_BYTES == 0
