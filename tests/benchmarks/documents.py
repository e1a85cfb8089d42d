"""Times the reading of generated documents at a usual size and at ten times that, with the child's peak memory.

python -m tests.benchmarks.documents
"""

import asyncio
import contextlib
import tempfile
import time
from pathlib import Path

import psutil

from chromesearch.pdf.reader import read_document
from tests.standins import documents, pdfs

SENTENCE = "The keeper trimmed the lamp, read the glass and counted the boats that passed the point. "
FIRST_PART = 10_100  # what a call for 8,000 characters asks for
SCAN = pdfs.photographed(pdfs.drawn(pdfs.lines(*[SENTENCE] * 40)))

# The usual size, and what makes a file of some size.
KINDS = {
    "PDF, pages of two columns": (100, lambda n: pdfs.two_column(n, dense_page=0, full_pages=n)),
    "PDF, pages with a table": (100, lambda n: pdfs.drawn(*[pdfs.table(pdfs.TABLE * 7)] * n)),
    "Scan, pages": (2, lambda n: pdfs.drawn(*[SCAN] * n)),
    "Word, paragraphs": (2000, lambda n: documents.word(*[documents.paragraph(SENTENCE * 4)] * n)),
    "Excel, rows of ten": (10_000, lambda n: documents.excel({"Log": [[row] * 10 for row in range(n)]})),
    "PowerPoint, slides": (50, lambda n: documents.powerpoint(*[SENTENCE * 4] * n)),
    "EPUB, chapters": (20, lambda n: documents.epub(*[f"<p>{SENTENCE * 4}</p>" * 60] * n)),
}


async def measure(path: Path, enough_chars: int | None) -> str:
    process = psutil.Process()
    before, start, peak = sum(process.cpu_times()[2:4]), time.perf_counter(), 0
    options = {"pages": None, "image_count": 0, "image_stem": path, "timeout": 600}
    reading = asyncio.create_task(read_document(path, enough_chars=enough_chars, **options))
    while not (await asyncio.wait([reading], timeout=0.02))[0]:
        with contextlib.suppress(psutil.Error):
            peak = max([peak, *(child.memory_info().rss for child in process.children())])
    reading.result()
    cpu = sum(process.cpu_times()[2:4]) - before
    return f"{time.perf_counter() - start:6.2f} s {cpu:6.2f} s of CPU {peak / 1e6:5.0f} MB"


def main() -> None:
    print(f"{'':36}{'first part':36}whole")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "file")
        for name, (usual, make) in KINDS.items():
            for size in (usual, 10 * usual):
                path.write_bytes(make(size))
                print(f"{name:26}{size:7}", *(asyncio.run(measure(path, chars)) for chars in (FIRST_PART, None)))


if __name__ == "__main__":
    main()
