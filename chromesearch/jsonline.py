"""The one way in which an outcome becomes JSON."""

from __future__ import annotations

import json
import re

import msgspec

from chromesearch.outcomes import Outcome

# JSON escapes the other control characters by itself. These could drive a terminal, or split a line.
_UNESCAPED_CONTROLS = re.compile("[\x7f-\x9f\u2028\u2029]")
UNPRINTED = ("record", "challenge", "denied", "digest")


def json_line(outcome: Outcome, **more: object) -> str:
    """`more` are fields to put after `status`."""
    line = json.dumps({"status": outcome.status} | msgspec.to_builtins(more) | printed(outcome), ensure_ascii=False)
    return _UNESCAPED_CONTROLS.sub(lambda control: f"\\u{ord(control[0]):04x}", line) + "\n"


def size_of(outcome: Outcome) -> int:
    return len(json_line(outcome).encode(errors="replace"))


def printed(outcome: Outcome) -> dict[str, object]:
    fields: dict[str, object] = {"status": outcome.status, **msgspec.to_builtins(outcome)}
    if "pages" in fields:
        fields["pages"] = list(map(printed, outcome.pages))  # type: ignore[attr-defined]
    return {name: value for name, value in fields.items() if name not in UNPRINTED}
