"""How long a page's looks say that it may still take, beyond what the ledger knows."""

from __future__ import annotations

import math

from chromesearch.read.look import Look
from chromesearch.read.settling import CALM_SECONDS, STALL_SECONDS, Awaits, Expectation, History

_THIN_CALM_SECONDS = 0.3  # a script's next step often follows its last after a short timer
_BUSY_CALM_SECONDS = 1.0
_HIDDEN_CALM_SECONDS = 2.0
_SHELL_CALM_SECONDS = 5.0
_PATIENT_CALM_SECONDS = 0.6
_REFRESH_SECONDS = 5.0
_REPLACING_CHARS = 600  # a page that has drawn this much hides its first text on purpose


def expectation_of(look: Look, history: History, patient: bool) -> Expectation:
    refreshes = look.refresh_in is not None and look.refresh_in <= (_REFRESH_SECONDS if look.is_thin else 0)
    is_due = refreshes or (look.scripted and look.timer_in > 0)
    stall = math.inf if look.is_shell or patient else 2 * STALL_SECONDS if look.looks_busy else STALL_SECONDS
    calm = max(_calm(look, history), _PATIENT_CALM_SECONDS * patient)
    awaits = Awaits.ALL if patient else Awaits.ASIDES if calm > CALM_SECONDS else Awaits.TEXT
    return Expectation(calm, stall, is_due, awaits, look.is_drawn)


def _calm(look: Look, history: History) -> float:
    if not look.scripted:
        return 0
    if look.is_shell or not look.has_wanted:
        return _SHELL_CALM_SECONDS
    if look.is_thin and (look.looks_busy or (look.hides_its_text and history.added < _REPLACING_CHARS)):
        return _HIDDEN_CALM_SECONDS
    if look.looks_busy or look.listens:
        return _BUSY_CALM_SECONDS
    return _THIN_CALM_SECONDS if look.is_thin else CALM_SECONDS
