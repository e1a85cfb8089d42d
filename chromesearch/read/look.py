"""What a page shows at one moment, as look.js reports it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields

from chromesearch.browser.tab import Tab, script
from chromesearch.browser.traffic import Request
from chromesearch.read import walls

# Every known wall shows under 700 characters; a page with this much is no wall and no sign-in form.
LITTLE_TEXT = 1500
_FORM_CHARS = 600  # with more, a page that has a password field is there to be read
DATA = ("XHR", "Fetch")


@dataclass
class Look:
    url: str
    title: str
    state: str  # document.readyState
    received: bool  # the document's last byte has come
    status: int
    text: str  # the start of the visible text
    all: int  # visible characters, counted until there are plenty
    content: int  # of those, outside links and furniture
    main: int  # of those, in the main landmark
    hidden: int  # characters in hidden paragraphs
    other: int  # links and large embeds, which are content without being text
    has_main: bool
    has_wanted: bool
    busy: bool
    loading_frame: bool
    past_content: bool  # a parser that is held up has left the content behind it
    awaits_text: bool  # the content has a gap for a script to fill
    scripted: bool
    scrolling: bool
    timers: list[float]  # the delays that inline scripts name
    refresh: str
    usual_seconds: float  # what the quicker of the finished requests took
    first_byte_seconds: float
    asks_password: bool
    asks_name: bool
    has_form: bool  # it asks for an address, a password or a message
    marks: list[str]
    requests: int
    in_flight: list[Request]

    @property
    def refresh_seconds(self) -> float | None:
        """When it goes to another address by itself."""
        moving = re.match(r"\s*(\d+)[\d.]*\s*[;,]\s*\S", self.refresh)
        return float(moving[1]) if moving else None

    def is_loading(self, *kinds: str) -> bool:
        return any(request.kind in kinds for request in self.in_flight)

    @property
    def wall(self) -> walls.Wall | None:
        if self.all > LITTLE_TEXT:
            return None
        return walls.recognise(self.marks, self.title, self.text, self.status, self.has_form)

    @property
    def is_sign_in_form(self) -> bool:
        """Some sites ask for the name first, and the password on a later page."""
        at_sign_in = is_sign_in_url(self.url)
        if self.asks_password:
            return at_sign_in or self.content <= _FORM_CHARS
        return at_sign_in and self.asks_name and self.content <= LITTLE_TEXT


_SIGN_IN_URL = re.compile(r"\b(log-?[io]n|sign[-_]?in|sso|o?auth2?|authorize|authwall|passport|ServiceLogin)\b", re.I)
_KEYS = {one.name: re.sub("_(.)", lambda letter: letter[1].upper(), one.name) for one in fields(Look)}


def is_sign_in_url(url: str) -> bool:
    return bool(_SIGN_IN_URL.search(url.partition("?")[0]))


async def look_at(
    tab: Tab, frame: str | None = None, wanted: str | None = None, stalled_styles: Sequence[str] = ()
) -> Look:
    """Raises `PageChanged`. `wanted` is a selector that the caller waits for."""
    requests = [request for request in tab.traffic.requests if request.frame == (frame or tab.context)]
    question = {
        "requested": [request.url for request in requests],
        "stalledStyles": list(stalled_styles),
        "selectors": walls.SELECTORS,
        "scriptMarks": walls.SCRIPT_MARKS,
        "wanted": wanted,
        "littleText": LITTLE_TEXT,
    }
    seen = await tab.run(script(__package__, "look.js"), question, frame)
    asked = set(requests)
    newer = [one for one in tab.traffic.requests if one.frame == (frame or tab.context) and one not in asked]
    seen["inFlight"] = [requests[index] for index in seen["unfinished"]] + newer
    seen["requests"] = len(requests)
    if frame is None and tab.traffic.response:
        seen["status"] = tab.traffic.response.status
        seen["refresh"] = seen["refresh"] or tab.traffic.response.headers.get("Refresh", "")
    return Look(**{name: seen[key] for name, key in _KEYS.items()})
