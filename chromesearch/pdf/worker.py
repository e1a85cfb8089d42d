"""The child process of `reader`: a request as JSON in its argument, and a line of JSON for each thing that it reads."""

from __future__ import annotations

import faulthandler
import gc
import json
import math
import os
import re
import sys
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from chromesearch import platforms
from chromesearch.pdf.images import save_image
from chromesearch.pdf.kinds import Kind, recognise
from chromesearch.pdf.records import MOST_MEMORY_BYTES, Drawn, Opened, Page, Refusal, Refused, Report, Request, Source

if TYPE_CHECKING:
    from PIL.Image import Image

COLLECT_AFTER = 100_000  # new objects; Python's 700 spends a tenth of the time looking for cycles
SPARE_SECONDS = 5  # past the parent's deadline, so that it only ends a child whose parent has died

_LOOKS_LIKE_PAGE_LINE = re.compile(r"^(?=## Page \d)", re.MULTILINE)


class File(Protocol):
    opened: Opened
    has_page_lines: bool

    def pages(self, numbers: range) -> Iterator[Page]: ...

    def picture(self, number: int) -> Image | None: ...


def read(request: Request) -> None:
    file = _open(Path(request.path).read_bytes())
    _send(file.opened)
    numbers = request.numbers(file.opened.page_count)
    with ThreadPoolExecutor(1) as saver:  # compressing an image takes as long as reading several pages
        saving: dict[int, Future[None]] = {}

        def draw(number: int) -> None:
            if number not in saving and (image := file.picture(number)):
                saving[number] = saver.submit(_save, image, number, request.image_stem)

        for number in () if request.is_resumed else numbers[: request.image_count]:
            draw(number)
        chars = missing = 0
        for page in file.pages(numbers) if numbers else ():
            is_missing = page.source in (Source.SCANNED, Source.UNREADABLE)
            if is_missing and (missing := missing + 1) <= request.image_count:
                draw(page.number)
            text = _LOOKS_LIKE_PAGE_LINE.sub(r"\\", page.text)
            if file.has_page_lines:
                is_first = page.number == numbers[0] and not request.is_resumed
                text = "\n\n" * (not is_first) + f"## Page {page.number}\n\n{text}".rstrip()
            _send(page._replace(text=text))
            if (chars := chars + len(text)) >= request.enough_chars:
                break
        for saved in saving.values():
            saved.result()


def _open(content: bytes) -> File:
    """Each kind's libraries are imported only for it."""
    kind = recognise(content)
    if kind in (Kind.PDF, None):
        from chromesearch.pdf.pdf_file import PdfFile

        return PdfFile(content)
    from chromesearch.pdf.office_file import OfficeFile

    return OfficeFile(content, kind)


def _save(image: Image, number: int, stem: str) -> None:
    path = Path(f"{stem}-p{number}.png")
    save_image(image, path)
    _send(Drawn(number, str(path)))


def _send(report: Report) -> None:
    sys.stdout.buffer.write(f"{json.dumps([type(report).__name__, *report])}\n".encode())  # whole, from either thread
    sys.stdout.buffer.flush()


def main() -> None:
    request = Request(*json.loads(sys.argv[1]))
    seconds = math.ceil(request.seconds) + SPARE_SECONDS
    faulthandler.dump_traceback_later(seconds, exit=True)
    # The parent watches the memory in use. Threads reserve far more address space than that.
    platforms.limit_resources(4 * MOST_MEMORY_BYTES, seconds * (os.cpu_count() or 1))
    gc.set_threshold(COLLECT_AFTER)
    try:
        read(request)
    except Refusal as refusal:
        _send(Refused(*refusal.args))
    os._exit(0)  # closing the libraries in order takes a tenth of a short read


if __name__ == "__main__":
    main()
