"""Removes what is never content: consent notices, dialogs, navigation, commands and unseen text."""

from __future__ import annotations

import re
from collections.abc import Callable
from urllib.parse import unquote_plus

from chromesearch.content.flags import FIXED, TRANSPARENT
from chromesearch.content.names import named
from chromesearch.content.tree import HEADING_TAGS, Node, Page
from chromesearch.content.vocabulary import SEARCH_QUERY, is_command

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
_MENU_ROLES = ("navigation", "menu", "menubar", "search", "tooltip", "toolbar")
_is_consent_name = named(
    "cookiebanner cookiebar cookieconsent cookienotice cookielaw cookiepopup cookiemodal cookiedialog cookiemessage "
    "cookiewarning cookienotification cookiealert cookiewall cookiesbanner consentbanner consentbar consentmanager "
    "consentpopup consentmodal consentdialog consentwall consentoverlay "
    "onetrust cookiebot didomi usercentrics truste qccmp cmplz cky osano iubendacs spmessage"
)
_is_cookie_name = named("cookie cookies consent gdpr")
_CONSENT_WORDS = re.compile(r"\b(?:cookie|consent\b|gdpr|datenschutz|privacy)|クッキー|쿠키", re.IGNORECASE)
_SCREEN_READER_CLASS = re.compile(
    r"(?:^|\s)(?:(?:\w+-)?(?<!not-)sr-only|visually-?hidden|screen-reader-text|skip-link|mw-editsection)(?:\s|$)"
)
_is_button_name = named("btn button copy clipboard")


def remove_unseen(root: Node) -> None:
    """Remove transparent text, unless it is most of the page and so waits to fade in."""
    layers = _find(root, lambda node: bool(node.flags & TRANSPARENT))
    if sum(layer.size for layer in layers) <= FADED_PAGE_SHARE * root.size:
        _remove(layers)


def remove_clutter(page: Page) -> Node | None:
    """Returns the dialog or search box that shows what the page's address searches for, which stays."""
    root = page.root
    prose = root.size - root.link_size
    results = _find_results(page)
    wanted = {results, *results.ancestors()} if results else set()

    def is_clutter(node: Node) -> bool:
        if node is results:
            wanted.update(inner for inner in node.walk() if inner.role == "search" or _is_dialog(inner))
        if not (node.names or node.attributes or node.flags & FIXED or node.tag in ("nav", "dialog", "button")):
            return False
        return _is_control(node) or (node not in wanted and (_is_aside(node, prose) or _is_consent_notice(node)))

    found = _find(root, is_clutter)
    remaining = root.size - sum(node.size for node in found)
    if remaining < MIN_REMAINING_SIZE:
        # A page may be little more than a dialog, or nothing but links.
        found = [node for node in found if remaining and (_is_consent_notice(node) or not _is_dialog(node))]
    _remove(found)
    return results


def _find_results(page: Page) -> Node | None:
    if not (asked := {unquote_plus(query).strip() for query in SEARCH_QUERY.findall(page.url)}):
        return None
    for field in page.root.walk():
        if field.tag == "input" and field.text().strip() in asked:
            layers = [node for node in field.ancestors() if node.role == "search" or _is_dialog(node)]
            if layers and layers[-1].link_size > MIN_REMAINING_SIZE:
                return layers[-1]
    return None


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
        node.replace_children([" "])


def _is_dialog(node: Node) -> bool:
    return node.tag == "dialog" or node.role in ("dialog", "alertdialog")


def _is_consent_notice(node: Node) -> bool:
    """It takes two signs of three: its name, that it floats over the page, and that it offers a choice."""
    floats = node.flags & FIXED or _is_dialog(node)
    if not floats and (node.tag not in ("div", "section", "aside") or not _is_consent_name(node.names)):
        return False
    if any(inner.tag in ("main", "article", "h1", "pre") for inner in node.walk()) and not _is_dialog(node):
        return False
    if floats and (_is_consent_name(node.names) or _is_cookie_name(node.names)):
        return True
    if not _CONSENT_WORDS.search(node.text()):
        return False
    if any(inner.tag == "button" or inner.role == "button" for inner in node.walk()):
        return not floats or node.size < MAX_CONSENT_NOTICE_SIZE or _is_dialog(node)
    return node.size < MAX_CONSENT_NOTICE_SIZE and node.link_size > 0


def _is_control(node: Node) -> bool:
    if node.size > MAX_CONTROL_SIZE:
        return False
    if node.tag == "button" or (node.attributes and node.role == "button") or _is_button_name(node.names):
        return node.tag not in ("code", "pre") and is_command(node.text()) and not _labels_content(node)
    return bool(node.names) and node.tag not in HEADING_TAGS and bool(_SCREEN_READER_CLASS.search(node.names))


def _labels_content(button: Node) -> bool:
    """A button may be a section's title, a column's heading, a tab or part of a sentence."""
    parent = button.parent or button
    if any(isinstance(child, str) and len(child.strip()) > 1 for child in parent.children[:SENTENCE_PARTS]):
        return True
    is_title = any(node and node.tag in _LABEL_TAGS and node.size == button.size for node in (parent, parent.parent))
    return is_title or button.role == "tab" or any(node.tag in _LABEL_TAGS for node in button.walk())


def _is_aside(node: Node, page_prose: int) -> bool:
    if node.tag not in ("nav", "dialog") and "role" not in node.attributes:
        return False
    if _is_dialog(node):
        return not any(inner.tag in ("main", "article") for inner in node.walk())
    if node.tag == "nav" or node.role in _MENU_ROLES:
        return node.size - node.link_size <= max(MAX_NAVIGATION_PROSE_SHARE * page_prose, MIN_REMAINING_SIZE)
    return False
