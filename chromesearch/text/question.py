"""What a question asks for: its words, its symbols and the kind of its answer."""

from __future__ import annotations

import re
from itertools import pairwise

from chromesearch.text.languages import stop_words_in
from chromesearch.text.terms import UNSPACED, accented_words, stem

MOST_TERMS = 100
MOST_SYMBOLS = 10

_TOKEN = re.compile(rf"[^\s`\"“”„«»¿¡\u3000-\u303f\uff00-\uffef{UNSPACED}]+")
_IN_A_SENTENCE = re.compile(r"[(']?(.*?[\w+#])(?:\(\))?[)']?[?!.,;:]*")
_ONLY_A_WORD = re.compile(r"(?:[^\W_]|['’\u0900-\u0dff])+")
_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")
_CAMEL_CASE = re.compile(r"\b[A-Za-z]{2,40}?[A-Z][a-z][A-Za-z]{0,60}")

_NUMBER = re.compile(r"(?<![A-Za-z\d])\d")
_YEAR = re.compile(r"(?<!\d)(?:1\d|20)\d\d(?!\d)")
_NAME = re.compile(r"[a-z,] [A-Z][a-z]")
# How a question asks for each, and what an answer then holds.
_KINDS = (
    (
        r"\bhow (?:many|much|long|big|large|old|often|far|fast)\b|\b(?:size|number|percent)|多少|几|多[大长久高远]",
        _NUMBER,
    ),
    (r"\b(?:wie ?viel|combien|cu[aá]nt[oa]|quant[oaie]s?\b|сколько)|いくつ|いくら", _NUMBER),
    (r"^when (?:was|were|did|is)\b|\b(?:what|which) year|\bdate of|何时|什么时候|哪一?年|日期", _YEAR),
    (r"^(?:who|where)\b", _NAME),
)


class Question:
    def __init__(self, text: str, language: str) -> None:
        self.language = language
        self.stop_words = stop_words_in(language)
        asked = terms_in(text)
        self.symbols = list(dict.fromkeys(_symbols_in(text)))[:MOST_SYMBOLS]
        telling = [word for word in asked if word not in self.stop_words] or ([] if self.symbols else asked)
        self.words = dict(list({stem(word, language): word for word in telling}.items())[:MOST_TERMS])  # by stem
        self.pairs = [
            (stem(first, language), stem(second, language))
            for first, second in pairwise(asked[:MOST_TERMS])
            if first in telling or second in telling
        ]
        self.answer_shape = next((shape for cue, shape in _KINDS if re.search(cue, text, re.IGNORECASE)), None)

    @property
    def probes(self) -> list[str]:
        """What a text in lower case holds if it holds a term, for a search that does not split it into words."""
        probes = [word[: max(3, len(root.removesuffix("i")))] for root, word in self.words.items()]  # "studi", "study"
        return probes + [symbol.casefold() for symbol in self.symbols]


def terms_in(text: str) -> list[str]:
    """Its words, then the parts of those in camel case."""
    return accented_words(" ".join([text, *(_HUMP.sub(" ", name) for name in _CAMEL_CASE.findall(text))]))


def symbol_pattern(symbol: str) -> re.Pattern[str]:
    """It must stand alone, so that `->` is not found in `->>`, nor `work_mem` in `maintenance_work_mem`."""
    before, after = (
        r"[A-Za-z0-9_]" if re.match(r"\w", edge) else r"[-+<>=@#&|~!?%^]" for edge in (symbol[0], symbol[-1])
    )
    return re.compile(rf"(?<!{before}){re.escape(symbol)}(?!{after})", re.IGNORECASE)


def _symbols_in(text: str) -> list[str]:
    """What splitting into words would lose: `@>`, `C++`, `--no-cache`, `os.path.join`."""
    tokens, found = _TOKEN.findall(text), []
    for place, token in enumerate(tokens, 1):
        if bare := _IN_A_SENTENCE.fullmatch(token):
            found += [] if _ONLY_A_WORD.fullmatch(bare[1]) else [bare[1]]
        elif place < len(tokens) or len(tokens) == 1 or not token.endswith("?"):
            found.append(token.strip("'") or token)
        elif token != "?":  # the question's own mark may have stuck to it
            found += [token, token[:-1]]
    return found
