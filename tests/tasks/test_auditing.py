import os
import shutil

import pytest

from memvet.checks.verification import verify
from memvet.codebase.errors import MemvetError, Refused
from memvet.codebase.repository import Repository
from memvet.tasks.auditing import audit_if_behind, finish_audit, is_behind, run_audit, start_audit
from memvet.tasks.decisions import dismiss, snooze
from memvet.tasks.errors import Busy
from memvet.tasks.health import health_history, latest_health, list_repositories
from memvet.tasks.proposals import request_refresh
from support.queues import AUTH, CODE, MENDED, NOTES, RENAMED, REWRITTEN, STYLE, UPLOADS, stored
from support.repos import Repo

THREAD = ".memvet/memories/migration.md"


def test_a_contradiction_opens_one_task_however_often_it_is_audited(desk):
    task = desk.break_auth()
    assert (task.memory, task.kinds) == ("AGENTS.md#auth", ["contradiction"])
    again = desk.audit()
    assert (again.opened, again.closed, desk.tasks()) == ([], [], [task])
    assert (again.health.memories, again.health.contradicted) == (3, 1)
    assert latest_health(desk.store, "local") == again.health


def test_a_fix_by_other_means_closes_the_task_once_it_is_committed(desk):
    task = desk.break_auth()
    desk.repo.write({"AGENTS.md": NOTES.replace(AUTH, MENDED)})
    assert desk.audit().closed == []
    desk.repo.commit()
    assert [(t.id, t.state) for t in desk.audit().closed] == [(task.id, "obsolete")]


def test_a_task_follows_its_section_through_a_new_heading_and_a_rename(desk):
    task = desk.break_auth()
    desk.repo.commit({"AGENTS.md": NOTES.replace("## Auth", "## Signing in")})
    desk.audit()
    desk.repo.commit({"AGENTS.md": None, "CLAUDE.md": desk.repo.read("AGENTS.md")})
    desk.audit()
    assert [(t.id, t.memory) for t in desk.tasks()] == [(task.id, "CLAUDE.md#signing-in")]


def test_sections_that_swap_their_ids_keep_their_tasks(desk):
    one = "## Notes\n\nCall `refresh_token()` before each request.\n\n"
    two = "## Notes\n\nOnly `refresh_token()` may talk to the identity server.\n\n"
    desk.repo.commit({"src/auth.py": CODE, "AGENTS.md": one + two})
    desk.repo.commit({"src/auth.py": RENAMED})
    first, second = desk.audit().opened
    desk.repo.commit({"AGENTS.md": two + one})
    desk.audit()
    assert (desk.task(first.id).memory, desk.task(second.id).memory) == (
        second.memory,
        first.memory,
    )


def test_the_default_branch_is_tracked_until_another_is_named(local):
    local.repo.commit({"src/auth.py": CODE, "AGENTS.md": NOTES})
    local.repo.git("switch", "-qc", "dev")
    local.repo.commit({"src/auth.py": RENAMED})
    assert (local.audit().health.branch, local.tasks()) == ("main", [])
    with local.queue("typo") as queue, pytest.raises(MemvetError, match="'typo' does not exist"):
        run_audit(queue, now=local.now)
    assert "typo" in list_repositories(local.store)[0].error
    with local.queue("dev") as queue:
        run_audit(queue, now=local.now)
    assert (local.audit().health.branch, len(local.tasks())) == ("dev", 1)
    assert list_repositories(local.store)[0].error is None


def test_the_settings_can_name_the_branch(local):
    local.repo.commit({"memvet.toml": 'branch = "dev"\n'})
    local.repo.git("branch", "dev")
    assert local.audit().health.branch == "dev"


def test_the_queue_is_behind_after_a_commit_and_on_a_new_day(desk):
    desk.repo.commit({"AGENTS.md": STYLE})
    assert desk.do(audit_if_behind) and not desk.do(audit_if_behind)
    desk.repo.commit()
    assert desk.do(audit_if_behind) and not desk.do(is_behind)
    desk.wait(days=1)
    assert desk.do(audit_if_behind)
    history = health_history(desk.store, "local")
    assert [h.at.day for h in history] == [10, 11]
    assert {h.commit for h in history} == {desk.repo.git("rev-parse", "HEAD")}


