"""What Google answers itself: a featured snippet, a definition, a knowledge panel, and related questions."""

from __future__ import annotations

from collections.abc import Collection
from itertools import islice

from lxml.html import HtmlElement

from chromesearch.results import Answer, AnswerKind
from chromesearch.search.engines._dom import HIDDEN, first, from_on, has, is_within, select, shown, text_of
from chromesearch.search.engines._google_parts import ASIDES, BOX, NOT_ORGANIC, outside_link
from chromesearch.search.engines._markdown import markdown_of

MOST_SENSES = 12  # "run" has dozens
MOST_QUESTIONS = 8

_FEATURED_DEPTH = 12  # from a hit's link up to the box that it shares with its quotation
_QUOTATION = '[data-md], [data-attrid="wa:/description"]'
_DESCRIPTION = "[data-attrid=description], [data-attrid=VisualDigestDescription]"
_CONTROLS = f"[{HIDDEN}], button, [role=button], [role=dialog], h2"
_LABEL_CHARS = 20  # "Source:" in any language


def featured_snippet(link: HtmlElement, titled: Collection[HtmlElement]) -> Answer | None:
    """The quotation that stands above this hit's link, when nothing stands below it. `titled` is every hit's link."""
    beside = from_on(link)
    for box in islice(link.iterancestors(), _FEATURED_DEPTH):
        if any(other is not link and other in titled for other in box.iter("a")):
            return None
        skipped = {link, *select(box, f"{_CONTROLS}, {ASIDES}")}
        quoted = [part for part in select(box, _QUOTATION) if not is_within(part, {*skipped, *beside})]
        if any(part is not box and not is_within(link, {part}) and text_of(part, skipped) for part in quoted):
            text = markdown_of(box, {*skipped, *beside})
            return Answer(AnswerKind.FEATURED_SNIPPET, text, outside_link(link))
        if has(box, "[data-sncf]"):  # it has a snippet of its own
            return None
    return None


def definition(page: HtmlElement) -> Answer | None:
    """Each sense under its word and part of speech, without examples and synonyms. The dictionary has no page."""
    senses = shown(page, "[data-attrid=SenseDefinition]", NOT_ORGANIC)
    entries: dict[str, list[str]] = {}
    for sense in senses[:MOST_SENSES]:
        meaning = text_of(first(sense, "[data-dobid=dfn]")) or text_of(sense)
        entries.setdefault(_headword(sense), []).append(f"- {meaning}")
    parts = ["\n".join(filter(None, [word, *meanings])) for word, meanings in entries.items()]
    more = [f"({len(senses) - MOST_SENSES} more senses)"] * (len(senses) > MOST_SENSES)
    return Answer(AnswerKind.DEFINITION, "\n\n".join(parts + more), None) if parts else None


def knowledge_panel(page: HtmlElement) -> Answer | None:
    for description in shown(page, _DESCRIPTION, NOT_ORGANIC):
        sources = [link for link in select(description, "a[href]") if outside_link(link)]
        skipped = {*select(description, f"{_CONTROLS}, h3"), *(_credit_of(link) for link in sources)}
        if text := markdown_of(description, skipped):
            return Answer(AnswerKind.KNOWLEDGE_PANEL, text, outside_link(sources[-1]) if sources else None)
    return None


def related_questions(page: HtmlElement) -> tuple[str, ...]:
    """Each is a button that unfolds its answer."""
    pairs = shown(page, "[data-initq] [data-q], .related-question-pair", f"[{HIDDEN}], {BOX}")
    outermost = (pair for pair in pairs if not any(parent in pairs for parent in pair.iterancestors()))
    questions = (text_of(first(pair, "[role=button], [role=heading]")) for pair in outermost)
    return tuple(dict.fromkeys(filter(None, questions)))[:MOST_QUESTIONS]


def _headword(sense: HtmlElement) -> str:
    """The part of speech is in italics, just above its list of senses."""
    word = "".join(sense.xpath("preceding::*[@data-dobid='hdw'][1]//text()")).replace("·", "")
    part = "".join(sense.xpath("(ancestor::ol[last()]/preceding-sibling::*//i)[1]//text()"))
    return " ".join(filter(None, (word and f"**{word}**", part and f"({part})")))


def _credit_of(link: HtmlElement) -> HtmlElement:
    """The link, with the label that introduces it."""
    parent = link.getparent()
    return parent if parent is not None and len(text_of(parent, {link})) <= _LABEL_CHARS else link
