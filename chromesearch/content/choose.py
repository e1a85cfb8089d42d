"""Chooses a page's main content: the model scores each block, and rules make the choice read as a whole."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, compress

from chromesearch.content.blocks import Block, Box
from chromesearch.content.features import feature_rows
from chromesearch.content.metadata import Metadata
from chromesearch.content.model import Model
from chromesearch.content.survey import OPENING_LENGTH, Survey
from chromesearch.content.tree import HEADING_TAGS

# A page with no more text than this is returned whole.
TINY_PAGE_SIZE = 400
# A story is a page whose content is mostly paragraphs in one place. It has a clear edge, so doubtful blocks stay out.
STORY_PARAGRAPH_SHARE = 0.6
STORY_CUTOFF = 0.55
SURE_SCORE = 0.8
# Scores that a block still needs when its neighbours speak for it.
MIN_GAP_SCORE = 0.15
MIN_HEADING_SCORE = 0.1
MAX_GAP_LINK_SHARE = 0.5
# With less than this share of the page's running text, the choice is not trusted.
MIN_PROSE_SHARE = 0.25


@dataclass(frozen=True)
class Choice:
    blocks: list[Block]
    is_story: bool


def choose_blocks(survey: Survey, metadata: Metadata, model: Model) -> Choice:
    blocks = survey.blocks
    if survey.size.whole <= TINY_PAGE_SIZE:
        return Choice(blocks, is_story=False)
    scores = [model.probability(row) for row in feature_rows(survey, metadata)]
    is_story = _is_story(survey, scores)
    cutoff = STORY_CUTOFF if is_story else _best_cutoff(blocks, scores)
    kept = [score >= cutoff for score in scores]
    _restore_lost_prose(kept, survey.running_text.values)
    _close_gaps(kept, blocks, scores)
    _restore_code_and_tables(kept, survey)
    _restore_headings(kept, blocks, scores)
    _settle_headline(kept, survey, is_news=is_story and bool(metadata.published))
    return Choice(list(compress(blocks, kept)), is_story)


def _best_cutoff(blocks: list[Block], scores: list[float]) -> float:
    """The cutoff with the best expected F1. It falls as the model gets less sure, so something is always kept."""
    ranked = sorted(zip(scores, (block.size for block in blocks), strict=True), reverse=True)
    found = list(accumulate(score * size for score, size in ranked))
    taken = accumulate(size for _, size in ranked)
    expected = [hits / (size + found[-1]) for hits, size in zip(found, taken, strict=True)]
    return ranked[expected.index(max(expected))][0]


def _is_story(survey: Survey, scores: list[float]) -> bool:
    bodies: Counter[Box] = Counter()
    likely = 0
    for block, score, holder in zip(survey.blocks, scores, survey.holders, strict=True):
        if score >= STORY_CUTOFF:
            likely += block.size
            if block.box.node.tag == "pre":
                return False
        if score >= SURE_SCORE and block.box.node.tag in ("p", "div"):
            bodies[holder] += block.size - block.link_size
    return max(bodies.values(), default=0) > max(STORY_PARAGRAPH_SHARE * likely, TINY_PAGE_SIZE)


def _restore_lost_prose(kept: list[bool], running_text: Sequence[float]) -> None:
    if sum(size for size, keep in zip(running_text, kept, strict=True) if keep) < MIN_PROSE_SHARE * sum(running_text):
        kept[:] = [keep or size > 0 for size, keep in zip(running_text, kept, strict=True)]


def _close_gaps(kept: list[bool], blocks: list[Block], scores: list[float]) -> None:
    """Keep a paragraph that has kept siblings on both sides, and the rest of a list that is mostly kept."""
    families: dict[Box | None, list[int]] = {}
    for index, block in enumerate(blocks):
        box = block.box
        families.setdefault(box.parent if box.end - box.first == 1 else box, []).append(index)
    for family, members in families.items():
        chosen = [index for index in members if kept[index]]
        if not family or not chosen:
            continue
        is_list = family.node.tag in ("ul", "ol", "dl") and 2 * len(chosen) >= len(members)
        for index in members:
            block = blocks[index]
            is_text = block.link_size <= MAX_GAP_LINK_SHARE * block.size and block.box.node.tag != "div"
            if is_list or (chosen[0] < index < chosen[-1] and is_text and scores[index] >= MIN_GAP_SCORE):
                kept[index] = True


def _restore_code_and_tables(kept: list[bool], survey: Survey) -> None:
    counts = [0, *accumulate(kept)]
    for index, block in enumerate(survey.blocks):
        if block.is_code_or_table and not kept[index]:
            inside = 0 < counts[index] < counts[-1]
            holder = survey.holders[index]
            has_company = counts[holder.end] > counts[holder.first]
            if block.box.node.tag == "pre":
                kept[index] = inside or has_company
            else:
                kept[index] = has_company and (inside or block.link_size <= MAX_GAP_LINK_SHARE * block.size)


def _restore_headings(kept: list[bool], blocks: list[Block], scores: list[float]) -> None:
    for index in reversed(range(len(blocks) - 1)):
        if blocks[index].box.node.tag in HEADING_TAGS and kept[index + 1] and scores[index] >= MIN_HEADING_SCORE:
            kept[index] = True


def _settle_headline(kept: list[bool], survey: Survey, is_news: bool) -> None:
    """A dated story's headline is left to the title, which holds it, as its byline and date are left to theirs."""
    headline = survey.blocks[survey.headline]
    if is_news and headline.text in survey.page.title and headline.size < OPENING_LENGTH:
        kept[survey.headline] = False
    elif headline.box.node.tag == "h1" and not headline.link_size:
        kept[survey.headline] = True
