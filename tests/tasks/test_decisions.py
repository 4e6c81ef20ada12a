import shutil
from datetime import date

import pytest

from memvet.codebase.errors import MemvetError, Refused
from memvet.tasks.decisions import allowed, dismiss, reject, snooze
from memvet.tasks.undoing import undo
from support.queues import AUTH, CODE, MENDED, NOTES, stored


def forget_the_queue(desk):
    desk.store.close()
    shutil.rmtree(desk.repo.path / ".git/memvet")
    desk.restart()


def test_a_rejection_needs_a_reason_and_can_be_undone(desk):
    task = desk.break_auth()
    proposal = desk.propose(task.id)
    with pytest.raises(MemvetError, match="give a reason"):
        desk.decide(reject, task.id, " ")
    assert desk.decide(reject, task.id, "too curt \0").state == "open"
    desk.audit()
    restored = desk.decide(undo, task.id)
    assert (restored.state, restored.proposal) == ("proposed", proposal.id)
    with pytest.raises(Refused, match="no decision"):
        desk.decide(undo, task.id)


def test_a_rejected_suggestion_is_not_made_again(desk):
    task = desk.break_auth()
    desk.decide(reject, task.id, "it needs more than a new name")
    desk.repo.commit({"AGENTS.md": "A new first line.\n\n" + NOTES})
    desk.audit()
    assert desk.task(task.id).proposal is None
    assert desk.decide(undo, task.id).proposal == task.proposal


def test_a_snoozed_proposal_comes_back_as_a_proposal(desk):
    task = desk.break_auth()
    desk.propose(task.id)
    with pytest.raises(MemvetError, match="not after today"):
        desk.decide(snooze, task.id, desk.now.date())
    desk.decide(snooze, task.id, date(2026, 4, 1))
    assert desk.decide(undo, task.id).state == "proposed"


def test_a_dismissal_holds_until_the_evidence_changes(desk):
    task = desk.break_auth()
    desk.decide(dismiss, task.id, "the old name is an alias")
    assert desk.audit().opened == []
    desk.repo.commit()
    assert (desk.audit().health.contradictions, desk.states()) == (0, ["dismissed"])
    desk.repo.commit({"src/auth.py": CODE.replace("refresh_token", "new_session")})
    assert len(desk.audit().opened) == 1


def test_a_reason_that_was_not_shown_is_not_dismissed(local):
    task = local.break_auth()
    with pytest.raises(Refused, match="not shown"):
        local.decide(dismiss, task.id, "an alias", shown=["an earlier key"])
    assert (
        local.decide(dismiss, task.id, "an alias", shown=[task.reasons[0].key]).state == "dismissed"
    )


def test_a_discarded_dismissal_brings_the_task_back(local):
    local.decide(dismiss, local.break_auth().id, "an alias")
    shutil.rmtree(local.repo.path / ".memvet")
    local.audit()
    assert local.states() == ["dismissed", "open"]
    assert local.decide(undo, 1).state == "obsolete"


def test_dismissed_age_is_not_raised_again(desk):
    desk.repo.commit({".memvet/memories/t.md": stored("T", type="thread")})
    desk.wait(days=10)
    desk.decide(dismiss, desk.audit().opened[0].id, "leave it")
    desk.wait(days=100)
    assert (desk.audit().opened, desk.repo.git("status", "--porcelain")) == ([], "")


@pytest.mark.parametrize("committed", [False, True])
def test_without_the_database_tasks_are_rebuilt_and_dismissals_hold(local, committed):
    notes = f"{AUTH}\n## Files\n\nSee `src/files.py`.\n"
    local.repo.commit({"src/auth.py": CODE, "src/files.py": "x = 1\n", "AGENTS.md": notes})
    local.repo.commit({"src/auth.py": None, "src/files.py": None, "src/other.py": "y = 2\n"})
    kept, dismissed = local.audit().opened
    local.decide(dismiss, dismissed.id, "it is generated now")
    if committed:
        local.repo.commit()
    forget_the_queue(local)
    assert [(t.memory, t.reasons) for t in local.audit().opened] == [(kept.memory, kept.reasons)]


def test_a_restored_backup_overwrites_nothing(local, tmp_path):
    task = local.break_auth()
    local.propose(task.id)
    local.store.close()
    shutil.copytree(local.repo.path / ".git/memvet", tmp_path / "backup")
    local.approve(task.id)
    later = NOTES.replace(AUTH, MENDED + "Also after a 401.\n")
    local.repo.commit({"AGENTS.md": later})
    local.store.close()
    shutil.rmtree(local.repo.path / ".git/memvet")
    shutil.copytree(tmp_path / "backup", local.repo.path / ".git/memvet")
    with pytest.raises(Refused):
        local.approve(task.id)
    local.audit()
    assert (local.repo.read("AGENTS.md"), local.states()) == (later, ["obsolete"])


@pytest.mark.parametrize("action", ["edit", "archive", "suggestion", "dismissal"])
def test_undo_restores_the_bytes_and_keeps_what_was_written_elsewhere(desk, action):
    task = desk.break_auth()
    if action in ("edit", "archive"):
        desk.propose(task.id, action=action)
    before = desk.task(task.id)
    desk.decide(dismiss, task.id, "no") if action == "dismissal" else desk.approve(task.id)
    assert allowed(desk.store, desk.task(task.id)) == {"undo"}
    desk.repo.write({"AGENTS.md": desk.repo.read("AGENTS.md") + "Mine.\n"})
    after = desk.decide(undo, task.id)
    assert (after.state, after.proposal) == (before.state, before.proposal)
    assert desk.repo.read("AGENTS.md") == NOTES + "Mine.\n"
    assert desk.repo.git("status", "--porcelain") == "M AGENTS.md"
    desk.approve(task.id)


def test_undo_works_after_the_task_is_done(desk):
    task = desk.break_auth()
    desk.approve(task.id)
    desk.repo.commit()
    desk.audit()
    assert desk.decide(undo, task.id).state == "open"
    assert desk.repo.read("AGENTS.md") == NOTES


def test_undo_does_not_overwrite_a_later_edit_of_the_same_line(local):
    task = local.break_auth()
    local.approve(task.id)
    mine = local.repo.read("AGENTS.md").replace("each request", "each upload")
    local.repo.write({"AGENTS.md": mine})
    with pytest.raises(Refused, match="edited since"):
        local.decide(undo, task.id)
    assert (local.repo.read("AGENTS.md"), local.states()) == (mine, ["approved"])


def test_undo_of_a_change_on_another_branch_says_so(local):
    task = local.break_auth()
    local.repo.git("switch", "-qc", "notes")
    local.approve(task.id)
    local.repo.commit()
    local.repo.git("switch", "-q", "main")
    with pytest.raises(Refused, match="another branch"):
        local.decide(undo, task.id)
