"""Which sites the profile is signed in to. Names only: the cookies stay in Chrome's own folders."""

from __future__ import annotations

from pathlib import Path

from msgspec import Struct

from chromesearch.deadline import timestamp
from chromesearch.results import SignedInSite
from chromesearch.store.record import read_record, write_record

GOOGLE_SITE = "google.com"


class _SignIn(Struct):
    source: str
    url: str
    since: str


class SignIns:
    def __init__(self, root: Path) -> None:
        self._path = root / "signins.json"

    @property
    def has_google(self) -> bool:
        return GOOGLE_SITE in self._all()

    def others(self) -> list[SignedInSite]:
        listed = (SignedInSite(site, how.source, how.url, how.since) for site, how in self._all().items())
        return sorted((one for one in listed if one.site != GOOGLE_SITE), key=lambda one: one.site)

    def add(self, site: str, source: str, url: str) -> None:
        write_record(self._path, self._all() | {site: _SignIn(source, url, timestamp())})

    def remove(self, site: str) -> None:
        write_record(self._path, {name: how for name, how in self._all().items() if name != site})

    def _all(self) -> dict[str, _SignIn]:
        return read_record(self._path, dict[str, _SignIn]) or {}
