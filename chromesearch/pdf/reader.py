"""Reads a PDF or another document in a child process, so that a huge or hostile file costs only that process."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from chromesearch import limits, outcomes
from chromesearch.outcomes import Problem, Reason
from chromesearch.pdf.child import Ending, Run, run_worker
from chromesearch.pdf.kinds import Kind, recognise
from chromesearch.pdf.records import Bookmark, Drawn, Opened, Page, Refused, Request, Source, ocr_is_installed

__all__ = ["Bookmark", "DocumentText", "Kind", "ocr_is_installed", "read_document", "recognise"]

ANSWERING_SECONDS = 0.25  # kept back from the timeout, to end the child and gather its pages


@dataclass(frozen=True)
class DocumentText:
    text: str  # each page opens with "## Page N", unless the file is no PDF and has only one
    title: str | None
    page_count: int
    images: tuple[Path, ...]
    next_page: int | None  # where to resume; None once the range has been read to its end
    is_out_of_time: bool  # as against having read `enough_chars`
    scanned_pages: tuple[int, ...]
    unreadable_pages: tuple[int, ...]  # in whole or in part
    ocr_pages: tuple[int, ...]
    bookmarks: tuple[Bookmark, ...]  # of the whole file


async def read_document(
    path: Path,
    *,
    pages: tuple[int, int] | None,
    enough_chars: int | None,
    image_count: int,
    image_stem: Path,
    timeout: float,
    resume_at: int | None = None,
) -> DocumentText:
    """Read `pages` (from 1, inclusive), stopping after the page that reaches `enough_chars`, or at the timeout.

    A shorter read is a prefix of a longer one. Given an earlier read's `next_page` as `resume_at`, the result holds
    only what follows that read, so its text is to be appended as it is.

    A PDF's first `image_count` pages, unless resuming, and as many of its scanned or unreadable ones are drawn as
    `{image_stem}-p{number}.png`. `timeout` is in seconds.
    """
    first, last = pages or (1, None)
    request = Request(
        path=str(path),
        first=resume_at or first,
        last=last,
        is_resumed=resume_at is not None and resume_at > first,
        enough_chars=limits.TEXT_CHARS if enough_chars is None else min(enough_chars, limits.TEXT_CHARS),
        image_count=image_count,
        image_stem=str(image_stem),
        seconds=max(timeout - ANSWERING_SECONDS, timeout / 2),
    )
    run = await run_worker(request)
    opened = next((report for report in run.reports if isinstance(report, Opened)), None)
    read = [report for report in run.reports if isinstance(report, Page)]
    images = sorted(report for report in run.reports if isinstance(report, Drawn))
    is_answer = run.ending == Ending.FINISHED or (run.ending == Ending.OUT_OF_TIME and bool(read or images))
    if not opened or not is_answer or isinstance(run.reports[-1], Refused):
        raise _failure(run, request.first + len(read) if opened else None, timeout)
    numbers = request.numbers(opened.page_count)
    if not numbers:
        raise outcomes.usage(f"The document has no such pages. Choose --pages within 1-{opened.page_count}.")

    def pages_from(source: Source) -> tuple[int, ...]:
        return tuple(page.number for page in read if page.source == source)

    next_page = numbers[len(read)] if len(read) < len(numbers) else None
    return DocumentText(
        text="".join(page.text for page in read),
        title=opened.title,
        page_count=opened.page_count,
        images=tuple(Path(image.path) for image in images),
        next_page=next_page,
        is_out_of_time=next_page is not None and run.ending == Ending.OUT_OF_TIME,
        scanned_pages=pages_from(Source.SCANNED),
        unreadable_pages=pages_from(Source.UNREADABLE),
        ocr_pages=pages_from(Source.OCR),
        bookmarks=tuple(Bookmark(*fields) for fields in opened.bookmarks),
    )


def _failure(run: Run, page: int | None, timeout: float) -> Problem:
    where = f" near page {page}" if page else ""
    if run.reports and isinstance(refused := run.reports[-1], Refused):
        reason, message = Reason(refused.reason), refused.message
    elif run.ending == Ending.OUT_OF_TIME:
        reason, message = Reason.TIMEOUT, f"No page of the document was read within {timeout:.3g} s. Raise --timeout."
    elif run.ending == Ending.OUT_OF_MEMORY:
        reason, message = Reason.TOO_LARGE, f"The document needs too much memory{where}. Try other --pages."
    elif run.ending == Ending.CRASHED:
        reason, message = (
            Reason.DAMAGED_PDF,
            f"The document crashed its reader{where}. Try other --pages or another copy.",
        )
    else:
        advice = "Run `chromesearch doctor`."
        return outcomes.error(
            Reason.PDF_READER_FAILED, f"The document reader stopped{where} ({run.complaint}). {advice}"
        )
    return outcomes.failed(reason, message)
