"""The cached copies of one page, and which of them each `--offset` belongs to.

A page may be loaded again between two parts, so the copy that named an offset is kept for whoever reads on from it.
"""

from __future__ import annotations

import hashlib
import time
from collections.abc import Collection
from typing import NamedTuple

from msgspec import Struct

from chromesearch.read.document import Document
from chromesearch.results import Missing
from chromesearch.store.cache import ANY_AGE, Cache, is_fresh
from chromesearch.urls import host_of

_MOST_COPIES = 4
_MOST_OFFSETS = 2000
_MAY_COME_NEXT_TIME = {Missing.STILL_LOADING, Missing.MORE_ON_SCROLL, Missing.FRAME, Missing.PAYWALL}


class _Listed(Struct):
    name: str
    stored: float
    reusable: bool
    offsets: list[int] = []  # that were named to a caller, and are in no copy that named them later
    disputed: list[int] = []  # of those, the ones that another copy had named


class Copies:
    def __init__(self, cache: Cache, *identity: object) -> None:
        self._cache = cache
        self._key = cache.key("fetch", *identity)
        self._epoch = cache.epoch

    async def newest(self, max_age_ms: int | None) -> Document | None:
        """An incomplete read is nobody's cache hit."""
        listed = await self._listed() if max_age_ms != 0 else []
        usable = listed and listed[-1].reusable and is_fresh(listed[-1].stored, max_age_ms)
        return await self._document(listed[-1]) if usable else None

    async def naming(self, offset: int) -> Document | None:
        """The copy to read on from, whatever its age."""
        listed = await self._listed()
        copy = next((copy for copy in listed if offset in copy.offsets), listed[-1] if listed else None)
        document = await self._document(copy) if copy else None
        if copy and document and offset in copy.disputed:
            document.notes.append(
                f"The page changed between two reads; this part follows that of {document.fetched_at}."
            )
        return document

    async def keep(self, document: Document) -> None:
        is_new = not document.copy
        content = f"{document.text}{document.file}".encode(errors="replace")
        document.copy = document.copy or hashlib.blake2s(content, digest_size=12).hexdigest()
        await self._put(self._key + document.copy, document, document)
        if is_new:
            listed = await self._listed()
            copy = next((one for one in listed if one.name == document.copy), _Listed(document.copy, 0, False))
            copy.stored, copy.reusable = time.time(), not _MAY_COME_NEXT_TIME.intersection(document.missing)
            others = [one for one in listed if one is not copy and one.offsets]
            await self._put(self._key, [*others, copy][-_MOST_COPIES:], document)

    async def named(self, document: Document, offsets: Collection[int], in_passing: bool) -> None:
        """Note the offsets that a caller was given. Those given `in_passing` leave an earlier copy's claim alone."""
        listed = await self._listed()
        if not (copy := next((one for one in listed if one.name == document.copy), None)):
            return
        others = [one for one in listed if one is not copy]
        claimed = {offset for one in others for offset in one.offsets}
        if not (new := [one for one in offsets if one not in copy.offsets and not (in_passing and one in claimed)]):
            return
        copy.offsets = [*copy.offsets, *new][-_MOST_OFFSETS:]
        copy.disputed = list(claimed.intersection(new).union(copy.disputed).intersection(copy.offsets))
        for other in others:
            other.offsets = list(set(other.offsets).difference(new))
        await self._put(self._key, listed, document)

    async def _listed(self) -> list[_Listed]:
        """Oldest first."""
        return await self._cache.get(self._key, list[_Listed], ANY_AGE) or []

    async def _document(self, copy: _Listed) -> Document | None:
        if document := await self._cache.get(self._key + copy.name, Document, ANY_AGE):
            document.cached = True
        return document

    async def _put(self, key: str, value: object, document: Document) -> None:
        await self._cache.put(key, value, {host_of(document.url), host_of(document.final_url)}, self._epoch)


class Copy(NamedTuple):
    """The one that a call reads."""

    document: Document
    copies: Copies | None = None  # None if it is not to be kept
    in_passing: bool = False  # it was loaded again only for a screenshot or the like
