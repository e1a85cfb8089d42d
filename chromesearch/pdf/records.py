"""What the reader asks of its child process, and what the child reports, one line of JSON at a time."""

from __future__ import annotations

from enum import StrEnum
from importlib.util import find_spec
from typing import NamedTuple

MOST_MEMORY_BYTES = 2 * 1024**3  # an ordinary file uses a twentieth of it, and OCR half
TOP_HEADING_LEVEL = 3  # a document's own headings stand under "## Page N"


def ocr_is_installed() -> bool:
    """Without importing it."""
    return all(map(find_spec, ("rapidocr", "onnxruntime")))


class Request(NamedTuple):
    path: str
    first: int
    last: int | None
    is_resumed: bool
    enough_chars: int
    image_count: int
    image_stem: str
    seconds: float

    def numbers(self, page_count: int) -> range:
        return range(max(1, self.first), min(page_count, page_count if self.last is None else self.last) + 1)


class Source(StrEnum):
    """Where a page's text came from, or why it is missing."""

    TEXT = "text"
    OCR = "ocr"
    SCANNED = "scanned"
    UNREADABLE = "unreadable"


class Bookmark(NamedTuple):
    level: int  # from 1
    title: str
    page: int


class Opened(NamedTuple):
    page_count: int
    title: str | None
    bookmarks: list[Bookmark]


class Page(NamedTuple):
    number: int
    text: str
    source: Source


class Drawn(NamedTuple):
    number: int
    path: str


class Refused(NamedTuple):
    reason: str
    message: str


Report = Opened | Page | Drawn | Refused


class Refusal(Exception):
    """The file cannot be read. Its arguments are a `Refused`'s."""
