"""Runs the worker under a deadline and a cap on its memory, in the same way on every system."""

from __future__ import annotations

import asyncio
import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
from enum import Enum, auto
from typing import IO, NamedTuple

import psutil

from chromesearch.pdf import records
from chromesearch.pdf.records import MOST_MEMORY_BYTES, Report, Request

POLL_SECONDS = 0.005
POLLS_PER_WEIGHING = 10
DYING_SECONDS = 5
COMPLAINT_BYTES = 2000

_SETTINGS = {
    "ORT_DISABLE_TELEMETRY": "1",  # onnxruntime reports to Microsoft otherwise
    "OPENBLAS_NUM_THREADS": "1",  # these two would start a thread for each core, and use none
    "TOKIO_WORKER_THREADS": "1",
}
_REPORTS = {kind.__name__: kind for kind in (records.Opened, records.Page, records.Drawn, records.Refused)}


class Ending(Enum):
    FINISHED = auto()
    OUT_OF_TIME = auto()
    OUT_OF_MEMORY = auto()
    CRASHED = auto()  # in a library's own code
    RAISED = auto()


class Run(NamedTuple):
    reports: list[Report]  # all that came before the ending
    ending: Ending
    complaint: str


async def run_worker(request: Request) -> Run:
    """Its output goes to files: they need no reader, and unlike pipes they behave alike everywhere."""
    deadline = time.monotonic() + request.seconds
    # -P keeps the working folder, which may be anyone's, off the child's import path.
    command = (sys.executable, "-P", "-m", "chromesearch.pdf.worker", json.dumps(request))
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        child = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=output, stderr=errors, env=os.environ | _SETTINGS
        )
        try:
            ending = await _watch(child, deadline)
        finally:
            child.kill()
            await _watch(child, time.monotonic() + DYING_SECONDS)
        errors.seek(max(0, errors.seek(0, os.SEEK_END) - COMPLAINT_BYTES))
        complaint = errors.read().decode(errors="replace").strip()
        if ending in (Ending.RAISED, Ending.CRASHED) and any(sign in complaint for sign in ("MemoryError", "alloc")):
            ending = Ending.OUT_OF_MEMORY
        return Run(await asyncio.to_thread(_reports, output), ending, complaint.rpartition("\n")[2])


async def _watch(child: subprocess.Popen[bytes], deadline: float) -> Ending:
    polls = 0
    while (code := child.poll()) is None:
        if time.monotonic() >= deadline:
            return Ending.OUT_OF_TIME
        if (polls := polls + 1) % POLLS_PER_WEIGHING == 0 and _memory(child.pid) > MOST_MEMORY_BYTES:
            return Ending.OUT_OF_MEMORY
        await asyncio.sleep(POLL_SECONDS)
    return {0: Ending.FINISHED, 1: Ending.RAISED}.get(code, Ending.CRASHED)


def _memory(pid: int) -> int:
    """On Windows an environment's `python` is a launcher, whose child does the work and ends with it."""
    with contextlib.suppress(psutil.Error):
        process = psutil.Process(pid)
        family = [process, *(process.children() if sys.platform == "win32" else ())]
        return sum(member.memory_info().rss for member in family)
    return 0


def _reports(output: IO[bytes]) -> list[Report]:
    output.seek(0)
    lines = (json.loads(line) for line in output if line.startswith(b'["') and line.endswith(b"\n"))
    return [_REPORTS[name](*fields) for name, *fields in lines]
