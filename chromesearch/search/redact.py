"""Takes the user out of a saved results page, so that it can go into a bug report."""

from __future__ import annotations

import ipaddress
import re

from lxml.html import HtmlElement, tostring

from chromesearch.search.engines._dom import lines_of, parse_html, select

REMOVED = "removed"
SHORTEST_SECRET = 3  # shorter names would match all over the page

_ACCOUNT = 'a[href*="SignOutOptions"], #id_n'
_LOCATION = "[role=contentinfo] a[role=button] span, .dfB0uf, .BBwThe, #swml-loc"
# Emptied whole: account menus, and the footers that name the user's town.
_PERSONAL_PARTS = f"{_ACCOUNT}, {_LOCATION}, #gb, #id_h, [role=contentinfo], footer, #footcnt, #swml"
_STRUCTURAL_ATTRIBUTES = ("class", "id", "role")

_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]+(?:@|%40|%2540)[\w-]+(?:\.[\w-]+)+")
_IPV4 = re.compile(r"(?:(?<![\d.])|(?<=%[0-9A-F]{2}))(?:\d{1,3}\.){3}\d{1,3}(?!\.?\d)")
_IPV6 = re.compile(r"(?:[0-9a-f]{0,4}(?::|%3A)){2,9}[0-9a-f]{0,4}", re.IGNORECASE)
_COORDINATE = re.compile(r"-?\b\d{1,3}\.\d{4,}")
# Places by name, and opaque tokens, which can encode an address, a place or a session.
_PERSONAL_PARAMETER = re.compile(r"([?&](?:uule|near|loc|location|ll|sll|lat|lon|lng|cp|authuser)=)[^&#\s]*")
_TOKEN_PARAMETER = re.compile(r"(=|%3D)(?!a1aHR0c)[\w-]{24,}")  # the exception is a hit's address in Bing's wrapper


def for_bug_report(snapshot_html: str) -> str:
    """The page's structure and results, less IP addresses, account, e-mail addresses and location."""
    page = parse_html(snapshot_html)
    secrets = _names_and_places(page)
    for part in select(page, _PERSONAL_PARTS):
        _empty(part)
    for field in select(page, "input[type=hidden][value]"):  # the CAPTCHA form encodes the IP address in one
        field.set("value", REMOVED)
    for element in page.iter():
        element.text = element.text and _scrub(element.text, secrets)
        element.tail = element.tail and _scrub(element.tail, secrets)
        for name, value in element.items():
            if name not in _STRUCTURAL_ATTRIBUTES and (scrubbed := _scrub(value, secrets)) != value:
                element.set(name, scrubbed)
    return tostring(page, encoding="unicode")


def _names_and_places(page: HtmlElement) -> re.Pattern[str] | None:
    """What the account link and the footer say, since other parts of the page repeat it."""
    said = [link.get("aria-label", "").partition(":")[2] for link in select(page, _ACCOUNT)]
    said += [line for part in select(page, f"{_ACCOUNT}, {_LOCATION}") for line in lines_of(part)]
    pieces = {piece.strip() for text in said for piece in re.split(r"[,()\n]", text)}
    secrets = sorted((piece for piece in pieces if len(piece) >= SHORTEST_SECRET), key=len, reverse=True)
    spellings = ("(?:\\s|\\+|%20)+".join(map(re.escape, secret.split())) for secret in secrets)
    return re.compile("|".join(spellings), re.IGNORECASE) if secrets else None


def _empty(part: HtmlElement) -> None:
    for name in set(part.keys()).difference(_STRUCTURAL_ATTRIBUTES):
        del part.attrib[name]
    del part[:]
    part.text = REMOVED


def _scrub(text: str, secrets: re.Pattern[str] | None) -> str:
    text = _IPV6.sub(_without_ipv6, _IPV4.sub(REMOVED, _EMAIL.sub(REMOVED, text)))
    for parameter in (_PERSONAL_PARAMETER, _TOKEN_PARAMETER):
        text = parameter.sub(rf"\1{REMOVED}", text)
    text = _COORDINATE.sub(REMOVED, text)
    return secrets.sub(REMOVED, text) if secrets else text


def _without_ipv6(match: re.Match[str]) -> str:
    """A time of day has the same shape. Text can also run straight into an address: "IP:2001:db8::1"."""
    found = re.sub("(?i)%3A", ":", match[0])
    for candidate in (found, found.partition(":")[2], found.rpartition(":")[0]):
        try:
            ipaddress.IPv6Address(candidate)
        except ValueError:
            continue
        return REMOVED if any(map(str.isdigit, candidate)) else match[0]
    return match[0]
