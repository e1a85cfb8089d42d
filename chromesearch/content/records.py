"""Rules for a page's repeated boxes: the cards of a listing, and the copies that carousels and layouts make."""

from __future__ import annotations

import numpy as np

from chromesearch.content.blocks import Box
from chromesearch.content.survey import Array, Survey, Totals, box_numbers

MIN_CHOSEN_SHARE = 0.5
# A text is a mere copy if it is this long anywhere on the page, or if it comes twice in one small card.
MIN_COPY_SIZE = 100
MIN_CARD_COPY_SIZE = 12
MAX_CARD_BLOCKS = 20


def in_chosen_cards(survey: Survey, kept: Array) -> Array:
    """The blocks of each card that is mostly kept, and of every card in a list whose cards mostly are."""
    is_chosen = survey.by_box(Totals(survey.size.values * kept)) >= MIN_CHOSEN_SHARE * survey.box_sizes
    cards = np.zeros_like(is_chosen)
    for numbers in map(box_numbers, survey.records[1:]):
        cards[numbers] = is_chosen[numbers] | (is_chosen[numbers].sum() > MIN_CHOSEN_SHARE * len(numbers))
    return survey.inside(cards)


def card_titles(survey: Survey, kept: Array) -> Array:
    """The linked heading that opens each card of which something is kept: a price is no use without its name."""
    cards = box_numbers([card for group in survey.records for card in group])
    firsts = survey.box_firsts[cards[survey.by_box(Totals(kept))[cards] > 0]]
    candidates = np.flatnonzero(kept | (survey.is_heading & (survey.links.values > 0)))
    titles: Array = candidates[np.searchsorted(candidates, firsts)]
    return titles


def find_copies(survey: Survey, kept: Array) -> Array:
    """The kept blocks that only say again what a kept block has said."""
    copies = np.zeros_like(kept)
    texts = [block.text for block in survey.blocks]
    owners: list[Box | None] = [None] * len(texts)
    seen: set[object] = set()
    cards = (card for group in survey.records for card in group if card.end - card.first <= MAX_CARD_BLOCKS)
    for card in sorted(cards, key=lambda box: box.number):
        owners[card.first : card.end] = [card] * (card.end - card.first)
        if kept[card.first : card.end].any():
            key = (card.parent, *texts[card.first : card.end])
            copies[card.first : card.end] |= key in seen
            seen.add(key)
    for index in np.flatnonzero(kept & (survey.size.values >= MIN_CARD_COPY_SIZE)).tolist():
        owner = owners[index]
        if owner or survey.blocks[index].size >= MIN_COPY_SIZE:
            copies[index] |= (owner, texts[index]) in seen
            seen.add((owner, texts[index]))
    return copies
