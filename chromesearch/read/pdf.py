"""Filling in a saved PDF's text, as far as a call needs it."""

from __future__ import annotations

import math
from pathlib import Path

from chromesearch.deadline import Deadline
from chromesearch.outcomes import Problem
from chromesearch.read.budget import chars_needed
from chromesearch.read.document import Document
from chromesearch.requests import Fetch
from chromesearch.store.files import SavedFiles


async def read_pdf_pages(document: Document, request: Fetch, deadline: Deadline, files: SavedFiles) -> None:
    from chromesearch.pdf.reader import read_pdf

    path, needed = Path(str(document.file)), chars_needed(request)
    try:
        pdf = await read_pdf(
            path,
            pages=request.page_range,
            enough_chars=None if needed == math.inf else int(needed),
            image_count=0 if document.cached else request.pdf_pages,
            image_stem=files.new_path(path.stem.partition("-")[2]),
            timeout=deadline.left,
        )
    except Problem as problem:
        problem.failure.final_url, problem.failure.file = document.final_url, document.file
        raise
    files.record(*pdf.images)
    document.text, document.title, document.is_parsed = pdf.text, pdf.title, pdf.complete
    document.page_count = pdf.page_count
    document.images_asked = document.images_asked if document.cached else request.pdf_pages
    document.images += map(str, pdf.images)
    if not pdf.has_text:
        document.notes = ["These pages hold no text: the PDF is a scan. Look at `images` (more with --pdf-pages)."]
