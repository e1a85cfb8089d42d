"""Describes each block in numbers, for the model that tells content from the rest.

The order of the numbers is part of the model: after any change here, run tools/train_content_model.py.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from functools import cache

from chromesearch.content.blocks import Block, Box
from chromesearch.content.metadata import Metadata
from chromesearch.content.survey import OPENING_LENGTH, PROSE_SIZE, Survey, Totals
from chromesearch.content.tree import HEADING_TAGS
from chromesearch.content.vocabulary import HINT_NAMES, PRICE, opens_aside, word_hints

Row = list[float]

NEIGHBOURS = 2
NEARBY_BLOCKS = 4
LEAD_BLOCKS = 15
SUMMARY_MATCH_LENGTH = 30

_MAIN_HINT = HINT_NAMES.index("main")
_PAUSES = re.compile(r"[,.;!?](?: |$)|[，。；！？、،।]")
_SENTENCE_ENDS = tuple('.!?。！？"”」)।')
_DATE = re.compile(r"\d(?::\d\d|\d\d\d[-/年.]\d|\d?,? 20\d\d|[/.]\d\d?[/.]\d\d| \w+ ago)")
_DIGIT = re.compile(r"\d")
_LONG_NUMBER = re.compile(r"\d{4}")
_ADDRESS = re.compile(r"(?:\w+://)?([^/?#]*)([^?#]*)(\??)")
_DOCS_ADDRESS = re.compile(r"docs?\b|documentation|wiki|manual|reference|\bapi\b|developer|guide|tutorial")
_SHOP_ADDRESS = re.compile(r"product|/p/|/dp/|item")
_LIST_ADDRESS = re.compile(r"collection|categor|/c/|/tags?/|/(?:news|blog|articles)/?$")
_INDEX_ADDRESS = re.compile(r"user|member|profile|author|/u/|tag|categor")


def feature_rows(survey: Survey, metadata: Metadata) -> list[Row]:
    """One row for each block: its own text, its neighbours, the boxes around it, its place, and the page."""
    return _Describer(survey, metadata).rows()


def _split_address(url: str) -> tuple[str, ...]:
    parts = _ADDRESS.match(url.lower())
    return parts.groups() if parts else ("", "", "")


class _Describer:
    def __init__(self, survey: Survey, metadata: Metadata) -> None:
        self._survey = survey
        self._metadata = metadata
        self._blocks = blocks = survey.blocks
        self._host, self._path, _ = _split_address(survey.page.url)
        self._priced = [block.size < 2 * PROSE_SIZE and bool(PRICE.search(block.text)) for block in blocks]
        self._dated = [block.size < 3 * PROSE_SIZE and bool(_DATE.search(block.text)) for block in blocks]
        self._prices, self._dates = Totals(self._priced), Totals(self._dated)
        self._own_prose: defaultdict[Box, float] = defaultdict(float)  # this is how an article's body stands out
        for holder, size in zip(survey.holders, survey.prose.values, strict=True):
            self._own_prose[holder] += size

    def rows(self) -> list[Row]:
        survey, blocks = self._survey, self._blocks
        page, kin, sections, repeats = self._page(), self._kin(), self._sections(), self._repeats()
        box, records = cache(self._box), cache(self._records)
        near_headline = self._nearness(survey.headline)
        near_core = self._nearness(max(range(survey.core.first, survey.core.end), key=survey.prose.values.__getitem__))
        margin = [0.0, 0.0] * NEIGHBOURS
        shapes = margin + [value for block in blocks for value in (block.size, block.link_size / block.size)] + margin
        rows = []
        for index, block in enumerate(blocks):
            row = shapes[2 * index : 2 * index + 4 * NEIGHBOURS + 2]
            row += self._text(index, block)
            row += word_hints(block.text)
            row += self._link(block)
            row += survey.hints_of(block)
            row += self._place(index)
            for around in survey.around[index]:
                row += box(around)
            for shared in (kin, sections, repeats, near_headline, near_core):
                row += shared[index]
            row += records(survey.record_groups[block.box])
            row += page
            rows.append(row)
        return rows

    def _text(self, index: int, block: Block) -> Row:
        text, size, tag = block.text, block.size, block.box.node.tag
        opening = text[:OPENING_LENGTH]
        return [
            block.links,
            block.bold / size,
            block.italic / size,
            block.after_image,
            len(_PAUSES.findall(opening)),
            text.endswith(_SENTENCE_ENDS),
            text.endswith(("...", "…", "…]", "»", "→", ">")),
            text.endswith((":", "：")),
            text.isupper(),
            len(_DIGIT.findall(opening)) / len(opening),
            self._dated[index],
            self._priced[index],
            "@" in opening or "|" in opening,
            self._survey.title_overlaps[index],
            tag in HEADING_TAGS,
            tag == "h1",
            tag == "p",
            tag in ("li", "dd", "dt"),
            block.is_code_or_table,
        ]

    def _link(self, block: Block) -> Row:
        if not block.target:
            return [0.0] * 5
        host, path, query = _split_address(block.target)
        return [len(path), host != self._host, path == self._path, bool(query), bool(_INDEX_ADDRESS.search(path))]

    def _place(self, index: int) -> Row:
        survey = self._survey
        headline, core = survey.headline, survey.core
        size, prose, running = survey.size.before, survey.prose.before, survey.running_text.before
        return [
            size[index] / survey.size.whole,
            running[index] / survey.running_text.whole,
            running[index] == 0,
            running[index + 1] == running[-1],
            running[index + 1] > running[index],
            running[index] - running[max(index - NEARBY_BLOCKS, 0)],
            running[min(index + 1 + NEARBY_BLOCKS, len(self._blocks))] - running[index + 1],
            index == headline,
            index < headline,
            index - headline,
            prose[index] - prose[headline],
            (prose[index] - prose[headline]) / survey.prose.whole,
            max(core.first - index, index - core.end + 1, 0),
            index - core.first,
            core.end - index,
        ]

    def _box(self, box: Box) -> Row:
        survey, count = self._survey, box.end - box.first
        size = survey.size.of(box)
        return [
            size,
            size / count,
            survey.links.of(box) / size,
            survey.prose.of(box) / survey.prose.whole,
            survey.running_text.of(box) / survey.running_text.whole,
            self._own_prose[box] / survey.prose.whole,
            box.images / count,
            box.inputs / count,
            box.first <= survey.headline < box.end,
        ]

    def _page(self) -> Row:
        survey, kinds = self._survey, self._metadata.kinds
        address, last_part = self._host + self._path, self._path.rstrip("/").rpartition("/")[2]
        body = max(self._own_prose.values())
        lead_end = min(survey.headline + LEAD_BLOCKS, len(self._blocks))
        return [
            self._metadata.declares_article,
            "newsarticle" in kinds,
            bool(self._metadata.published),
            "product" in kinds or bool(_SHOP_ADDRESS.search(address)),
            survey.is_discussion,
            "collection" in kinds or "itemlist" in kinds or bool(_LIST_ADDRESS.search(address)),
            bool(_DOCS_ADDRESS.search(address)),
            len(self._path),
            last_part.count("-") + last_part.count("_"),
            bool(_LONG_NUMBER.search(self._path)),
            any(hints[_MAIN_HINT] for hints in survey.hints.values()),
            survey.prose.whole / survey.size.whole,
            survey.size.of(survey.core) / (survey.core.end - survey.core.first),
            sum(self._priced) / len(self._blocks),
            body,
            body / survey.prose.whole,
            survey.prose.before[lead_end] - survey.prose.before[survey.headline],
            self._blocks[survey.headline].size,
        ]

    def _kin(self) -> list[Row]:
        """Blocks styled alike tend to share a purpose, wherever they are."""
        survey = self._survey
        groups: dict[tuple[str, str], list[int]] = {}
        for index, block in enumerate(self._blocks):
            groups.setdefault((survey.styles[block.box], survey.styles[block.box.parent]), []).append(index)
        rows: list[Row] = [[]] * len(self._blocks)
        for members in groups.values():
            size, prose, links = (
                sum(map(totals.values.__getitem__, members)) for totals in (survey.size, survey.prose, survey.links)
            )
            row = [
                len(members),
                size / len(members),
                size / survey.size.whole,
                prose / survey.prose.whole,
                links / size,
            ]
            for index in members:
                rows[index] = row
        return rows

    def _records(self, group: int) -> Row:
        survey = self._survey
        if not (records := survey.records[group]):
            return [0.0] * 9
        size, count = sum(map(survey.size.of, records)), len(records)
        return [
            count,
            size / survey.size.whole,
            size / count,
            sum(map(survey.links.of, records)) / size,
            sum(map(survey.prose.of, records)) / survey.prose.whole,
            sum(box.images > 0 for box in records) / count,
            sum(map(self._prices.of, records)) / count,
            sum(map(self._dates.of, records)) / count,
            survey.prose.before[records[0].first] - survey.prose.before[survey.headline],
        ]

    def _repeats(self) -> list[Row]:
        """How often each text occurs, whether it came earlier, and whether the page's own summary quotes it."""
        meta = self._survey.page.meta
        summary = meta.get("og:description") or meta.get("description", "")
        counts = Counter(block.text for block in self._blocks)
        seen: set[str] = set()
        rows: list[Row] = []
        for block in self._blocks:
            text = block.text
            comparable = min(len(text), len(summary)) >= SUMMARY_MATCH_LENGTH
            quoted = comparable and (text[:SUMMARY_MATCH_LENGTH] in summary or summary[:SUMMARY_MATCH_LENGTH] in text)
            rows.append([counts[text], text in seen, quoted])
            seen.add(text)
        return rows

    def _nearness(self, anchor: int) -> list[Row]:
        """For each block, the smallest box that it shares with the anchor, and the prose that lies closer."""
        survey = self._survey
        rows: list[Row] = [[0.0] * 3] * len(self._blocks)
        first, end = anchor, anchor + 1
        box: Box | None = self._blocks[anchor].box
        while box:
            closer = survey.prose.before[end] - survey.prose.before[first]
            row = [survey.size.of(box) / survey.size.whole, closer / survey.prose.whole, closer]
            rows[box.first : first] = [row] * (first - box.first)
            rows[end : box.end] = [row] * (box.end - end)
            first, end, box = box.first, box.end, box.parent
        return rows

    def _sections(self) -> list[Row]:
        """Whether each block is under a heading such as "Related stories", and how many such followed the content."""
        survey, prose = self._survey, self._survey.prose.before
        rows: list[Row] = []
        end, level, passed = 0, "", 0
        for index, block in enumerate(self._blocks):
            tag = block.box.node.tag
            if block.size < PROSE_SIZE and (tag in HEADING_TAGS or not block.link_size) and opens_aside(block.text):
                end = next((box.end for box in survey.around[index] if box.end > index + NEIGHBOURS), 0)
                level = tag if tag in HEADING_TAGS else "h2"
                passed += prose[index] - prose[survey.headline] > OPENING_LENGTH
            elif tag in HEADING_TAGS and tag <= level and not block.link_size:
                end = 0
            rows.append([index < end, passed])
        return rows
