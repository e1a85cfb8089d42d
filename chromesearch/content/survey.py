"""Finds a page's shape: its headline, where its prose lies, what its boxes are called and which of them repeat."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from chromesearch.content.blocks import Box, Outline
from chromesearch.content.flags import ARIA_HIDDEN, COLLAPSED, FIXED
from chromesearch.content.metadata import Metadata
from chromesearch.content.signs import Sign, signs_of
from chromesearch.content.tree import HEADING_TAGS, Page
from chromesearch.content.vocabulary import DATE, HINT_NAMES, PRICE, name_hints, opens_aside

Array = NDArray[Any]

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
_ASIDE_HINTS = [HINT_NAMES.index(name) for name in ("comment", "footer", "side", "related", "navigation", "popup")]
_COMMENT_HINT, _MESSAGE_HINT = HINT_NAMES.index("comment"), HINT_NAMES.index("message")
# In the host, or as a whole step of the path: an article may be about a community, or ask a question.
_FORUM_ADDRESS = re.compile(
    r"//[^/]*\b(?:forums?|discuss(?:ions?)?|community|bbs|boards)\b|//[^/]*forums?\."
    r"|/(?:forums?|(?:show|view)?(?:threads?|topic)|discuss(?:ions?)?|questions?|bbs|comments)(?:[/.?]|-\d)"
    r"|/t/(?:[^/]+/)?\d|/(?:issues|pulls?|merge_requests)/\d|[?&](?:topic|tid)=\d"
)
_DIGITS = re.compile(r"\d+")
_TOKEN = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")


class Totals:
    """A number for each block, with running totals so that a box's sum is one subtraction. `whole` is never zero."""

    def __init__(self, values: ArrayLike) -> None:
        self.values: Array = np.asarray(values, dtype=float)
        self.before: Array = np.concatenate(([0.0], self.values.cumsum()))
        self.whole = float(self.before[-1]) or 1.0

    def of(self, box: Box) -> float:
        return float(self.before[box.end] - self.before[box.first])

    def between(self, first: Array, end: Array) -> Array:
        sums: Array = self.before[end] - self.before[first]
        return sums


