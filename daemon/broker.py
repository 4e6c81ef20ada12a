"""Dramatiq's side: messages that name a repository, passed in this process or through Redis."""

import time
from collections.abc import Callable, Generator
from contextlib import contextmanager
from typing import Any, cast

from dramatiq import Actor, Broker, Message, Worker
from dramatiq.brokers.stub import StubBroker

from ..codebase.errors import MemvetError
from .events import log

RESEND_SECONDS = 10
STOP_SECONDS = 15

_QUEUE = "audits"
_ACTOR = "audit"
_NAMESPACE = "memvet"
_REDIS_SECONDS = 5


class Messages:
    """With no middleware: the job table does the retrying, and git has its own time limits."""

    def __init__(self, redis_url: str | None) -> None:
        self._broker = _redis_broker(redis_url) if redis_url else StubBroker(middleware=[])
        self._broker.declare_queue(_QUEUE)
        self._sent: dict[str, float] = {}
        self._paused_until = 0.0
        # Why the last message could not be sent.
        self.trouble: str | None = None

    def send(self, repository: str) -> None:
        # While Redis gives no answer, each try would take a time-out of its own.
        if time.monotonic() < self._paused_until:
            return
        with self._outage_noted():
            message = Message[None](_QUEUE, _ACTOR, (repository,), {}, {})
            self._broker.enqueue(message)  # pyright: ignore[reportUnknownMemberType]
            self._sent[repository] = time.monotonic()

    def resend(self, waiting: set[str]) -> None:
        """Send again what may be lost, unless messages pile up because no worker takes them."""
        due = time.monotonic() - RESEND_SECONDS
        overdue = sorted(name for name in waiting if self._sent.get(name, due) <= due)
        room = False
        if overdue:
            with self._outage_noted():
                room = self._backlog() < len(waiting)
        for name in overdue if room else ():
            self.send(name)

    @contextmanager
    def consumed(self, work: Callable[[str], None], threads: int) -> Generator[Callable[[], bool]]:
        """Have `work` called for each message. Gives a test of whether all threads still live."""
        Actor(
            work, broker=self._broker, actor_name=_ACTOR, queue_name=_QUEUE, priority=0, options={}
        )
        worker = Worker(self._broker, worker_threads=threads, worker_timeout=500)
        worker.start()
        try:
            yield lambda: all(t.is_alive() for t in (*worker.workers, *worker.consumers.values()))
        finally:
            with self._outage_noted():
                worker.stop(STOP_SECONDS * 1000)

    def _backlog(self) -> int:
        if isinstance(self._broker, StubBroker):
            return cast(Any, self._broker).queues[_QUEUE].qsize()
        return cast(Any, self._broker).client.llen(f"{_NAMESPACE}:{_QUEUE}")

    @contextmanager
    def _outage_noted(self) -> Generator[None]:
        try:
            yield
            self.trouble = None
        except Exception as error:
            if not self.trouble:
                log.warning("broker_unreachable", error=str(error))
            self.trouble = f"cannot reach Redis: {error}"
            self._paused_until = time.monotonic() + _REDIS_SECONDS


def _redis_broker(url: str) -> Broker:
    try:
        from dramatiq.brokers.redis import RedisBroker
        from redis import Redis
    except ImportError as error:
        raise MemvetError("Redis needs an extra: install memvet[redis]") from error
    try:
        client = Redis.from_url(  # pyright: ignore[reportUnknownMemberType]
            url, socket_timeout=_REDIS_SECONDS, socket_connect_timeout=_REDIS_SECONDS
        )
    except ValueError:
        # Its message may quote a part of the password.
        raise MemvetError("`redis` must look like redis://:PASSWORD@HOST:6379/0") from None
    return RedisBroker(client=client, middleware=[], namespace=_NAMESPACE)
