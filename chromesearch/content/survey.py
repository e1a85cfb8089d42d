"""Finds a page's shape: its headline, where its prose lies, what its boxes are called and which of them repeat."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import accumulate, compress
from operator import itemgetter

from chromesearch.content.blocks import Block, Box, Outline
from chromesearch.content.metadata import Metadata
from chromesearch.content.tree import ARIA_HIDDEN, COLLAPSED, FIXED, HEADING_TAGS, Page
from chromesearch.content.vocabulary import HINT_NAMES, name_hints

# Text counts as prose once a block holds this much outside its links.
PROSE_SIZE = 60
OPENING_LENGTH = 200
ENCLOSING_LEVELS = 3
MIN_RECORDS = 3
# The core is the smallest box with this share of the prose; prose in comments, sidebars and footers counts less.
CORE_SHARE = 0.6
ASIDE_DISCOUNT = 0.15
# A hint is as strong as its box is small: one on the whole page says little.
WEAKEST_HINT = 0.05
MIN_ASIDE_HINT = 0.25
# A page that is no article, and has this share of its prose in comments, is a discussion.
DISCUSSION_SHARE = 0.8
# Added to a block's likeness to the title when the headline is chosen.
H1_BONUS, HEADING_BONUS, LINK_PENALTY = 0.4, 0.15, 0.1

_HINTED_FLAGS = (FIXED, COLLAPSED, ARIA_HIDDEN)
_aside_hints = itemgetter(*map(HINT_NAMES.index, ("comment", "footer", "side", "related", "navigation", "popup")))
_COMMENT_HINT, _MESSAGE_HINT = HINT_NAMES.index("comment"), HINT_NAMES.index("message")
_FORUM_ADDRESS = re.compile(r"forum|thread|topic|discuss|communit|question|bbs|/t/|/comments/|/(?:issues|pull)/\d")
_DIGITS = re.compile(r"\d+")
_TOKEN = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")


class Totals:
    """A number for each block, with running totals so that a box's sum is one subtraction. `whole` is never zero."""

    def __init__(self, values: Sequence[float]) -> None:
        self.values = values
        self.before = [0.0, *accumulate(values)]
        self.whole = self.before[-1] or 1

    def of(self, box: Box) -> float:
        return self.before[box.end] - self.before[box.first]


