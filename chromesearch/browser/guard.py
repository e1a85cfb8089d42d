"""Which addresses a tab may reach. SECURITY.md says what this cannot cover."""

from __future__ import annotations

import asyncio
import ipaddress
import socket
import unicodedata
from collections.abc import Awaitable, Callable
from urllib.parse import unquote, urlsplit

from chromesearch.outcomes import Problem, Reason, failed
from chromesearch.proxy import Proxy
from chromesearch.urls import host_of, within

Address = ipaddress.IPv4Address | ipaddress.IPv6Address
Resolver = Callable[[str], Awaitable[list[str]]]

# Proxies such as Clash answer every lookup from these ranges.
FAKE_IP_NETWORKS = ("198.18.0.0/15", "[fdfe:dcba:9876::]/48")
LOCAL_NETWORKS = ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "0.0.0.0/8", "fc00::/7")
_FAKE_IPS = [ipaddress.ip_network(network.replace("[", "").replace("]", "")) for network in FAKE_IP_NETWORKS]
_HOLDS_IPV4 = [ipaddress.ip_network(network) for network in ("64:ff9b::/96", "::ffff:0:0/96", "::/96")]
_PRIVATE_SUFFIXES = ("localhost", "local", "internal", "home.arpa", "lan")
_LOOKUP_SECONDS = 8


async def system_resolver(host: str) -> list[str]:
    try:
        found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        return []  # Chrome will say that the name does not resolve
    return [str(entry[4][0]) for entry in found]


class Guard:
    def __init__(
        self,
        allow_private: bool = False,
        allowed_origin: str | None = None,
        proxy: Proxy | None = None,
        resolver: Resolver = system_resolver,
    ) -> None:
        """Names that `proxy` carries are not looked up: that would leak them, and its answer may differ."""
        self._allow_private = allow_private
        self._allowed_origin = _origin(allowed_origin) if allowed_origin else None
        self._proxy = proxy
        self._resolver = resolver
        self._lookups: dict[str, asyncio.Future[list[str]]] = {}

    async def refusal(self, url: str) -> Problem | None:
        if self._allow_private or (self._allowed_origin and _origin(url) == self._allowed_origin):
            return None
        host = _plain_host(url)
        try:
            if not await self._is_private(host):
                return None
        except TimeoutError:
            return failed(Reason.NETWORK, f"Looking up {host} timed out. Check the connection, or set GSEARCH_PROXY.")
        return failed(
            Reason.REFUSED_URL, f"{host} is a private or loopback address. Pass --allow-private if you mean it."
        )

    async def _is_private(self, host: str) -> bool:
        if address := _literal(host):
            return not _is_public(address)
        if "." not in host or any(within(host, suffix) for suffix in _PRIVATE_SUFFIXES):
            return True
        if self._proxy and self._proxy.carries(host):
            return False
        if host not in self._lookups:
            self._lookups[host] = asyncio.ensure_future(self._resolver(host))
        answers = await asyncio.wait_for(asyncio.shield(self._lookups[host]), _LOOKUP_SECONDS)
        addresses = map(ipaddress.ip_address, answers)
        return any(not _is_public(one) and not any(one in network for network in _FAKE_IPS) for one in addresses)


def is_loopback(url: str) -> bool:
    host = _plain_host(url)
    return address.is_loopback if (address := _literal(host)) else within(host, "localhost")


def _plain_host(url: str) -> str:
    return unicodedata.normalize("NFKC", unquote(host_of(url))).replace("。", ".").lower().rstrip(".")


def _origin(url: str) -> tuple[str, str, int]:
    parts = urlsplit(url)
    return parts.scheme, _plain_host(url), parts.port or (443 if parts.scheme == "https" else 80)


def _literal(host: str) -> Address | None:
    """`inet_aton` reads the decimal, octal, hex and short spellings that browsers accept."""
    try:
        return ipaddress.ip_address(host if ":" in host else socket.inet_aton(host))
    except (OSError, ValueError):
        return None


def _is_public(address: Address) -> bool:
    if isinstance(address, ipaddress.IPv6Address):
        if any(address in network for network in _HOLDS_IPV4):
            return _is_public(ipaddress.IPv4Address(address.packed[-4:]))
        if address.sixtofour:
            return _is_public(address.sixtofour)
        if address.is_site_local:
            return False
    return address.is_global and not address.is_multicast
