"""Reads a snapshot, or plain HTML, as a person would see it."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from functools import cache

from lxml import etree
from lxml.cssselect import CSSSelector, LxmlHTMLTranslator
from lxml.html import HtmlElement, HTMLParser, document_fromstring

HIDDEN = "data-hidden"  # set by snapshot.js, on the outermost hidden element only

_BLOCKS = frozenset(
    "article blockquote br dd div dl dt h1 h2 h3 h4 h5 h6 li ol p pre section table td th tr ul".split()  # noqa: SIM905
)
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def parse_html(html: str) -> HtmlElement:
    parser = HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    try:
        page = document_fromstring(_UNPRINTABLE.sub(" ", html).encode(errors="replace"), parser=parser)
    except etree.ParserError:  # nothing has arrived yet
        return document_fromstring("<html></html>")
    etree.strip_elements(page, "script", "style", "svg", "noscript", "template", with_tail=False)
    for element in select(page, "head, [hidden], [style]"):
        if element.tag == "head" or "hidden" in element.attrib or _HIDING_STYLE.search(element.get("style", "")):
            element.set(HIDDEN, "")
    return page


def select(root: HtmlElement, selector: str) -> list[HtmlElement]:
    return list(_compiled(selector)(root))


def first(root: HtmlElement, *selectors: str) -> HtmlElement | None:
    """The first match of the first selector that has one."""
    return next((element for selector in selectors for element in select(root, selector)), None)


def has(root: HtmlElement, selector: str) -> bool:
    return bool(select(root, selector))


def is_within(element: HtmlElement, containers: Collection[HtmlElement]) -> bool:
    return element in containers or any(ancestor in containers for ancestor in element.iterancestors())


def shown(root: HtmlElement, selector: str, outside: str = f"[{HIDDEN}]") -> list[HtmlElement]:
    """The matches that are in nothing that matches `outside`, which has no combinators."""
    return [element for element in select(root, selector) if not _upwards(outside)(element)]


def lines_before(root: HtmlElement, mark: HtmlElement, skipped: Collection[HtmlElement] = ()) -> list[str]:
    return lines_of(root, {*skipped, *from_on(mark)})


def from_on(mark: HtmlElement) -> list[HtmlElement]:
    """The outermost elements that make up `mark` and all that follows it."""
    return [mark, *(later for one in (mark, *mark.iterancestors()) for later in one.itersiblings())]


def is_block(element: HtmlElement) -> bool:
    return element.tag in _BLOCKS and "data-inline" not in element.attrib


def text_of(element: HtmlElement | None, skipped: Collection[HtmlElement] = ()) -> str:
    return " ".join(lines_of(element, skipped)) if element is not None else ""


def lines_of(element: HtmlElement, skipped: Collection[HtmlElement] = ()) -> list[str]:
    """The text of each block under `element`, less what is hidden or skipped."""
    lines = "".join(_pieces(element, skipped)).split("\0")
    return [" ".join(line.split()) for line in lines if line.strip()]


def _pieces(root: HtmlElement, skipped: Collection[HtmlElement]) -> Iterator[str]:
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        is_left_out = element is not root and (HIDDEN in element.attrib or element in skipped)
        if is_block(element) and not is_left_out:
            yield "\0"
        if event == "end":
            yield (element.tail or "") if element is not root else ""
        elif is_left_out:
            walk.skip_subtree()
        else:
            yield element.text or ""


@cache
def _compiled(selector: str) -> CSSSelector:
    return CSSSelector(selector, translator="html")


@cache
def _upwards(selector: str) -> etree.XPath:
    return etree.XPath(LxmlHTMLTranslator().css_to_xpath(selector, prefix="ancestor-or-self::"))
