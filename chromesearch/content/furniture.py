"""Finds what is positively not content. That takes two signs: the model's doubt, and a name, a heading or wording."""

from __future__ import annotations

import re

import numpy as np

from chromesearch.content.flags import FIXED
from chromesearch.content.genre import Genre
from chromesearch.content.signs import Sign, signs_of
from chromesearch.content.survey import PROSE_SIZE, Array, Survey, Totals
from chromesearch.content.vocabulary import is_command

# The model doubts what it scores under this. A box with most of the page's text is never furniture.
DOUBTFUL_SCORE = 0.35
MAX_SIGNATURE_SCORE = 0.8
MAX_BOX_SHARE = 0.7
MAX_NOTICE_SIZE = 300
MIN_MENU_LINK_SHARE = 0.3
MIN_PROMOTION_LINK_SHARE = 0.6

_NOTICE = re.compile(
    r"©|\(c\) \d{4}|\ball rights reserved|^\W*(?:copyright\b|powered by|made with|built with|generated (?:by|using))"
    r"|^(?:advertisement|sponsored|anzeige|publicité|广告|広告|loading)\W*$|^skip to|版权所有"
    r"|was this (?:\w+ )?helpful"
)
_APPEAL = re.compile(
    r"^\W*(?:read (?:more|also|next)|also read|related|see also|more|watch|sign up|subscribe|follow|click here)\b"
    r"|\b(?:our|the) (?:\w+ ){0,2}newsletters?\b|\bfollow (?:us|him|her|\S+ on)\b|责任编辑|免责声明|扫码|转载"
)
_DIGIT = re.compile(r"\d")


def find_furniture(survey: Survey, scores: Array, genre: Genre) -> Array:
    """For each block, whether it is furniture."""
    is_published = genre is not Genre.APPLICATION
    signs = Sign.NAVIGATION | Sign.FURNITURE | Sign.FOOTER | Sign.ASIDE
    if is_published:
        signs |= Sign.TRIMMING | Sign.FORM | (Sign.PROFILE if genre is Genre.DISCUSSION else Sign.COMMENTS)
    floats = np.array([box.node.flags & FIXED for box in survey.boxes]) > 0
    is_site_header = (survey.box_has(Sign.HEADER) | floats) & (survey.box_ends <= survey.headline)
    boxes = (survey.box_has(signs) | is_site_header) & (_box_means(survey, scores) < DOUBTFUL_SCORE)
    boxes &= survey.box_sizes < MAX_BOX_SHARE * survey.size.whole
    boxes &= ~(survey.box_holds_headline | survey.box_has(Sign.NOTE))
    doubted = scores < DOUBTFUL_SCORE
    furniture = survey.inside(boxes if is_published else boxes & _is_shaped_like_furniture(survey))
    if is_published:
        furniture |= survey.in_aside_section & doubted
    if survey.is_discussion:
        furniture |= find_signatures(survey, scores)
    for index in np.flatnonzero(~furniture & doubted & (survey.size.values < MAX_NOTICE_SIZE)).tolist():
        block = survey.blocks[index]
        text = block.text.lower()
        is_control = block.size < PROSE_SIZE and block.link_size + block.buttons >= block.size / 2
        furniture[index] = not block.is_code_or_table and bool(
            _NOTICE.search(text)
            or (is_control and is_command(text))
            or (is_published and (signs_of("", "", block.names) & signs or _APPEAL.search(text)))
        )
    return furniture


def find_signatures(survey: Survey, scores: Array) -> Array:
    return survey.inside(survey.box_has(Sign.SIGNATURE) & (_box_means(survey, scores) < MAX_SIGNATURE_SCORE))


def find_promotions(survey: Survey) -> Array:
    """The links to other stories that are set among a story's paragraphs: "Read more: ...", or in capitals."""
    promotions: Array = (survey.links.values > MIN_PROMOTION_LINK_SHARE * survey.size.values) & (survey.tags == "p")
    for index in np.flatnonzero(promotions).tolist():
        text = survey.blocks[index].text
        promotions[index] = text.isupper() or bool(_APPEAL.search(text.lower()))
    return promotions


def _box_means(survey: Survey, scores: Array) -> Array:
    means: Array = survey.by_box(Totals(scores * survey.size.values)) / survey.box_sizes
    return means


def _is_shaped_like_furniture(survey: Survey) -> Array:
    """The model's doubt means little in an application, so a box must also look like furniture."""
    controls = Totals([block.link_size + block.buttons for block in survey.blocks])
    figures = Totals([block.size < MAX_NOTICE_SIZE and bool(_DIGIT.search(block.text)) for block in survey.blocks])
    is_menu = (survey.by_box(controls) >= MIN_MENU_LINK_SHARE * survey.box_sizes) & (
        survey.by_box(Totals(survey.is_exact * survey.size.values * (survey.size.values > MAX_NOTICE_SIZE))) == 0
    )
    is_label = (survey.box_sizes < MAX_NOTICE_SIZE) & (survey.by_box(survey.prose) + survey.by_box(figures) == 0)
    is_foot = survey.box_has(Sign.FOOTER) & (survey.record_groups[survey.box_firsts] == 0)
    is_bar = survey.box_has(Sign.NAVIGATION) & (survey.box_sizes < MAX_NOTICE_SIZE)
    shaped: Array = is_menu | is_label | is_foot | is_bar
    return shaped
