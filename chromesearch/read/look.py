"""What a page shows at one moment, as look.js reports it."""

import re

from msgspec import Struct

from chromesearch.browser.tab import Tab
from chromesearch.browser.worlds import script
from chromesearch.read import walls

# Every known wall shows under 700 characters; a page with this much is no wall and no sign-in form.
LITTLE_TEXT = 1500
_PLENTY_CHARS = 600
_FORM_CHARS = 600  # with more, a page that has a password field is there to be read
_SHELL_CHARS = 150
_PLACEHOLDER_CHARS = 60
_BARE_CHARS = 10
_SIGN_IN_URL = re.compile(r"\b(log-?[io]n|sign[-_]?in|sso|o?auth2?|authorize|authwall|passport|ServiceLogin)\b", re.I)
_WAIT_WORDS = re.compile(
    r"^\W*((now |still )?loading|redirecting|please wait|one moment|just a moment|you are being redirected|cargando"
    r"|chargement|wird geladen|carregando|загрузка|(页面|数据)?(正在)?(加载|载入|跳转)中?|请稍[候后等]|読み込み中|로딩)"
    r"(\W*|.{0,40}(\.\.\.|…))$",
    re.IGNORECASE | re.MULTILINE,
)
_ONGOING = re.compile(r"^[a-z]+ing\b.{0,30}(\.\.\.|…)$", re.IGNORECASE | re.MULTILINE)  # but also "Coming soon…"


class Look(Struct, rename="camel"):
    url: str
    title: str
    state: str  # document.readyState
    status: int
    text: str  # the start of the visible text
    all: int  # visible characters, counted until there are plenty
    content: int  # of those, outside links and furniture
    main: int  # of those, in the main landmark
    hidden: int  # characters in hidden paragraphs
    other: int  # links and large embeds, which are content without being text
    has_main: bool
    has_wanted: bool
    busy: bool  # it shows a spinner, or an application's empty root
    scripted: bool
    is_drawn: bool  # it has more elements than its HTML could hold
    listens: bool  # a script written into it opens a socket
    timer_in: float  # seconds until the last timer that is written into it
    refresh_in: float | None  # seconds until it goes to another address by itself
    asks_password: bool
    asks_name: bool
    has_form: bool  # it asks for an address, a password or a message
    draws: bool  # it has a canvas of a page's size
    is_misdecoded: bool  # it names no encoding, and is UTF-8
    marks: list[str]

    @property
    def is_thin(self) -> bool:
        return self._amount < _PLENTY_CHARS

    @property
    def looks_busy(self) -> bool:
        return self.busy or bool(_WAIT_WORDS.search(self.text) or (self.is_thin and _ONGOING.search(self.text)))

    @property
    def is_shell(self) -> bool:
        """It shows nothing that would be worth returning."""
        is_waiting = self.looks_busy or self._amount + self.other < _BARE_CHARS
        return is_waiting and self._amount < _SHELL_CHARS and self.content < _PLENTY_CHARS and not self.asks_password

    @property
    def is_placeholder(self) -> bool:
        return self.is_shell and self._amount < _PLACEHOLDER_CHARS and bool(_WAIT_WORDS.search(self.text))

    @property
    def hides_its_text(self) -> bool:
        return self.hidden > max(_PLENTY_CHARS, 2 * self.content)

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

    @property
    def _amount(self) -> int:
        return self.main if self.has_main else self.content


def is_sign_in_url(url: str) -> bool:
    return bool(_SIGN_IN_URL.search(url.partition("?")[0]))


async def look_at(tab: Tab, frame: str | None = None, wanted: str | None = None) -> Look:
    """Raises `PageChanged`. `wanted` is a selector that the caller waits for."""
    response = tab.response if frame is None else None
    question = {
        "selectors": walls.SELECTORS,
        "scriptMarks": walls.SCRIPT_MARKS,
        "wanted": wanted,
        "littleText": LITTLE_TEXT,
        "refreshHeader": response.headers.get("Refresh", "") if response else "",
    }
    look = await tab.ask(Look, script(__package__, "look.js"), question, frame)
    if response:
        look.status = response.status
        look.is_misdecoded &= response.headers.get_content_charset() is None
    return look
