"""Which page a URL with a fragment stands for, and where in it the text starts.

Most fragments name a place, and all of those share one load and one cached copy. Some are an app's routes.
"""

from __future__ import annotations

from collections.abc import Awaitable, Callable

from chromesearch.outcomes import Problem, Reason
from chromesearch.read.copies import Copy
from chromesearch.read.document import Document
from chromesearch.read.places import anchors_of, has_pages, is_route, page_named, start_named
from chromesearch.requests import Fetch
from chromesearch.results import Kind

_SAME_PAGE_SHARE = 0.9  # of its lines; a clock or an advert changes the others
_LONGEST_QUOTED = 100


async def copy_for(url: str, request: Fetch, load: Callable[[str], Awaitable[Copy]]) -> tuple[Copy, bool]:
    """And whether the fragment is a route."""
    address, _, fragment = url.partition("#")
    if is_route(fragment) and page_named(fragment) is None:
        copy = await load(url)
        return copy, copy.document.kind == Kind.PAGE
    if request.asks_for_markup:
        return await load(url), False
    may_route = bool(fragment.partition(":~:")[0])
    try:
        bare = await load(address)
    except Problem as problem:
        if not may_route or problem.reason not in (Reason.NO_TEXT, Reason.TIMEOUT):
            raise
        return await load(url), True
    if not (may_route and bare.document.is_scripted) or anchors_of(bare.document).exact(fragment) is not None:
        return bare, False
    routed = await load(url)
    return routed, not _are_alike(bare.document.text, routed.document.text)


def start_at(document: Document, fragment: str) -> None:
    """A route gives its page from the top."""
    start = anchors_of(document).exact(fragment) if document.is_routed else start_named(document, fragment)
    document.start = start or 0
    if start is None and not document.is_routed:
        advice = "--outline lists its sections."
        if has_pages(document) and page_named(fragment) is not None:
            advice = f"It has {document.page_count} pages."
        document.notes.append(f"#{fragment[:_LONGEST_QUOTED]} was not found, so the text starts at the top. {advice}")


def _are_alike(text: str, other: str) -> bool:
    lines, others = set(text.splitlines()), set(other.splitlines())
    return sum(map(len, lines & others)) >= _SAME_PAGE_SHARE * max(sum(map(len, lines)), sum(map(len, others)))
