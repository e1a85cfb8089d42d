"""Google's AI Overview: its answer as Markdown, and the sources that it cites."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from textwrap import indent

from lxml.html import HtmlElement

from chromesearch.search import links
from chromesearch.search.engines._dom import HIDDEN, has, is_block, is_within, lines_of, select, text_of
from chromesearch.search.records import Overview, Reference
from chromesearch.urls import host_of

BOX = "[data-mcpr]"
# "People also ask" and "Things to know". Their answers hold hits, and overviews, of their own.
FOLDED_PANELS = ".related-question-pair, [data-initq], [data-ons]"
LONGEST_NOTICE = 160  # "An AI Overview is not available…" in any language is shorter, an answer longer
DEEPEST_NESTING = 200  # well inside Python's recursion limit

_ANSWER = ("[data-container-id=main-col]", ".mZJni", "[data-rl]:not([data-q])", "[data-subtree=aimc]")
_CONTROLS = (
    "button, textarea, [role=button], [role=dialog], [role=progressbar], [data-src-id], [data-container-id=rhs-col], "
    "[data-subtree=msc], [data-subtree=dfa], .V8fWH, annotation"
)
_OWN_PATH = re.compile(r"https?://[^/]+/(?:search|webhp|imgres|preferences|setprefs|url)\?")
_SMALL_PRINT_HOSTS = ("policies.google.com", "myactivity.google.com", "myadcenter.google.com", "accounts.google.com")
_CODE_LANGUAGE = re.compile(r"[a-z][a-z0-9+#-]*")
_MATH_JOINERS = {"msup": "^", "msub": "_", "mfrac": "/"}


def is_own_page(url: str) -> bool:
    """Whether this leads to another Google search. Google's home page and its other sites can be real hits."""
    return links.is_google(url) and _OWN_PATH.match(url) is not None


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
    text = _Markdown(skipped).of(answer)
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
        url = links.destination(link.get("href"), links.GOOGLE_ORIGIN)
        if url and not is_own_page(url) and not _is_learn_more(link):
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


class _Markdown:
    """Paragraphs, headings, lists, tables, code blocks and bold: all that an overview uses."""

    def __init__(self, skipped: Collection[HtmlElement]) -> None:
        self._skipped = skipped

    def of(self, element: HtmlElement, depth: int = 0) -> str:
        blocks: list[str] = []
        line = ""
        for piece, stands_alone in [*self._pieces(element, depth), ("", True)]:
            if stands_alone:
                blocks += [" ".join(line.replace("****", "").split()), piece]
                line = ""
            else:
                line += piece
        return "\n\n".join(filter(None, blocks))

    def _pieces(self, parent: HtmlElement, depth: int) -> Iterator[tuple[str, bool]]:
        """Runs of inline text, and finished blocks (marked True)."""
        yield parent.text or "", False
        for child in parent:
            if child not in self._skipped:
                yield from self._element(child, depth + 1)
            yield child.tail or "", False

    def _element(self, element: HtmlElement, depth: int) -> Iterator[tuple[str, bool]]:
        if depth > DEEPEST_NESTING:
            yield self._plain(element), True
        elif element.get("role") == "heading" or element.tag in ("h2", "h3", "h4"):
            title = self._plain(element)
            yield title and f"### {title}", True
        elif element.tag in ("ul", "ol"):
            yield self._list(element, depth), True
        elif element.tag == "table":
            yield self._table(element), True
        elif code := self._code(element):
            yield code, True
        elif element.tag in ("b", "strong"):
            text = "".join(piece for piece, _ in self._pieces(element, depth))
            yield text.replace(text.strip(), f"**{text.strip()}**", 1) if text.strip() else text, False
        elif element.tag in _MATH_JOINERS:
            parts = [self.of(part, depth) for part in element]
            yield _MATH_JOINERS[element.tag].join(part if part.isalnum() else f"({part})" for part in parts), False
        elif is_block(element) and [child.tag for child in element] != ["math"]:
            yield self.of(element, depth), True
        else:
            yield from self._pieces(element, depth)

    def _code(self, element: HtmlElement) -> str:
        """A `pre`, or the frame around one: its language above, and perhaps "Use code with caution" below."""
        blocks = list(element.iter("pre"))
        if len(blocks) != 1 or is_within(blocks[0], self._skipped):
            return ""
        frame = [] if element is blocks[0] else lines_of(element, {*self._skipped, *blocks})
        if element is not blocks[0] and not (len(frame) in (1, 2) and _CODE_LANGUAGE.fullmatch(frame[0])):
            return ""
        code = blocks[0].text_content().strip("\n")
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
        return f"{fence}{''.join(frame[:1])}\n{code}\n{fence}"

    def _list(self, element: HtmlElement, depth: int) -> str:
        own = [item for item in element.iter("li") if next(item.iterancestors("ul", "ol")) is element]
        items = filter(None, (self.of(item, depth) for item in own if not is_within(item, self._skipped)))
        lines = []
        for number, item in enumerate(items, 1):
            marker = f"{number}. " if element.tag == "ol" else "- "
            tight = item if "```" in item else item.replace("\n\n", "\n")
            lines.append(marker + indent(tight, " " * len(marker)).lstrip(" "))
        return "\n".join(lines)

    def _table(self, table: HtmlElement) -> str:
        rows = [[self._plain(cell).replace("|", r"\|") for cell in row] for row in table.iter("tr")]
        if rows:
            rows.insert(1, ["---"] * len(rows[0]))
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)

    def _plain(self, element: HtmlElement) -> str:
        return text_of(element, self._skipped)