@pytest.mark.parametrize(
    ("fields", "opens"),
    [
        ({}, False),
        ({"severity": "medium"}, False),
        ({"severity": "high"}, True),
        ({"lifespan": "working"}, True),
        ({"review_by": "2026-03-05", "lifespan": "identity"}, True),
    ],
)
def test_being_overdue_opens_a_task_only_where_it_matters(local, fields, opens):
    local.repo.commit({".memvet/memories/a.md": stored("A", **fields)})
    local.wait(days=30)
    assert local.audit().health.overdue == 1
    assert [task.kinds for task in local.tasks()] == [["overdue"]] * opens


def test_an_overdue_memory_gets_a_task_when_the_definition_that_it_cites_changes(local):
    note = stored("A", "`upload_file()` gives up on a slow server.")
    local.repo.commit({"src/auth.py": CODE, ".memvet/memories/a.md": note})
    local.repo.commit({"src/auth.py": RENAMED})
    local.wait(days=30)
    assert local.audit().opened == []
    local.repo.commit({"src/auth.py": RENAMED.replace('"rb"', '"r"')})
    (task,) = local.audit().opened
    assert task.kinds == ["overdue"] and "`upload_file` in src/auth.py has changed" in task.note


def test_soft_tasks_are_fed_in_and_hard_ones_are_never_held_back(desk):
    notes = {f".memvet/memories/n{n}.md": stored(f"N{n}", lifespan="working") for n in range(12)}
    critical = stored("C", lifespan="working", severity="critical")
    desk.repo.commit(
        notes | {".memvet/memories/c.md": critical, THREAD: stored("T", type="thread")}
    )
    desk.repo.commit({"src/auth.py": CODE, "AGENTS.md": NOTES})
    desk.repo.commit({"src/auth.py": RENAMED})
    desk.wait(days=10)
    assert desk.audit().health.held_back == 2
    order = [task.memory for task in desk.tasks()]
    assert (len(order), order[:3]) == (13, ["c", "AGENTS.md#auth", "migration"])
    assert desk.audit().opened == []
    desk.decide(dismiss, desk.tasks()[-1].id, "fine as it is")
    outcome = desk.audit()
    assert (len(outcome.opened), outcome.health.held_back) == (1, 1)


@pytest.mark.parametrize("committed", [True, False])
def test_a_thread_expires_on_day_15_once_and_verifying_revives_it(local, committed):
    local.repo.commit()
    (local.repo.commit if committed else local.repo.write)({THREAD: stored("T", type="thread")})
    local.wait(days=5)
    assert local.audit().opened == []
    local.wait(days=1)
    assert (local.audit().expired, local.audit().expired) == (["migration"], [])
    assert [task.kinds for task in local.tasks()] == [["expired"]]
    with Repository(local.repo.path) as repository:
        verify(repository, "migration", local.now.date())
    local.audit()
    assert local.states() == ["obsolete"]


def test_a_flag_lasts_until_the_memory_is_edited(desk):
    desk.repo.commit({"AGENTS.md": STYLE})
    task = desk.decide(request_refresh, "AGENTS.md#style", "unclear", "how short?")
    desk.decide(request_refresh, "AGENTS.md#style", "unclear", "how short?")
    desk.audit()
    assert [len(task.reasons) for task in desk.tasks()] == [1]
    desk.repo.commit({"AGENTS.md": STYLE.replace("short", "under 25 lines")})
    desk.audit()
    assert desk.state(task.id) == "obsolete"


def test_a_snooze_ends_on_its_day_or_at_a_new_contradiction(desk):
    task = desk.doubt_uploads()
    desk.decide(snooze, task.id, desk.now.date().replace(day=12))
    for state in ("snoozed", "open"):
        desk.wait(days=1)
        desk.audit()
        assert desk.state(task.id) == state
    desk.decide(snooze, task.id, desk.now.date().replace(day=30))
    desk.repo.commit({"src/auth.py": REWRITTEN.replace("upload_file", "send_file")})
    desk.audit()
    assert desk.state(task.id) == "open"


def test_an_edit_overtakes_a_proposal(desk):
    task = desk.break_auth()
    desk.propose(task.id)
    desk.repo.commit({"AGENTS.md": NOTES.replace(AUTH, AUTH + "Really.\n")})
    desk.audit()
    assert (desk.state(task.id), desk.brief(task.id).proposal.change.action) == ("open", "fix")


