"""Cookies, and which of them are Google's sign-in."""

import re

from msgspec import Struct

from chromesearch.urls import within

_GOOGLE = r"(^|\.)(google(\.com?)?\.[a-z]{2,3}|youtube\.com|googleusercontent\.com|gmail\.com|blogger\.com)$"
_ACCOUNT_NAME = r"SID|LOGIN_INFO|ACCOUNT_CHOOSER|COMPASS|GMAIL_|^GX|^S$|SMSV|LSOLH"


class Partition(Struct, frozen=True, rename="camel"):
    top_level_site: str
    has_cross_site_ancestor: bool = False


class Cookie(Struct, frozen=True, rename="camel", omit_defaults=True):
    """The fields are those that CDP gives and takes."""

    name: str
    value: str
    domain: str
    path: str
    secure: bool = False
    http_only: bool = False
    same_site: str | None = None
    partition_key: Partition | None = None
    expires: float = -1  # with the session

    @property
    def identity(self) -> tuple[str, ...]:
        return self.domain, self.path, self.name, self.value

    @property
    def is_google_sign_in(self) -> bool:
        return is_googles(self.domain) and bool(re.search(_ACCOUNT_NAME, self.name))


def is_googles(domain: str) -> bool:
    """Google sets its account cookies on all of these domains."""
    return bool(re.search(_GOOGLE, domain))


def belongs_to(domain: str, site: str) -> bool:
    """The site's own cookies, and those of a parent domain that it is sent."""
    return within(domain, site) or (domain.startswith(".") and within(site, domain))
