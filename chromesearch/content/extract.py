"""Turns a snapshot of a rendered page into its main content and what else is known about it."""

from __future__ import annotations

import gc
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from chromesearch.content.blocks import Outline
from chromesearch.content.choose import choose_blocks
from chromesearch.content.clutter import remove_clutter, remove_unseen
from chromesearch.content.credits import credit_lines, find_byline, find_date, load_extractors
from chromesearch.content.features import describe
from chromesearch.content.flags import APART
from chromesearch.content.genre import Genre
from chromesearch.content.links import find_next_page, list_links
from chromesearch.content.markdown import write
from chromesearch.content.metadata import read_metadata
from chromesearch.content.model import Model, trained_model
from chromesearch.content.notices import is_not_found
from chromesearch.content.paywalls import Gates
from chromesearch.content.survey import Survey
from chromesearch.content.tidy import tidy
from chromesearch.content.tree import Page, read_snapshot


@dataclass(frozen=True)
class Article:
    title: str | None
    text: str
    byline: str | None
    published: str | None
    site_name: str | None
    next_page: str | None
    is_teaser: bool
    is_not_found: bool
    links: list[tuple[str, str]]  # text and address
    anchors: dict[str, int]  # offsets in `text`; of those with the same offset, the best to cite comes first
    terms: list[tuple[int, int, str]]  # the start, end and title of each defined term with its definition


def extract(html: str, url: str, frames: Mapping[str, str] = {}, model: Model | None = None) -> Article:
    """`html` is what the snapshot script returned; `frames` maps a frame's address to its own snapshot."""
    with _collector_paused():
        return _extract(read_page(html, url, frames), model or trained_model())


def read_page(html: str, url: str, frames: Mapping[str, str] = {}) -> Page:
    """What a reader sees, in the shapes that the rest knows."""
    page = read_snapshot(html, url, frames)
    remove_unseen(page.root)
    tidy(page.root)
    return page


def warm_up() -> None:
    """Do the slow loading ahead of the first page."""
    trained_model()
    load_extractors()


def _extract(page: Page, model: Model) -> Article:
    metadata = read_metadata(page)
    byline, published = metadata.byline, metadata.published
    next_page = find_next_page(page, metadata)
    gates = None
    if not page.selected:
        gates = Gates(page.root)
        results = remove_clutter(page)
        outline = Outline(page.root)
        if outline.blocks:
            survey = Survey(outline, page, metadata)
            choice = choose_blocks(survey, model.scores(describe(survey)), results)
            if choice.genre is Genre.STORY or metadata.declares_article:
                lines = credit_lines(outline.blocks, survey.headline)
                byline = byline or find_byline(lines)
                published = published or find_date(lines, page.url)
            for box in choice.apart:
                box.node.flags |= APART
            outline.keep_only(choice.kept)
    written = write(page.root, page.url)
    return Article(
        title=metadata.title,
        text=written.text,
        byline=byline,
        published=published,
        site_name=metadata.site_name,
        next_page=next_page,
        is_teaser=gates is not None and gates.cut(written.text, metadata),
        is_not_found=not page.selected and is_not_found(page, written.text),
        links=list_links(page),
        anchors=written.anchors,
        terms=written.terms,
    )


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A tree only grows while it is read, so collections would walk it again and again and free nothing."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
