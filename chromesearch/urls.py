"""URLs and host names as people type them."""

from __future__ import annotations

import re
from functools import cache
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from chromesearch import limits
from chromesearch.outcomes import Reason, failed, usage

if TYPE_CHECKING:
    from tldextract import TLDExtract

_SCHEME = r"(?i)[a-z][a-z0-9+.-]*:(?!\d+(?:[/?#]|$))"
_PLAIN_HTTP_HOST = r"(?i)(localhost|[\d.]+|\[[^\]]+\])(?:[:/?#]|$)"


def web_url(typed: str) -> str:
    """The http(s) URL that `typed` means; a missing scheme is filled in as an address bar would."""
    url = typed.strip().removeprefix("<").removesuffix(">")
    if len(url) > limits.URL_CHARS:
        raise failed(Reason.TOO_LARGE, f"The URL has {len(url):,} characters; the limit is {limits.URL_CHARS:,}.")
    if not re.match(_SCHEME, url):
        url = ("http://" if re.match(_PLAIN_HTTP_HOST, url) else "https://") + url
    if not url.lower().startswith(("http://", "https://")):
        raise failed(
            Reason.REFUSED_URL, f"{without_login(typed)!r} is not an http or https URL, and only those are opened."
        )
    try:
        parts = urlsplit(url)
        valid = bool(parts.hostname) and parts.port != 0 and not re.search(r"[\s\\\x00-\x1f]", parts.netloc)
    except ValueError:
        valid = False
    if not valid:
        raise failed(
            Reason.REFUSED_URL, f"{without_login(typed)!r} is not a valid URL. To look for those words, use search."
        )
    return url


def host_of(url: str) -> str:
    try:
        return (urlsplit(url).hostname or "").rstrip(".")
    except ValueError:
        return ""


def origin_of(url: str) -> str:
    """As Chrome spells it: in lower case, with no default port."""
    parts = urlsplit(url)
    default_port = ":443" if parts.scheme == "https" else ":80"
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2].lower().removesuffix(default_port)}"


def without_login(url: str) -> str:
    return re.sub(r"^(\s*<?(?:[a-z]+://)?)[^/?#]*@", r"\1", url, flags=re.IGNORECASE)


def within(host: str, domain: str) -> bool:
    """Whether `host` is `domain` or lies under it. Cookie domains may start with a dot."""
    return f".{host.lstrip('.')}".endswith(f".{domain.lstrip('.')}")


def site_of(host: str) -> str:
    """The registrable domain: `example.co.uk` for `www.example.co.uk`."""
    parts = _suffix_list()(host.lstrip("."))
    if parts.ipv4 or parts.ipv6:
        return host
    return parts.top_domain_under_public_suffix or ".".join(host.lstrip(".").split(".")[-2:])


def typed_domain(typed: str, or_suffix: bool = False) -> str:
    """The host in `example.com`, `*.example.com` or a URL. A bare public suffix needs `or_suffix`."""
    host = host_of(typed if "//" in typed else "//" + typed.strip().lstrip("*."))
    if not re.fullmatch(r"([\w:-]{1,63}\.)*[\w:-]{1,63}", host) or not (or_suffix or _suffix_list()(host).domain):
        raise usage(f"{typed!r} does not name a site. Give a domain such as example.com.")
    return host.encode("idna").decode()


@cache
def _suffix_list() -> TLDExtract:
    from tldextract import TLDExtract  # slow to import, and few calls need it

    return TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
