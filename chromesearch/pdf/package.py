"""The parts of a document that is a ZIP archive: Office Open XML, OpenDocument or EPUB."""

from __future__ import annotations

import html
import io
import posixpath
import re
import zipfile
from urllib.parse import unquote

from lxml import etree

from chromesearch.limits import MB
from chromesearch.pdf.records import Refusal

MOST_UNPACKED_BYTES = 256 * MB

_MEDIA = re.compile(r"\.(png|jpe?g|gif|bmp|tiff?|webp|[ew]mf|svg|mp[34]|m4[av]|mov|wav|wmv|avi|[ot]tf|woff2?)$", re.I)
_TITLE = re.compile(rb"<dc:title(?: [^>]*)?>([^<]+)")

Parts = dict[str, bytes]


def unpack(content: bytes) -> Parts:
    """Pictures, sounds and fonts come out empty. `zipfile` reads no further than an entry's declared size."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        entries = [entry for entry in archive.infolist() if not _MEDIA.search(entry.filename)]
        if sum(entry.file_size for entry in entries) > MOST_UNPACKED_BYTES:
            raise Refusal("too_large", f"The document unpacks to more than {MOST_UNPACKED_BYTES // MB} MB.")
        if any(entry.flag_bits & 1 for entry in entries):
            raise locked()
        return dict.fromkeys(archive.namelist(), b"") | {entry.filename: archive.read(entry) for entry in entries}


def pack(parts: Parts) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return packed.getvalue()


def title_of(parts: Parts) -> str:
    records = (part for name, part in parts.items() if name.endswith(("docProps/core.xml", "meta.xml", ".opf")))
    found = next(filter(None, map(_TITLE.search, records)), None)
    return html.unescape(found[1].decode(errors="replace")) if found else ""


def has_pictures(parts: Parts) -> bool:
    return any(_MEDIA.search(name) and "thumbnail" not in name.lower() for name in parts)


def parsed(parts: Parts, name: str) -> etree._Element:
    return etree.fromstring(parts[name], etree.XMLParser(resolve_entities=False))


def targets_of(relations: etree._Element, main: str) -> dict[str | None, str]:
    return {link.get("Id"): resolved(main, link.get("Target", "")) for link in relations}


def relation_of(element: etree._Element) -> str | None:
    return next((value for key, value in element.items() if key.endswith("}id")), None)


def resolved(base: str, target: str) -> str:
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(base), unquote(target))).lstrip("/")


def damaged(cause: str) -> Refusal:
    return Refusal("damaged_document", f"The document is damaged ({cause}). Fetch it again, or look for another copy.")


def locked() -> Refusal:
    return Refusal("encrypted_document", "The document is locked with a password. Ask the user for an unlocked copy.")
