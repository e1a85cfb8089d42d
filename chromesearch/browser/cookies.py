"""Cookies as CDP describes them, and which of them are Google's sign-in."""

from __future__ import annotations

import re
from typing import Any

from chromesearch.urls import within

Cookie = dict[str, Any]

_GOOGLE = re.compile(
    r"(^|\.)(google(\.com?)?\.[a-z]{2,3}|youtube\.com|googleusercontent\.com|gmail\.com|blogger\.com)$"
)
_ACCOUNT_NAME = re.compile(r"SID|LOGIN_INFO|ACCOUNT_CHOOSER|COMPASS|GMAIL_|^GX|^S$|SMSV|LSOLH")
_SETTABLE = ("name", "value", "url", "domain", "path", "secure", "httpOnly", "sameSite", "partitionKey")


def is_googles(domain: str) -> bool:
    """Google sets its account cookies on all of these domains."""
    return bool(_GOOGLE.search(domain))


def is_google_sign_in(cookie: Cookie) -> bool:
    return is_googles(cookie["domain"]) and bool(_ACCOUNT_NAME.search(cookie["name"]))


def identity(cookie: Cookie) -> tuple[str, ...]:
    return tuple(cookie[part] for part in ("domain", "path", "name", "value"))


def settable(cookie: Cookie) -> Cookie:
    expiry = {"expires": cookie["expires"]} if (cookie.get("expires") or 0) > 0 else {}
    return {name: cookie[name] for name in _SETTABLE if name in cookie} | expiry


def belongs_to(domain: str, site: str) -> bool:
    """The site's own cookies, and those of a parent domain that it is sent."""
    return within(domain, site) or (domain.startswith(".") and within(site, domain))
