"""Google. Its class names change often, so hits are found by structure: a visible heading in a link."""

from __future__ import annotations

import re
from dataclasses import replace
from urllib.parse import urlsplit

from lxml.html import HtmlElement

from chromesearch.search import links
from chromesearch.search.engines._common import address, distinct, make_hit, next_by_link, with_operators
from chromesearch.search.engines._dom import (
    first,
    has,
    is_within,
    lines_before,
    lines_of,
    parse_html,
    select,
    shown,
    text_of,
)
from chromesearch.search.engines._google_answers import definition, featured_snippet, knowledge_panel, related_questions
from chromesearch.search.engines._google_news import news_cards
from chromesearch.search.engines._google_notices import read_notices
from chromesearch.search.engines._google_overview import find_box, read_overview
from chromesearch.search.engines._google_parts import NOT_ORGANIC, is_own_page, outside_link
from chromesearch.search.records import Hit, PageKind, Query, ResultsPage, Visit
from chromesearch.urls import host_of

HAS_NEWS = True
GATE_MOST_CHARS = 500  # an interstitial says a sentence or two
FEATURED_SNIPPET_CHARS = 240  # as long as another hit's; all of it is in the answer
MOST_STORIES = 10

_SHOWN_HOST = re.compile(r"(?:https?://)?((?:[\w-]+\.)+[^\W\d][\w-]+)(?:$|[\s/:›])")
# Google shows these by name alone. Each is its name under .com.
_PLATFORMS = (
    "facebook", "instagram", "linkedin", "medium", "pinterest", "quora", "reddit", "stack overflow", "tiktok", "x",
    "youtube",
)  # fmt: skip
_CONSENT_FORM = 'form[action*="consent.google."]'
# Every consent form has set_eom. It is true only in the one that rejects, whatever the language.
_REJECT_BUTTON = f'{_CONSENT_FORM}:has(input[name="set_eom"][value="true"]) :is(button, input[type="submit"])'
_DIALOG_REJECT_BUTTON = "#W0wltc"
_EMAIL = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+")


def visit(query: Query) -> Visit:
    period = f"qdr:{query.since[0]}" if query.since else None
    text, tab = with_operators(query), "nws" if query.news else None
    return Visit(address(f"{links.GOOGLE_ORIGIN}/search", q=text, gl=query.gl, hl=query.hl, tbs=period, tbm=tab))


def parse(html: str, final_url: str) -> ResultsPage:
    page = parse_html(html)
    offers_sign_in = has(page, 'a[href^="https://accounts.google.com/ServiceLogin"]')
    account = _account(page)
    return replace(_read(page, final_url), account=account, signed_out=offers_sign_in and not account)


def _read(page: HtmlElement, url: str) -> ResultsPage:
    is_news = links.parameter(url, "tbm") == "nws"
    if found := (_news(page, url) if is_news else None) or _results(page, url):
        return found
    if _is_challenge(page, url):
        return ResultsPage(PageKind.CHALLENGE)
    if _says_no_results(page):
        return ResultsPage(PageKind.NO_RESULTS)
    if has(page, _CONSENT_FORM):
        can_reject = has(page, f'{_CONSENT_FORM} input[name="set_eom"][value="true"]')
        return ResultsPage(PageKind.CONSENT, reject_selector=_REJECT_BUTTON if can_reject else None)
    if has(page, _DIALOG_REJECT_BUTTON) and not has(page, "#search"):
        return ResultsPage(PageKind.CONSENT, reject_selector=_DIALOG_REJECT_BUTTON)
    if _asks_to_wait(page):
        return ResultsPage(PageKind.GATE, asks_to_wait=True)
    return ResultsPage(PageKind.GATE if _is_gate(page) else PageKind.UNRECOGNISED)


def _results(page: HtmlElement, url: str) -> ResultsPage | None:
    column = first(page, "#center_col", "[role=main]", "#rso", "#search", "body")
    if column is None:
        return None
    unwanted = set(select(column, NOT_ORGANIC)) - {column}
    titled = {link: title for link, title in _titled_links(column) if not is_within(title, unwanted)}
    hits = {link: hit for link in titled if (hit := _hit(link, titled, column))}
    if not hits:
        return None
    top = next(iter(hits))
    if featured := featured_snippet(top, titled):
        hits[top] = replace(hits[top], snippet=_opening(featured.text))
    box = find_box(page)
    overview, pending = read_overview(box) if box is not None else (None, False)
    corrected, loosenings = read_notices(page, top, url)
    return ResultsPage(
        PageKind.RESULTS,
        distinct(hits.values()),
        overview,
        pending,
        next_by_link(page, url, "start"),
        corrected_query=corrected,
        loosenings=loosenings,
        answer=featured or definition(page) or knowledge_panel(page),
        stories=tuple(card.story for card in news_cards(page)[:MOST_STORIES]),
        questions=related_questions(page),
    )


def _news(page: HtmlElement, url: str) -> ResultsPage | None:
    if not (cards := news_cards(page)):
        return None
    hits = distinct(Hit(story.title, story.url, snippet, story.date) for story, snippet in cards)
    top = next(link for link in select(page, "a[href]") if outside_link(link) == hits[0].url)
    corrected, loosenings = read_notices(page, top, url)
    next_page = next_by_link(page, url, "start")
    return ResultsPage(PageKind.RESULTS, hits, next_page=next_page, corrected_query=corrected, loosenings=loosenings)


