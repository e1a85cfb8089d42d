"""Google's AI Overview: its answer as Markdown, and the sources that it cites."""

from __future__ import annotations

from lxml.html import HtmlElement

from chromesearch.search import links
from chromesearch.search.engines._dom import HIDDEN, has, is_within, lines_of, select, text_of
from chromesearch.search.engines._google_parts import BOX, FOLDED_PANELS, outside_link
from chromesearch.search.engines._markdown import markdown_of
from chromesearch.search.records import Overview, Reference
from chromesearch.urls import host_of

LONGEST_NOTICE = 160  # "An AI Overview is not available…" in any language is shorter, an answer longer

_ANSWER = ("[data-container-id=main-col]", ".mZJni", "[data-rl]:not([data-q])", "[data-subtree=aimc]")
_CONTROLS = (
    "button, textarea, [role=button], [role=dialog], [role=progressbar], [data-src-id], [data-container-id=rhs-col], "
    "[data-subtree=msc], [data-subtree=dfa], .V8fWH, annotation"
)
_SMALL_PRINT_HOSTS = ("policies.google.com", "myactivity.google.com", "myadcenter.google.com", "accounts.google.com")


def find_box(page: HtmlElement) -> HtmlElement | None:
    unwanted = set(select(page, f"[data-hidden], {FOLDED_PANELS}"))
    boxes = (box for selector in (BOX, "[data-lhcontainer]", "[data-subtree=aimc]") for box in select(page, selector))
    return next((box for box in boxes if not is_within(box, unwanted)), None)


def read_overview(box: HtmlElement) -> tuple[Overview | None, bool]:
    """The overview, and whether one is still to come."""
    cards = [link for link in select(box, "a[href]") if _is_card(link)]
    skipped = {*select(box, f"[data-hidden], {_CONTROLS}"), *(_card_of(link) for link in cards)}
    # A term that opens a definition is marked as a button, but is part of its sentence.
    skipped -= {term for term in select(box, "span[role=button], a[role=button]") if _is_in_sentence(term)}
    # A link around several lines is the caption of a video.
    skipped |= {link for link in select(box, "a[href]") if len(lines_of(link, skipped)) != 1 or _is_learn_more(link)}
    answers = (answer for selector in _ANSWER for answer in select(box, selector))
    answer = next((answer for answer in answers if not is_within(answer, skipped)), None)
    if answer is None:
        skipped |= {*select(box, "h1, .Fzsovc"), *select(box, "[role=heading]")[:1]}
        notice = text_of(box, skipped)
        if len(notice) <= LONGEST_NOTICE:
            return None, not notice or notice.endswith(("…", "..."))
        answer = box
    text = markdown_of(answer, skipped)
    if not text:
        return None, True
    return Overview(text, _references(cards or select(answer, "a[href]"))), False


def _is_card(link: HtmlElement) -> bool:
    """A source card is covered by a link that has a label and no text. A citation chip's link covers a button."""
    beside = link.getnext()
    covers_card = bool(link.get("aria-label")) and not text_of(link) and beside is not None and beside.tag == "div"
    return covers_card or any("data-src-id" in parent.attrib for parent in link.iterancestors())


def _card_of(link: HtmlElement) -> HtmlElement:
    parent = link.getparent()
    return link if parent is None else parent


def _is_in_sentence(element: HtmlElement) -> bool:
    return HIDDEN not in element.attrib and "aria-label" not in element.attrib and not has(element, "div")


def _is_learn_more(link: HtmlElement) -> bool:
    url = links.destination(link.get("href"), links.GOOGLE_ORIGIN) or ""
    is_about_overviews = links.on_site(url, "support.google.com/websearch") and links.parameter(url, "p") is not None
    return is_about_overviews or host_of(url) in _SMALL_PRINT_HOSTS


def _references(sources: list[HtmlElement]) -> tuple[Reference, ...]:
    by_page: dict[str, Reference] = {}
    for link in sources:
        if (url := outside_link(link)) and not _is_learn_more(link):
            title = _source_title(link)
            # Each copy of a card can carry a different token, so /goto links are told apart by what they show.
            key = text_of(_card_of(link)) + title if links.is_wrapped(url) else url
            by_page.setdefault(key, Reference(title or host_of(url), url))
    return tuple(by_page.values())


def _source_title(link: HtmlElement) -> str:
    """The label ends in a translated "Opens in new tab"; the card's own first line does not."""
    label = " ".join(link.get("aria-label", "").split())
    shown = [line for line in lines_of(_card_of(link)) if label.startswith(line)]
    return max(shown, key=len, default=label.removesuffix(". Opens in new tab.") or text_of(link))
