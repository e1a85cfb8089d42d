"""Links on result pages: unwrapping, tidying and comparing them."""

from __future__ import annotations

import base64
import re
from urllib.parse import SplitResult, quote, unquote, urljoin, urlsplit

from chromesearch.urls import host_of, within

GOOGLE_ORIGIN = "https://www.google.com"

_GOOGLE_HOST = re.compile(r"(www\.)?google\.(com|[a-z]{2}|com?\.[a-z]{2})")
# Only names that never select content: `ref`, `source` and `id` often do.
_TRACKING = re.compile(
    r"(utm_\w+|srsltid|gclid|gclsrc|gbraid|wbraid|gad_source|gad_campaignid|dclid|fbclid|msclkid|msockid|yclid|twclid"
    r"|igshid|mc_cid|mc_eid|_hsenc|_hsmi|mkt_tok|ref_src|ocid)(=|$)",
    re.IGNORECASE,
)
_TOKEN = re.compile(r"[\w=+-]{12,}", re.ASCII)
_DEFAULT_PORTS = (None, 80, 443)
_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}")
_UNRESERVED = re.compile(r"[\w.~-]", re.ASCII)
_ROUTE_FRAGMENT = re.compile(r"!|.*[/=]")  # single-page sites keep the page's address there


def absolute(href: str | None, base: str) -> str | None:
    """`href` as a full http(s) address, or None if it is anything else."""
    href = (href or "").strip()
    if not href or href.startswith("#"):
        return None
    try:
        url = href if _web_parts(href) else urljoin(base, href)
    except ValueError:
        return None
    return url if _web_parts(url) else None


def destination(href: str | None, base: str) -> str | None:
    """Where a result's link leads: out of its engine's wrapper, once, and without tracking."""
    url = absolute(href, base)
    if url is None or is_wrapped(url):
        return url
    target = _unwrap(url)
    return clean(target) if _web_parts(target) else None


def is_google(url: str) -> bool:
    """Whether this is Google's search host, in any country."""
    return _web_parts(url) is not None and _GOOGLE_HOST.fullmatch(host_of(url)) is not None


def is_wrapped(url: str) -> bool:
    """Whether this is one of Google's encrypted wrappers, which only Google can resolve."""
    path = urlsplit(url).path if is_google(url) else ""
    return path == "/goto" or (path == "/url" and _TOKEN.fullmatch(_googles_target(url)) is not None)


def token_of(wrapped: str) -> str:
    """What the wrappers of one link share, whatever their path and their tracking."""
    return _googles_target(wrapped) or wrapped


def is_consent(url: str) -> bool:
    return host_of(url) == "consent.google.com"


def is_sorry(url: str) -> bool:
    """Whether this is Google's CAPTCHA."""
    return is_google(url) and urlsplit(url).path.startswith("/sorry")


def parameter(url: str, name: str) -> str | None:
    """A query parameter, decoded once. A plus stays a plus, as it must inside a wrapped address."""
    for pair in url.partition("#")[0].partition("?")[2].split("&"):
        key, _, value = pair.partition("=")
        if key == name and value:
            return unquote(value)
    return None


def clean(url: str) -> str:
    """Drop tracking parameters and a text fragment, leaving every other character as it was."""
    rest, _, fragment = url.partition("#")
    page, _, query = rest.partition("?")
    pairs = query.split("&")
    kept = [pair for pair in pairs if not _TRACKING.match(pair)]
    if kept != pairs:
        rest = f"{page}?{'&'.join(kept)}" if kept else page
    fragment = fragment.partition(":~:")[0]
    return f"{rest}#{fragment}" if fragment else rest


def canonical(url: str) -> str:
    """A key that is equal for two spellings of one page."""
    parts = _web_parts(clean(url))
    if parts is None:
        return url
    port = "" if parts.port in _DEFAULT_PORTS else f":{parts.port}"
    # A stable sort by name, since the order of a repeated parameter can matter.
    pairs = sorted(filter(None, parts.query.split("&")), key=lambda pair: pair.partition("=")[0])
    route = parts.fragment if _ROUTE_FRAGMENT.match(parts.fragment) else ""
    page = _normal_escapes(f"{parts.path.rstrip('/')}?{'&'.join(pairs)}#{route}")
    return f"{_ascii_host(host_of(url)).removeprefix('www.')}{port}{page}"


def on_site(url: str, site: str) -> bool:
    """Whether `url` falls under `site`, read as `site:` reads it: a domain, its subdomains and an optional path."""
    site = site.strip().removeprefix("*").removeprefix(".")
    wanted, parts = _web_parts(site if "://" in site else f"https://{site}"), _web_parts(url)
    if wanted is None or parts is None:
        return False
    domain = _ascii_host(host_of(wanted.geturl())).removeprefix("www.")
    under_path = unquote(f"{parts.path}/").lower().startswith(unquote(f"{wanted.path.rstrip('/')}/").lower())
    return under_path and within(_ascii_host(host_of(url)), domain)


def shows_site(host: str, site: str) -> bool:
    """Whether a page on `host` may fall under `site`, whose path cannot be judged."""
    return on_site(f"https://{host}/", re.sub(r"(?<=[^/:])/.*", "", site))


def _web_parts(url: str) -> SplitResult | None:
    try:
        parts = urlsplit(url)
        _ = parts.port  # raises on a bad one
    except ValueError:
        return None
    return parts if parts.scheme in ("http", "https") and host_of(url) else None


def _unwrap(url: str) -> str:
    """The wrapper's target (empty if it is damaged), or `url` itself if it is no wrapper."""
    path = urlsplit(url).path
    if path == "/url" and is_google(url):
        return _googles_target(url)
    if path == "/l/" and on_site(url, "duckduckgo.com"):
        return parameter(url, "uddg") or ""
    if path == "/ck/a" and on_site(url, "bing.com"):
        try:
            return base64.urlsafe_b64decode((parameter(url, "u") or "").removeprefix("a1") + "==").decode()
        except ValueError:
            return ""
    return url


def _googles_target(url: str) -> str:
    return parameter(url, "url") or parameter(url, "q") or ""


def _ascii_host(name: str) -> str:
    try:
        return name.encode("idna").decode()
    except UnicodeError:
        return name


def _normal_escapes(text: str) -> str:
    """One spelling for each character. An escaped delimiter stays escaped: `a%2Fb` is not `a/b`."""

    def normal(escape: re.Match[str]) -> str:
        character = unquote(escape[0])
        return character if _UNRESERVED.fullmatch(character) or character in "()',!*:@" else escape[0].upper()

    return _ESCAPE.sub(normal, quote(text, safe="%/?#&=+;()',!*:@$", errors="replace"))