def _hit(link: HtmlElement, titled: dict[HtmlElement, HtmlElement], column: HtmlElement) -> Hit | None:
    block = _block(link, titled, column)
    # "Missing: word" has the word struck through.
    struck = [word for word in select(block, "s") if any(map(str.isalnum, text_of(word)))]
    hit = make_hit(link, links.GOOGLE_ORIGIN, text_of(titled[link]), _snippet(link, block))
    if not hit or is_own_page(hit.url):
        return None
    return replace(hit, site=_shown_site(link, titled[link], block), lacks=tuple(map(text_of, struck)))


def _opening(markdown: str) -> str:
    text = " ".join(re.sub(r"(?m)^#+ |\*\*", "", markdown).split())
    return text if len(text) <= FEATURED_SNIPPET_CHARS else f"{text[:FEATURED_SNIPPET_CHARS].rstrip()} ..."


def _shown_site(link: HtmlElement, title: HtmlElement, block: HtmlElement) -> str | None:
    """A post shows a count of likes in place of its address, and names its platform in the line above."""
    if host := _SHOWN_HOST.match(text_of(first(link if has(link, "cite") else block, "cite"))):
        return host[1].lower()
    names = (line.partition("·")[0].strip().lower() for line in lines_of(link, {title}))
    return next((f"{name.replace(' ', '')}.com" for name in names if name in _PLATFORMS), None)


def _titled_links(column: HtmlElement) -> list[tuple[HtmlElement, HtmlElement]]:
    """Links with their headings. Sitelinks nest the other way round; ads and cards have neither `h3` nor `cite`."""
    anchors = select(column, "a[href]")
    found = [(link, link.find(".//h3")) for link in anchors]
    if all(title is None for _, title in found):
        found = [(link, first(link, "[role=heading], h2, h4")) for link in anchors if has(link, "cite")]
    return [(link, title) for link, title in found if title is not None]


def _block(link: HtmlElement, titled: dict[HtmlElement, HtmlElement], column: HtmlElement) -> HtmlElement:
    """The largest element that holds this hit and no other."""
    block = link
    for parent in link.iterancestors():
        if parent is column or any(other is not link and other in titled for other in parent.iter("a")):
            break
        block = parent
        if "data-snc" in block.attrib or "data-rpos" in block.attrib:
            break
    return block


def _snippet(link: HtmlElement, block: HtmlElement) -> str:
    beside = {link, *select(block, f"a, cite, h2, table, [role=button], {NOT_ORGANIC}")}
    if known := text_of(first(block, ".VwiC3b"), beside):
        return known
    return max(lines_of(block, beside), key=len, default="") if block is not link else ""


def _is_challenge(page: HtmlElement, url: str) -> bool:
    path = urlsplit(url).path if host_of(url) else ""
    return (
        links.is_sorry(url)
        or path.startswith("/httpservice/retry/enablejs")
        or has(page, "#captcha-form, .g-recaptcha")
    )


def _says_no_results(page: HtmlElement) -> bool:
    """The notice quotes the query and lists suggestions, in any language."""
    if has(page, "#rso h3, #search cite"):
        return False
    for notice in select(page, "#botstuff, #topstuff"):
        if "did not match any documents" in text_of(notice):
            return True
        if has(notice, "p em, p b, [role=heading] em") and has(notice, "ul > li") and not has(notice, "li a"):
            return not text_of(first(page, "#search"))
    return False


def _asks_to_wait(page: HtmlElement) -> bool:
    """In any language, "Verifying your request" is a box of a title, a sentence and a button, and little else."""
    text = text_of(page, select(page, "form"))
    if len(text) > GATE_MOST_CHARS:
        return False
    for button in shown(page, "button, [role=button]", "[data-hidden], form, header, [role=navigation], [role=dialog]"):
        box = next((one for one in button.iterancestors() if lines_before(one, button)), None)
        if box is not None and text_of(button) and len(lines_before(box, button)) >= 2 and not has(box, "a, [name=q]"):
            return True
    return "verifying your request" in text.lower() and not has(page, "#search, #rso")


def _is_gate(page: HtmlElement) -> bool:
    text = text_of(page)
    if len(text) > GATE_MOST_CHARS or has(page, "#search, #rso"):
        return False
    if has(page, "[name=q]:not([type=hidden])"):  # the top of a results page, with the rest on its way
        return False
    offers_retry = has(page, 'a[href*="emsg="], a[href*="/httpservice/retry/"], #yvlrue')
    is_bare = text_of(first(page, "title")) == "Google Search" and not text
    asks_to_continue = has(page, "h1, h2") and len(select(page, "button, input[type=submit]")) == 1
    return offers_retry or is_bare or asks_to_continue


def _account(page: HtmlElement) -> str | None:
    link = first(page, 'a[href^="https://accounts.google.com/SignOutOptions"][aria-label]')
    if link is None:
        return None
    label = " ".join(link.get("aria-label", "").split())
    email = _EMAIL.search(label)
    return email[0] if email else label.rpartition(": ")[2] or None
