"""Jobs and the timetable, with the clock in the test's hand."""

import gc
import os
import sys
from datetime import timedelta
from queue import SimpleQueue

import pytest
from sqlalchemy.event import listen
from structlog.testing import capture_logs

from memvet.codebase.errors import MemvetError
from memvet.daemon import jobs
from memvet.daemon.registry import open_registry
from memvet.daemon.settings import settings_for
from memvet.daemon.timetable import Timetable
from memvet.daemon.work import take_job
from memvet.tasks.health import latest_health
from memvet.tasks.listing import list_events
from support.assistants import AUTH, with_stale_memory
from support.daemons import publish
from support.processes import usage
from support.queues import die, exit_code
from support.teams import NOW, Team, team_of


@pytest.fixture
def remote(repo, tmp_path):
    with_stale_memory(repo)
    return publish(repo, tmp_path / "shop.git")


@pytest.fixture
def team(remote, tmp_path):
    with team_of(tmp_path, {"shop": remote}, schedule="0 3 * * 0") as team:
        yield team


@pytest.fixture
def laptop(repo, monkeypatch):
    with_stale_memory(repo)
    monkeypatch.chdir(repo.path)
    with open_registry(settings_for(None)) as registry:
        yield Team(registry)


@pytest.fixture
def audits():
    with capture_logs() as events:
        yield lambda: [event["commit"] for event in events if event["event"] == "audited"]


def started(team):
    timetable = Timetable(team.registry, NOW)
    timetable.start()
    team.work()

    def advance(**how_far):
        timetable.tick(now := NOW + timedelta(**how_far))
        team.work(now)

    return advance


def test_a_look_audits_only_after_a_change_and_a_request_always(team, repo, audits):
    team.look()
    team.look()
    first, second = repo.git("rev-parse", "HEAD"), repo.commit()
    repo.git("push", "-q", "origin", "main")
    team.look()
    team.registry.repositories["shop"].request_audit()
    team.work()
    assert audits() == [first, second, second]


def test_a_request_made_during_a_job_is_not_lost(team):
    jobs.request(team.store, "shop", force=False)
    job = jobs.waiting_job(team.store, "shop")
    jobs.request(team.store, "shop", force=True)
    jobs.finish(team.store, job, "branches")
    assert jobs.waiting_job(team.store, "shop").seen is None


def test_doubled_ticks_and_messages_make_one_audit(team, audits):
    timetable = Timetable(team.registry, NOW)
    for _ in range(2):
        timetable.start()
        timetable.tick(NOW + timedelta(days=1))
    for _ in range(3):
        take_job(team.registry, "shop", NOW)
    assert len(audits()) == len(team.tasks()) == list_events(team.store).total == 1


def test_a_message_that_the_broker_lost_is_sent_again(team):
    # The request is recorded, and the broker is empty.
    jobs.request(team.store, "shop", force=True)
    arrivals = SimpleQueue()
    with team.registry.messages.consumed(arrivals.put, threads=1):
        Timetable(team.registry, NOW).tick(NOW)
        take_job(team.registry, arrivals.get(timeout=60), NOW)
    assert [task.state for task in team.tasks()] == ["open"]


def test_one_worker_at_a_time_has_a_repository(team, audits):
    with team.store.lock("job for shop", 0):
        team.look()
    assert (audits(), jobs.waiting(team.store)) == ([], {"shop"})


def test_a_cron_schedule_waits_for_its_time_and_each_day_has_an_audit(team, repo, audits):
    advance = started(team)
    repo.commit()
    repo.git("push", "-q", "origin", "main")
    advance(hours=11)
    assert len(audits()) == 1
    advance(hours=12)
    advance(days=4, hours=13)
    sunday = repo.commit()
    repo.git("push", "-q", "origin", "main")
    advance(days=4, hours=14, minutes=59)
    assert len(audits()) == 3
    advance(days=4, hours=15)
    assert audits()[3:] == [sunday]