class Survey:
    """Needs an outline with at least one block."""

    def __init__(self, outline: Outline, page: Page, metadata: Metadata) -> None:
        self.page = page
        self.blocks = blocks = outline.blocks
        self.boxes = [box for box in outline.boxes if box.end > box.first]
        self.size = Totals([block.size for block in blocks])
        self.links = Totals([block.link_size for block in blocks])
        self.prose = Totals([size if (size := block.size - block.link_size) >= PROSE_SIZE else 0 for block in blocks])
        self.styles: dict[Box | None, str] = {None: ""}
        self.hints: dict[Box | None, list[float]] = {None: [0.0] * (len(HINT_NAMES) + len(_HINTED_FLAGS))}
        for box in self.boxes:
            self.styles[box] = box.node.tag + _DIGITS.sub("", box.node.names.partition(" ")[0])
            self.hints[box] = self._inherit_hints(box)
        self.is_discussion = self._is_discussion(metadata)
        if self.is_discussion:
            for hints in self.hints.values():  # here the comments are the content
                hints[_MESSAGE_HINT], hints[_COMMENT_HINT] = max(hints[_MESSAGE_HINT], hints[_COMMENT_HINT]), 0
        self.running_text = Totals(
            [
                size if size and not self.is_aside(block) else 0
                for size, block in zip(self.prose.values, blocks, strict=True)
            ]
        )
        self.around = self._find_enclosing()
        self.holders = [around[0] for around in self.around]
        self.records, self.record_groups = self._find_records()
        self.title_overlaps = self._compare_with_title()
        self.headline = max(range(len(blocks)), key=self._headline_rank)
        self.core = self._find_core()

    def hints_of(self, block: Block) -> list[float]:
        return self._with_hints(self.hints[block.box], name_hints(block.names), block.size)

    def is_aside(self, block: Block) -> bool:
        return bool(max(_aside_hints(self.hints[block.box])) > MIN_ASIDE_HINT)

    def _is_discussion(self, metadata: Metadata) -> bool:
        if "discussion" in metadata.kinds or "qapage" in metadata.kinds:
            return True
        if "newsarticle" in metadata.kinds or "blogposting" in metadata.kinds:
            return False
        if _FORUM_ADDRESS.search(self.page.url.lower()):
            return True
        in_comments = (self.hints[block.box][_COMMENT_HINT] for block in self.blocks)
        share = sum(compress(self.prose.values, in_comments)) / self.prose.whole
        return share > DISCUSSION_SHARE and not metadata.declares_article

    def _inherit_hints(self, box: Box) -> list[float]:
        node = box.node
        found = () if node.tag == "body" else name_hints(f"{node.tag} {node.attributes.get('role', '')} {node.names}")
        if node.flags >= FIXED:
            found += tuple(place for place, flag in enumerate(_HINTED_FLAGS, len(HINT_NAMES)) if node.flags & flag)
        return self._with_hints(self.hints[box.parent], found, self.size.of(box))

    def _with_hints(self, hints: list[float], found: tuple[int, ...], size: float) -> list[float]:
        if found:
            hints = hints.copy()
            for group in found:
                hints[group] = 1 + WEAKEST_HINT - size / self.size.whole
        return hints

    def _find_enclosing(self) -> list[tuple[Box, ...]]:
        """For each block, the nearest boxes that hold more than it, skipping wrappers that add nothing."""
        enclosing: dict[Box | None, tuple[Box, ...]] = {None: (self.boxes[0],) * ENCLOSING_LEVELS}
        for box in self.boxes:
            outer = enclosing[box.parent]
            adds_nothing = box.end - box.first in (1, outer[0].end - outer[0].first)
            enclosing[box] = outer if adds_nothing else (box, *outer[:-1])
        return [enclosing[block.box] for block in self.blocks]

    def _find_records(self) -> tuple[list[list[Box]], dict[Box | None, int]]:
        """Groups of like boxes (posts, cards, teasers), and the nearest group around each box. Group 0 is empty."""
        alike: dict[tuple[Box | None, str], list[Box]] = {}
        for box in self.boxes:
            if box.end - box.first > 1:
                alike.setdefault((box.parent, self.styles[box]), []).append(box)
        records: list[list[Box]] = [[], *(group for group in alike.values() if len(group) >= MIN_RECORDS)]
        groups: dict[Box | None, int] = {box: number for number, group in enumerate(records) for box in group}
        groups[None] = 0
        for box in self.boxes:
            groups.setdefault(box, groups[box.parent])
        return records, groups

    def _compare_with_title(self) -> list[float]:
        title = set(_TOKEN.findall((self.page.meta.get("og:title") or self.page.title).lower()))
        texts = (
            set(_TOKEN.findall(block.text.lower()) if len(block.text) < OPENING_LENGTH else ()) for block in self.blocks
        )
        return [len(tokens & title) / (len(tokens | title) or 1) for tokens in texts]

    def _headline_rank(self, index: int) -> float:
        block = self.blocks[index]
        tag = block.box.node.tag
        bonus = H1_BONUS * (tag == "h1") + HEADING_BONUS * (tag in HEADING_TAGS) - LINK_PENALTY * (block.link_size > 0)
        return self.title_overlaps[index] + bonus

    def _find_core(self) -> Box:
        sizes = zip(self.running_text.values, self.prose.values, strict=True)
        prose = Totals([running or ASIDE_DISCOUNT * size for running, size in sizes])
        return next((box for box in reversed(self.boxes) if prose.of(box) > CORE_SHARE * prose.whole), self.boxes[0])
