"""From an editor's event to the reply, in time and whatever goes wrong."""

import os
from datetime import date
from importlib import import_module

from ...codebase.errors import MemvetError
from ...codebase.repository import Repository
from .deadline import Deliver, turn, within
from .events import Event, from_root, read_event, reply
from .message import capped
from .session import Session, load_session, save_session

_START_SECONDS = 10
_TOOL_SECONDS = 4


def answer(payload: bytes, today: date, seconds: float | None = None) -> str | None:
    if not (event := read_event(payload)):
        return None
    if seconds is None:
        seconds = _START_SECONDS if event.starts_session else _TOOL_SECONDS
    context = within(seconds, lambda deliver: respond(event, today, deliver))
    return reply(event, context) if context else None


def respond(event: Event, today: date, deliver: Deliver) -> None:
    """Outside a repository this raises, and the hook stays silent."""
    with Repository(event.folder) as repository:
        os.makedirs(repository.state_dir, exist_ok=True)
        # A later look makes up for a tool's event that was passed over, but not for the start.
        patience = float("inf") if event.starts_session else _TOOL_SECONDS
        with turn(os.path.join(repository.state_dir, "hook.lock"), patience) as ours:
            if ours:
                _speak(repository, event, today, deliver)


def _speak(repository: Repository, event: Event, today: date, deliver: Deliver) -> None:
    before = load_session(repository, event)
    try:
        context, session = _news(repository, event, before, today)
    except Exception as error:
        cause = error if isinstance(error, MemvetError | OSError) else repr(error)
        complaint = f"memvet could not check this repository's memories: {cause}"
        context = complaint if complaint != before.complaint else ""
        session = before._replace(complaint=complaint)
    context = capped(f"{before.unsent}\n\n{context}".strip())
    save_session(repository, event, session._replace(unsent="" if deliver(context) else context))


def _news(
    repository: Repository, event: Event, before: Session, today: date
) -> tuple[str, Session]:
    if event.only_reads and all(from_root(repository, p) in before.paths for p in event.paths):
        return "", before
    snapshot = repository.working_tree(lambda: import_module(".news", __package__))
    from .news import news

    return news(snapshot, event, before, today)
