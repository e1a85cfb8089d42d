"""The names by which a URL's fragment can point into a text."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from urllib.parse import quote, unquote

from chromesearch.text.finding import pattern_for
from chromesearch.text.structure import Structure
from chromesearch.text.terms import words

_GITHUB_PREFIX = "user-content-"  # its script takes this off
_NUMBERED_BY_A_TOOL = re.compile(r"(?:index-|id[mp-]?|fnref:?)[\d.]+|cite_ref.*|mw[\w-]{2,4}")
_QUOTED_TEXT = re.compile(r":~:text=(?:[^,&]*-,)?([^,&]+)")
_NOT_IN_A_SLUG = re.compile(r"[^\w\- ]")


class Anchors:
    """`named` are a page's own, by offset. A text that can have none, such as a Markdown file, has its headings'."""

    def __init__(self, structure: Structure, named: Mapping[str, int] | None) -> None:
        self._structure = structure
        self._named = self._slugs if named is None else named

    def exact(self, fragment: str) -> int | None:
        """As a browser would find it."""
        name = unquote(fragment.partition(":~:")[0])
        spellings = (fragment, name, _GITHUB_PREFIX + name)
        found = next((self._named[one] for one in spellings if one in self._named), None)
        if quoted := _QUOTED_TEXT.search(fragment):
            text, pattern = self._structure.masked, pattern_for(unquote(quoted[1]), self._structure.is_markdown)
            if match := pattern.search(text):
                return text.rfind("\n", max(0, match.start() - 1000), match.start()) + 1 or match.start()
        return 0 if found is None and name.lower() in ("", "top") and not quoted else found

    def alike(self, fragment: str) -> int | None:
        """The anchor or the title that has the same words."""
        wanted = words(unquote(fragment))
        titles = ((title.text, max(0, title.start)) for title in self._structure.titles)
        return next((at for name, at in (*self._named.items(), *titles) if wanted and words(name) == wanted), None)

    def nearest(self, offset: int) -> str | None:
        """The fragment to cite for `offset`: one in its own section, or else that of a title above it."""
        section = self._structure.section_at(offset)
        if section.page:
            return f"page={section.page}"
        for start, stop in ((section.start, offset), *((title.start, title.body - 1) for title in section.path[::-1])):
            row = bisect_right(self._citable, stop, key=lambda anchor: anchor[0]) - 1
            if row >= 0 and self._citable[row][0] >= start:
                return quote(self._citable[row][1].removeprefix(_GITHUB_PREFIX), safe="!$&'*+,;=:@/?")
        return None

    @cached_property
    def _citable(self) -> list[tuple[int, str]]:
        best = {at: name for name, at in reversed(list(self._named.items())) if not _NUMBERED_BY_A_TOOL.fullmatch(name)}
        return sorted(best.items())

    @cached_property
    def _slugs(self) -> dict[str, int]:
        """As GitHub makes them."""
        slugs, seen = {}, Counter[str]()
        for title in self._structure.titles:
            slug = _NOT_IN_A_SLUG.sub("", title.text.lower()).replace(" ", "-")
            slugs[f"{slug}-{seen[slug]}" if seen[slug] else slug] = max(0, title.start)
            seen[slug] += 1
        return slugs
