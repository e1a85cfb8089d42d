"""One page of a crawl: read whole, and within the crawl's bounds."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from chromesearch.call import Call
from chromesearch.outcomes import Failure, Outcome
from chromesearch.read.document import Document, Visited
from chromesearch.read.reader import Reader
from chromesearch.requests import Visit
from chromesearch.results import Page


async def visit(reader: Reader, request: Visit, call: Call) -> Outcome:
    from chromesearch.read.bounds import refusal

    read: list[Document | Failure] = []

    def take(documents: Sequence[Document | Failure]) -> list[Page | Failure]:
        read.extend(documents)
        return [None]  # type: ignore[list-item]

    def may_open(url: str) -> bool:
        return url == request.urls[0].partition("#")[0] or not refusal(request.bounds, url)

    await reader.read(request, replace(call, may_open=may_open), take)
    return Visited(read[0]) if isinstance(read[0], Document) else read[0]
