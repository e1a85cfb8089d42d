"""Turns a snapshot of a rendered page into its main content and metadata."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from chromesearch.content.blocks import Outline
from chromesearch.content.choose import choose_blocks
from chromesearch.content.clutter import remove_clutter, remove_unseen
from chromesearch.content.credits import credit_lines, find_byline, find_date, load_extractors
from chromesearch.content.markdown import to_markdown
from chromesearch.content.metadata import read_metadata
from chromesearch.content.model import Model, trained_model
from chromesearch.content.survey import Survey
from chromesearch.content.tree import read_snapshot


@dataclass(frozen=True)
class Article:
    title: str | None
    text: str
    byline: str | None
    published: str | None
    site_name: str | None


def extract(html: str, url: str, frames: Mapping[str, str] = {}, model: Model | None = None) -> Article:
    """`html` is what snapshot.js returned; `frames` maps a frame's address to its own snapshot."""
    page = read_snapshot(html, url, frames)
    metadata = read_metadata(page)
    byline, published = metadata.byline, metadata.published
    remove_unseen(page.root)
    if not page.selected:
        remove_clutter(page.root)
        outline = Outline(page.root)
        if outline.blocks:
            survey = Survey(outline, page, metadata)
            choice = choose_blocks(survey, metadata, model or trained_model())
            if choice.is_story or metadata.declares_article:
                lines = credit_lines(outline.blocks, survey.headline)
                byline = byline or find_byline(lines)
                published = published or find_date(lines, page.url)
            outline.keep_only(choice.blocks)
    return Article(metadata.title, to_markdown(page.root, page.url), byline, published, metadata.site_name)


def warm_up() -> None:
    """Do the slow loading ahead of the first page."""
    trained_model()
    load_extractors()
