"""A URL read whole, before any budget is applied. This is what the cache holds."""

from __future__ import annotations

from dataclasses import dataclass, field

from chromesearch.store.cache import timestamp


@dataclass
class Document:
    url: str
    final_url: str
    http_status: int
    kind: str  # page, pdf, text or file
    text: str = ""
    title: str | None = None
    byline: str | None = None
    published: str | None = None
    site_name: str | None = None
    html: str | None = None
    file: str | None = None
    images: list[str] = field(default_factory=list)
    page_count: int | None = None
    screenshot: str | None = None
    complete: bool = True  # false for a PDF whose later pages have not been needed yet
    notes: list[str] = field(default_factory=list)
    fetched_at: str = field(default_factory=timestamp)
    cached: bool = False

    @property
    def saved_paths(self) -> list[str]:
        return [path for path in (self.file, self.screenshot, *self.images) if path]
