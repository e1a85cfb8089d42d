"""Scrolling a page, within a bound, for the text that it loads or draws only then."""

from __future__ import annotations

from enum import StrEnum, auto
from functools import cache

from chromesearch.browser.tab import Tab
from chromesearch.browser.worlds import script
from chromesearch.deadline import Deadline
from chromesearch.read.readiness import Watch

_MOST_LOADS = 8
_MOST_ROWS = 2000
_PATIENT_FACTOR = 20


class _Step(StrEnum):
    MOVED = auto()  # it may load or draw something now
    DONE = auto()
    BOUND = auto()


@cache
def gathering_script() -> str:
    """Its parts share one scope."""
    parts = (script(__name__, f"{part}.js") + ";" for part in ("measure", "kept", "tours", "plan", "step"))
    return "\n".join(["async (bounds) => {", *parts, "}"])


async def gather(tab: Tab, frame: str | None, watch: Watch, deadline: Deadline, patient: bool) -> bool:
    """Leaves all that was found in the page, and says whether that is all there is."""
    source, factor = gathering_script(), _PATIENT_FACTOR if patient else 1
    is_late = False
    while True:
        bounds = {"loads": _MOST_LOADS * factor, "rows": _MOST_ROWS * factor, "stop": is_late or not deadline.left}
        if (step := await tab.ask(_Step, source, bounds, frame)) != _Step.MOVED:
            return step != _Step.BOUND
        is_late = (await watch.after_scrolling(deadline)).unfinished
