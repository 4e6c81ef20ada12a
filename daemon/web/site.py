"""What every request shares: the repositories, the clock, and the names the app answers to."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import urlsplit

from ..registry import Registry
from ..served import Served
from .tokens import Access

_LOOPBACK = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True)
class Site:
    registry: Registry
    # Where the daemon itself listens.
    origin: str
    clock: Callable[[], datetime]

    @property
    def cookie(self) -> str:
        # Browsers share cookies among a host's ports, and a laptop runs several daemons.
        return f"memvet-{urlsplit(self.origin).port}"

    def visible_to(self, access: Access) -> dict[str, Served]:
        repositories = self.registry.repositories
        return {name: served for name, served in repositories.items() if access.sees(name)}

    def answers_to(self, host: str) -> bool:
        """By name alone, which is what DNS rebinding forges: a tunnel may change the port."""
        own = (urlsplit(url).hostname for url in (self.origin, self.registry.public_url) if url)
        return _host_name(host) in (*_LOOPBACK, *own)

    def is_own_origin(self, origin: str, host: str) -> bool:
        public = self.registry.public_url
        if public and _without_default_port(origin) == _without_default_port(public):
            return True
        behind_proxy = public is not None and _host_name(host) == urlsplit(public).hostname
        return origin == f"http://{host}" and not behind_proxy


def _host_name(host: str) -> str:
    name, colon, port = host.lower().rpartition(":")
    return (name if colon and port.isdecimal() else host.lower()).strip("[]")


def _without_default_port(origin: str) -> str:
    return origin.removesuffix(":443" if origin.startswith("https:") else ":80")