def test_one_audit_of_a_repository_runs_at_a_time(desk):
    desk.repo.commit()

    def meanwhile():
        with pytest.raises(Busy):
            desk.do(run_audit, wait=False)
        tried.append(True)

    tried = []
    desk.do(run_audit, fetch=meanwhile)
    assert tried


def test_an_audit_that_started_earlier_cannot_overwrite_a_later_one(desk):
    old = desk.repo.commit({"src/auth.py": CODE, "AGENTS.md": NOTES})
    desk.repo.git("branch", "old", old)
    with desk.queue("old") as queue:
        start = start_audit(queue, desk.now)
        desk.repo.commit({"src/auth.py": RENAMED})
        later = desk.audit()
        with pytest.raises(Refused, match="started later"):
            finish_audit(queue, start, desk.now)
    assert (desk.tasks(), latest_health(desk.store, "local")) == (later.opened, later.health)


def test_a_task_raised_on_a_newer_commit_during_an_audit_is_kept(desk):
    desk.repo.git("branch", "old", desk.repo.commit())
    with desk.queue("old") as queue:
        start = start_audit(queue, desk.now)
        desk.repo.commit({"AGENTS.md": STYLE})
        desk.decide(request_refresh, "AGENTS.md#style", "unclear", "how short?")
        desk.repo.git("switch", "-q", "old")
        finish_audit(queue, start, desk.now)
    assert desk.states() == ["open"]


def test_an_unreadable_memory_keeps_its_task_and_stops_no_other(desk):
    note = stored("A", "Call `refresh_token()` first.")
    desk.repo.commit({"src/auth.py": CODE, "AGENTS.md": NOTES, ".memvet/memories/a.md": note})
    desk.repo.commit({"src/auth.py": RENAMED})
    desk.audit()
    desk.repo.commit({".memvet/memories/a.md": b"\0\1", "AGENTS.md": UPLOADS})
    assert [p.file for p in desk.audit().health.problems] == [".memvet/memories/a.md"]
    assert [task.memory for task in desk.tasks()] == ["a"]


def test_broken_settings_and_a_failed_fetch_change_no_task(desk):
    task = desk.break_auth()

    def unreachable():
        raise MemvetError("the remote is unreachable")

    with pytest.raises(MemvetError):
        desk.do(run_audit, fetch=unreachable)
    assert list_repositories(desk.store)[0].error == "the remote is unreachable"
    desk.repo.commit({"memvet.toml": "[", "AGENTS.md": None})
    with pytest.raises(MemvetError, match=r"memvet\.toml"):
        desk.audit()
    assert desk.tasks() == [task]


def test_a_shallow_clone_closes_nothing(desk, tmp_path):
    task = desk.break_auth()
    desk.repo.commit()
    desk.repo.git("clone", "-q", "--depth=1", f"file://{desk.repo.path}", str(tmp_path / "shallow"))
    desk.repo = Repo(tmp_path / "shallow")
    assert desk.audit().health.partial
    assert [(t.id, t.reasons) for t in desk.tasks()] == [(task.id, task.reasons)]


def test_a_missing_object_closes_nothing(local):
    task = local.break_auth()
    blob = local.repo.git("rev-parse", "HEAD:AGENTS.md")
    os.remove(local.repo.path / ".git/objects" / blob[:2] / blob[2:])
    shutil.rmtree(local.repo.path / ".git/memvet/cache")
    assert local.audit().health.problems
    assert local.state(task.id) == "open"


def test_a_clock_ten_years_ahead_floods_nothing(local):
    local.repo.commit({f"d{n}/AGENTS.md": f"Rule {n} of this folder.\n" for n in range(30)})
    local.wait(days=3653)
    assert (local.audit().health.overdue, local.tasks()) == (30, [])


def test_odd_bytes_in_a_name_or_a_line_are_stored_as_text(desk):
    name = os.fsdecode(b"caf\xe9/AGENTS.md")
    desk.repo.commit({"src/auth.py": CODE, name: AUTH})
    desk.repo.commit({"src/auth.py": RENAMED})
    (task,) = desk.audit().opened
    assert desk.audit().opened == []
    desk.approve(task.id)
    assert "renew_session" in desk.repo.read(name)
