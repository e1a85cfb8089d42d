"""Advert and analytics hosts, whose scripts add no text to a page. `tools/update_trackers.py` writes the list."""

from __future__ import annotations

from functools import cache
from pathlib import Path

from chromesearch.urls import host_of


def is_tracker(url: str, page_url: str) -> bool:
    """A company's hosts are not trackers on its own pages."""
    owner = _owner(host_of(url))
    return owner is not None and owner != _owner(host_of(page_url), of_page=True)


def _owner(host: str, of_page: bool = False) -> int | None:
    labels, (trackers, homes) = host.split("."), _lists()
    for start in range(len(labels) - 1):
        domain = ".".join(labels[start:])
        if (owner := (homes if of_page else trackers).get(domain)) is not None:
            return owner
    return None


@cache
def _lists() -> tuple[dict[str, int], dict[str, int]]:
    """Each line is one company: its tracking hosts, a bar, then its other domains."""
    trackers: dict[str, int] = {}
    homes: dict[str, int] = {}
    for company, line in enumerate(Path(__file__).with_name("trackers.txt").read_text("utf-8").splitlines()):
        if not line.startswith("#"):
            tracking, _, other = line.partition("|")
            trackers.update(dict.fromkeys(tracking.split(), company))
            homes.update(dict.fromkeys((*tracking.split(), *other.split()), company))
    return trackers, homes
