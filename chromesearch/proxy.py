"""The proxy setting, parsed once for Chrome, the guard and downloads."""

import re
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

from chromesearch.outcomes import Reason, usage
from chromesearch.urls import within

DIRECT = "direct"
_DEFAULT_PORTS = {"http": 80, "https": 443, "socks5": 1080}
_SCHEME_ALIASES = {"socks": "socks5", "socks5h": "socks5"}


class Proxy(NamedTuple):
    scheme: str
    address: str
    username: str
    password: str
    bypass: tuple[str, ...]

    @property
    def server(self) -> str:
        """Safe to print: no credentials."""
        return f"{self.scheme}://{self.address}"

    @property
    def url(self) -> str:
        """For download clients. `socks5h` has the proxy resolve names, as Chrome does."""
        login = f"{quote(self.username, safe='')}:{quote(self.password, safe='')}@" if self.username else ""
        return f"{self.scheme.replace('socks5', 'socks5h')}://{login}{self.address}"

    def carries(self, host: str) -> bool:
        return not any(rule == "*" or within(host, re.sub(r":\d+$", "", rule)) for rule in self.bypass)


def parse_proxy(typed: str | None, no_proxy: str | None = None) -> Proxy | None:
    """Errors never repeat `typed`, which may hold a password."""
    if not typed or typed == DIRECT:
        return None
    scheme, _, rest = typed.partition("://") if "://" in typed else ("http", "", typed)
    scheme = _SCHEME_ALIASES.get(scheme.lower(), scheme.lower())
    if scheme not in _DEFAULT_PORTS:
        raise usage("The proxy must be an http://, https:// or socks5:// URL.", Reason.BAD_PROXY)
    login, _, address = rest.rpartition("@")
    try:
        parts = urlsplit(f"//{address}")
        port = parts.port or _DEFAULT_PORTS[scheme]
        if not re.fullmatch(r"[\w.:-]+", host := parts.hostname or ""):
            raise ValueError
    except ValueError:
        raise usage("The proxy's host or port is not valid. Write it as http://host:port.", Reason.BAD_PROXY) from None
    if login and scheme == "socks5":
        raise usage(
            "Chrome cannot give a password to a SOCKS proxy. Use the proxy's http port, or one with no password.",
            Reason.BAD_PROXY,
        )
    username, _, password = login.partition(":")
    rules = (rule if rule == "*" else rule.lstrip("*.") for rule in re.split(r"[,;\s]+", (no_proxy or "").lower()))
    address = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    return Proxy(scheme, address, unquote(username), unquote(password), tuple(filter(None, rules)))
