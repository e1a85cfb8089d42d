"""Fitting documents to the agent's budget, and into outcomes."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from chromesearch import limits
from chromesearch.jsonline import size_of
from chromesearch.options import Reading
from chromesearch.outcomes import Outcome, ok
from chromesearch.read.document import Document
from chromesearch.text.outline import outline
from chromesearch.text.passages import Passage, best_passages, matches
from chromesearch.text.window import cut

DEFAULT_CHARS = 8000
_LEAST_CHARS = 100
_LATER_FIELDS_BYTES = 1000  # the keeper and the client add a few
_CUTTING_MARGIN = 2100  # a cut looks this far past its limit


def chars_needed(reading: Reading) -> int | None:
    """How much of a long document this call can use; None is all of it."""
    if reading.focus or reading.outline or reading.max_chars == 0:
        return None
    return reading.offset + (reading.max_chars or DEFAULT_CHARS) + _CUTTING_MARGIN


def each_page(read: Sequence[Document | Outcome], reading: Reading) -> list[Outcome]:
    def shaped(chars: int) -> list[Outcome]:
        return [_page(one, reading, chars) if isinstance(one, Document) else one for one in read]

    return _fitted(shaped, reading.max_chars, taken=0)


def shared_between(read: Sequence[Document | Outcome], question: str, chars: int | None, taken: int) -> list[Outcome]:
    """One budget, spent on the passages of any page that answer `question`. `taken` bytes of the output are used."""
    texts = [one.text if isinstance(one, Document) else "" for one in read]

    def shaped(each: int) -> list[Outcome]:
        chosen = best_passages(texts, question, each * len(read))
        return [
            _outcome(one, _passages(one, passages, question)) if isinstance(one, Document) else one
            for one, passages in zip(read, chosen, strict=True)
        ]

    return _fitted(shaped, chars, taken)


def _fitted(shaped: Callable[[int], list[Outcome]], given: int | None, taken: int) -> list[Outcome]:
    """A budget that was given holds. The default shrinks, evenly, until the output fits."""
    if given is not None:
        return shaped(given)
    chars, room = DEFAULT_CHARS, limits.OUTPUT_BYTES - _LATER_FIELDS_BYTES - taken
    while (size := size_of(pages := shaped(chars))) > room and chars > _LEAST_CHARS:
        chars = max(_LEAST_CHARS, int(chars * min(0.95, room / size)))
    return pages


def _page(document: Document, reading: Reading, chars: int) -> Outcome:
    if reading.outline:
        view = {"text": "", "truncated": bool(document.text), "nextOffset": 0, "outline": outline(document.text)}
    elif reading.focus:
        view = _passages(document, best_passages([document.text], reading.focus, chars)[0], reading.focus)
    else:
        text, next_offset = cut(document.text, reading.offset, chars)
        view = {"text": text, "offset": reading.offset, "truncated": next_offset is not None, "nextOffset": next_offset}
        if reading.offset > len(document.text):
            view["notes"] = [f"--offset is past the end of the text, which has {len(document.text)} characters."]
    if reading.html and document.html is not None:
        view["html"] = document.html[: chars or None]
    return _outcome(document, view)


def _passages(document: Document, passages: list[Passage], question: str) -> Outcome:
    """`nextOffset` is where the first part that was left out begins."""
    truncated = sum(len(passage.text) for passage in passages) < len(document.text)
    opening = len(passages[0].text) if passages and passages[0].offset == 0 else 0
    unmatched = truncated and not matches(document.text, question)
    return {
        "text": "\n\n".join(passage.text.strip("\n") for passage in passages),
        "truncated": truncated,
        "nextOffset": opening if truncated else None,
        "passages": [{"offset": passage.offset, "length": len(passage.text)} for passage in passages],
        "notes": ["No word of the question is in this page."] if unmatched else [],
    }


def _outcome(document: Document, view: Outcome) -> Outcome:
    notes = document.notes + view.pop("notes", [])
    if not document.complete:
        notes.append("Later pages of the PDF have not been read yet, so textLength counts only the earlier ones.")
    outcome = ok(
        url=document.url,
        finalUrl=document.final_url,
        httpStatus=document.http_status,
        kind=document.kind,
        title=document.title,
        byline=document.byline,
        published=document.published,
        siteName=document.site_name,
        **view,
        textLength=len(document.text),
        file=document.file,
        images=document.images,
        pageCount=document.page_count,
        screenshot=document.screenshot,
        verifiedViaHuman=False,
        cached=document.cached,
        fetchedAt=document.fetched_at,
    )
    return outcome | ({"notes": notes} if notes else {})
