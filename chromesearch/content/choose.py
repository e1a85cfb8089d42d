"""Chooses a page's main content: the model finds its region, and all of that is kept but the furniture."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from chromesearch.content.blocks import Box
from chromesearch.content.flags import SLIDE
from chromesearch.content.furniture import DOUBTFUL_SCORE, find_furniture, find_promotions, find_signatures
from chromesearch.content.genre import MIN_STORY_SIZE, SURE_SCORE, Genre, find_genre
from chromesearch.content.posts import MIN_POSTS_SHARE, Posts
from chromesearch.content.records import card_titles, find_copies, in_chosen_cards
from chromesearch.content.signs import Sign
from chromesearch.content.survey import PROSE_SIZE, Array, Survey, Totals, box_numbers, numbered
from chromesearch.content.tree import Node

# A story has a clear edge, so doubts stay out.
STORY_CUTOFF = 0.7
# How far a block's score moves toward that of its counterparts in the other posts or cards of a list.
COUNTERPART_PULL = 0.75
# A box belongs to the region if this share of it is chosen, leaving its furniture aside.
REGION_SHARE = 0.7
# The main landmark is believed if it has this share of the likely content. Otherwise a box with nearly all serves.
MIN_LANDMARK_SHARE = 0.5
NEARLY_ALL = 0.9
# Such a box with less prose than this may only introduce an application, whose own text the model does not know.
MAX_INTRODUCTION_SIZE = 2500
# What a block must still score to be kept, when it is:
MIN_FRAGMENT_SCORE = 0.25  # a bare link or label in the region, or a paragraph in one of its last sections
MIN_CARD_SCORE = 0.1  # part of a chosen card
MIN_EDGE_SCORE = 0.4  # text beside the region's first or last block
MIN_MISNAMED_SCORE = 0.3  # prose in the region, in a box that is named like furniture
MIN_SAID_SCORE = 0.1  # the same in a post
MIN_HEADING_SCORE = 0.1  # the heading before a kept block
MAX_TEXT_LINK_SHARE = 0.5
PRICE_REACH = 8
# With less than this share of the page's running text, the model is not trusted.
MIN_KEPT_SHARE = 0.25
MIN_DECK_SHARE = 0.7

_TEXT_TAGS = ("p", "li", "dd", "dt", "blockquote", "summary", "td", "figcaption")


@dataclass(frozen=True)
class Choice:
    kept: list[bool]
    genre: Genre
    apart: list[Box]  # posts or slides


def choose_blocks(survey: Survey, scores: Array, results: Node | None = None) -> Choice:
    """`results` is a layer of search results that covers the page's usual text."""
    if results:
        around = {results, *results.walk()}
        return Choice([block.box.node in around for block in survey.blocks], Genre.APPLICATION, [])
    metadata = survey.metadata
    is_article = metadata.declares_article or bool(metadata.published)
    if metadata.declares_article and metadata.published and not survey.is_discussion:
        scores = _without_comments(survey, scores)
    genre = find_genre(survey, scores)
    if genre is not Genre.STORY:
        scores = _with_counterparts_together(survey, scores)
    draft = _Draft(survey, scores, genre)
    is_technical = _is_technical(survey)
    if genre is Genre.APPLICATION or (genre is Genre.PUBLISHED and is_technical):
        draft.keep_landmark()
    draft.restore_running_text()
    draft.keep_region()
    apart = draft.keep_slides() if genre in (Genre.APPLICATION, Genre.PUBLISHED) else []
    if not apart and genre in (Genre.DISCUSSION, Genre.APPLICATION, Genre.PUBLISHED):
        posts = Posts(survey, scores)
        if posts.boxes and (genre is not Genre.PUBLISHED or not is_article or posts.share > MIN_POSTS_SHARE):
            draft.keep_posts(posts)
            apart = posts.boxes
    if genre is Genre.STORY:
        draft.kept &= ~find_promotions(survey)
    else:
        draft.kept[card_titles(survey, draft.kept)] = True
    if genre in (Genre.PRODUCT, Genre.SHOP, Genre.PUBLISHED):
        draft.keep_cards()
        if not (is_technical or apart):
            draft.kept &= ~find_copies(survey, draft.kept)
    draft.restore_headings()
    draft.restore_price()
    draft.settle_headline(is_news=genre is Genre.STORY and is_article)
    return Choice(draft.kept.tolist(), genre, apart)


