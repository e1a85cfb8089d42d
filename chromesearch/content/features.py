"""Describes each block in numbers, for the model that tells content from the rest.

The order of the numbers is part of the model: after any change here, run tools/train_content_model.py.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from chromesearch.content.blocks import Block, Box
from chromesearch.content.signs import Sign
from chromesearch.content.survey import OPENING_LENGTH, Array, Survey, numbered
from chromesearch.content.vocabulary import word_hints

NEIGHBOURS = 2
NEARBY_BLOCKS = 4
LEAD_BLOCKS = 15
SUMMARY_MATCH_LENGTH = 30

Columns = Sequence[Array | float]

_PAUSES = re.compile(r"[,.;!?](?: |$)|[，。；！？、،।]")
_SENTENCE_ENDS = tuple('.!?。！？"”」)।')
_DIGIT = re.compile(r"\d")
_LONG_NUMBER = re.compile(r"\d{4}")
_ADDRESS = re.compile(r"(?:\w+://)?([^/?#]*)([^?#]*)(\??)")
_DOCS_ADDRESS = re.compile(r"\b(?:docs?|documentation|wiki\w*|manual|reference|api|developers?|guides?|tutorials?)\b")
_SHOP_ADDRESS = re.compile(r"/(?:products?|p|dp|ip|itm|items?|pd)/.")
_LIST_ADDRESS = re.compile(r"/(?:collections?|[\w-]*categor(?:y|ies)|c|tags?)/|/(?:news|blog|articles)/?$")
_INDEX_ADDRESS = re.compile(r"\b(?:users?|members?|profile|author|u|tags?|categor(?:y|ies))\b")


def describe(survey: Survey) -> Array:
    """One row for each block: its own text, its neighbours, the boxes around it, its place, and the page."""
    return _Describer(survey).rows()


def _split_address(url: str) -> tuple[str, ...]:
    parts = _ADDRESS.match(url.lower())
    return parts.groups() if parts else ("", "", "")


def _shifted(values: Array, steps: int) -> Array:
    margin = np.zeros(NEIGHBOURS)
    return np.concatenate((margin, values, margin))[NEIGHBOURS + steps :][: len(values)]


class _Describer:
    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._blocks = blocks = survey.blocks
        self._indexes = np.arange(len(blocks))
        self._host, self._path, _ = _split_address(survey.page.url)
        # This is how an article's body stands out.
        self._own_prose = np.bincount(survey.around[:, 0], survey.prose.values, len(survey.boxes))

    def rows(self) -> Array:
        survey = self._survey
        core = survey.core
        longest = core.first + int(survey.prose.values[core.first : core.end].argmax())
        boxes = self._boxes()
        tables = [
            np.array([self._text(block) for block in self._blocks]),
            survey.hints,
            *(boxes[level] for level in survey.around.T),
            self._records()[survey.record_groups],
            self._nearness(survey.headline),
            self._nearness(longest),
        ]
        columns = [*self._shape(), *self._place(), *self._kin(), *self._repeats(), *self._page()]
        columns += [*self._landmarks(), *self._sections()]
        rest = np.empty((len(columns), len(self._blocks)), dtype=np.float32)
        for index, column in enumerate(columns):
            rest[index] = column
        return np.hstack([*tables, rest.T], dtype=np.float32)

    def _text(self, block: Block) -> list[float]:
        text, size = block.text, block.size
        opening = text[:OPENING_LENGTH]
        host, path, query = _split_address(block.target) if block.target else (self._host, "", "")
        return [
            block.links,
            block.bold / size,
            block.italic / size,
            block.after_image,
            block.buttons / size,
            len(_PAUSES.findall(opening)),
            text.endswith(_SENTENCE_ENDS),
            text.endswith(("...", "…", "…]", "»", "→", ">")),
            text.endswith((":", "：")),
            text.isupper(),
            text.isascii(),
            opening.count(" ") / len(opening),
            opening.istitle(),
            len(_DIGIT.findall(opening)) / len(opening),
            "@" in opening or "|" in opening,
            len(path),
            host != self._host,
            bool(path) and path == self._path,
            bool(query),
            bool(path and _INDEX_ADDRESS.search(path)),
            bool(path and _SHOP_ADDRESS.search(path)),
            *word_hints(text),
        ]

    def _shape(self) -> Columns:
        survey, tags = self._survey, self._survey.tags
        size, linked = survey.size.values, survey.links.values / survey.size.values
        return [
            *(_shifted(values, steps) for values in (size, linked) for steps in range(-NEIGHBOURS, NEIGHBOURS + 1)),
            survey.dates.values,
            survey.prices.values,
            survey.title_overlaps,
            survey.is_heading,
            _shifted(survey.is_heading, -1),
            tags == "h1",
            tags == "p",
            (tags == "li") | (tags == "dd") | (tags == "dt"),
            tags == "pre",
            tags == "table",
        ]

    def _place(self) -> Columns:
        survey, index = self._survey, self._indexes
        headline, core = survey.headline, survey.core
        size, prose, running = survey.size.before, survey.prose.before, survey.running_text.before
        return [
            size[:-1] / survey.size.whole,
            running[:-1] / survey.running_text.whole,
            running[:-1] == 0,
            running[1:] == running[-1],
            running[1:] > running[:-1],
            running[:-1] - running[np.maximum(index - NEARBY_BLOCKS, 0)],
            running[np.minimum(index + 1 + NEARBY_BLOCKS, len(index))] - running[1:],
            index == headline,
            index < headline,
            index - headline,
            prose[:-1] - prose[headline],
            (prose[:-1] - prose[headline]) / survey.prose.whole,
            np.maximum(np.maximum(core.first - index, index - core.end + 1), 0),
            index - core.first,
            core.end - index,
        ]

    def _boxes(self) -> Array:
        survey = self._survey
        size, count = survey.box_sizes, survey.box_ends - survey.box_firsts
        return np.column_stack(
            [
                size,
                size / count,
                survey.by_box(survey.links) / size,
                survey.by_box(survey.prose) / survey.prose.whole,
                survey.by_box(survey.running_text) / survey.running_text.whole,
                self._own_prose / survey.prose.whole,
                np.array([(box.images, box.inputs) for box in survey.boxes]) / count[:, None],
                survey.by_box(survey.prices) / count,
                survey.box_holds_headline,
            ]
        )

    def _page(self) -> Columns:
        survey, metadata = self._survey, self._survey.metadata
        kinds, last_part = metadata.kinds, self._path.rstrip("/").rpartition("/")[2]
        body = self._own_prose.max()
        lead_end = min(survey.headline + LEAD_BLOCKS, len(self._blocks))
        is_product = bool(_SHOP_ADDRESS.search(self._path))
        return [
            metadata.declares_article,
            "newsarticle" in kinds,
            bool(metadata.published),
            "product" in kinds,
            is_product,
            survey.is_discussion,
            "collection" in kinds or "itemlist" in kinds,
            not is_product and bool(_LIST_ADDRESS.search(self._path)),
            bool(_DOCS_ADDRESS.search(self._host + self._path)),
            len(self._path),
            last_part.count("-") + last_part.count("_"),
            bool(_LONG_NUMBER.search(self._path)),
            bool(survey.hint("main").any()),
            survey.prose.whole / survey.size.whole,
            survey.size.of(survey.core) / (survey.core.end - survey.core.first),
            survey.prices.before[-1] / len(self._blocks),
            survey.prices.before[lead_end] - survey.prices.before[survey.headline],
            body,
            body / survey.prose.whole,
            survey.prose.before[lead_end] - survey.prose.before[survey.headline],
            self._blocks[survey.headline].size,
            not survey.page.title.isascii()
            and len(survey.page.title.encode(errors="ignore")) > 2 * len(survey.page.title),
        ]

    def _kin(self) -> Columns:
        """Blocks styled alike tend to share a purpose, wherever they are."""
        survey, kin = self._survey, self._survey.kin
        count = np.bincount(kin)[kin]
        size, prose, links = (np.bincount(kin, one.values)[kin] for one in (survey.size, survey.prose, survey.links))
        return [count, size / count, size / survey.size.whole, prose / survey.prose.whole, links / size]

    def _records(self) -> Array:
        survey = self._survey
        boxes = [box for group in survey.records for box in group]
        groups = np.repeat(np.arange(len(survey.records)), [len(group) for group in survey.records])
        members = np.array([box.number for box in boxes], dtype=int)

        def add_up(values: Array) -> Array:
            return np.bincount(groups, values, len(survey.records))

        size, links, prose, prices, dates = (
            add_up(survey.by_box(totals)[members])
            for totals in (survey.size, survey.links, survey.prose, survey.prices, survey.dates)
        )
        count = add_up(np.ones(len(boxes)))
        each = 1 / np.maximum(count, 1)
        firsts = [group[0].first if group else survey.headline for group in survey.records]
        return np.column_stack(
            [
                count,
                size / survey.size.whole,
                size / max(size.max(), 1),
                size * each,
                links / np.maximum(size, 1),
                prose / survey.prose.whole,
                add_up(np.array([box.images > 0 for box in boxes], dtype=float)) * each,
                prices * each,
                dates * each,
                survey.prose.before[firsts] - survey.prose.before[survey.headline],
            ]
        )

    def _repeats(self) -> Columns:
        """How often each text occurs, whether it came earlier, and whether the page's own summary quotes it."""
        meta = self._survey.page.meta
        summary = meta.get("og:description") or meta.get("description", "")
        texts = numbered(block.text for block in self._blocks)
        is_first = np.diff(np.maximum.accumulate(texts), prepend=-1) > 0
        quoted = [
            min(len(block.text), len(summary)) >= SUMMARY_MATCH_LENGTH
            and (block.text[:SUMMARY_MATCH_LENGTH] in summary or summary[:SUMMARY_MATCH_LENGTH] in block.text)
            for block in self._blocks
        ]
        return [np.bincount(texts)[texts], ~is_first, np.array(quoted)]

    def _nearness(self, anchor: int) -> Array:
        """For each block, the smallest box that it shares with the anchor, and the prose that lies closer."""
        survey = self._survey
        rows = np.zeros((len(self._blocks), 3))
        first, end = anchor, anchor + 1
        box: Box | None = self._blocks[anchor].box
        while box:
            if (box.first, box.end) != (first, end):
                closer = survey.prose.before[end] - survey.prose.before[first]
                row = (survey.size.of(box) / survey.size.whole, closer / survey.prose.whole, closer)
                rows[box.first : first] = rows[end : box.end] = row
            first, end, box = box.first, box.end, box.parent
        return rows

    def _landmarks(self) -> Columns:
        """Which kinds of box each block is in, and how deep it lies."""
        survey = self._survey
        depths: dict[Box | None, int] = {None: 0}
        for box in survey.boxes:
            depths[box] = depths[box.parent] + 1
        depth = np.array([depths[block.box] for block in self._blocks])
        around_headline = (survey.box_has(sign) & survey.box_holds_headline for sign in (Sign.MAIN, Sign.ARTICLE))
        elsewhere = (survey.box_has(sign) & ~survey.box_holds_headline for sign in Sign)
        return [
            *map(survey.inside, (survey.box_has(Sign.MAIN), *around_headline, *elsewhere)),
            depth - depth[survey.headline],
            depth - (depth * survey.prose.values).sum() / survey.prose.whole,
        ]

    def _sections(self) -> Columns:
        """What stands under the same heading, and how many headings such as "Related stories" followed the content."""
        survey = self._survey
        section = (survey.is_heading & (survey.links.values == 0)).cumsum()
        heading = np.searchsorted(section, section)
        size, links, prose = (
            np.bincount(section, one.values)[section] for one in (survey.size, survey.links, survey.prose)
        )
        is_past_lead = survey.prose.before[:-1] - survey.prose.before[survey.headline] > OPENING_LENGTH
        return [
            size,
            links / size,
            prose / survey.prose.whole,
            np.bincount(section)[section],
            self._indexes - heading,
            section - section[survey.headline],
            survey.title_overlaps[heading],
            (survey.tags == "h2")[heading],
            np.array([block.text.endswith(("?", "？")) for block in self._blocks])[heading],
            survey.in_aside_section,
            (survey.aside_headings & is_past_lead).cumsum(),
        ]
