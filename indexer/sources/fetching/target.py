"""A URL taken apart, and the addresses at which it may be reached."""

import socket
from ipaddress import IPv6Address, ip_address, ip_network
from typing import NamedTuple, Self

from urllib3.util import parse_url

_PORTS = {"http": 80, "https": 443}
_NAT64 = ip_network("64:ff9b::/96")


class NotFetched(Exception):
    """The message gives the cause and the fix."""


class Target(NamedTuple):
    scheme: str
    host: str
    port: int
    authority: str  # for the Host header
    path: str  # with the query
    credentials: str | None

    @classmethod
    def parse(cls, url: str) -> Self:
        try:
            parts = parse_url(url)
        except ValueError:  # its message would show the password
            raise NotFetched("It is not a valid URL. Check its spelling.") from None
        if parts.scheme not in _PORTS or not parts.host:
            raise NotFetched("It does not lead to an http or https address. Check the URL.")
        port = parts.port or _PORTS[parts.scheme]
        authority = parts.host if port == _PORTS[parts.scheme] else f"{parts.host}:{port}"
        host = parts.host.strip("[]")
        return cls(parts.scheme, host, port, authority, parts.request_uri, parts.auth)

    @property
    def origin(self) -> str:
        return f"{self.scheme}://{self.authority}"

    @property
    def url(self) -> str:
        return self.origin + self.path

    def addresses(self, public_only: bool) -> list[str]:
        """The caller connects to these, since a second look-up could give another answer."""
        try:
            found = socket.getaddrinfo(self.host, self.port, type=socket.SOCK_STREAM)
        except (OSError, UnicodeError):
            raise NotFetched(f"The host {self.host} is not found. Check the URL.") from None
        addresses = [str(entry[4][0]) for entry in found]
        if public_only and not all(map(is_public, addresses)):
            raise NotFetched(
                f"It redirects from a public host to a private one, {self.host}. "
                "If that is right, name the private URL yourself."
            )
        return addresses


def is_public(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):  # it may only wrap an IPv4 address
        translated = ip_address(ip.packed[-4:]) if ip in _NAT64 else None
        ip = ip.ipv4_mapped or ip.sixtofour or translated or ip
    return ip.is_global and not ip.is_multicast
