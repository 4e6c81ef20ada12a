"""What one conversation has been told. It is kept in the cache: losing it only repeats things."""

from typing import NamedTuple

from ...checks.baseline import Known
from ...codebase.repository import Repository
from .events import Event


class Session(NamedTuple):
    # The contradictions at the last look, or None before the first.
    known: tuple[Known, ...] | None = None
    # Stands for the working tree's content at that look.
    tree: str = ""
    paths: frozenset[str] = frozenset()
    # Marks of memories and of false statements.
    told: frozenset[str] = frozenset()
    complaint: str = ""
    # An answer that came too late for its own event.
    unsent: str = ""


def load_session(repository: Repository, event: Event) -> Session:
    stored: Session | None = repository.cache.get(_key(repository, event))
    if event.starts_session and not event.resumed:
        # After a clear or a compaction, the assistant no longer has what it was told.
        return Session()
    if stored is None and event.agent:
        return Session(known=load_session(repository, event._replace(agent="")).known)
    return stored or Session()


def save_session(repository: Repository, event: Event, session: Session) -> None:
    repository.cache.put(_key(repository, event), session)
    repository.cache.save()


def _key(repository: Repository, event: Event) -> str:
    return f"hook-session:{Session._fields}:{(repository.root, event.session, event.agent)!a}"
