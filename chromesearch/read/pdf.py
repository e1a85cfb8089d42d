"""Filling in the text of a saved PDF or other document, as far as a call needs it."""

from __future__ import annotations

import asyncio
import math
import os
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from chromesearch import limits
from chromesearch.deadline import Deadline
from chromesearch.outcomes import Problem, Reason
from chromesearch.pdf.reader import DocumentText, ocr_is_installed, read_document
from chromesearch.read.document import Bookmark, Document
from chromesearch.requests import Fetch
from chromesearch.results import Kind, Missing
from chromesearch.store.files import SavedFiles

MOST_WORKERS = min(4, max(2, os.cpu_count() or 1))  # with OCR each takes a gigabyte
_PAGES_A_WORKER = 60  # enough to repay its start
_SHAPING_SECONDS = 1.0  # kept back from the call's deadline, to choose passages
_MOST_RANGES_NAMED = 12


class Parser:
    """Shares a few child processes between all calls."""

    def __init__(self, files: SavedFiles) -> None:
        self._files = files
        self._workers = asyncio.Semaphore(MOST_WORKERS)

    async def parse_on(self, document: Document, request: Fetch, needed: float, call: Deadline) -> None:
        """Until the text has `needed` characters, or the time is up. What is parsed stays in `document`."""
        path, (first, last) = Path(str(document.file)), request.page_range or (1, 10**9)
        stem = self._files.new_path(path.stem.partition("-")[2])
        is_split = needed == math.inf and document.kind == Kind.PDF  # other kinds are converted whole
        deadline: Deadline | None = None

        async def part(start: int) -> DocumentText:
            nonlocal deadline
            async with self._workers:
                # Time spent waiting for the first worker is not the document's.
                deadline = deadline or call.earlier(_SHAPING_SECONDS).within(request.timeout / 1000)
                read = await read_document(
                    path,
                    pages=(first, min(last, start + _PAGES_A_WORKER - 1) if is_split else last),
                    enough_chars=None if needed == math.inf else int(needed) - len(document.text),
                    image_count=request.pdf_pages,
                    image_stem=stem,
                    timeout=deadline.left,
                    resume_at=start,
                )
            self._files.record(*read.images)
            return read

        while len(document.text) < min(needed, limits.TEXT_CHARS) and not (
            document.is_parsed or document.is_out_of_time
        ):
            start, end = document.resume_at or first, min(last, document.page_count or 0)
            starts = range(start, max(start, end) + 1, _PAGES_A_WORKER)[: MOST_WORKERS if is_split else 1]
            parts = [asyncio.create_task(part(one)) for one in starts]
            try:
                for start, task in zip(starts, parts, strict=True):
                    read = await task
                    _append(document, read, request.pdf_pages)
                    document.resume_at = read.next_page or (start + _PAGES_A_WORKER if is_split else last + 1)
                    document.is_parsed = document.resume_at > min(last, read.page_count)
                    if read.next_page:
                        break
            except Problem as problem:
                if problem.reason != Reason.TIMEOUT or not document.text:
                    problem.failure.final_url, problem.failure.file = document.final_url, document.file
                    raise
                document.is_out_of_time = True
            finally:
                for task in parts:
                    task.cancel()
                await asyncio.gather(*parts, return_exceptions=True)


def _append(document: Document, read: DocumentText, image_count: int) -> None:
    images = list(map(str, read.images))
    if document.page_count is None:
        document.images, images = images[:image_count], images[image_count:]
        document.title, document.page_count, document.images_asked = read.title, read.page_count, image_count
        document.bookmarks = [Bookmark(*bookmark) for bookmark in read.bookmarks]
    document.text += read.text
    document.is_out_of_time = read.is_out_of_time
    document.gap_images = [*document.gap_images, *images][: document.images_asked]
    document.scanned_pages += read.scanned_pages
    document.unreadable_pages += read.unreadable_pages
    document.ocr_pages += read.ocr_pages
    gaps = (Missing.SCANNED_PAGES, document.scanned_pages), (Missing.UNREADABLE_TEXT, document.unreadable_pages)
    document.missing = [missing for missing, pages in gaps if pages]


def notes_on_pages(document: Document) -> list[str]:
    advice = "Look at `images`; choose others with --pages and --pdf-pages."
    if document.missing and document.page_count and not ocr_is_installed():
        advice += " To have them read, install the `ocr` extra: `chromesearch doctor` says how."
    notes = {
        f"Scanned, so not in the text: {{}}. {advice}": document.scanned_pages,
        f"Damaged, or in a font that gives no text: {{}}. {advice}": document.unreadable_pages,
        "Read by OCR, which may mistake a character: {}.": document.ocr_pages,
    }
    return [note.format(_named(pages)) for note, pages in notes.items() if pages]


def _named(pages: Sequence[int]) -> str:
    """Such as "pages 2, 5-9"."""
    runs = [[page for _, page in run] for _, run in groupby(enumerate(pages), lambda pair: pair[1] - pair[0])]
    names = [str(run[0]) if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs[:_MOST_RANGES_NAMED]]
    others = sum(map(len, runs[_MOST_RANGES_NAMED:]))
    return f"page{'s' * (len(pages) > 1)} {', '.join(names)}" + f" and {others} more" * bool(others)
