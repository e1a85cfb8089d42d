"""The child process of `reader`: one request as JSON in its argument, one answer as JSON on stdout."""

from __future__ import annotations

import contextlib
import json
import math
import sys
from pathlib import Path
from typing import Any

import pypdfium2 as pdfium

from chromesearch import outcomes, platforms
from chromesearch.jsonline import printed
from chromesearch.pdf.images import save_image
from chromesearch.pdf.page_text import page_text, printable
from chromesearch.pdf.reader import damaged, too_large

MOST_MEMORY_BYTES = 2 * 1024**3  # of address space; an ordinary file uses a twentieth of it
SPARE_CPU_SECONDS = 5  # past the parent's timeout, so that it only ends a child whose parent has died


def read(request: dict[str, Any]) -> dict[str, Any]:
    document = _open(Path(request["path"]))
    first, last = request["pages"] or (1, len(document))
    if not 1 <= first <= min(last, len(document)):
        raise outcomes.usage(f"The PDF has no pages {first}-{last}. Choose --pages within 1-{len(document)}.")
    numbers = range(first, min(last, len(document)) + 1)
    text, complete = _text(document, numbers, request["enough_chars"])
    images = []
    for number in numbers[: request["image_count"]]:
        image = Path(f"{request['image_stem']}-p{number}.png")
        with contextlib.suppress(pdfium.PdfiumError), contextlib.closing(document[number - 1]) as page:
            save_image(page, image)
            images.append(str(image))
    return {
        "text": text,
        "page_count": len(document),
        "title": _title(document),
        "images": images,
        "complete": complete,
        "has_text": bool(text),
    }


def _open(path: Path) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(path)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            message = "The PDF is locked with a password. Ask the user for an unlocked copy."
            raise outcomes.failed(outcomes.Reason.ENCRYPTED_PDF, message) from None
        raise damaged() from None


def _title(document: pdfium.PdfDocument) -> str | None:
    try:
        return " ".join(printable(document.get_metadata_value("Title")).split()) or None
    except UnicodeError:
        return None


def _text(document: pdfium.PdfDocument, numbers: range, enough_chars: int | None) -> tuple[str, bool]:
    """A page's text depends on no other page, which is what makes a short read a prefix of a long one."""
    text = ""
    broken = 0
    for number in numbers:
        try:
            with contextlib.closing(document[number - 1]) as page:
                body = page_text(page)
        except pdfium.PdfiumError:
            body = "(This page is damaged.)"
            broken += 1
        if broken == len(numbers):
            raise damaged()
        if body:
            text += ("\n\n" if text else "") + f"## Page {number}\n\n{body}"
        if enough_chars is not None and text and len(text) >= enough_chars:
            return text, number == numbers[-1]
    return text, True


def main() -> None:
    request = json.loads(sys.argv[1])
    platforms.limit_resources(MOST_MEMORY_BYTES, math.ceil(request["timeout"]) + SPARE_CPU_SECONDS)
    try:
        answer = read(request)
    except outcomes.Problem as problem:
        answer = printed(problem.failure)
    except MemoryError:
        answer = printed(too_large().failure)
    json.dump(answer, sys.stdout)


if __name__ == "__main__":
    main()
