"""Decides what a picture or an icon says: a word in a sentence or a cell, a figure, or nothing."""

from __future__ import annotations

import re
from itertools import islice

from chromesearch.content.names import name_words, named
from chromesearch.content.tables import whole_number
from chromesearch.content.tree import BLOCK_TAGS, Node, one_line
from chromesearch.content.vocabulary import is_command

LONGEST_EMOJI = 8
MAX_LABEL_LENGTH = 40
MAX_ICON_PIXELS = 64
MAX_CAPTION_SIZE = 1500
MAX_HOLDER_SIZE = 400
NEAR_LEVELS = 5
NEAR_SIBLINGS = 6
MAX_SIBLINGS = 300

_is_ornament_name = named("avatar gravatar logo thumb thumbnail userpic spinner placeholder spacer")
_is_caption_name = named("caption figcaption thumbcaption")
_PICTURE_ADDRESS = re.compile(r"\.(?:png|jpe?g|gif|webp|avif|svg)(?:$|[?#])", re.IGNORECASE)
_SAYS_NOTHING = re.compile(r"(?:an? )?(?:image|img|icon|photo|picture|logo|avatar|loading)\W*|\S+\.\w{3,4}", re.I)


def settle_picture(node: Node) -> None:
    """Gives an `icon` or an `img` its label as text, or leaves an `img` its `src` if it is a figure."""
    label = one_line(node.attributes.get("label") or node.attributes.get("alt", ""))
    if _SAYS_NOTHING.fullmatch(label):
        label = ""
    around = list(islice(node.ancestors(), NEAR_LEVELS))
    is_ornament = any(_is_ornament_name(one.names) for one in (node, *around[:1]))
    if not is_ornament and (said := _as_words(node, label, around)):
        node.tag = "icon"
        goes_on = _text_beside(node)[1].startswith(tuple(".,;:!?)"))
        node.replace_children(
            [said if said == label and not label[0].isalnum() else f" {said}{'' if goes_on else ' '}"]
        )
    elif node.tag == "img":
        is_figure = _is_figure(node, label, around, is_ornament)
        node.attributes = {"alt": label, "src": node.attributes.get("src", "") if is_figure else ""}


def is_caption(node: Node) -> bool:
    return node.size > 0 and (node.tag == "figcaption" or _is_caption_name(node.names))


def _as_words(node: Node, label: str, around: list[Node]) -> str:
    if label and len(label) <= LONGEST_EMOJI and not label.isascii() and not any(map(str.isalnum, label)):
        return label
    mark = node.attributes.get("mark", "")
    pixels = whole_number(node, "pixels")
    if not (mark or label) or len(label) > MAX_LABEL_LENGTH or pixels > MAX_ICON_PIXELS:
        return ""
    before, after = _text_beside(node)
    button = next((one for one in (node, *around) if one.tag == "button" or one.role == "button"), None)
    if label and before and after and _is_in_sentence(node, before) and not (button and button.size):
        return label if label.casefold() not in (before + after).casefold() else ""
    if button or (label and is_command(label)):
        return ""
    cell = next((one for one in around if one.tag in ("td", "th") or one.role.endswith(("cell", "header"))), None)
    if cell and not cell.size:
        return mark or label
    if (cell and cell.tag == "th") or any("href" in one.attributes for one in around):
        return ""
    if mark:
        is_labelled = any(other.tag == "icon" and other.size for other in around[0].elements()[:NEAR_SIBLINGS])
        is_listed = cell or any(one.tag == "li" for one in around)
        return mark if is_listed and after and not (before or is_labelled) else ""
    holder = next((one for one in around[1:2] if one.size < MAX_HOLDER_SIZE), node)
    is_repeated = label.casefold() in holder.text().casefold()
    if label.rpartition(" ")[2].partition("-")[0] in name_words(node.names):
        return ""  # only the glyph's name
    is_marked = pixels or (node.tag == "icon" and node.role != "presentation")
    return label if is_marked and not is_repeated else ""


def _is_in_sentence(node: Node, before: str) -> bool:
    holder = next((one for one in node.ancestors() if one.size), node)
    index = holder.children.index(node) if node in holder.children[:MAX_SIBLINGS] else 0
    if index and isinstance(previous := holder.children[index - 1], Node) and previous.tag == "icon":
        return False  # labels in a row could spell out an instruction
    return before[-1] not in ".!?。" and any(isinstance(part, str) and len(part) > 3 for part in holder.children)


def _text_beside(node: Node) -> tuple[str, str]:
    """The nearest text before and after the node, on its line."""
    while node.parent and node.parent.tag not in BLOCK_TAGS and not node.parent.size:
        node = node.parent
    siblings = node.parent.children if node.parent else []
    if not node.parent or not node.parent.size or len(siblings) > MAX_SIBLINGS:
        return "", ""
    index = siblings.index(node)
    before, after = siblings[max(index - NEAR_SIBLINGS, 0) : index], siblings[index + 1 : index + 1 + NEAR_SIBLINGS]
    return _first_text(before[::-1]), _first_text(after)


def _first_text(siblings: list[Node | str]) -> str:
    for other in siblings:
        if isinstance(other, Node) and (other.tag in BLOCK_TAGS or other.tag == "br" or other.holds_blocks):
            break
        if text := (other if isinstance(other, str) else other.text()).strip():
            return text
    return ""


def _is_figure(node: Node, label: str, around: list[Node], is_ornament: bool) -> bool:
    if 0 < whole_number(node, "pixels") <= MAX_ICON_PIXELS or node.attributes.get("pixels") == "0":
        return False
    target = next((one.attributes["href"] for one in around if "href" in one.attributes), "")
    holders = (one for one in around[:3] if one.size < MAX_CAPTION_SIZE and len(one.children) < MAX_SIBLINGS)
    has_caption = any(is_caption(part) for holder in holders for part in holder.elements())
    if has_caption and (not target or _PICTURE_ADDRESS.search(target)):
        return True
    if is_ornament or (target and not has_caption and not _PICTURE_ADDRESS.search(target)):
        return False  # it stands for the page that it links to
    return bool(label) or any(one.tag in ("figure", "p") for one in around)
