import itertools
import os
import pwd
import sqlite3
import subprocess
import sys
import tempfile

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import (
    CheckConstraint,
    Engine,
    create_engine,
    event,
    insert,
    inspect,
    select,
    text,
    update,
)
from sqlalchemy.exc import IntegrityError

from memvet.codebase.errors import MemvetError
from memvet.tasks import schema
from memvet.tasks.errors import Busy
from memvet.tasks.migrations import upgrade
from memvet.tasks.notices import claim_notices, forget_notices
from memvet.tasks.store import Store, sqlite_url
from support.queues import START, die, exit_code


def assert_current(url):
    with Store(url) as store, store.read() as db:
        assert compare_metadata(MigrationContext.configure(db), schema.metadata) == []
        assert db.scalar(text("SELECT version_num FROM alembic_version")) == schema.REVISION
        for table in schema.metadata.sorted_tables:
            declared = {c.name for c in table.constraints if isinstance(c, CheckConstraint)}
            assert {c["name"] for c in inspect(db).get_check_constraints(table.name)} == declared


def in_child(work):
    if pid := os.fork():
        return pid
    try:
        work()
        os._exit(0)
    finally:
        os._exit(1)


def test_the_migrations_give_the_declared_schema(database):
    assert_current(database)


@pytest.mark.parametrize("earlier", range(1, int(schema.REVISION)))
def test_each_earlier_schema_is_upgraded_with_its_rows(database, earlier):
    engine = create_engine(database)
    if engine.name == "sqlite":
        os.makedirs(os.path.dirname(engine.url.database))
    with engine.begin() as db:
        upgrade(db, f"{earlier:04}")
        db.execute(text("INSERT INTO audit_jobs (repository, requested) VALUES ('shop', 7)"))
    engine.dispose()
    assert_current(database)
    with Store(database) as store, store.read() as db:
        assert db.scalar(select(schema.audit_jobs.c.requested)) == 7


def test_a_migration_killed_midway_leaves_nothing_and_runs_again(database):
    def migrate_until(fatal):
        creations = itertools.count(1)

        @event.listens_for(Engine, "after_cursor_execute")
        def _(db, cursor, statement, *rest):
            if "CREATE" in statement and next(creations) == fatal:
                die()

        Store(database)

    for fatal in (1, 2, 9, 20):
        assert exit_code(in_child(lambda fatal=fatal: migrate_until(fatal))) == -9
    assert_current(database)


def test_processes_that_start_at_once_migrate_once(database):
    children = [in_child(lambda: Store(database).close()) for _ in range(4)]
    assert list(map(exit_code, children)) == [0] * 4
    assert_current(database)


def test_a_newer_schema_is_refused(database):
    with Store(database) as store, store.write() as db:
        db.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(MemvetError, match=r"schema 9999.*upgrade memvet"):
        Store(database)


def test_a_current_schema_does_not_load_alembic(database):
    Store(database).close()
    script = (
        "import sys; from memvet.tasks.store import Store; Store(sys.argv[1]).close();"
        "sys.exit('alembic' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script, database]).returncode == 0


@pytest.mark.parametrize(
    "values",
    [{"memory": "m1"}, {"state": "claimed"}, {"token": "t"}, {"state": "snoozed"}, {"state": "?"}],
)
def test_the_schema_holds_the_invariants(desk, values):
    desk.fill(2)
    with pytest.raises(IntegrityError), desk.store.write() as db:
        db.execute(update(schema.tasks).where(schema.tasks.c.memory == "m0"), values)


def test_a_lock_excludes_until_its_holder_is_killed(desk):
    held, tell = os.pipe()

    def hold():
        with desk.store.lock("audit", 0):
            os.write(tell, b"x")
            os.read(os.pipe()[0], 1)

    holder = desk.fork(hold)
    os.read(held, 1)
    with pytest.raises(Busy), desk.store.lock("audit", 0):
        pass
    with desk.store.lock("another", 0):
        os.kill(holder, 9)
    with desk.store.lock("audit", 30):
        assert exit_code(holder) == -9


def test_a_busy_database_is_a_bounded_wait_and_a_clear_error(desk):
    desk.fill(1)
    change = update(schema.tasks).values(note="changed")
    with Store(desk.url, patience=0.05) as impatient:
        with desk.store.write() as first:
            first.execute(change)
            with pytest.raises(MemvetError, match="another process"), impatient.write() as second:
                second.execute(change)
        with impatient.write() as second:
            assert second.execute(change).rowcount == 1


def test_a_full_database_is_a_clear_error_and_loses_nothing(local):
    local.fill(1)
    big = insert(schema.notices).values(repository="r", key="k" * 500_000, at=START)
    with pytest.raises(MemvetError, match="disk is full"), local.store.write() as db:
        db.exec_driver_sql("PRAGMA max_page_count = 1")
        db.execute(update(schema.tasks).values(note="half done"))
        db.execute(big)
    local.restart()
    assert local.task(1).note == ""


def test_a_read_only_state_folder_is_a_clear_error():
    def open_it():
        if os.geteuid() == 0:
            os.setuid(pwd.getpwnam("nobody").pw_uid)
        with pytest.raises(MemvetError, match=r"cannot write .*Permission denied"):
            Store(sqlite_url(f"{folder}/queue.sqlite3"))

    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o555)
        assert exit_code(in_child(open_it)) == 0


def test_a_damaged_file_says_how_to_recover(tmp_path):
    (tmp_path / "queue").write_bytes(b"not SQLite" * 100)
    with pytest.raises(MemvetError, match="delete it and `memvet audit` rebuilds"):
        Store(sqlite_url(tmp_path / "queue"))


@pytest.mark.parametrize("url", ["", "sqlite://", "mysql://me:secret@host/db", "secret"])
def test_another_kind_of_url_is_refused_without_repeating_it(url):
    with pytest.raises(MemvetError, match="sqlite:///PATH") as refusal:
        Store(url)
    assert "secret" not in str(refusal.value)


def test_a_failed_connection_does_not_show_the_password(postgres_server):
    with pytest.raises(MemvetError, match="does not exist") as failure:
        Store(postgres_server.replace("memvet@", "memvet:secret@") + "/absent")
    assert "secret" not in str(failure.value)


def test_any_folder_name_can_hold_the_file(tmp_path):
    path = tmp_path / "a b%20?#é" / "queue"
    Store(sqlite_url(path)).close()
    db = sqlite3.connect(path)
    assert db.execute("SELECT count(*) FROM tasks").fetchone() == (0,)
    db.close()


def test_a_notice_is_claimed_once_unless_it_is_forgotten(desk):
    assert claim_notices(desk.store, "a", ["x", "y"], now=START) == {"x", "y"}
    assert claim_notices(desk.store, "a", ["y", "z"], now=START) == {"z"}
    assert claim_notices(desk.store, "b", ["y"], now=START) == {"y"}
    forget_notices(desk.store, "a", ["x"])
    assert claim_notices(desk.store, "a", ["x", "y"], now=START) == {"x"}
    with desk.store.read() as db:
        assert set(db.scalars(select(schema.notices.c.at))) == {START}
