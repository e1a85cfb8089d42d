"""The processes that we started, known by id and start time so that no stranger is ever ended."""

from __future__ import annotations

import contextlib
import time
from pathlib import Path

import psutil

from chromesearch import platforms
from chromesearch.store.record import read_record, write_record

_POLL_SECONDS = 0.01
_KILL_SECONDS = 3


def is_running(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def family(*parents: psutil.Process) -> list[psutil.Process]:
    members = set(parents)
    for parent in parents:
        with contextlib.suppress(psutil.Error):
            members.update(parent.children(recursive=True))
    return list(members)


def wait_for_exit(processes: list[psutil.Process], seconds: float) -> None:
    end = time.monotonic() + seconds
    while any(map(is_running, processes)) and time.monotonic() < end:
        time.sleep(_POLL_SECONDS)


def kill(processes: list[psutil.Process]) -> None:
    for process in processes:
        with contextlib.suppress(psutil.Error):
            process.kill()
    wait_for_exit(processes, _KILL_SECONDS)


def ask_to_exit(process: psutil.Popen, seconds: float) -> None:
    """Ask as a person would, so that Chrome saves its cookies, and only then end what is left."""
    everyone = family(process)
    if process.poll() is None:
        platforms.interrupt(process.pid)
    wait_for_exit([process], seconds)
    kill(everyone)
    process.poll()


def shows_a_page(browser: psutil.Process) -> bool:
    """Whether an undriven Chrome has a tab. Its own toolbars and extensions have renderers too."""
    for process in family(browser):
        with contextlib.suppress(psutil.Error):
            flags = " ".join(process.cmdline()).split()  # Linux shows a forked renderer's as one word
            if "--type=renderer" in flags and not {"--top-chrome-webui", "--extension-process"} & set(flags):
                return True
    return False


def resident_bytes(process: psutil.Process) -> int:
    try:
        return int(process.memory_info().rss)
    except psutil.Error:
        return 0


def kill_children_over(parent: psutil.Process, limit: int) -> None:
    kill([process for process in family(parent) if process != parent and resident_bytes(process) > limit])


def remember(record: Path, processes: list[psutil.Process]) -> None:
    with contextlib.suppress(OSError, psutil.Error):
        write_record(record, {str(process.pid): _identity(process) for process in processes})


def end_remembered(record: Path) -> None:
    """End what a keeper that was killed left running on a data folder."""
    left = []
    for pid, identity in (read_record(record, dict[str, float]) or {}).items():
        with contextlib.suppress(psutil.Error, ValueError):
            if _identity(process := psutil.Process(int(pid))) == identity:
                left.append(process)
    if left:
        everyone = family(*left)
        wait_for_exit(left, 1)  # Chrome may be saving its cookies
        kill(everyone)
    record.unlink(missing_ok=True)


def end_keeper(root: Path) -> None:
    """End the profile's keeper if it is still there, and every Chrome that it left."""
    for record in (root / "keeper.json", *root.glob("*/processes.json"), *root.glob("*/*/processes.json")):
        with contextlib.suppress(OSError):  # a confined caller cannot remove the record
            end_remembered(record)


def _identity(process: psutil.Process) -> float:
    """The start time, in the form that does not move. Windows's time of boot wavers by a second."""
    return round(process.create_time() - (psutil.boot_time() if platforms.STARTS_COUNT_FROM_BOOT else 0), 2)
