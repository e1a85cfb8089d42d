"""Gives a page's words their links and strikes, and adds what was typed into its forms."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from chromesearch.pdf.annotations import TICKED, UNTICKED, Annotations
from chromesearch.pdf.geometry import Box
from chromesearch.pdf.layout import Region, place
from chromesearch.pdf.word_index import Words
from chromesearch.pdf.words import Word, box_of, lines_of

STRIKE_BAND = (0.4, 0.68)  # of a word's height, from its top: clear of underlines and overlines
WIDEST_WORD = 100  # points
FIELD_SIZE = 10


def add_marks(words: Words, annotations: Annotations, rules: Iterable[Box], regions: Sequence[Region]) -> None:
    for box, address in annotations.links:
        for word in words.cut_out(box):
            word.link = address
    for box in annotations.strikes:
        for word in words.cut_out(box):
            word.struck = True
    for rule in rules:
        _underscore(words, rule)
        _strike(words, rule)
    for box, value in annotations.fields:
        shown = words.inside(box)
        # A box's tick is a letter of a symbol font, and a list shows the choices that were not made too.
        if value in (TICKED, UNTICKED) or _letters(shown) != "".join(value.split()):
            words.remove(word for word in shown if value in (TICKED, UNTICKED) or word.text in value)
            _add(words, box, value, regions)
    for box, note in annotations.notes:
        _add(words, box, note, regions)


def _underscore(words: Words, rule: Box) -> None:
    """A dash at the foot of the gap between two words, which they nearly touch, joins them into one name."""
    if rule.width > FIELD_SIZE:
        return
    near = words.inside(Box(rule.left - WIDEST_WORD, rule.top - FIELD_SIZE, rule.right + WIDEST_WORD, rule.top))
    level = [word for word in near if word.box.top + 0.7 * word.box.height < rule.top < word.box.bottom + 1]
    before = [word for word in level if 0 <= rule.left - word.box.right < word.size / 6]
    after = [word for word in level if -0.1 <= word.box.left - rule.right < word.size / 6]
    if before and after:
        before[0].text += "_"
        before[0].box = before[0].box._replace(right=rule.right)
        after[0].spaced = False


def _strike(words: Words, rule: Box) -> None:
    """A strike runs through the middle of words and ends with them, unlike a chart's grid line."""
    highest, lowest = STRIKE_BAND
    reach = Box(rule.left, rule.top - FIELD_SIZE, rule.right, rule.top + FIELD_SIZE)
    crossed = [
        word
        for word in words.inside(reach._replace(left=rule.left - WIDEST_WORD, right=rule.right + WIDEST_WORD))
        if highest * word.box.height <= rule.top - word.box.top <= lowest * word.box.height
        and word.box.shared_width(rule) > word.size / 3
        and not word.is_formula
    ]
    if not crossed:
        return
    span, size = box_of(crossed), crossed[0].size
    if span.left - size < rule.left and rule.right < span.right + size:
        middle = span._replace(left=rule.left, right=rule.right, top=rule.top - size / 3, bottom=rule.top + size / 3)
        for word in words.cut_out(middle, slack=0.3):
            word.struck = word.box.shared_width(rule) > word.box.width * 0.7


def _add(words: Words, box: Box, text: str, regions: Sequence[Region]) -> None:
    """On the line of the label beside it, if there is one."""
    first_line = box._replace(bottom=min(box.bottom, box.top + 2 * FIELD_SIZE))
    beside = words.inside(first_line._replace(left=float("-inf"), right=float("inf")))
    if label := min(beside, key=lambda word: word.box.distance_to(box), default=None):
        placed = box._replace(top=label.box.top, bottom=label.box.bottom)
        words.add(replace(label, text=text, box=placed, bold=False, spaced=True, link=None, struck=False))
    else:
        word = Word(text, box._replace(bottom=box.top + FIELD_SIZE), FIELD_SIZE, spaced=True)
        place([word], regions)
        words.add(word)


def _letters(words: Iterable[Word]) -> str:
    return "".join("".join(line.text.split()) for line in lines_of(words))
