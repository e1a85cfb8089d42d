"""A URL read whole, before any budget is applied. This is what the cache holds."""

from pathlib import Path

from msgspec import Struct, field

from chromesearch.deadline import timestamp
from chromesearch.outcomes import Outcome
from chromesearch.results import Kind, Missing


class Bookmark(Struct, array_like=True):
    level: int
    title: str
    page: int


class Document(Struct, dict=True):  # the dict keeps what is worked out from the text, and is not stored
    url: str
    final_url: str
    http_status: int
    kind: Kind
    text: str = ""
    title: str | None = None
    byline: str | None = None
    published: str | None = None
    site_name: str | None = None
    next_page: str | None = None
    links: list[tuple[str, str]] = []  # text and address
    anchors: dict[str, int] = {}  # offsets in `text`; of those with the same offset, the best to cite comes first
    terms: list[tuple[int, int, str]] = []  # the start, end and title of each defined term with its definition
    missing: list[Missing] = []
    html: str | None = None
    file: str | None = None
    images: list[str] = []
    gap_images: list[str] = []  # of later pages that gave no text
    images_asked: int = 0
    page_count: int | None = None
    screenshot: str | None = None
    is_parsed: bool = True  # false while its later pages have not been needed, or there was no time for them
    is_out_of_time: bool = False
    resume_at: int | None = None  # the first page that is not parsed
    bookmarks: list[Bookmark] = []
    scanned_pages: list[int] = []
    unreadable_pages: list[int] = []
    ocr_pages: list[int] = []
    notes: list[str] = []
    fetched_at: str = field(default_factory=timestamp)
    cached: bool = False
    copy: str = ""  # its name in the cache
    is_scripted: bool = False  # so a fragment may change what it shows
    is_routed: bool = False  # it was loaded with a fragment that did
    start: int = 0  # where the caller's fragment points
    skips_pages: bool = False  # the text starts at a later page than offsets count from

    @property
    def saved_paths(self) -> list[str]:
        return [path for path in (self.file, self.screenshot, *self.images, *self.gap_images) if path]

    def digest(self) -> str:
        """Of all its text, or of its file where the text is not all of it."""
        import hashlib  # every caller loads this module

        if self.kind in (Kind.PAGE, Kind.TEXT) or not self.file or (self.is_parsed and self.text and not self.missing):
            return hashlib.blake2s(self.text.encode(errors="replace")).hexdigest()[:16]
        with Path(self.file).open("rb") as file:
            return hashlib.file_digest(file, "blake2s").hexdigest()[:16]

    def lacks(self, missing: Missing, note: str) -> None:
        self.missing += [missing] * (missing not in self.missing)
        self.notes += [note] * (note not in self.notes)


class Visited(Outcome):
    """What a crawl gets for a page."""

    document: Document
