"""Which sites the profile is signed in to. Names only: the cookies stay in Chrome's own folders."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from chromesearch.store.cache import timestamp
from chromesearch.store.record import read_record, write_record

GOOGLE_SITE = "google.com"


class SignIns:
    def __init__(self, root: Path) -> None:
        self._path = root / "signins.json"

    @property
    def has_google(self) -> bool:
        return GOOGLE_SITE in read_record(self._path)

    def others(self) -> list[dict[str, Any]]:
        return [{"site": site, **how} for site, how in sorted(read_record(self._path).items()) if site != GOOGLE_SITE]

    def add(self, site: str, source: str, url: str) -> None:
        """`source` is "login", or the browser that the cookies were imported from."""
        write_record(self._path, read_record(self._path) | {site: {"source": source, "url": url, "since": timestamp()}})

    def remove(self, site: str) -> None:
        write_record(self._path, {name: how for name, how in read_record(self._path).items() if name != site})