def numbered(keys: Iterable[Hashable]) -> Array:
    """The same number for the same key."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])


def box_numbers(boxes: list[Box]) -> Array:
    return np.array([box.number for box in boxes], dtype=int)


class Survey:
    """Needs an outline with at least one block. Arrays have a row for each block, or for each box if so named."""

    def __init__(self, outline: Outline, page: Page, metadata: Metadata) -> None:
        self.page = page
        self.metadata = metadata
        self.blocks = blocks = outline.blocks
        self.boxes = boxes = [box for box in outline.boxes if box.end > box.first]
        self.styles: dict[Box | None, str] = {None: ""}
        for number, box in enumerate(boxes):
            box.number = number
            self.styles[box] = box.node.tag + _DIGITS.sub("", box.node.names.partition(" ")[0])
        self.box_firsts = np.array([box.first for box in boxes])
        self.box_ends = np.array([box.end for box in boxes])
        self.tags = np.array([block.box.node.tag for block in blocks], dtype="U12")
        self.is_heading = np.array([block.box.node.tag in HEADING_TAGS for block in blocks])
        self.is_exact = (self.tags == "pre") | (self.tags == "table")
        self.size = Totals([block.size for block in blocks])
        self.links = Totals([block.link_size for block in blocks])
        unlinked = self.size.values - self.links.values
        self.prose = Totals(unlinked * (unlinked >= PROSE_SIZE))
        self.prices = Totals([block.size < 2 * PROSE_SIZE and bool(PRICE.search(block.text)) for block in blocks])
        self.dates = Totals(
            [block.size < 3 * PROSE_SIZE and (block.has_time or bool(DATE.search(block.text))) for block in blocks]
        )
        self.box_sizes = self.by_box(self.size)
        self._box_signs = np.array([signs_of(box.node.tag, box.node.role, box.node.names) for box in boxes])
        self.hints = self._find_hints()
        self.is_discussion = self._is_discussion()
        if self.is_discussion:  # here the comments are the content
            self.hints[:, _MESSAGE_HINT] = self.hints[:, [_MESSAGE_HINT, _COMMENT_HINT]].max(axis=1)
            self.hints[:, _COMMENT_HINT] = 0
        self.running_text = Totals(self.prose.values * (self.hints[:, _ASIDE_HINTS].max(axis=1) <= MIN_ASIDE_HINT))
        self.around = self._find_enclosing()
        self.kin = numbered((self.styles[block.box], self.styles[block.box.parent]) for block in blocks)
        self.records, self.record_groups = self._find_records()
        self.title_overlaps = self._compare_with_title()
        bonus = (
            H1_BONUS * (self.tags == "h1") + HEADING_BONUS * self.is_heading - LINK_PENALTY * (self.links.values > 0)
        )
        self.headline = int((self.title_overlaps + bonus).argmax())
        self.box_holds_headline = (self.box_firsts <= self.headline) & (self.headline < self.box_ends)
        self.core = self._find_core()
        self.aside_headings, self.in_aside_section = self._find_aside_sections()

    def by_box(self, totals: Totals) -> Array:
        return totals.between(self.box_firsts, self.box_ends)

    def box_has(self, signs: Sign) -> Array:
        has: Array = self._box_signs & int(signs) > 0
        return has

    def inside(self, boxes: Array) -> Array:
        """For each block, whether it lies in one of the boxes that this index array or mask picks."""
        places = len(self.blocks) + 1
        opened = np.bincount(self.box_firsts[boxes], minlength=places) - np.bincount(
            self.box_ends[boxes], minlength=places
        )
        return opened.cumsum()[:-1] > 0

    def hint(self, name: str) -> Array:
        return self.hints[:, HINT_NAMES.index(name)]

    def _is_discussion(self) -> bool:
        kinds = self.metadata.kinds
        if "discussion" in kinds or "qapage" in kinds:
            return True
        if "newsarticle" in kinds or "blogposting" in kinds:
            return False
        if _FORUM_ADDRESS.search(self.page.url.lower()):
            return True
        share = self.prose.values[self.hints[:, _COMMENT_HINT] > 0].sum() / self.prose.whole
        return bool(share > DISCUSSION_SHARE) and not self.metadata.declares_article

    def _find_hints(self) -> Array:
        """An inner box comes later, and so overrides the strength of an outer one."""
        hints = np.zeros((len(self.blocks), len(HINT_NAMES) + len(_HINTED_FLAGS)))
        strengths = (1 + WEAKEST_HINT - self.box_sizes / self.size.whole).tolist()
        for box, strength in zip(self.boxes, strengths, strict=True):
            node = box.node
            found = () if node.tag == "body" else name_hints(node.names, node.tag, node.role)
            if node.flags >= FIXED:
                found += tuple(place for place, flag in enumerate(_HINTED_FLAGS, len(HINT_NAMES)) if node.flags & flag)
            for group in found:
                hints[box.first : box.end, group] = strength
        for index, block in enumerate(self.blocks):
            for group in name_hints(block.names):
                hints[index, group] = 1 + WEAKEST_HINT - block.size / self.size.whole
        return hints

    def _find_enclosing(self) -> Array:
        """For each block, the numbers of the nearest boxes that hold more than it, skipping mere wrappers."""
        enclosing: dict[Box | None, tuple[int, ...]] = {None: (0,) * ENCLOSING_LEVELS}
        for box in self.boxes:
            outer = enclosing[box.parent]
            nearest = self.boxes[outer[0]]
            adds_nothing = box.end - box.first in (1, nearest.end - nearest.first)
            enclosing[box] = outer if adds_nothing else (box.number, *outer[:-1])
        return np.array([enclosing[block.box] for block in self.blocks])

    def _find_records(self) -> tuple[list[list[Box]], Array]:
        """Groups of like boxes (posts, cards, teasers), and the nearest group around each block. Group 0 is empty."""
        alike: dict[tuple[Box | None, str], list[Box]] = {}
        for box in self.boxes:
            if box.end - box.first > 1:
                alike.setdefault((box.parent, self.styles[box]), []).append(box)
        records: list[list[Box]] = [[], *(group for group in alike.values() if len(group) >= MIN_RECORDS)]
        groups: dict[Box | None, int] = {box: number for number, group in enumerate(records) for box in group}
        groups[None] = 0
        for box in self.boxes:
            groups.setdefault(box, groups[box.parent])
        return records, np.array([groups[block.box] for block in self.blocks])

    def _compare_with_title(self) -> Array:
        title = set(_TOKEN.findall((self.page.meta.get("og:title") or self.page.title).lower()))
        texts = (
            set(_TOKEN.findall(block.text.lower()) if len(block.text) < OPENING_LENGTH else ()) for block in self.blocks
        )
        return np.array([len(tokens & title) / (len(tokens | title) or 1) for tokens in texts])

    def _find_aside_sections(self) -> tuple[Array, Array]:
        """The headings such as "Related stories", and the blocks that stand under them."""
        opens, within = np.zeros((2, len(self.blocks)), dtype=bool)
        end, level = 0, ""
        for index, block in enumerate(self.blocks):
            tag = block.box.node.tag
            if block.size < PROSE_SIZE and (tag in HEADING_TAGS or not block.link_size) and opens_aside(block.text):
                end = next((int(last) for last in self.box_ends[self.around[index]] if last > index + 2), 0)
                level = tag if tag in HEADING_TAGS else "h2"
                opens[index] = True
            elif tag in HEADING_TAGS and tag <= level and not block.link_size:
                end = 0
            within[index] = index < end
        return opens, within

    def _find_core(self) -> Box:
        prose = Totals(np.maximum(self.running_text.values, ASIDE_DISCOUNT * self.prose.values))
        holding = np.flatnonzero(self.by_box(prose) > CORE_SHARE * prose.whole)
        return self.boxes[holding[-1] if len(holding) else 0]
