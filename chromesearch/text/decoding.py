"""Bytes to text, for downloaded files and batch lists."""

from __future__ import annotations


def decoded(content: bytes, charset: str | None = None) -> str:
    from bs4 import UnicodeDammit  # slow to import

    return UnicodeDammit(content, user_encodings=[charset or "utf-8", "utf-8"]).unicode_markup or ""
