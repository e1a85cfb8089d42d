"""Google's news cards, which make up its top stories and its news tab."""

from __future__ import annotations

import re
from typing import NamedTuple

from lxml.html import HtmlElement

from chromesearch.results import Story
from chromesearch.search.engines._dates import read_date
from chromesearch.search.engines._dom import first, has, lines_before, lines_of, shown, text_of
from chromesearch.search.engines._google_parts import NOT_ORGANIC, outside_link

_DURATION = re.compile(r"[\d:.]+")  # on a video's picture


class Card(NamedTuple):
    story: Story
    snippet: str


def news_cards(page: HtmlElement) -> list[Card]:
    by_page: dict[tuple[str, str], Card] = {}
    for card in filter(None, map(_card, shown(page, "a:has([role=heading])", NOT_ORGANIC))):
        by_page.setdefault((card.story.source, card.story.title), card)
    return list(by_page.values())


def _card(link: HtmlElement) -> Card | None:
    """One link around a source, a headline and a date, in that order. Posts and videos name their author last."""
    heading = first(link, "[role=heading]")
    if heading is None or has(link, "cite") or not (title := text_of(heading)) or not (url := outside_link(link)):
        return None
    above = lines_before(link, heading)
    below = lines_of(link)[len(above) + len(lines_of(heading)) :]
    stamped, last = text_of(first(link, "[data-ts]")), "".join(below[-1:])
    date = read_date(stamped or last) or stamped or None
    is_marked = any("data-news-doc-id" in parent.attrib for parent in link.iterancestors())
    sources = [line for line in above if not _DURATION.fullmatch(line)]
    if not sources or not (date or is_marked):
        return None
    snippet = max(below[:-1] if date else below, key=len, default="")
    return Card(Story(title, url, sources[-1], date), snippet)
