from dataclasses import replace

import pytest
from sqlalchemy import event

from memvet.tasks.auditing import run_audit
from memvet.tasks.errors import NoSuchTask
from memvet.tasks.leases import claim
from memvet.tasks.listing import Filter, count_by_state, list_events, list_tasks
from support.queues import AUTH, CODE, RENAMED, stored


def test_filters(desk):
    urgent = stored("100% urgent", severity="high", lifespan="working", paths="[web]")
    files = {"src/auth.py": CODE, "web/app.js": "", "AGENTS.md": AUTH}
    desk.repo.commit(files | {".memvet/memories/u.md": urgent})
    desk.repo.commit({"src/auth.py": RENAMED})
    desk.audit()

    def found(**where):
        return [task.memory for task in desk.tasks(**where)]

    assert found() == found(path=".") == ["u", "AGENTS.md#auth"]
    assert found(kind="overdue") == found(severity="medium") == found(text="0% U") == ["u"]
    assert found(path="web/app.js") == found(path="/web/") == found(memory="u") == ["u"]
    assert found(path="src") == found(path="AGENTS.md") == ["AGENTS.md#auth"]
    assert found(path="we") == found(text="_") == found(states=["done"]) == []


def test_pages_cover_the_queue_once(desk):
    desk.fill(7)
    pages = [list_tasks(desk.store, Filter(), page, 3) for page in (1, 2, 3, 10**20)]
    assert [[task.id for task in page.items] for page in pages] == [[1, 2, 3], [4, 5, 6], [7], []]
    assert (pages[0].total, pages[0].pages) == (7, 3)


def test_repositories_in_one_database_are_kept_apart(desk):
    task = desk.break_auth()
    with desk.queue() as queue:
        other = replace(queue, name="other")
        (twin,) = run_audit(other, now=desk.now).opened
        with pytest.raises(NoSuchTask):
            claim(other, task.id, by="a", now=desk.now)
        assert claim(other, by="a", now=desk.now).task.id == twin.id
    assert desk.tasks(repositories=["local"]) == [task]
    assert desk.tasks(repositories=[]) == []
    assert count_by_state(desk.store, ["other"])["open"] == 0
    assert (list_events(desk.store, ["other"]).total, list_events(desk.store).total) == (2, 3)


def test_the_work_of_a_page_and_a_claim_does_not_grow_with_the_queue(local):
    def steps():
        """Instructions of SQLite's own machine: a measure of work that no clock disturbs."""
        counted = []

        def watch(connection, *_):
            connection.set_progress_handler(lambda: counted.append(1), 10)

        event.listen(local.store.engine, "checkout", watch)
        local.claim()
        for names in (None, ["local"]):
            list_tasks(local.store, Filter(names))
            list_tasks(local.store, Filter(names, states=["proposed"]))
            count_by_state(local.store, names)
        return len(counted)

    local.fill(100)
    few = steps()
    local.restart()
    local.fill(2000, first=100)
    assert steps() < 1.5 * few
