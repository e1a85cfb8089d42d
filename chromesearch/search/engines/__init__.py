"""The search engines, one file each.

A file `some_name.py` is the engine `some-name`. It defines `visit(query)` and `parse(html, final_url)`, and sets
`EMPTY_IS_TRUSTED = False` if its "no results" can be a refusal, and `HAS_NEWS = True` if both functions serve
`query.news`. Files that start with an underscore are helpers.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType

from chromesearch.outcomes import usage
from chromesearch.search.records import Engine
from chromesearch.settings import SearchSettings

NAMES = tuple(sorted(path.stem.replace("_", "-") for path in Path(__file__).parent.glob("[!_]*.py")))


def chosen_engines(typed: str, settings: SearchSettings) -> tuple[list[str], bool]:
    """The engines that `--engine` means, and whether they are pinned."""
    named = typed.lower().replace(",", " ").split()
    pinned = named != ["auto"]
    names = list(dict.fromkeys(named if pinned else settings.engines))
    for name in names or [""]:
        _check(name, settings.searxng_url)
    return names, pinned


def _check(name: str, searxng_url: str | None) -> None:
    if name not in NAMES:
        raise usage(f"There is no engine called {name!r}. Choose auto, or from {', '.join(NAMES)}.")
    if name == "searxng" and not searxng_url:
        raise usage("SearXNG has no address. Set GSEARCH_SEARXNG_URL to your instance.")


def load_engine(name: str, searxng_url: str | None = None) -> Engine:
    _check(name, searxng_url)
    module = _module(name)
    visit = module.visit
    if name == "searxng":
        visit = partial(visit, instance=searxng_url)
    return Engine(name, visit, module.parse, getattr(module, "EMPTY_IS_TRUSTED", True))


def news_engines(names: Iterable[str] = NAMES) -> list[str]:
    return [name for name in names if getattr(_module(name), "HAS_NEWS", False)]


def _module(name: str) -> ModuleType:
    return import_module(f"{__name__}.{name.replace('-', '_')}")
