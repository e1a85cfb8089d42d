"""The script that serialises what a reader can see or open.

Its parts share one scope. `page.js` comes last and gives the result, which tree.py reads.
"""

from __future__ import annotations

from functools import cache
from importlib.resources import files

from chromesearch.content import flags

_PARTS = "names stream visibility text generated fields shapes maths frames grids context walk page"


@cache
def snapshot_script() -> str:
    """A function expression that takes `{selector}` and returns `{html, frames, error?}`."""
    constants = ", ".join(f"{name} = {value}" for name, value in vars(flags).items() if name.isupper())
    parts = [files(__package__).joinpath(f"{part}.js").read_text(encoding="utf-8") for part in _PARTS.split()]
    return "\n".join(["(options) => {", f"const {constants};", *parts, "}"])
