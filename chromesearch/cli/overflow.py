"""Keeping an outcome within what DSH shows the model. The whole of it goes to a file."""

from __future__ import annotations

import contextlib
import json
from pathlib import Path
from typing import Any

import msgspec

from chromesearch import limits
from chromesearch.jsonline import printed, size_of
from chromesearch.outcomes import Outcome, Problem
from chromesearch.store.files import SavedFiles
from chromesearch.store.profile import workspace_profile

_MARGIN_BYTES = 1000
_SHORT_CHARS = 300  # titles, addresses and messages are cut last


def fitted(outcome: Outcome) -> Outcome:
    note = "The output was cut to fit, and could not be saved. Read on with --offset."
    with contextlib.suppress(OSError, Problem):
        outcome.overflow_file = str(_save(outcome))
        note = "The output was cut to fit; all of it is in overflowFile."
    chars, items = limits.OUTPUT_BYTES, limits.OUTPUT_BYTES
    whole = msgspec.to_builtins(outcome)
    while True:
        shorter = msgspec.convert(_shortened(whole, chars, items), type(outcome))
        if size_of(shorter) <= limits.OUTPUT_BYTES - _MARGIN_BYTES:
            shorter.notes.append(note)
            return shorter
        chars, items = max(_SHORT_CHARS, int(chars * 0.85)), int(items * 0.75) if chars == _SHORT_CHARS else items


def _save(outcome: Outcome) -> Path:
    """In the workspace, which the agent can always open."""
    workspace = workspace_profile(Path.home())
    workspace.prepare()
    folder = workspace.root / "overflow"
    folder.mkdir(exist_ok=True)
    whole = json.dumps(printed(outcome), ensure_ascii=False, indent=1)
    return SavedFiles(folder).save("output.json", whole.encode(errors="replace"))


def _shortened(value: Any, chars: int, items: int) -> Any:
    if isinstance(value, str):
        return value[:chars]
    if isinstance(value, list):
        return [_shortened(item, chars, items) for item in value[:items]]
    if not isinstance(value, dict):
        return value
    shorter = {name: _shortened(item, chars, items) for name, item in list(value.items())[: items + 40]}
    if "nextOffset" in value and len(value["text"]) > chars:
        start = value.get("offset", 0)
        shorter |= {"truncated": True, "nextOffset": None if "passages" in value else start + chars}
    return shorter
