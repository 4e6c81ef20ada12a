import pytest

from memvet.tasks.store import sqlite_url
from support.postgres import postgres_server, postgres_url  # noqa: F401
from support.queues import Desk


@pytest.fixture(params=["sqlite", "postgres"])
def database(request, tmp_path):
    if request.param == "postgres":
        return request.getfixturevalue("postgres_url")
    return sqlite_url(tmp_path / "state" / "queue.sqlite3")


@pytest.fixture
def desk(repo, database):
    made = Desk(repo, database)
    yield made
    made.store.close()


@pytest.fixture
def local(repo):
    """On the checkout's own SQLite file, for what does not depend on the database."""
    made = Desk(repo, sqlite_url(repo.path / ".git/memvet/queue.sqlite3"))
    yield made
    made.store.close()
