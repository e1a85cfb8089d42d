"""Chooses a page's main content: the model scores each block, and rules make the choice read as a whole."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from itertools import accumulate, compress
from operator import itemgetter, mul

from chromesearch.content.blocks import Block, Box
from chromesearch.content.features import feature_rows
from chromesearch.content.metadata import Metadata
from chromesearch.content.model import Model
from chromesearch.content.survey import PROSE_SIZE, Survey, Totals
from chromesearch.content.tree import HEADING_TAGS
from chromesearch.content.vocabulary import HINT_NAMES, PRICE

# A page with no more text than this is returned whole.
TINY_PAGE_SIZE = 400
MIN_STORY_SIZE = 250
# A story is a page whose content is mostly sure paragraphs in one box. It has a clear edge, so doubts stay out.
SURE_SCORE = 0.75
STORY_PARAGRAPH_SHARE = 0.6
DECLARED_STORY_SHARE = 0.3
STORY_CUTOFF = 0.65
# How far a block's score moves toward that of its counterparts in the other posts or cards of a list.
COUNTERPART_PULL = 0.75
# A box that is kept to this extent is a body of text, and is kept whole but for its furniture.
BODY_KEPT_SHARE = 0.8
# Scores that a block still needs when its neighbours speak for it.
MIN_BODY_SCORE = 0.1
MIN_GAP_SCORE = 0.15
MIN_EDGE_SCORE = 0.4
MIN_HEADING_SCORE = 0.1
MAX_TEXT_LINK_SHARE = 0.5
PRICE_REACH = 8
# With less than this share of the page's running text, or of its main landmark, the choice is not trusted.
MIN_KEPT_SHARE = 0.25

_FURNITURE = ("navigation", "paging", "footer", "side", "related", "share", "promotion", "byline", "tags", "popup",
              "form", "control", "profile", "comment")  # fmt: skip
_furniture_hints = itemgetter(*map(HINT_NAMES.index, _FURNITURE))
_NOTE_HINT, _COMMENT_HINT = HINT_NAMES.index("note"), HINT_NAMES.index("comment")
_TEXT_TAGS = frozenset({"p", "li", "dd", "dt", "blockquote", "summary", "td"})


@dataclass(frozen=True)
class Choice:
    blocks: list[Block]
    is_story: bool


def choose_blocks(survey: Survey, metadata: Metadata, model: Model) -> Choice:
    if survey.size.whole <= TINY_PAGE_SIZE:
        return Choice(survey.blocks, is_story=False)
    scores = [model.probability(row) for row in feature_rows(survey, metadata)]
    is_dated_article = metadata.declares_article and bool(metadata.published) and not survey.is_discussion
    if is_dated_article:
        _discount_comments(survey, scores)
    is_story = _is_story(survey, scores, DECLARED_STORY_SHARE if is_dated_article else STORY_PARAGRAPH_SHARE)
    if not is_story:
        _pull_counterparts_together(survey, scores)
    draft = _Draft(survey, scores, STORY_CUTOFF if is_story else _best_cutoff(survey, scores))
    draft.restore_running_text()
    if not is_story:
        draft.restore_main_landmark()
        draft.restore_record_titles()
    draft.fill_bodies()
    draft.close_gaps()
    draft.restore_code_and_tables()
    draft.restore_headings()
    draft.restore_price()
    draft.settle_headline(is_news=is_story and (metadata.declares_article or bool(metadata.published)))
    return Choice(list(compress(survey.blocks, draft.kept)), is_story)


def _discount_comments(survey: Survey, scores: list[float]) -> None:
    """Readers' comments are not the article, however long. Needs sure text outside them: names can mislead."""
    outside = [not survey.hints[block.box][_COMMENT_HINT] for block in survey.blocks]
    sure = (size if score >= SURE_SCORE else 0 for size, score in zip(survey.prose.values, scores, strict=True))
    if sum(compress(sure, outside)) >= MIN_STORY_SIZE:
        scores[:] = map(mul, scores, outside)


