"""What a service tells systemd: ready, alive, stopping. Outside systemd it tells nothing."""

import os
import socket
from contextlib import suppress


class Notifier:
    def __init__(self) -> None:
        # Taken out of the environment, so that no child process speaks for the service.
        address = os.environ.pop("NOTIFY_SOCKET", "")
        self._address = "\0" + address[1:] if address.startswith("@") else address
        watched = os.environ.pop("WATCHDOG_PID", str(os.getpid())) == str(os.getpid())
        self._watchdog = bool(os.environ.pop("WATCHDOG_USEC", "")) and watched

    def ready(self, status: str) -> None:
        self._send("READY=1", status=status)

    def alive(self, status: str) -> None:
        self._send(*["WATCHDOG=1"] if self._watchdog else [], status=status)

    def stalled(self, status: str) -> None:
        """Says why, and lets the watchdog run out."""
        self._send(status=status)

    def stopping(self) -> None:
        self._send("STOPPING=1", status="stopping")

    def _send(self, *fields: str, status: str) -> None:
        if not self._address:
            return
        message = "\n".join([*fields, f"STATUS={' '.join(status.split())[:300]}"])
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel, suppress(OSError):
            channel.sendto(message.encode(errors="replace"), socket.MSG_DONTWAIT, self._address)
