"""`memvet work`, run over every repository on a schedule."""

from collections.abc import Generator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial

from ..assistant.work.agent import Agent
from ..assistant.work.drain import Limits, drain
from ..assistant.workspace import Workspace
from ..tasks.listing import count_by_state
from .events import log, log_failure
from .registry import Registry
from .schedules import Alarm
from .served import Served
from .settings import AgentSettings


class ScheduledAgent:
    def __init__(self, registry: Registry, settings: AgentSettings, now: datetime) -> None:
        self._registry = registry
        self._agent = Agent(settings.command)
        self._limits = Limits(tasks=settings.tasks, minutes=settings.minutes)
        self._alarm = Alarm(settings.schedule, now)

    def tick(self, now: datetime) -> None:
        if self._alarm.rings(now):
            for served in self._registry.repositories.values():
                try:
                    self._work(served)
                except Exception as error:
                    log_failure("agent_failed", error, repository=served.name)

    def _work(self, served: Served) -> None:
        stop = self._registry.pulse.stop
        if stop.is_set() or not count_by_state(served.store, [served.name]).get("open"):
            return
        for outcome in drain(partial(_workspace, served), self._agent, self._limits, stop):
            log.info("agent_worked", repository=served.name, **outcome._asdict())


@contextmanager
def _workspace(served: Served) -> Generator[Workspace]:
    with served.open() as queue:
        yield Workspace(queue, "memvet work", datetime.now(UTC))
