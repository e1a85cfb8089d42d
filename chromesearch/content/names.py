"""Matches an element's class names as whole words, so that `sticky` holds no `cky` and `research` no `search`."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache

CACHED_NAMES = 8192

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# Classes that give a state, a subject or a look (has-sidebar, tag-news, text-right), not the element's purpose.
_NOT_A_PURPOSE = re.compile(
    r"(?<!\S)(?:(?:has|no|with|without|is|tag|category|bg|border|items|justify|align|font|color)-"
    r"|text-(?!content|block|body)|(?:top|right|bottom)-\d|[^\s:\[]*[:\[])\S*"
)


@lru_cache(maxsize=CACHED_NAMES)
def name_words(names: str) -> frozenset[str]:
    """The words of each name, and each pair of them run together: `sideBar` gives side, bar and sidebar."""
    found: list[str] = []
    for name in _NOT_A_PURPOSE.sub("", names).split():
        words = [word.lower() for word in _WORD.findall(name)]
        found += words
        found += map(str.__add__, words, words[1:])
    return frozenset(found)


def named(words: str) -> Callable[[str], bool]:
    """A test for names that hold any of these words."""
    wanted = frozenset(words.split())
    return lambda names: bool(names) and not wanted.isdisjoint(name_words(names))
