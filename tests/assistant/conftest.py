from datetime import UTC, datetime

import pytest

from memvet.assistant.server import build_server
from memvet.assistant.workspace import local_workspace
from memvet.tasks.store import Store, sqlite_url
from support.assistants import connected


class Clock:
    now = datetime(2026, 3, 10, 12, tzinfo=UTC)


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def store(tmp_path):
    with Store(sqlite_url(str(tmp_path / "queue.sqlite3"))) as store:
        yield store


@pytest.fixture
def assistant(repo, store, clock):
    """The real client and server in one process, where a second one would prove nothing more."""

    def host(context, repository):
        return local_workspace(store, str(repo.path), "test-client", clock.now)

    with connected(build_server(host, shared=False)) as assistant:
        yield assistant
