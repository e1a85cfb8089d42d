"""Google. Its class names change often, so hits are found by structure: a visible heading in a link."""

from __future__ import annotations

import re
from dataclasses import replace
from urllib.parse import urlsplit

from lxml.html import HtmlElement

from chromesearch.search import links
from chromesearch.search.engines._common import address, distinct, make_hit, next_by_link, with_operators
from chromesearch.search.engines._dom import first, has, is_within, lines_of, parse_html, select, text_of
from chromesearch.search.engines._google_overview import BOX, FOLDED_PANELS, find_box, is_own_page, read_overview
from chromesearch.search.records import Hit, PageKind, Query, ResultsPage, Visit
from chromesearch.urls import host_of

GATE_MOST_CHARS = 500  # an interstitial says a sentence or two

_ADS = "[data-text-ad], [data-ta-slot], [data-pla], #tads, #tadsb, #bottomads"
_NOT_ORGANIC = f"[data-hidden], [role=dialog], {_ADS}, {FOLDED_PANELS}, {BOX}"
_CONSENT_FORM = 'form[action*="consent.google."]'
# Every consent form has set_eom. It is true only in the one that rejects, whatever the language.
_REJECT_BUTTON = f'{_CONSENT_FORM}:has(input[name="set_eom"][value="true"]) :is(button, input[type="submit"])'
_DIALOG_REJECT_BUTTON = "#W0wltc"
_EMAIL = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+")


def visit(query: Query) -> Visit:
    period = f"qdr:{query.since[0]}" if query.since else None
    return Visit(
        address(f"{links.GOOGLE_ORIGIN}/search", q=with_operators(query), gl=query.gl, hl=query.hl, tbs=period)
    )


def parse(html: str, final_url: str) -> ResultsPage:
    page = parse_html(html)
    offers_sign_in = has(page, 'a[href^="https://accounts.google.com/ServiceLogin"]')
    account = _account(page)
    return replace(_read(page, final_url), account=account, signed_out=offers_sign_in and not account)


def _read(page: HtmlElement, url: str) -> ResultsPage:
    if hits := _hits(page):
        box = find_box(page)
        overview, pending = read_overview(box) if box is not None else (None, False)
        return ResultsPage(PageKind.RESULTS, hits, overview, pending, next_by_link(page, url, "start"))
    if _is_challenge(page, url):
        return ResultsPage(PageKind.CHALLENGE)
    if _says_no_results(page):
        return ResultsPage(PageKind.NO_RESULTS)
    if has(page, _CONSENT_FORM):
        can_reject = has(page, f'{_CONSENT_FORM} input[name="set_eom"][value="true"]')
        return ResultsPage(PageKind.CONSENT, reject_selector=_REJECT_BUTTON if can_reject else None)
    if has(page, _DIALOG_REJECT_BUTTON) and not has(page, "#search"):
        return ResultsPage(PageKind.CONSENT, reject_selector=_DIALOG_REJECT_BUTTON)
    return ResultsPage(PageKind.GATE if _is_gate(page) else PageKind.UNRECOGNISED)


def _hits(page: HtmlElement) -> tuple[Hit, ...]:
    column = first(page, "#center_col", "[role=main]", "#rso", "#search", "body")
    if column is None:
        return ()
    unwanted = set(select(column, _NOT_ORGANIC)) - {column}
    titled = {link: title for link, title in _titled_links(column) if not is_within(title, unwanted)}
    hits = (
        make_hit(link, links.GOOGLE_ORIGIN, text_of(title), _snippet(link, _block(link, titled, column)))
        for link, title in titled.items()
    )
    return distinct(hit for hit in hits if hit and not is_own_page(hit.url))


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
    beside = {link, *select(block, f"a, cite, h2, table, [role=button], {_NOT_ORGANIC}")}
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


def _is_gate(page: HtmlElement) -> bool:
    text = text_of(page)
    if len(text) > GATE_MOST_CHARS or has(page, "#search, #rso"):
        return False
    if "verifying your request" in text.lower():
        return True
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
