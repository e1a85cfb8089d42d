"""The one way in which an outcome becomes JSON."""

from __future__ import annotations

import json
import re

# JSON escapes the other control characters by itself. These could drive a terminal, or split a line.
_UNESCAPED_CONTROLS = re.compile("[\x7f-\x9f\u2028\u2029]")


def json_line(value: object) -> str:
    line = json.dumps(value, ensure_ascii=False)
    return _UNESCAPED_CONTROLS.sub(lambda control: f"\\u{ord(control[0]):04x}", line) + "\n"


def size_of(value: object) -> int:
    return len(json_line(value).encode(errors="replace"))
