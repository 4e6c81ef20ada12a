"""A team server's parts in the test's own process, with jobs done when the test says."""

from contextlib import contextmanager
from datetime import UTC, datetime

from memvet.daemon import jobs
from memvet.daemon.registry import open_registry
from memvet.daemon.settings import settings_for
from memvet.daemon.work import take_job
from memvet.tasks.health import list_repositories
from memvet.tasks.listing import Filter, list_tasks
from memvet.tasks.states import STATES

from .daemons import write_server_settings

NOW = datetime(2026, 3, 10, 12, tzinfo=UTC)


class Team:
    def __init__(self, registry):
        self.registry = registry
        self.store = registry.store

    def work(self, now=NOW):
        """Do the jobs that wait."""
        for name in sorted(jobs.waiting(self.store)):
            take_job(self.registry, name, now)

    def look(self, now=NOW):
        """What happens when every repository's schedule comes due."""
        for served in self.registry.repositories.values():
            served.request_audit(only_if_changed=True)
        self.work(now)

    def open(self, name="shop"):
        return self.registry.repositories[name].open()

    def tasks(self):
        return list_tasks(self.store, Filter(states=STATES), size=1000).items

    def errors(self):
        return {each.name: each.error for each in list_repositories(self.store) if each.error}


@contextmanager
def team_of(folder, repositories, **settings):
    with team_from(write_server_settings(folder, repositories, **settings)) as team:
        yield team


@contextmanager
def team_from(config):
    with open_registry(settings_for(str(config))) as registry:
        yield Team(registry)
