"""Tells what kind of page this is, and so how far the model can be trusted on it."""

from __future__ import annotations

import re
from enum import Enum, auto

import numpy as np

from chromesearch.content.posts import MIN_POSTS_SHARE, Posts
from chromesearch.content.survey import Array, Survey

TINY_PAGE_SIZE = 400
MIN_STORY_SIZE = 250
# A story's likely content is mostly sure paragraphs in one box.
SURE_SCORE = 0.75
LIKELY_SCORE, DECLARED_LIKELY_SCORE = 0.3, 0.45
STORY_SHARE = 0.6
DECLARED_STORY_SHARE = 0.4
MIN_SHOP_PRICES = 3
MIN_NETWORKS = 2
DATELINE_REACH = 4

_TRACKER_ADDRESS = re.compile(r"/(?:issues|pulls?|merge_requests|ticket)/\d|/browse/[A-Z]+-\d|/show_bug\b")
# A publisher links to its accounts, and in China to its licence.
_NETWORK = re.compile(r"//(?:\w+\.)?(facebook|instagram|twitter|x|linkedin|youtube|tiktok|pinterest|weibo|vk)\.com/")
_LICENCE = re.compile(r"//(?:www\.)?(?:beian|miibeian)\.")


class Genre(Enum):
    STORY = auto()
    DISCUSSION = auto()
    PRODUCT = auto()
    SHOP = auto()  # a page of prices that is not about one product
    PUBLISHED = auto()  # any other page of the kinds of site that the model was trained on
    APPLICATION = auto()  # a tool, a report, an issue or a plain document


def find_genre(survey: Survey, scores: Array) -> Genre:
    metadata = survey.metadata
    if survey.size.whole <= TINY_PAGE_SIZE or _TRACKER_ADDRESS.search(survey.page.url):
        return Genre.APPLICATION
    if survey.is_discussion:
        return Genre.DISCUSSION
    kinds = metadata.kinds
    if "product" in kinds and not ("itemlist" in kinds or "collection" in kinds):
        return Genre.PRODUCT
    has_dateline = survey.dates.values[max(survey.headline - 1, 0) : survey.headline + DATELINE_REACH].any()
    is_dated = has_dateline or bool(metadata.published) or "newsarticle" in kinds
    is_story = is_dated and _is_story(survey, scores)
    if not (metadata.declares_article or metadata.published or _has_publisher(survey)):
        return Genre.STORY if is_story and not Posts(survey, scores).boxes else Genre.APPLICATION
    if is_story:  # a thread's long first post reads like one
        is_thread = not metadata.declares_article and Posts(survey, scores).share > MIN_POSTS_SHARE
        return Genre.DISCUSSION if is_thread else Genre.STORY
    return Genre.SHOP if survey.prices.whole >= MIN_SHOP_PRICES else Genre.PUBLISHED


def _has_publisher(survey: Survey) -> bool:
    addresses = " ".join([address for _, address in survey.page.links if ".com/" in address or "beian" in address])
    if survey.prices.whole >= MIN_SHOP_PRICES and any("privacy" in link.lower() for _, link in survey.page.links):
        return True
    return len(set(_NETWORK.findall(addresses))) >= MIN_NETWORKS or bool(_LICENCE.search(addresses))


def _is_story(survey: Survey, scores: Array) -> bool:
    """Less is asked of a page that declares itself an article, or gives its date."""
    if (survey.tags[scores >= SURE_SCORE] == "pre").any():
        return False
    declared = (survey.metadata.declares_article, bool(survey.metadata.published))
    likely = survey.size.values[scores >= (DECLARED_LIKELY_SCORE if any(declared) else LIKELY_SCORE)].sum()
    is_sure = (scores >= SURE_SCORE) & ((survey.tags == "p") | (survey.tags == "div"))
    bodies = np.bincount(survey.around[:, 0], (survey.size.values - survey.links.values) * is_sure)
    return bool(bodies.max() > max((DECLARED_STORY_SHARE if all(declared) else STORY_SHARE) * likely, MIN_STORY_SIZE))
