"""A response's status and headers."""

from __future__ import annotations

import time
from email.message import Message as Headers
from email.utils import mktime_tz, parsedate_tz
from typing import NamedTuple

from chromesearch.browser.tunnel import Message

_PAGE_TYPES = ("text/html", "application/xhtml+xml")


class Response(NamedTuple):
    url: str
    status: int
    headers: Headers

    @property
    def retry_after(self) -> float | None:
        """Seconds; the header holds either those or a date."""
        value = self.headers.get("Retry-After", "").strip()
        if value.isdecimal():
            return float(value)
        date = parsedate_tz(value)
        return max(0.0, mktime_tz(date) - time.time()) if date else None

    @property
    def is_redirect(self) -> bool:
        return 300 <= self.status < 400 and "Location" in self.headers

    @property
    def has_content(self) -> bool:
        return self.status in (200, 203, 206)

    @property
    def is_file(self) -> bool:
        is_attachment = self.headers.get_content_disposition() == "attachment"
        return self.has_content and (is_attachment or self.headers.get_content_type() not in _PAGE_TYPES)

    @property
    def is_pdf(self) -> bool:
        kind, named = self.headers.get_content_type(), self.url.partition("?")[0].lower().endswith(".pdf")
        return self.has_content and (kind == "application/pdf" or (named and kind.endswith("/octet-stream")))


def response_of(paused: Message) -> Response | None:
    """None if the request failed instead."""
    if "responseStatusCode" not in paused:
        return None
    headers = Headers()
    for header in paused.get("responseHeaders", ()):
        headers[header["name"]] = header["value"]
    return Response(paused["request"]["url"], paused["responseStatusCode"], headers)
