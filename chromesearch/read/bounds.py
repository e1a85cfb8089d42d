"""Where a crawl may go. It chooses its links by these rules, and its tabs hold redirects to them."""

from __future__ import annotations

import re
from fnmatch import fnmatchcase
from functools import lru_cache
from urllib.parse import parse_qsl, unquote, urlsplit

from protego import Protego

from chromesearch.requests import Bounds

AGENT = "chromesearch"  # its name in robots.txt

_SIGNS_OUT = (
    r"(?:log|sign)[ _-]?(?:out|off)|abmelden|d[ée]connexion|cerrar[ _-]sesi[oó]n|выйти|выход"
    r"|退出|注销|登出|ログアウト|로그아웃"
)
_CHANGES = (
    r"delete|del|remove|destroy|trash|purge|cancel|revoke|reset|(?:un)?subscribe|(?:un)?(?:follow|watch|like|star|block)"
    r"|(?:up|down)?vote|(?:de)?activate|disable|enable|approve|reject|accept|confirm|toggle|rollback|revert|restart"
    r"|add[ _-]?to[ _-]?\w+|mark[ _-]?(?:all[ _-]?)?(?:as[ _-]?)?read|checkout|buy[ _-]now"
    r"|删除|löschen|supprimer|eliminar"
)
_SIGN_OUT_STEP = re.compile(rf"(?:\w+[_-])?(?:{_SIGNS_OUT})(?:[_-]\w+)?(?:\.\w+)?", re.IGNORECASE)
# A verb alone or with one word, as in "delete-account". A longer name is an article's.
_CHANGING_STEP = re.compile(rf"(?:{_CHANGES})(?:[_-][^\W_]+|(?-i:[A-Z][a-z]+))?(?:\.\w+)?", re.IGNORECASE)
_CHANGING_LABEL = re.compile(rf"\W*(?:{_SIGNS_OUT}|{_CHANGES})(?:登录| (?:\w+ )?\w+)?\W*", re.IGNORECASE)
_NAMES_AN_ACTION = re.compile(r"_?(?:action|act|do|op|cmd|task|mode|method|a)", re.IGNORECASE)
_ONLY_SHOWS = re.compile(r"view\w*|show\w*|list\w*|read|display|index|detail\w*|browse|\d+", re.IGNORECASE)
_PROVES_INTENT = re.compile(r"\w*(?:nonce|csrf|xsrf|sesskey|authenticity)\w*|_?token|auth", re.IGNORECASE)
_STATIC = re.compile(r"\.(?:html?|md|txt|pdf)$", re.IGNORECASE)


def refusal(bounds: Bounds, url: str, label: str = "") -> str | None:
    """Why `url` is not to be opened, if it is not."""
    is_here = site_key(url) == site_key(bounds.folder)
    if not bounds.may_leave and not (is_here and _is_inside(bounds, url)):
        return "lies outside the crawl"
    if changes_something(url, label):
        return "may sign out or change something"
    return "is forbidden by robots.txt" if is_here and not is_allowed(bounds, url) else None


def is_allowed(bounds: Bounds, url: str) -> bool:
    return robots_of(bounds.robots).can_fetch(url, AGENT)


@lru_cache(4)
def robots_of(text: str) -> Protego:
    return Protego.parse(text)


def site_key(url: str) -> str:
    """The same for a host's spellings: by either scheme, and with or without "www."."""
    place = urlsplit(url).netloc.rpartition("@")[2].lower()
    return re.sub(r"^www\.|\.?(?::(?:80|443))?$", "", place)


def _is_inside(bounds: Bounds, url: str) -> bool:
    parts, folder = urlsplit(url), unquote(urlsplit(bounds.folder).path)
    path = unquote(parts.path)
    if not f"{path}/".startswith(folder) or "/../" in path:
        return False
    whole = path + f"?{parts.query}" * bool(parts.query)
    names = (url, whole, whole.removeprefix("/"), whole.removeprefix(folder), path.rpartition("/")[2])
    return not bounds.include or any(fnmatchcase(name, glob) for glob in bounds.include for name in names)


def changes_something(url: str, label: str = "") -> bool:
    """By its address or its words. A doubt counts against it, but a manual's `delete.html` is only a page."""
    parts = urlsplit(url)
    steps = [step for step in unquote(parts.path).split("/") if step]
    if any(map(_SIGN_OUT_STEP.fullmatch, steps[-2:])) or re.fullmatch(rf"\W*(?:{_SIGNS_OUT})\W*", label, re.IGNORECASE):
        return True
    for name, value in parse_qsl(parts.query, keep_blank_values=True):
        is_action = _NAMES_AN_ACTION.fullmatch(name) and value and not _ONLY_SHOWS.fullmatch(value)
        is_verb = any(step.fullmatch(word) for step in (_SIGN_OUT_STEP, _CHANGING_STEP) for word in (name, value))
        if is_action or is_verb or _PROVES_INTENT.fullmatch(name):
            return True
    if _STATIC.search(parts.path) and not parts.query:
        return False
    return any(map(_CHANGING_STEP.fullmatch, steps[-2:])) or bool(_CHANGING_LABEL.fullmatch(label))
