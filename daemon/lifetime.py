"""What the daemon and a worker share: workers, ticks, the watchdog and a clean stop."""

# APScheduler 3 ships no types.
# pyright: reportMissingTypeStubs=false

import signal
import time
from collections.abc import Callable, Generator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from queue import SimpleQueue
from typing import Any

from apscheduler.schedulers.background import BackgroundScheduler

from .events import failure_text, log, log_failure
from .notify import Notifier
from .ownership import own
from .registry import Registry
from .work import take_job

TICK_SECONDS = 2
_TICK_STALLED_SECONDS = 90


class Lifetime:
    """Parts are entered on `parts`, and so stop in the reverse of the order they started in."""

    def __init__(self, registry: Registry, parts: ExitStack) -> None:
        self._registry = registry
        self.parts = parts
        self._notifier = Notifier()
        self._scheduler: Any = BackgroundScheduler(timezone=UTC)
        self._troubles: dict[str, str] = {}
        # Unlike an Event, it is safe to use in a signal handler.
        self._signals: SimpleQueue[int] = SimpleQueue()

    def catch_signals(self) -> None:
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda number, _: self._signals.put(number))

    def start_workers(self) -> None:
        registry = self._registry
        workers = registry.messages.consumed(
            lambda name: take_job(registry, name, datetime.now(UTC)), registry.settings.threads
        )
        registry.pulse.watch("workers", self.parts.enter_context(workers))

    def repeat(
        self, name: str, tick: Callable[[datetime], None], seconds: float, *, vital: bool = False
    ) -> None:
        """A tick that fails is logged and tried again. One that hangs stops a vital pulse."""
        last = time.monotonic()

        def run() -> None:
            nonlocal last
            try:
                tick(datetime.now(UTC))
                self._troubles.pop(name, None)
            except Exception as error:
                if self._troubles.get(name) != failure_text(error):
                    log_failure("tick_failed", error, tick=name)
                self._troubles[name] = failure_text(error)
            last = time.monotonic()

        self._scheduler.add_job(run, "interval", seconds=seconds, misfire_grace_time=None)
        if vital:
            self._registry.pulse.watch(
                name, lambda: time.monotonic() - last < _TICK_STALLED_SECONDS
            )

    def run(self, status: str) -> None:
        """Tell systemd that all has started, and wait for the signal to stop."""
        self.repeat("watchdog", lambda _: self.answer_watchdog(status), TICK_SECONDS)
        self._scheduler.start()
        self._notifier.ready(status)
        number = self._signals.get()
        self._registry.pulse.stop.set()
        self._scheduler.shutdown(wait=False)
        self._notifier.stopping()
        log.info("stopping", signal=signal.Signals(number).name)

    def answer_watchdog(self, status: str) -> None:
        if stalled := self._registry.pulse.stalled():
            self._notifier.stalled(f"stalled: {', '.join(stalled)}")
            log.error("stalled", parts=", ".join(stalled))
            return
        troubles = [*self._troubles.copy().values(), self._registry.messages.trouble]
        self._notifier.alive("; ".join(filter(None, [status, *troubles])))


@contextmanager
def lifetime_of(registry: Registry) -> Generator[Lifetime]:
    with own(registry.state), ExitStack() as parts:
        lifetime = Lifetime(registry, parts)
        lifetime.catch_signals()
        try:
            yield lifetime
        finally:
            registry.pulse.stop.set()
    log.info("stopped")
