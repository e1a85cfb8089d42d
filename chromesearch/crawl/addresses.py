"""Telling when two addresses are one page, and when links would never end."""

from __future__ import annotations

import re
from collections import Counter
from urllib.parse import parse_qsl, unquote, urlsplit, urlunsplit

from chromesearch.read.bounds import site_key

_MOST_REPEATS_OF_A_STEP = 3
_MOST_PARAMETERS = 6

_SAYS_NOTHING = re.compile(
    r"utm_\w+|[a-z]+clid|mc_[ce]id|_ga|_gl|ref|ref_src|spm|highlight|replytocom|\w*sess(?:ion)?_?id|sid"
    r"|sort\w*|order(?:_?by)?|dir|direction|print(?:able)?",
    re.IGNORECASE,
)
_COLUMN_ORDER = re.compile(r"C=[NMSD][;&]O=[AD]")  # in a server's listing of a folder
_FOLDERS_PAGE = re.compile(r"/(?:(?:index|default)\.(?:html?|php|aspx?))?(?:;jsessionid=\w+)?$|;jsessionid=\w+$", re.I)
_NO_TEXT = re.compile(
    r"\.(?:png|jpe?g|gif|webp|avif|svg|ico|bmp|tiff?|mp[34]|m4[av]|mov|webm|mkv|avi|og[gv]|wav|flac|woff2?|[ot]tf|css"
    r"|zip|t?gz|bz2|xz|zst|7z|rar|tar|iso|dmg|pkg|exe|msi|deb|rpm|apk|jar|whl|bin|wasm|rss|atom|ics|sig|asc)$",
    re.IGNORECASE,
)
_MONTH = r"(?<![a-z])(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]{0,6}"
_VARYING = re.compile(rf"[^/=&]*\d[^/=&]*|{_MONTH}", re.IGNORECASE)
_DATED = re.compile(
    rf"(?<!\d)[12]\d\d\d(?:[-/_](?:w?\d\d?|{_MONTH})){{1,2}}(?:/|\.\w+)?$|(?:calendar|agenda|events?)\b.*[/=][12]\d\d\d\b"
    r"|[?&][\w-]*(?:date|day|week|month|year)=",
    re.IGNORECASE,
)


def address_of(link: str, folder: str) -> str:
    """As it is asked for: in the crawl's own spelling of the host, and without a place in the page."""
    parts, home = urlsplit(link), urlsplit(folder)
    scheme, host = home[:2] if site_key(link) == site_key(folder) else parts[:2]
    route = parts.fragment if parts.fragment.startswith(("/", "!")) else ""
    return urlunsplit((scheme, host, parts.path, parts.query, route))


def key_of(url: str) -> str:
    """The same for every spelling of a page."""
    parts = urlsplit(url)
    path = _FOLDERS_PAGE.sub("", re.sub("//+", "/", unquote(parts.path)))
    query = "&".join(f"{name}={value}" for name, value in _parameters(url))
    route = parts.fragment.partition("?id=")[0].strip("/!") if parts.fragment.startswith(("/", "!")) else ""
    return site_key(url) + path + f"?{query}" * bool(query) + f"#{route}" * bool(route)


def may_hold_text(url: str) -> bool:
    return not _NO_TEXT.search(urlsplit(url).path)


def is_runaway(url: str) -> bool:
    """What a relative link or a filter becomes, when each page adds to the last one's."""
    steps = Counter(filter(None, urlsplit(url).path.split("/")))
    return max(steps.values(), default=0) >= _MOST_REPEATS_OF_A_STEP or len(_parameters(url)) > _MOST_PARAMETERS


def series_of(url: str, source: str, is_next_page: bool) -> str | None:
    """A name for the kind of page, if `url` is merely another date or another view of the page that links to it."""
    key, source_key = key_of(url), key_of(source)
    shape = _VARYING.sub("0", key)
    is_alike = shape == _VARYING.sub("0", source_key)
    if _DATED.search(key) and _DATED.search(source_key):
        return shape if is_alike or key.partition("?")[0] == source_key.partition("?")[0] else None
    (path, _, query), (source_path, _, source_query) = key.partition("?"), source_key.partition("?")
    if is_next_page or path != source_path or not query or not source_query:
        return None
    return path if is_alike or len(_parameters(url)) > 1 else None


def _parameters(url: str) -> list[tuple[str, str]]:
    pairs = parse_qsl(_COLUMN_ORDER.sub("", urlsplit(url).query), keep_blank_values=True)
    return sorted(pair for pair in pairs if not _SAYS_NOTHING.fullmatch(pair[0]))
