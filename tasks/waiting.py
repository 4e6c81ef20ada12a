"""How many tasks wait, left in the cache for the hook, which has no time to open the queue."""

from typing import NamedTuple

from ..codebase.repository import Repository

_KEY = "waiting tasks"


class Waiting(NamedTuple):
    open: int = 0
    proposed: int = 0


def read_waiting(repository: Repository) -> Waiting:
    return repository.cache.get(_KEY) or Waiting()


def leave_waiting(repository: Repository, waiting: Waiting) -> None:
    repository.cache.put(_KEY, waiting)
    repository.cache.save()
