"""Reads an article's byline and date from the lines around its headline, with newspaper4k's extractors."""

from __future__ import annotations

import re
import warnings
from collections.abc import Sequence
from functools import cache
from typing import Any

from chromesearch.content.blocks import Block
from chromesearch.content.metadata import iso_date
from chromesearch.content.tree import Node, one_line

# Credits sit close to the headline; names and dates further off belong to comments and teasers.
BLOCKS_BEFORE_HEADLINE, BLOCKS_AFTER_HEADLINE = 3, 8
MAX_CREDIT_SIZE = 160

_AUTHOR_NAMES = re.compile(r"author|byline", re.IGNORECASE)
_BYLINE = re.compile(r"(?:[Ww]ritten by|[Pp]osted by|B[Yy]):? [A-Z]")
_CJK_BYLINE = re.compile(r"(?:作者|记者|記者|著者|撰文)\s*[:：/]\s*([^\s|｜:：]{2,12})(?!\S)")
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
_WRITTEN_DATE = re.compile(rf"\b(?:{_MONTH} \d\d?(?:st|nd|rd|th)?|\d\d? {_MONTH}),? (?:19|20)\d\d\b", re.IGNORECASE)


def credit_lines(blocks: Sequence[Block], headline: int) -> list[Block]:
    nearby = [*blocks[headline + 1 : headline + 1 + BLOCKS_AFTER_HEADLINE]]
    nearby += blocks[max(headline - BLOCKS_BEFORE_HEADLINE, 0) : headline]
    return [block for block in nearby if block.size <= MAX_CREDIT_SIZE]


def find_byline(lines: Sequence[Block]) -> str | None:
    for line in lines:
        if found := _CJK_BYLINE.search(line.text):  # newspaper4k wants two words to a name
            return one_line(found[1])
        marked = [node.text() for node in _elements(line) if _names_author(node)]
        whole = _BYLINE.match(line.text) or _names_author(line.box.node)
        if texts := marked or [line.text] * bool(whole):
            extractor, _, configuration = load_extractors()
            if authors := extractor(configuration).parse(
                _small_tree("span", [{"class": "byline"}] * len(texts), texts)
            ):
                return ", ".join(authors)
    return None


def find_date(lines: Sequence[Block], url: str) -> str | None:
    """Only whole dates go to newspaper4k, which would fill in a missing part from today's date."""
    for line in lines:
        stamps = [node.attributes.get("datetime", "") for node in (line.box.node, *_elements(line))]
        if date := next(filter(None, map(iso_date, [*stamps, line.text])), None):
            return date
        if written := _WRITTEN_DATE.search(line.text):
            _, extractor, configuration = load_extractors()
            if moment := extractor(configuration).parse("", _small_tree("time", [{"datetime": written[0]}], [""])):
                return str(moment.date().isoformat())
    return iso_date(url)


@cache
def load_extractors() -> tuple[Any, Any, Any]:
    """Imported on first need: newspaper4k takes half a second, and most pages declare their credits."""
    warnings.filterwarnings("ignore", "nltk is not installed")  # only its summaries need that
    from newspaper.configuration import Configuration
    from newspaper.extractors.authors_extractor import AuthorsExtractor
    from newspaper.extractors.pubdate_extractor import PubdateExtractor

    return AuthorsExtractor, PubdateExtractor, Configuration()


def _elements(line: Block) -> list[Node]:
    children = line.box.node.children[line.children.start : line.children.stop]
    return [node for child in children if not isinstance(child, str) for node in child.walk()]


def _names_author(node: Node) -> bool:
    return bool(_AUTHOR_NAMES.search(f"{node.names} {node.attributes.get('rel', '')}"))


def _small_tree(tag: str, attributes: list[dict[str, str]], texts: list[str]) -> object:
    from lxml import etree, html

    root = html.Element("html")
    for names, text in zip(attributes, texts, strict=True):
        etree.SubElement(root, tag, names).text = one_line(text)
    return root
