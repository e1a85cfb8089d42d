"""A corpus of saved pages with their expected text, and the snapshots of those pages.

A corpus is a folder of gzipped pages and manifest.jsonl, with the `file`, `url`, `set`, `type` and expected `text`
of each. Pages are loaded with their scripts off and nothing else served.
"""

from __future__ import annotations

import gzip
import json
import re
import zlib
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

SHARED_SUFFIXES = ("co", "com", "org", "gov", "ac", "edu", "net")

_REFRESH = re.compile(rb'<meta http-equiv="refresh"[^>]*>', re.IGNORECASE)
# The stand-in speaks plain HTTP, so a page is served under another name and given its own back.
_SERVED = "http://saved.example"


@dataclass(frozen=True)
class Saved:
    path: Path
    url: str
    set: str
    type: str
    text: str

    @property
    def site(self) -> str:
        labels = (urlsplit(self.url).hostname or "").split(".")
        return ".".join(labels[-3:] if labels[-2] in SHARED_SUFFIXES else labels[-2:])

    def fold(self, folds: int) -> int:
        return zlib.crc32(self.site.encode()) % folds

    def markup(self) -> bytes:
        return _REFRESH.sub(b"", gzip.decompress(self.path.read_bytes()))

    def snapshot_path(self, folder: Path) -> Path:
        return folder / f"{self.path.parent.name}-{self.path.name}.json"

    def snapshot(self, folder: Path) -> dict[str, Any]:
        snapshot: dict[str, Any] = json.loads(self.snapshot_path(folder).read_text(encoding="utf-8"))
        return snapshot


def read_corpus(folder: Path) -> list[Saved]:
    """Without the pages that show their text only to scripts."""
    lines = (folder / "manifest.jsonl").read_text(encoding="utf-8").split("\n")
    rows = [row for row in map(json.loads, filter(None, lines)) if not row.get("needs_scripts")]
    return [Saved(folder / row["file"], row["url"], row["set"], row["type"], row["text"]) for row in rows]


def take_snapshots(pages: list[Saved], folder: Path) -> None:
    """Snapshots that are already in the folder are kept."""
    folder.mkdir(parents=True, exist_ok=True)
    if not (missing := [page for page in pages if not page.snapshot_path(folder).exists()]):
        return
    with import_module("tests.content.stand_in").open_browser() as browser:
        for page in missing:
            parts = urlsplit(page.url)
            served = parts._replace(scheme="http", netloc=urlsplit(_SERVED).netloc, fragment="").geturl()
            browser.serve(served, page.markup(), {"Content-Security-Policy": "script-src 'none'"})
            browser.driver.get(served)
            snapshot = browser.snapshot()
            snapshot["html"] = snapshot["html"].replace(_SERVED, f"{parts.scheme}://{parts.netloc}")
            page.snapshot_path(folder).write_text(json.dumps(snapshot), encoding="utf-8")
