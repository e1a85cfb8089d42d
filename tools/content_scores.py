"""Mean F1 of extracted text, by each benchmark's own unit."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from statistics import fmean

from chromesearch.text.syntax import LINK
from tools.content_corpus import Saved

_CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uf900-\ufaff"
_WORD = re.compile(r"\w+")
CJK_OR_WORD = re.compile(rf"[{_CJK}]|[^\W{_CJK}]+")
# The token, how many make a unit, and whether case counts.
_UNITS = {"zyte": (_WORD, 4, True), "wcxb": (_WORD, 1, False), "cjk": (CJK_OR_WORD, 2, False)}

_TARGET = re.compile(r"\]\(\S*?\)")
_BETWEEN_WORDS = re.compile(r"<br>|^[ >]*(?:`{3,}\S*$|\d{1,3}[.)] )", re.MULTILINE)
_WITHIN_WORDS = re.compile(r"</?su[bp]>|\*\*|~~|\\(?=[\W_])|\b_+|_+\b")


def plain(markdown: str) -> str:
    """Without the pictures, addresses and marks that would add words or split them."""
    text = LINK.sub(lambda link: " " if link[0].startswith("!") else link[1], markdown)
    return _WITHIN_WORDS.sub("", _BETWEEN_WORDS.sub(" ", _TARGET.sub(" ", text)))


def runs_of(tokens: list[str] | tuple[str, ...], length: int) -> list[tuple[str, ...]]:
    return [tuple(tokens[start : start + length]) for start in range(len(tokens) - length + 1)]


def f1(text: str, page: Saved) -> float:
    token, length, keeps_case = _UNITS[page.set]
    found, wanted = (
        Counter(runs_of(token.findall(plain(one if keeps_case else one.lower())), length)) for one in (text, page.text)
    )
    return 2 * (found & wanted).total() / (found.total() + wanted.total() or 1)


def print_scores(texts: Mapping[Saved, str]) -> None:
    scores: defaultdict[tuple[str, str], list[float]] = defaultdict(list)
    for page, text in texts.items():
        score = f1(text, page)
        scores[page.set, ""].append(score)
        scores[page.set, page.type].append(score)
    for (name, kind), values in sorted(scores.items()):
        print(f"  {name:5}{kind:15}{len(values):4} pages  F1 {fmean(values):.3f}")
