"""Mends liteparse's words where PDFium knows better: spaces that are missing or false, and text that is dropped."""

from __future__ import annotations

import re
from bisect import bisect
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise

from chromesearch.pdf.characters import Characters
from chromesearch.pdf.geometry import Box
from chromesearch.pdf.layout import Layout, Region, place
from chromesearch.pdf.word_index import Words
from chromesearch.pdf.words import CJK, SPACE_GAP, Word, is_cjk

NARROW_SPACE = 0.19  # of the font's size

_COUNTED = re.compile(f"[0-9A-Za-z\u0400-\u04ff{CJK}]")


def close_letter_spacing(words: Sequence[Word], characters: Characters) -> None:
    """liteparse takes wide letter spacing for spaces. `words` are in its order."""
    runs = sorted(characters.runs, key=lambda run: run.top)
    for before, word in pairwise(words):
        joined = before.text + word.text
        is_doubtful = word.box.left - before.box.right < NARROW_SPACE * word.size or joined.isupper()
        if word.spaced and is_doubtful and joined in characters.text and _in_one_run(before, word, runs):
            word.spaced = f"{before.text} {word.text}" in characters.text and len(joined) > 3


def open_narrow_spaces(words: Words, characters: Characters) -> None:
    """Both libraries miss a narrow gap between words that were placed one by one."""
    for before, after in pairwise(characters.runs):
        height = max(before.height, after.height)
        if NARROW_SPACE * height < after.left - before.right < height and before.is_level_with(after):
            x = (before.right + after.left) / 2
            for word in words.across(x, after.centre_y):
                is_whole = before.width > word.size or after.width > word.size  # and not a spaced letter
                if is_whole and after.left - before.right > NARROW_SPACE * word.size and not is_cjk(word.text[0]):
                    left, *right = characters.split(word, x)
                    if right and right[0].box.left - left.box.right > SPACE_GAP * word.size:
                        right[0].spaced = True
                        words.replace(word, [left, *right])


def restore_dropped(
    words: Words,
    others: Sequence[Word],
    regions: Sequence[Region],
    characters: Characters,
    unclipped: Callable[[], Layout | None],
) -> None:
    """liteparse drops a run of text that another's box overlaps, as a tall symbol's does the line above.

    It is right to drop text that is clipped away, which only its `unclipped` layout tells apart.
    """
    found = Counter(_COUNTED.findall("".join(word.text for word in (*words.all, *others))))
    if not (missing := Counter(_COUNTED.findall(characters.text)) - found):
        return
    lost = [word for word in characters.upright_words() if missing.keys() & word.text and not _is_in(word, words)]
    if lost and (layout := unclipped()):
        with_clipped = Words(layout.words, characters)
        for word in lost:
            if not _is_in(word, with_clipped):
                place([word], regions)
                words.add(word)


def _in_one_run(before: Word, word: Word, runs: Sequence[Box]) -> bool:
    """`runs` are from the top down."""
    start, stop = (bisect(runs, y, key=lambda run: run.top) for y in (word.box.top - 1, word.box.centre_y + 1))
    left, right = before.box.centre_x, word.box.centre_x
    return any(run.left < left and right < run.right for run in runs[start:stop])


def _is_in(candidate: Word, words: Words) -> bool:
    box, size = candidate.box, candidate.size
    beside = words.inside(Box(float("-inf"), box.centre_y - 2 * size, float("inf"), box.centre_y + 2 * size))
    return any(
        word.box.shared_width(box) > min(box.width, word.box.width) / 2
        and (word.box.holds(box) if word.is_formula else abs(word.box.centre_y - box.centre_y) < 0.6 * size)
        for word in beside
    )
