"""Decides, at each tick, which repositories are due, and sends again what may have been lost."""

from datetime import datetime

from ..codebase.errors import MemvetError
from ..codebase.repository import Repository
from ..tasks.health import latest_health, list_repositories
from ..tasks.listing import failed_intents
from ..tasks.queue import local_queue
from . import jobs
from .registry import Registry
from .schedules import Alarm, Schedule
from .served import Served, ServedClone


class Timetable:
    def __init__(self, registry: Registry, now: datetime) -> None:
        self._registry = registry
        self._daily = Alarm(Schedule("daily"), now)
        self._retry = Alarm(Schedule("5m"), now)
        self._watches = [
            (
                served,
                Alarm(served.schedule, now) if isinstance(served, ServedClone) else _Tip(served),
            )
            for served in registry.repositories.values()
        ]

    def start(self) -> None:
        """Audit all: memvet may be newer than the last audit, or a write may have been cut off."""
        for served, _ in self._watches:
            jobs.request(served.store, served.name, force=True)
            served.send(served.name)

    def tick(self, now: datetime) -> None:
        new_day = self._daily.rings(now)
        troubled = self._troubled() if self._retry.rings(now) else set[str]()
        for served, watch in self._watches:
            rings = watch.rings(now)
            if rings or new_day or served.name in troubled:
                served.request_audit(only_if_changed=served.team or not rings)
        names = self._registry.repositories.keys()
        self._registry.messages.resend(jobs.waiting(self._registry.store) & names)

    def _troubled(self) -> set[str]:
        store = self._registry.store
        failed = {each.name for each in list_repositories(store) if each.error}
        return failed | {
            name for name in self._registry.repositories if failed_intents(store, [name])
        }


class _Tip:
    """Rings when a checkout's tracked branch has moved. It costs one git process a tick."""

    def __init__(self, served: Served) -> None:
        self._served = served
        self._repository = Repository(served.folder)
        with served.open() as queue:
            self._branch, self._commit = queue.tracked_branch(), queue.tip()

    def rings(self, now: datetime) -> bool:
        before, self._commit = self._commit, self._look()
        return before != self._commit

    def _look(self) -> str:
        store = self._served.store
        # Working out the branch takes many git processes, and each audit has done it.
        health = latest_health(store, self._served.name)
        branch = self._served.branch or (health.branch if health else self._branch)
        try:
            return local_queue(store, self._repository, branch).tip()
        except MemvetError:
            return ""
