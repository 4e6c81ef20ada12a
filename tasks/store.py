"""The database: SQLite by default, PostgreSQL by URL. One serves any number of repositories."""

import os
import sqlite3
from collections.abc import Generator
from contextlib import AbstractContextManager, contextmanager
from typing import Any, Self

from sqlalchemy import URL, Connection, Engine, Table, create_engine, event, inspect, make_url, text
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError, ProgrammingError

from ..codebase.errors import MemvetError
from ..codebase.repository import Repository
from .locks import advisory_lock, file_lock
from .schema import REVISION

# The name of a checkout in its own queue.
LOCAL = "local"
BUSY_SECONDS = 30.0
# Without these, a machine that vanishes keeps its locks for two hours.
_KEEPALIVES = "-c tcp_keepalives_idle=30 -c tcp_keepalives_interval=10 -c tcp_keepalives_count=3"


def sqlite_url(path: str | os.PathLike[str]) -> str:
    return URL.create("sqlite", database=os.path.abspath(path)).render_as_string()


def local_store(repository: Repository) -> "Store":
    return Store(sqlite_url(os.path.join(repository.state_dir, "queue.sqlite3")))


class Store:
    """Safe to share between threads. Opening it brings the schema up to date."""

    def __init__(self, url: str, patience: float = BUSY_SECONDS) -> None:
        self.engine = _engine(url, patience)
        self._patience = patience
        self._file = self.engine.url.database if self.engine.name == "sqlite" else None
        try:
            self._migrate()
        except BaseException:
            self.close()
            raise

    @contextmanager
    def read(self) -> Generator[Connection]:
        with self._explained(), self.engine.connect() as db:
            if self._file:
                db.exec_driver_sql("BEGIN")
            yield db

    @contextmanager
    def write(self) -> Generator[Connection]:
        with self._explained(), self.engine.begin() as db:
            if self._file:
                # A transaction that starts as a reader fails at once if another writer is at work.
                db.exec_driver_sql("BEGIN IMMEDIATE")
            yield db

    @contextmanager
    def lock(self, name: str, seconds: float) -> Generator[None]:
        """Exclusive among all who use this database, and freed when its holder dies."""
        held: AbstractContextManager[None] = (
            file_lock(f"{self._file}.locks", name, seconds)
            if self._file
            else advisory_lock(self.engine, name, seconds)
        )
        with self._explained(), held:
            yield

    def close(self) -> None:
        self.engine.dispose()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _migrate(self) -> None:
        # Switching to WAL ignores SQLite's busy time-out, so even the first look takes the lock.
        with self.lock("migration", self._patience):
            if (found := self._revision()) == REVISION:
                return
            if found and found > REVISION:
                raise MemvetError(
                    f"the queue at {self._where} has schema {found}, and this memvet knows only "
                    f"{REVISION}; upgrade memvet"
                )
            # Alembic takes longer to import than most commands take to run.
            from .migrations import upgrade

            with self.write() as db:
                upgrade(db, REVISION)

    def _revision(self) -> str | None:
        with self.read() as db:
            if inspect(db).has_table("alembic_version"):
                return db.scalar(text("SELECT version_num FROM alembic_version"))
        return None

    @property
    def _where(self) -> str:
        url = self.engine.url
        return self._file or f"{url.host or 'localhost'}:{url.port or 5432}/{url.database}"

    @contextmanager
    def _explained(self) -> Generator[None]:
        try:
            yield
        except (IntegrityError, ProgrammingError):
            raise
        except DBAPIError as error:
            cause = str(error.orig).strip().partition("\n")[0]
            message = f"cannot use the queue at {self._where}: {cause}{_way_out(cause)}"
            raise MemvetError(message) from error
        except PermissionError as error:
            raise MemvetError(f"cannot write {error.filename}: {error.strerror}") from error


def insert_new(db: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that passes over the rows that a unique key already has."""
    if db.dialect.name == "sqlite":
        return sqlite.insert(table).on_conflict_do_nothing()
    return postgresql.insert(table).on_conflict_do_nothing()


def _way_out(cause: str) -> str:
    if "locked" in cause or "lock timeout" in cause:
        return "; another process is holding it, so try again"
    if "not a database" in cause or "malformed" in cause:
        return "; restore it from a backup, or delete it and `memvet audit` rebuilds the tasks"
    return ""


def _engine(url: str, patience: float) -> Engine:
    try:
        parsed = make_url(url.replace("postgres://", "postgresql://", 1))
    except (ArgumentError, ValueError):
        parsed = None
    if parsed and parsed.drivername == "sqlite" and parsed.database:
        options = {"timeout": patience, "isolation_level": None}
        engine = create_engine(parsed, connect_args=options, max_overflow=-1)
        event.listen(engine, "connect", _configure_sqlite)
        return engine
    if parsed and parsed.get_backend_name() == "postgresql":
        settings = f"-c lock_timeout={int(patience * 1000)} {_KEEPALIVES}"
        options = {"connect_timeout": 10, "keepalives_idle": 30, "options": settings}
        try:
            return create_engine(parsed, connect_args=options, pool_pre_ping=True, max_overflow=-1)
        except ImportError as error:
            raise MemvetError("PostgreSQL needs an extra: install memvet[postgres]") from error
    # The URL may hold a password, so it is not repeated.
    raise MemvetError("the database must be sqlite:///PATH or postgresql://USER@HOST/NAME")


def _configure_sqlite(connection: sqlite3.Connection, _: Any) -> None:
    connection.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
    )
