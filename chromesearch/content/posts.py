"""Finds the posts of a discussion, and in each its author, date and score."""

from __future__ import annotations

import re
from collections.abc import Callable

import numpy as np

from chromesearch.content.blocks import Block, Box
from chromesearch.content.names import named
from chromesearch.content.signs import Sign
from chromesearch.content.survey import Array, Survey, Totals
from chromesearch.content.vocabulary import DATE

MAX_CREDIT_SIZE = 120
# With less of the likely content than this, posts are only remarks on the page.
MIN_POSTS_SHARE = 0.6
# Of the boxes that are styled alike, this share must have a credit and something more for them to be posts.
MIN_CREDITED_SHARE = 0.6

_is_post_name = named("post comment message answer question reply timelineitem")
_is_author_name = named("author username user byline poster nickname creator hnuser commenter")
_is_score_name = named("vote votes votecount upvote upvotes score points accepted")
_PROFILE_ADDRESS = re.compile(r"/(?:u|users?|members?|profiles?|people|author)(?:[/?]|\.php)|/@|\buid[=-]")
_SCORE = re.compile(r"[-+−]?\d[\d,.]*[kK]?(?: (?:votes?|points?|upvotes?))?|accepted.*", re.IGNORECASE)
_ABOUT_THE_AUTHOR = re.compile(r"join|since|regist|last (?:seen|active)|注册|登录", re.IGNORECASE)
_ACT = re.compile(r"\b(?:commented|wrote|says|said|replied|answered|asked|posted)\b", re.IGNORECASE)


class Posts:
    """`boxes` is empty unless the page has posts that hold some of its likely content."""

    def __init__(self, survey: Survey, scores: Array) -> None:
        self._survey = survey
        self._authors = self._marks(_names_author)
        in_profile = survey.inside(survey.box_has(Sign.PROFILE) & ~survey.box_holds_headline)
        self._dates = Totals(self._marks(_gives_date).values * ~in_profile)
        self.is_credit: Array = (self._authors.values + self._dates.values) > 0
        likely = Totals(scores * survey.size.values)
        self.boxes = self._find_boxes(likely)
        self.share = sum(map(likely.of, _outermost(self.boxes))) / likely.whole

    def credits(self) -> list[int]:
        """The blocks with each post's author, date and score."""
        found = []
        blocks = self._survey.blocks
        for box in self.boxes:
            indexes = range(box.first, box.end)
            for marks in (self._authors.values, self._dates.values):
                found += [index for index in indexes if marks[index]][:1]
            found += [index for index in indexes if _gives_score(blocks[index])][:2]
        return found

    def _marks(self, test: Callable[[Block], bool]) -> Totals:
        return Totals([block.size <= MAX_CREDIT_SIZE and test(block) for block in self._survey.blocks])

    def _find_boxes(self, likely: Totals) -> list[Box]:
        survey = self._survey
        authors, dates = survey.by_box(self._authors), survey.by_box(self._dates)
        counts = survey.box_ends - survey.box_firsts
        credits = survey.by_box(Totals(self.is_credit))
        is_credited = ((authors > 0) | ((dates > 0) & survey.is_discussion)) & (counts > credits)
        alike: dict[str, list[Box]] = {}
        for box in survey.boxes:
            if box.end - box.first > 1 and (survey.is_discussion or _is_post_name(box.node.names)):
                alike.setdefault(survey.styles[box], []).append(box)
        best: list[Box] = []
        most = 0.0
        for group in alike.values():
            posts = [box for box in group if is_credited[box.number]]
            if len(posts) < max(2, MIN_CREDITED_SHARE * len(group)):
                continue
            outermost = _outermost(posts)
            # Many posts beat the few boxes that wrap them, and one with an author beats its own body.
            worth = sum(map(likely.of, outermost)) * np.log1p(len(posts)) ** 0.25
            worth *= 1 + sum(authors[box.number] > 0 for box in posts) / len(posts)
            if worth > most and (len(outermost) > 1 or _is_post_name(posts[0].node.names)):
                best, most = posts, worth
        first = best[0].first if best else 0
        openers = (box for box in survey.boxes if box.end <= first and box.first > survey.headline)
        return [box for box in openers if is_credited[box.number] and _is_post_name(box.node.names)][:1] + best


def _outermost(boxes: list[Box]) -> list[Box]:
    kept: list[Box] = []
    for box in boxes:
        if not kept or box.first >= kept[-1].end:
            kept.append(box)
    return kept


def _own_names(block: Block) -> str:
    """With the names of the wrappers that hold nothing else."""
    names = block.names
    box: Box | None = block.box
    while box and (box is block.box or box.end - box.first == 1):
        names += " " + box.node.names
        box = box.parent
    return names


def _names_author(block: Block) -> bool:
    if len(block.text) < 2:  # an initial in place of a portrait
        return False
    if block.link_size and (_PROFILE_ADDRESS.search(block.target) or _ACT.search(block.text)):
        return True
    return _is_author_name(_own_names(block))


def _gives_date(block: Block) -> bool:
    return bool(block.has_time or DATE.search(block.text)) and not _ABOUT_THE_AUTHOR.search(block.text)


def _gives_score(block: Block) -> bool:
    return bool(_SCORE.fullmatch(block.text)) and _is_score_name(_own_names(block))
