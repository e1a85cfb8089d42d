"""One page of a crawl: read whole, and within the crawl's bounds."""

from __future__ import annotations

from dataclasses import replace

from chromesearch.call import Call
from chromesearch.outcomes import Failure
from chromesearch.read.document import Visited
from chromesearch.read.reader import Reader
from chromesearch.requests import Visit


async def visit(reader: Reader, request: Visit, call: Call) -> Visited | Failure:
    from chromesearch.read.bounds import refusal  # few keepers ever crawl

    def may_open(url: str) -> bool:
        return url == request.urls[0].partition("#")[0] or not refusal(request.bounds, url)

    (read,) = await reader.whole(request, replace(call, may_open=may_open))
    return read if isinstance(read, Failure) else Visited(read.document)