def _is_technical(survey: Survey) -> bool:
    return bool(survey.is_exact.any()) and not survey.metadata.published


def _without_comments(survey: Survey, scores: Array) -> Array:
    """Readers' comments are not the article, however long. Needs sure text outside them: names can mislead."""
    outside = np.where(survey.hint("comment") > 0, 0, scores)
    return outside if survey.prose.values[outside >= SURE_SCORE].sum() >= MIN_STORY_SIZE else scores


def _with_counterparts_together(survey: Survey, scores: Array) -> Array:
    """The fifth post of a thread is content if the first is, and so is the last card of a listing."""
    places = numbered(zip(survey.record_groups.tolist(), survey.kin.tolist(), strict=True))
    means = (np.bincount(places, scores) / np.bincount(places))[places]
    pulled: Array = scores + COUNTERPART_PULL * (survey.record_groups > 0) * (means - scores)
    return pulled


def _best_cutoff(survey: Survey, scores: Array) -> float:
    """The cutoff with the best expected F1. It falls as the model gets less sure, so something is always kept."""
    order = np.argsort(-scores)
    found = (scores * survey.size.values)[order].cumsum()
    return float(scores[order[(found / (survey.size.values[order].cumsum() + found[-1])).argmax()]])


def _repeats(headline: str, title: str) -> bool:
    return "".join(filter(str.isalnum, headline.casefold())) in "".join(filter(str.isalnum, title.casefold()))


