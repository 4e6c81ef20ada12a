"""The listening socket, and uvicorn on a thread of its own."""

import errno
import socket
import threading
import time
from collections.abc import Callable, Generator
from contextlib import contextmanager

import uvicorn
from starlette.types import ASGIApp

from ..codebase.errors import MemvetError
from .settings import DEFAULT_PORT, DaemonSettings

STOP_SECONDS = 5
_STALLED_SECONDS = 30


def listen(settings: DaemonSettings) -> socket.socket:
    """A laptop runs a daemon for each checkout, so there the default gives way to a free port."""
    port = DEFAULT_PORT if settings.port is None else settings.port
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        return socket.create_server((settings.host, port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE and settings.port is None and not settings.repositories:
            return socket.create_server((settings.host, 0), family=family)
        raise MemvetError(
            f"cannot listen on {settings.host}, port {port}: {error.strerror}; choose another port"
        ) from error


def origin_of(host: str, port: int) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


@contextmanager
def serving(app: ASGIApp, listener: socket.socket) -> Generator[Callable[[], bool]]:
    """Gives a test of whether the event loop still turns."""
    # Connections inherit it. Without it, each answer waits 40 ms for a delayed acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    server = _Server(app)
    thread = threading.Thread(target=server.run, args=([listener],), name="http", daemon=True)
    thread.start()
    try:
        while not server.turned.wait(0.05):
            if not thread.is_alive():
                raise MemvetError("the review page did not start; the log above says why")
        yield lambda: time.monotonic() - server.last_turn < _STALLED_SECONDS
    finally:
        server.should_exit = True
        thread.join(2 * STOP_SECONDS)


class _Server(uvicorn.Server):
    def __init__(self, app: ASGIApp) -> None:
        self.turned = threading.Event()
        self.last_turn = time.monotonic()
        super().__init__(
            uvicorn.Config(
                app,
                lifespan="on",
                ws="none",
                log_config=None,
                # Sign-in links carry their secret in the address.
                access_log=False,
                proxy_headers=False,
                server_header=False,
                timeout_graceful_shutdown=STOP_SECONDS,
            )
        )

    async def on_tick(self, counter: int) -> bool:
        self.last_turn = time.monotonic()
        self.turned.set()
        return await super().on_tick(counter)