def _is_story(survey: Survey, scores: list[float], share: float) -> bool:
    bodies: Counter[Box] = Counter()
    likely = 0
    for block, score, holder in zip(survey.blocks, scores, survey.holders, strict=True):
        if score >= STORY_CUTOFF:
            likely += block.size
            if block.box.node.tag == "pre":
                return False
        if score >= SURE_SCORE and block.box.node.tag in ("p", "div"):
            bodies[holder] += block.size - block.link_size
    return max(bodies.values(), default=0) > max(share * likely, MIN_STORY_SIZE)


def _pull_counterparts_together(survey: Survey, scores: list[float]) -> None:
    """The fifth post of a thread is content if the first is, and so is the last card of a listing."""
    counterparts: dict[tuple[int, str, str], list[int]] = {}
    for index, block in enumerate(survey.blocks):
        if group := survey.record_groups[block.box]:
            counterparts.setdefault((group, survey.styles[block.box], survey.styles[block.box.parent]), []).append(
                index
            )
    for members in counterparts.values():
        mean = sum(scores[index] for index in members) / len(members)
        for index in members:
            scores[index] += COUNTERPART_PULL * (mean - scores[index])


def _best_cutoff(survey: Survey, scores: list[float]) -> float:
    """The cutoff with the best expected F1. It falls as the model gets less sure, so something is always kept."""
    ranked = sorted(zip(scores, survey.size.values, strict=True), reverse=True)
    found = list(accumulate(score * size for score, size in ranked))
    taken = accumulate(size for _, size in ranked)
    expected = [hits / (size + found[-1]) for hits, size in zip(found, taken, strict=True)]
    return ranked[expected.index(max(expected))][0]


def _repeats(headline: str, title: str) -> bool:
    return "".join(filter(str.isalnum, headline.casefold())) in "".join(filter(str.isalnum, title.casefold()))


def _is_mostly_text(block: Block) -> bool:
    return block.link_size <= MAX_TEXT_LINK_SHARE * block.size


def _section_of(block: Block) -> Box | None:
    parent = block.box.parent
    return parent if parent and parent.node.tag in ("section", "details", "dl") else None


def _is_closing_text(block: Block, last_kept: int) -> bool:
    """A sentence in a last, short section of the body, which the model takes for the furniture that often follows."""
    part = _section_of(block)
    follows_the_text = part is not None and part.parent is not None and part.parent.first <= last_kept <= part.first
    return follows_the_text and _is_mostly_text(block) and block.text.rstrip().endswith((".", "。"))


