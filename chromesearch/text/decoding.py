"""Bytes to text, for downloaded files and batch lists."""

from __future__ import annotations

import contextlib


def decoded(content: bytes, declared: str | None = None) -> str:
    with contextlib.suppress(LookupError, UnicodeError):  # servers name wrong encodings, and ones that do not exist
        if declared:
            return content.decode(declared).removeprefix("\ufeff")
    import chardet  # slow to import

    found = chardet.detect(content, max_bytes=len(content) or 1, prefer_superset=True)
    return content.decode(found["encoding"] or "utf-8", "replace")
