"""Turns a snapshot of a rendered page into its main content and metadata."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from chromesearch.content.clutter import remove_clutter, remove_unseen
from chromesearch.content.markdown import to_markdown
from chromesearch.content.metadata import read_metadata
from chromesearch.content.tree import read_snapshot


@dataclass(frozen=True)
class Article:
    title: str | None
    text: str
    byline: str | None
    published: str | None
    site_name: str | None


def extract(html: str, url: str, frames: Mapping[str, str] = {}) -> Article:
    """`html` is what snapshot.js returned; `frames` maps a frame's address to its own snapshot."""
    page = read_snapshot(html, url, frames)
    metadata = read_metadata(page)
    remove_unseen(page.root)
    if not page.selected:
        remove_clutter(page.root)
    text = to_markdown(page.root, page.url)
    return Article(metadata.title, text, metadata.byline, metadata.published, metadata.site_name)


def warm_up() -> None:
    """Do the slow imports ahead of the first page."""