def test_a_week_of_suspend_is_made_up_by_one_audit(laptop, repo, audits):
    advance = started(laptop)
    tip = repo.commit()
    for seconds in (0, 2, 4, 600):
        advance(days=7, seconds=seconds)
    assert audits()[1:] == [tip]
    assert latest_health(laptop.store, "local").at.date() == (NOW + timedelta(days=7)).date()


def test_a_checkout_is_audited_when_the_tracked_branch_moves_and_no_other(laptop, repo, audits):
    advance = started(laptop)
    repo.git("switch", "-qc", "feature")
    tip = repo.commit({"src/auth.py": AUTH})
    advance(seconds=2)
    assert len(audits()) == 1
    repo.git("branch", "-f", "main", tip)
    advance(seconds=4)
    assert audits()[1:] == [tip]


def test_a_force_push_is_followed(team, repo):
    team.look()
    repo.git("push", "-qf", "origin", "main^:main")
    team.look()
    assert latest_health(team.store, "shop").commit == repo.git("rev-parse", "main^")
    assert [task.state for task in team.tasks()] == ["obsolete"]


def test_an_unreachable_remote_is_shown_changes_no_task_and_is_tried_again(team, remote):
    advance = started(team)
    before = team.tasks()
    away = remote.rename(remote.with_name("away"))
    team.look()
    assert "git ls-remote failed" in team.errors()["shop"]
    assert team.tasks() == before
    away.rename(remote)
    advance(minutes=5)
    assert team.errors() == {}


def test_one_bad_repository_stops_no_other(repo, remote, tmp_path):
    repo.commit({"memvet.toml": "not toml"})
    with team_of(tmp_path, {"absent": "nowhere", "broken": repo.path, "shop": remote}) as team:
        team.look()
        assert team.errors().keys() == {"absent", "broken"}
        assert "memvet.toml" in team.errors()["broken"]
        assert [task.repository for task in team.tasks()] == ["shop"]
        with pytest.raises(MemvetError, match="nothing has been fetched"), team.open("absent"):
            pass


def test_a_job_cut_short_by_a_stop_is_no_failure_and_still_waits(team):
    team.registry.pulse.stop.set()
    team.look()
    assert (team.errors(), jobs.waiting(team.store)) == ({}, {"shop"})


def test_the_daemons_clone_catches_up_with_what_a_worker_audited(team, repo, remote, tmp_path):
    worker = team.registry.repositories["shop"]
    entry = team.registry.settings.repositories[0]
    team.registry.state = tmp_path / "elsewhere"
    team.registry.add_clone(entry)
    daemon, team.registry.repositories["shop"] = team.registry.repositories["shop"], worker
    for _ in range(2):
        tip = repo.commit()
        repo.git("push", "-q", "origin", "main")
        team.look()
        with daemon.open() as queue:
            assert queue.tip() == tip


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_audits_leave_no_descriptor_thread_or_child_behind(team, repo):
    def audit(times):
        for _ in range(times):
            repo.commit()
            repo.git("push", "-q", "origin", "main")
            team.look()
        return usage(os.getpid())[1:]

    # A collection would close what was leaked, and hide it.
    gc.collect()
    gc.disable()
    try:
        assert audit(2) == audit(8)
    finally:
        gc.enable()


def test_a_repository_that_keeps_killing_the_process_is_rested(team, audits):
    served = team.registry.repositories["shop"]

    def die_in_mid_audit(now):
        team.store.close()
        if not (child := os.fork()):
            listen(team.store.engine, "before_cursor_execute", die_at_a_new_task)
            team.look(now)
            os._exit(0)
        return exit_code(child) == -9

    def die_at_a_new_task(db, cursor, statement, *rest):
        if statement.startswith("INSERT INTO tasks"):
            die()

    assert [die_in_mid_audit(NOW) for _ in range(4)] == [True, True, True, False]
    assert "died during its last 3 audits" in team.errors()["shop"] and not served.waiting()
    assert die_in_mid_audit(NOW + timedelta(hours=1))
    team.look(NOW + timedelta(hours=2))
    assert "last 4 audits" in team.errors()["shop"] and not audits()
    team.look(NOW + timedelta(hours=3))
    assert not team.errors() and len(team.tasks()) == 1
