"""Removes what is never content: consent notices, dialogs, navigation, controls and unseen text."""

from __future__ import annotations

import re
from collections.abc import Callable

from chromesearch.content.tree import FIXED, HEADING_TAGS, TRANSPARENT, Node

# With less than this left beside it, a dialog, a menu or a faded layer is the page.
MIN_REMAINING_SIZE = 80
# Pages that fade in as a whole hold most of their text in transparent layers.
FADED_PAGE_SHARE = 0.5
# An unclosed tag can put a whole article inside the navigation.
MAX_NAVIGATION_PROSE_SHARE = 0.5
MAX_CONSENT_NOTICE_SIZE = 3000
MAX_CONTROL_SIZE = 40
SENTENCE_PARTS = 9

_LABEL_TAGS = HEADING_TAGS | {"th", "dt", "summary"}
_CONSENT_NAMES = re.compile(
    r"cookie[-_ ]?(?:banner|bar|consent|notice|law|popup|modal|dialog|message|warning|notif|alert|wall)"
    r"|consent[-_ ]?(?:banner|bar|manager|popup|modal|dialog|wall|overlay)"
    r"|onetrust|cookiebot|didomi|usercentrics|truste[-_]|qc-cmp|cmplz|cky-|osano|iubenda-cs|sp_message",
    re.IGNORECASE,
)
_CONSENT_WORDS = re.compile(r"cookie|consent|gdpr|datenschutz|クッキー|쿠키", re.IGNORECASE)
_SCREEN_READER_NAMES = re.compile(
    r"(?:^|\s)(?:sr-only|visually-?hidden|screen-reader-text|skip-link|mw-editsection)(?:\s|$)"
)
_COPY_NAMES = re.compile(r"copy[-_]?(?:btn|button|code|to)|clipboard", re.IGNORECASE)


def remove_unseen(root: Node) -> None:
    """Remove transparent text, unless it is most of the page and so waits to fade in."""
    layers = _find(root, lambda node: bool(node.flags & TRANSPARENT))
    if sum(layer.size for layer in layers) <= FADED_PAGE_SHARE * root.size:
        _remove(layers)


def remove_clutter(root: Node) -> None:
    prose = root.size - root.link_size
    found = _find(root, lambda node: _is_consent_notice(node) or _is_control(node) or _is_aside(node, prose))
    remaining = root.size - sum(node.size for node in found)
    if remaining < MIN_REMAINING_SIZE:
        # A page may be little more than a dialog, or nothing but links.
        found = [node for node in found if remaining and (_is_consent_notice(node) or not _is_dialog(node))]
    _remove(found)


def _find(node: Node, wanted: Callable[[Node], bool]) -> list[Node]:
    found: list[Node] = []
    pending = [node]
    while pending:
        for child in pending.pop().children:
            if not isinstance(child, str) and child.size:
                (found if wanted(child) else pending).append(child)
    return found


def _remove(nodes: list[Node]) -> None:
    for node in nodes:
        above = node.parent
        while above:
            above.size -= node.size
            above.link_size -= node.link_size
            above = above.parent
        node.children = []
        node.size = node.link_size = 0


def _is_dialog(node: Node) -> bool:
    return node.tag == "dialog" or node.attributes.get("role") in ("dialog", "alertdialog")


def _is_consent_notice(node: Node) -> bool:
    floats = node.flags & FIXED or _is_dialog(node)
    if not floats and (node.tag not in ("div", "section", "aside") or not _CONSENT_NAMES.search(node.names)):
        return False
    if any(inner.tag in ("main", "article", "h1", "pre") for inner in node.walk()) and not _is_dialog(node):
        return False
    if not floats:
        return node.size < MAX_CONSENT_NOTICE_SIZE or any(inner.tag == "button" for inner in node.walk())
    if _CONSENT_NAMES.search(node.names) or _CONSENT_WORDS.search(node.names):
        return True
    return (node.size < MAX_CONSENT_NOTICE_SIZE or _is_dialog(node)) and bool(_CONSENT_WORDS.search(node.text()))


def _is_control(node: Node) -> bool:
    if node.size > MAX_CONTROL_SIZE:
        return False
    if node.tag == "button" and not _carries_content(node):
        return True
    if not node.names or node.tag in ("pre", "code") or node.tag in HEADING_TAGS:
        return False
    if _COPY_NAMES.search(node.names):
        return not any(inner.tag in ("pre", "code") for inner in node.walk())
    return bool(_SCREEN_READER_NAMES.search(node.names))


def _carries_content(button: Node) -> bool:
    """A button may be a section's title, a column's heading or part of a sentence."""
    if (
        "aria-expanded" in button.attributes
        or button.attributes.get("role") == "tab"
        or button.text().strip().endswith("?")
    ):
        return True
    parent = button.parent or button
    if any(isinstance(child, str) and child.strip() for child in parent.children[:SENTENCE_PARTS]):
        return True
    return any(node and node.tag in _LABEL_TAGS for node in (parent, parent.parent, *button.walk()))


def _is_aside(node: Node, page_prose: int) -> bool:
    if _is_dialog(node):
        return not any(inner.tag in ("main", "article") for inner in node.walk())
    if node.tag == "nav" or node.attributes.get("role") in ("navigation", "menu", "menubar", "search", "tooltip"):
        return node.size - node.link_size <= max(MAX_NAVIGATION_PROSE_SHARE * page_prose, MIN_REMAINING_SIZE)
    return False
