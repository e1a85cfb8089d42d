"""The child process of `reader`: a request as JSON in its argument, and a line of JSON for each thing that it reads."""

from __future__ import annotations

import faulthandler
import json
import math
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

from chromesearch import platforms
from chromesearch.pdf.kinds import Kind, recognise
from chromesearch.pdf.records import MOST_MEMORY_BYTES, Drawn, Opened, Page, Refusal, Refused, Report, Request, Source

SPARE_SECONDS = 5  # past the parent's deadline, so that it only ends a child whose parent has died

_LOOKS_LIKE_PAGE_LINE = re.compile(r"^(?=## Page \d)", re.MULTILINE)


class File(Protocol):
    opened: Opened
    has_page_lines: bool

    def pages(self, numbers: range) -> Iterator[Page]: ...

    def draw(self, number: int, path: Path) -> bool: ...


def read(request: Request) -> Iterator[Report]:
    file = _open(Path(request.path).read_bytes())
    yield file.opened
    numbers = request.numbers(file.opened.page_count)
    drawn = set() if request.is_resumed else set(numbers[: request.image_count])
    for number in sorted(drawn):
        yield from _drawn(file, number, request)
    chars = missing = 0
    for page in file.pages(numbers) if numbers else ():
        if page.source in (Source.SCANNED, Source.UNREADABLE):
            missing += 1
            if missing <= request.image_count and page.number not in drawn:
                yield from _drawn(file, page.number, request)
        text = _LOOKS_LIKE_PAGE_LINE.sub(r"\\", page.text)
        if file.has_page_lines:
            is_first = page.number == numbers[0] and not request.is_resumed
            text = "\n\n" * (not is_first) + f"## Page {page.number}\n\n{text}".rstrip()
        yield page._replace(text=text)
        if (chars := chars + len(text)) >= request.enough_chars:
            return


def _open(content: bytes) -> File:
    """Each kind's libraries are imported only for it."""
    kind = recognise(content)
    if kind in (Kind.PDF, None):
        from chromesearch.pdf.pdf_file import PdfFile

        return PdfFile(content)
    from chromesearch.pdf.office_file import OfficeFile

    return OfficeFile(content, kind)


def _drawn(file: File, number: int, request: Request) -> Iterator[Drawn]:
    path = Path(f"{request.image_stem}-p{number}.png")
    if file.draw(number, path):
        yield Drawn(number, str(path))


def _send(report: Report) -> None:
    print(json.dumps([type(report).__name__, *report]), flush=True)


def main() -> None:
    request = Request(*json.loads(sys.argv[1]))
    seconds = math.ceil(request.seconds) + SPARE_SECONDS
    faulthandler.dump_traceback_later(seconds, exit=True)
    # The parent watches the memory in use. Threads reserve far more address space than that.
    platforms.limit_resources(4 * MOST_MEMORY_BYTES, seconds * (os.cpu_count() or 1))
    try:
        for report in read(request):
            _send(report)
    except Refusal as refusal:
        _send(Refused(*refusal.args))
    os._exit(0)  # closing the libraries in order takes a tenth of a short read


if __name__ == "__main__":
    main()
