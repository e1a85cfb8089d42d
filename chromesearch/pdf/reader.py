"""Reads a PDF in a child process, so that a huge or hostile file costs only that process."""

from __future__ import annotations

import asyncio
import contextlib
import json
import signal
import sys
from dataclasses import dataclass
from pathlib import Path
from subprocess import DEVNULL, PIPE

from chromesearch import outcomes
from chromesearch.outcomes import Problem, Status

# How PDFium, or the kernel, ends a process that has run out of memory.
_OUT_OF_MEMORY = {-getattr(signal, name) for name in ("SIGABRT", "SIGTRAP", "SIGKILL") if hasattr(signal, name)}
_PYTHON_ERROR = 1


@dataclass(frozen=True)
class PdfText:
    text: str  # each page that has text opens with "## Page N"
    page_count: int
    title: str | None
    images: list[Path]
    complete: bool  # the range was read to its end
    has_text: bool


async def read_pdf(
    path: Path,
    *,
    pages: tuple[int, int] | None,
    enough_chars: int | None,
    image_count: int,
    image_stem: Path,
    timeout: float,
) -> PdfText:
    """Read `pages` (from 1, inclusive), stopping after the page that reaches `enough_chars`.

    A shorter read is always a prefix of a longer one. The first `image_count` pages are also drawn, as
    `{image_stem}-p{number}.png`. `timeout` is in seconds.
    """
    request = {
        "path": str(path),
        "pages": pages,
        "enough_chars": enough_chars,
        "image_count": image_count,
        "image_stem": str(image_stem),
        "timeout": timeout,
    }
    answer = json.loads(await _ask_child(json.dumps(request), timeout))
    if "reason" in answer:
        raise Problem(outcomes.Failure(Status(answer["status"]), outcomes.Reason(answer["reason"]), answer["message"]))
    return PdfText(**{**answer, "images": [Path(image) for image in answer["images"]]})


def damaged() -> Problem:
    return outcomes.failed(
        outcomes.Reason.DAMAGED_PDF, "The PDF is damaged or incomplete. Fetch it again, or look for another copy."
    )


def too_large() -> Problem:
    return outcomes.failed(
        outcomes.Reason.TOO_LARGE, "The PDF needs too much memory. Ask for fewer --pages, or --pdf-pages 0."
    )


async def _ask_child(request: str, timeout: float) -> bytes:
    # -P keeps the working folder, which may be anyone's, off the child's import path.
    command = (sys.executable, "-P", "-m", "chromesearch.pdf.worker", request)
    child = await asyncio.create_subprocess_exec(*command, stdin=DEVNULL, stdout=PIPE, stderr=PIPE)
    try:
        answer, complaint = await asyncio.wait_for(child.communicate(), timeout)
    except TimeoutError:
        advice = "Ask for fewer --pages, or raise --timeout."
        raise outcomes.failed(
            outcomes.Reason.TIMEOUT, f"The PDF was not read within {timeout:.3g} s. {advice}"
        ) from None
    finally:
        if child.returncode is None:
            with contextlib.suppress(ProcessLookupError):
                child.kill()
            await child.communicate()  # reaps it and closes its pipes
    if child.returncode == _PYTHON_ERROR:
        cause = complaint.decode(errors="replace").strip().rpartition("\n")[2]
        raise outcomes.error(
            outcomes.Reason.PDF_READER_FAILED, f"The PDF reader stopped ({cause}). Run `chromesearch doctor`."
        )
    if child.returncode:
        raise too_large() if child.returncode in _OUT_OF_MEMORY else damaged()
    return answer