class _Draft:
    """The blocks that reach the cutoff, and the rules that add to them."""

    def __init__(self, survey: Survey, scores: Array, genre: Genre) -> None:
        self._survey = survey
        self._scores = scores
        self._genre = genre
        self._is_text = survey.links.values <= MAX_TEXT_LINK_SHARE * survey.size.values
        self._furniture = find_furniture(survey, scores, genre)
        self.kept: Array = scores >= (STORY_CUTOFF if genre is Genre.STORY else _best_cutoff(survey, scores))
        if genre in (Genre.PRODUCT, Genre.DISCUSSION):  # the model is least sure here, and its cutoff lowest
            self.kept &= ~self._furniture
        elif genre is not Genre.SHOP:  # a shop's products often stand in boxes named like furniture
            self.kept &= ~self._furniture | (scores >= DOUBTFUL_SCORE)

    def keep_landmark(self) -> None:
        """All of the main landmark is the region, or else all of the smallest box around the likely content."""
        survey = self._survey
        likely = Totals(self._scores * survey.size.values)
        shares = survey.by_box(likely) / likely.whole
        landmarks = np.flatnonzero(survey.box_has(Sign.MAIN) & (shares >= MIN_LANDMARK_SHARE))
        around = np.flatnonzero((shares >= NEARLY_ALL) & survey.box_holds_headline)
        region = survey.inside(landmarks[:1] if len(landmarks) else around[-1:])
        is_introduction = survey.prose.values[region].sum() < MAX_INTRODUCTION_SIZE
        if self._genre is Genre.APPLICATION and is_introduction and not len(landmarks):
            region[survey.headline :] |= (self._is_text | survey.is_exact)[survey.headline :]
        self.kept |= region & ~self._furniture

    def restore_running_text(self) -> None:
        running = self._survey.running_text
        if self._survey.prose.values[self.kept].sum() < MIN_KEPT_SHARE * running.whole:
            self.kept |= (running.values > 0) & ~self._furniture

    def keep_region(self) -> None:
        """The region is each box that is mostly chosen, from its first chosen block to its last."""
        survey, scores = self._survey, self._scores
        chosen = survey.by_box(Totals(survey.size.values * self.kept))
        at_stake = survey.by_box(Totals(survey.size.values * (self.kept | ~self._furniture)))
        bodies = np.flatnonzero((chosen > 0) & (chosen >= REGION_SHARE * at_stake))
        within, done = np.zeros(len(scores), dtype=bool), 0
        for box in map(survey.boxes.__getitem__, bodies.tolist()):
            if box.first >= done:
                indexes = box.first + np.flatnonzero(self.kept[box.first : box.end])
                within[indexes[0] : indexes[-1]] = True
                done = box.end
        in_body, has_company = survey.inside(bodies), chosen[survey.around[:, 0]] > 0
        is_prose = self._is_text & (survey.prose.values > 0)
        is_written = is_prose | (self._is_text & np.isin(survey.tags, _TEXT_TAGS))
        in_note, in_section = (
            survey.inside(survey.box_has(sign) & ~survey.box_holds_headline) for sign in (Sign.NOTE, Sign.SECTION)
        )
        is_plausible = scores >= MIN_FRAGMENT_SCORE
        wanted = within & (is_written | survey.is_exact | is_plausible)
        wanted |= in_body & (in_note | (in_section & is_written & is_plausible & (survey.tags == "p")))
        wanted |= has_company & (
            (in_body & is_written & (scores >= MIN_EDGE_SCORE)) | (survey.is_exact & self._is_text)
        )
        self.kept |= wanted & ~self._furniture
        self.kept |= within & ((survey.is_exact & self._is_text) | (is_prose & (scores >= MIN_MISNAMED_SCORE)))

    def keep_slides(self) -> list[Box]:
        """Keeps and returns the slides, if they are most of the page and not a carousel on it."""
        survey = self._survey
        slides = [box for box in survey.boxes if box.node.flags & SLIDE]
        inside = survey.inside(box_numbers(slides))
        share = survey.size.values[inside].sum() / survey.size.whole
        if share < MIN_DECK_SHARE or len({box.first for box in slides}) < 2:
            return []
        self.kept |= inside
        return slides

    def keep_posts(self, posts: Posts) -> None:
        """However short a post is, its text stands where the others' does."""
        survey, kin = self._survey, self._survey.kin
        inside = survey.inside(box_numbers(posts.boxes))
        said = inside & ~find_signatures(survey, self._scores)
        is_plausible = said & (self._scores >= MIN_SAID_SCORE)
        is_sentence = self._is_text & (survey.prose.values > 0) & ~posts.is_credit
        is_usual = np.bincount(kin, self.kept & inside) > np.bincount(kin, inside) / 2
        # Whatever its boxes are called, a place that holds a sentence in one post holds what is said in all.
        is_body = np.bincount(kin, is_sentence & is_plausible) > 0
        unlinked = (survey.size.values - survey.links.values) * (said & ~self._furniture)
        is_body[np.bincount(kin, unlinked).argmax()] = True
        self.kept |= is_body[kin] & is_plausible | (is_body | is_usual)[kin] & said & ~self._furniture
        self.kept &= said | ~inside
        events = ~inside & ~self._furniture & (survey.dates.values > 0)  # "closed this on 3 May"
        events[: survey.headline] = events[posts.boxes[-1].end :] = False
        self.kept |= events
        self.kept[posts.credits()] = True

    def keep_cards(self) -> None:
        self.kept |= in_chosen_cards(self._survey, self.kept) & ~self._furniture & (self._scores > MIN_CARD_SCORE)

    def restore_headings(self) -> None:
        """Keep the heading, or the term, that introduces a kept block."""
        survey = self._survey
        opens_box = survey.box_firsts[survey.around[:, 0]] == np.arange(len(self.kept))
        is_plain = opens_box & self._is_text & ~self._furniture
        introduces = survey.is_heading & ((self._scores >= MIN_HEADING_SCORE) | is_plain)
        introduces |= (survey.tags == "dt") | (survey.tags == "summary")
        for index in np.flatnonzero(introduces[:-1] & ~self.kept[:-1])[::-1].tolist():
            self.kept[index] = self.kept[index + 1]

    def restore_price(self) -> None:
        """Keep the first price under the headline: it is short, and it is what a product's page is read for."""
        survey, start = self._survey, self._survey.headline + 1
        is_price = (survey.prices.values > 0) & self._is_text & (survey.size.values < PROSE_SIZE)
        self.kept[start + np.flatnonzero(is_price[start : start + PRICE_REACH])[:1]] = True

    def settle_headline(self, is_news: bool) -> None:
        """A news story's headline is left to the title, as its byline and date are left to their own fields."""
        index, page = self._survey.headline, self._survey.page
        headline = self._survey.blocks[index]
        if is_news:
            self.kept[index] &= not _repeats(headline.text, page.title)
        elif headline.box.node.tag == "h1":
            self.kept[index] |= self._is_text[index] or headline.target.partition("#")[0] == page.url
