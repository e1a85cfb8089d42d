"""What a frame did while it was watched: the ledger's side of it, and the page's own."""

from __future__ import annotations

from typing import NamedTuple

from msgspec import Struct

from chromesearch.browser.ledger import Entry


class PageSide(Struct):
    """What pulse.js reports."""

    finished: list[str]
    inert: bool  # no script may run
    parsed: bool
    received: bool  # the document's last byte has come
    loaded: bool
    passed: float
    calm: float
    size: int
    mark: int
    timed: bool


class Pulse(NamedTuple):
    """Seconds are the page's own: they pass more slowly on a busy machine."""

    open: tuple[Entry, ...] = ()
    closed: tuple[Entry, ...] = ()  # since the last pulse
    parsed: bool = True  # the document's own and deferred scripts have run
    loaded: bool = True  # so has its load event
    passed: float = 0  # since the last pulse
    calm: float = 0  # with no change to the text, no long task and no answer to a request
    size: int = 0  # of the text
    mark: int = 0  # differs when the words do
    timed: bool = False  # it set a timer as its text last changed, or since
    has_workers: bool = False