class _Draft:
    """The blocks that reach the cutoff, and the rules that add to them."""

    def __init__(self, survey: Survey, scores: list[float], cutoff: float) -> None:
        self._survey = survey
        self._blocks = survey.blocks
        self._scores = scores
        self.kept = [score >= cutoff for score in scores]

    def restore_running_text(self) -> None:
        running = self._survey.running_text
        if sum(compress(self._survey.prose.values, self.kept)) < MIN_KEPT_SHARE * running.whole:
            self.kept = [keep or size > 0 for keep, size in zip(self.kept, running.values, strict=True)]

    def restore_main_landmark(self) -> None:
        """An index is mostly links, which the running text does not count."""
        landmarks = (box for box in self._survey.boxes if "main" in (box.node.tag, box.node.attributes.get("role")))
        if main := max(landmarks, key=self._survey.size.of, default=None):
            indexes = [index for index in range(main.first, main.end) if not self._is_furniture(index, main)]
            kept_size = self._kept_sizes().of(main)
            if kept_size < MIN_KEPT_SHARE * sum(self._blocks[index].size for index in indexes):
                for index in indexes:
                    self.kept[index] = True

    def fill_bodies(self) -> None:
        kept, done = self._kept_sizes(), 0
        for box in self._survey.boxes:
            if box.first >= done and kept.of(box) >= BODY_KEPT_SHARE * self._survey.size.of(box):
                done = box.end
                self._fill(box)

    def _fill(self, body: Box) -> None:
        chosen = [index for index in range(body.first, body.end) if self.kept[index]]
        for index in range(chosen[0], body.end):
            block = self._blocks[index]
            is_note = self._survey.hints[block.box][_NOTE_HINT] > 0
            is_plausible = self._scores[index] >= MIN_BODY_SCORE or _is_mostly_text(block)
            is_within = index < chosen[-1] or _is_closing_text(block, chosen[-1])
            is_text = is_within and block.box.node.tag in _TEXT_TAGS and is_plausible
            if not self.kept[index] and (is_note or is_text):
                self.kept[index] = not self._is_furniture(index, body)

    def restore_record_titles(self) -> None:
        """A card's price or summary is of no use without its name and link."""
        kept = self._kept_sizes()
        for group in self._survey.records:
            for record in filter(kept.of, group):
                for index in range(record.first, record.end):
                    if self._blocks[index].box.node.tag in HEADING_TAGS and self._blocks[index].link_size:
                        self.kept[index] = True
                        break
                    if self.kept[index]:
                        break

    def close_gaps(self) -> None:
        """Keep a paragraph that has kept siblings, the more readily between them, and all of a mostly kept list."""
        families: dict[Box | None, list[int]] = {}
        for index, block in enumerate(self._blocks):
            box = block.box
            families.setdefault(box.parent if box.end - box.first == 1 else box, []).append(index)
        for family, members in families.items():
            if not family or not (chosen := [index for index in members if self.kept[index]]):
                continue
            is_list = family.node.tag in ("ul", "ol", "dl") and 2 * len(chosen) >= len(members)
            has_paragraphs = any(self._blocks[index].box.node.tag == "p" for index in chosen)
            for index in members:
                block = self._blocks[index]
                if is_list:
                    self.kept[index] = True
                elif chosen[0] < index < chosen[-1] and _is_mostly_text(block) and block.box.node.tag != "div":
                    self.kept[index] |= self._scores[index] >= MIN_GAP_SCORE
                elif has_paragraphs and block.box.node.tag == "p" and self._survey.prose.values[index]:
                    self.kept[index] |= self._scores[index] >= MIN_EDGE_SCORE

    def restore_code_and_tables(self) -> None:
        kept = self._kept_sizes()
        for index, block in enumerate(self._blocks):
            if block.is_code_or_table and not self.kept[index]:
                inside = 0 < kept.before[index] < kept.before[-1]
                has_company = kept.of(self._survey.holders[index]) > 0
                if block.box.node.tag == "pre":
                    self.kept[index] = inside or has_company
                else:
                    self.kept[index] = has_company and (inside or _is_mostly_text(block))

    def restore_headings(self) -> None:
        """Keep the heading, or the term, that introduces a kept block."""
        for index in reversed(range(len(self._blocks) - 1)):
            tag = self._blocks[index].box.node.tag
            if self.kept[index + 1] and not self.kept[index]:
                section = _section_of(self._blocks[index])
                opens_section = section is not None and section is _section_of(self._blocks[index + 1])
                is_heading = tag in HEADING_TAGS and (opens_section or self._scores[index] >= MIN_HEADING_SCORE)
                self.kept[index] = is_heading or tag in ("dt", "summary")

    def restore_price(self) -> None:
        """Keep the first price under the headline: it is short, and it is what a product's page is read for."""
        start = self._survey.headline + 1
        for index, block in enumerate(self._blocks[start : start + PRICE_REACH], start):
            if block.size < PROSE_SIZE and _is_mostly_text(block) and PRICE.search(block.text):
                self.kept[index] = True
                return

    def settle_headline(self, is_news: bool) -> None:
        """A news story's headline is left to the title, as its byline and date are left to their own fields."""
        index, page = self._survey.headline, self._survey.page
        headline = self._blocks[index]
        if is_news:
            self.kept[index] &= not _repeats(headline.text, page.title)
        elif headline.box.node.tag == "h1":
            self.kept[index] |= _is_mostly_text(headline) or headline.target.partition("#")[0] == page.url

    def _kept_sizes(self) -> Totals:
        return Totals(list(map(mul, self._survey.size.values, self.kept)))

    def _is_furniture(self, index: int, within: Box) -> bool:
        """Whether something between the box and the block is named as a menu, a share bar or the like."""
        survey = self._survey
        return bool(_furniture_hints(survey.hints_of(self._blocks[index])) != _furniture_hints(survey.hints[within]))
