import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from memvet.codebase.errors import Refused
from memvet.tasks.approvals import approve_fixes, settle
from memvet.tasks.decisions import reject
from memvet.tasks.errors import Overtaken, StillWrong
from memvet.tasks.listing import failed_intents, fix_groups, intents_of
from memvet.tasks.model import Change
from memvet.tasks.proposals import propose_change
from support.queues import AUTH, CODE, MENDED, NOTES, RENAMED, REWRITTEN, STYLE, UPLOADS, stored
from support.repos import Repo

REFRESHED = NOTES.replace(AUTH, MENDED)


def proposed(desk):
    task = desk.break_auth()
    desk.propose(task.id)
    return task.id


def test_a_task_is_done_only_when_the_tracked_branch_shows_the_fix(desk):
    task = proposed(desk)
    desk.approve(task)
    assert desk.repo.read("AGENTS.md") == REFRESHED
    desk.audit()
    assert desk.states() == ["approved"]
    desk.repo.commit()
    assert (desk.audit().health.verified, desk.states()) == (1, ["done"])


def test_every_other_byte_of_the_file_stays(local):
    def as_saved(text):
        return b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode() + b"caf\xe9 \r\nno end"

    local.repo.write({"AGENTS.md": ""})
    os.symlink("AGENTS.md", local.repo.path / "CLAUDE.md")
    task = local.break_auth(as_saved(NOTES))
    local.propose(task.id)
    local.repo.write({"AGENTS.md": as_saved("An uncommitted first line.\n\n" + NOTES)})
    local.approve(task.id)
    expected = as_saved("An uncommitted first line.\n\n" + REFRESHED)
    assert (local.repo.path / "AGENTS.md").read_bytes() == expected
    assert (local.repo.path / "CLAUDE.md").is_symlink()


def test_a_suggestion_is_applied_where_its_section_now_stands_and_stamps_nothing(desk):
    task = desk.break_auth()
    desk.repo.write({"AGENTS.md": "A new first line.\n\n" + NOTES})
    assert [edit.path for edit in desk.approve(task.id).edits] == ["AGENTS.md"]
    fixed = NOTES.replace("refresh_token", "renew_session")
    assert desk.repo.read("AGENTS.md") == "A new first line.\n\n" + fixed


def test_all_the_fixes_of_one_commit_are_approved_at_once(desk):
    notes = f"{AUTH}\n## Tests\n\nStub out `refresh_token()` in tests.\n\n{UPLOADS}"
    desk.repo.commit({"src/auth.py": CODE, "AGENTS.md": notes})
    cause = desk.repo.commit({"src/auth.py": RENAMED})
    desk.repo.commit({"src/auth.py": RENAMED.replace("upload_file", "send_file")})
    desk.audit()
    group, other = fix_groups(desk.store)
    assert (group.commit, group.total, other.total) == (cause, 2, 1)
    (group,) = fix_groups(desk.store, commit=cause)
    desk.decide(approve_fixes, [proposal.id for proposal in group.proposals])
    assert desk.repo.read("AGENTS.md") == notes.replace("refresh_token", "renew_session")
    desk.repo.commit()
    desk.audit()
    assert desk.states() == ["done", "done", "open"]


def test_a_fix_that_mends_only_part_reopens_the_task_for_the_rest(local):
    notes = "Call `refresh_token()` and then `upload_file()`.\n"
    local.repo.commit({"src/auth.py": CODE, "AGENTS.md": notes})
    local.repo.commit({"src/auth.py": RENAMED.partition("def upload_file")[0]})
    local.approve(local.audit().opened[0].id)
    local.repo.commit()
    local.audit()
    assert (local.states(), len(local.task(1).findings)) == (["open"], 1)


@pytest.mark.parametrize("by_hand", [False, True])
def test_mending_many_old_memories_leaves_no_flood_of_overdue_tasks(local, by_hand):
    note = "Call `refresh_token()`."
    notes = {f".memvet/memories/n{n}.md": stored(f"N{n}", note, severity="high") for n in range(3)}
    local.repo.commit(notes | {"src/auth.py": CODE, "memvet.toml": "soft-tasks = 1\n"})
    local.repo.commit({"src/auth.py": RENAMED})
    local.wait(days=60)
    for task in local.audit().opened:
        if by_hand:
            local.repo.write(
                {task.file: notes[task.file].replace("refresh_token", "renew_session")}
            )
        else:
            local.approve(task.id)
    local.repo.commit()
    assert local.audit().health.held_back == 2
    assert local.states() == ["obsolete" if by_hand else "done"] * 3 + ["open"]


def test_a_person_edits_then_approves_and_is_audited_too(desk):
    task = desk.task(proposed(desk))
    with pytest.raises(StillWrong):
        desk.decide(settle, task.id, Change("edit", AUTH + "More.\n"), task.version)
    with pytest.raises(Overtaken):
        desk.decide(settle, task.id, Change("edit", MENDED), "an older version")
    assert desk.task(task.id) == task
    own = "## Sessions\n\nUse `renew_session()`.\n"
    desk.decide(settle, task.id, Change("edit", own), task.version)
    assert desk.repo.read("AGENTS.md") == NOTES.replace(AUTH, own)
    desk.repo.commit()
    desk.audit()
    assert desk.states() == ["done"]


def test_still_true_answers_a_suspect_with_a_stamp_of_the_audited_commit(desk):
    task = desk.doubt_uploads()
    audited = desk.propose(task.id, action="confirm").commit
    desk.repo.commit({"README.md": "Later.\n"})
    (stamp,) = desk.approve(task.id).edits
    assert audited in desk.repo.read(stamp.path)
    desk.audit()
    assert desk.states() == ["approved"]
    desk.repo.commit()
    assert (desk.audit().health.suspects, desk.states()) == (0, ["done"])


def test_archiving_removes_a_section(local):
    task = local.break_auth()
    local.propose(task.id, action="archive")
    local.approve(task.id)
    local.audit()
    assert (local.repo.read("AGENTS.md"), local.states()) == (f"{UPLOADS}\n{STYLE}", ["approved"])
    local.repo.commit()
    local.audit()
    assert local.states() == ["done"]


@pytest.mark.parametrize("action", ["archive", "confirm"])
def test_a_memory_that_is_not_committed_is_done_without_a_commit(local, action):
    local.repo.commit()
    local.repo.write({".memvet/memories/t.md": stored("T", type="thread")})
    local.wait(days=10)
    local.propose(local.audit().opened[0].id, action=action)
    local.approve(1)
    local.audit()
    assert local.states() == ["done"]


@pytest.mark.parametrize("committed", [False, True])
@pytest.mark.parametrize(
    "files",
    [
        {"AGENTS.md": NOTES.replace("each request", "every request")},
        {"AGENTS.md": None, "docs/old.md": NOTES},
        {"AGENTS.md": STYLE},
    ],
    ids=["edited", "moved", "deleted"],
)
def test_a_memory_changed_after_the_proposal_is_a_conflict(local, files, committed):
    task = proposed(local)
    (local.repo.commit if committed else local.repo.write)(files)
    before = local.repo.git("status", "--porcelain"), local.repo.git("diff")
    with pytest.raises(Overtaken, match="nothing was written"):
        local.approve(task)
    assert (local.repo.git("status", "--porcelain"), local.repo.git("diff")) == before
    assert local.state(task) == "open"


def test_a_file_that_became_a_symlink_is_not_written_through(local, tmp_path):
    task = proposed(local)
    shutil.move(local.repo.path / "AGENTS.md", tmp_path / "outside.md")
    os.symlink(tmp_path / "outside.md", local.repo.path / "AGENTS.md")
    with pytest.raises(Refused):
        local.approve(task)
    assert (tmp_path / "outside.md").read_text() == NOTES


def test_a_proposal_is_checked_again_when_the_code_has_moved_on(desk):
    task = proposed(desk)
    desk.repo.commit({"src/auth.py": CODE.replace("refresh_token", "new_session")})
    with pytest.raises(StillWrong):
        desk.approve(task)
    assert (desk.repo.read("AGENTS.md"), desk.state(task)) == (NOTES, "open")


def test_still_true_is_not_applied_once_the_cited_definition_has_changed(desk):
    task = desk.doubt_uploads()
    desk.propose(task.id, action="confirm")
    desk.repo.commit({"src/auth.py": REWRITTEN.replace("finish_upload", "abandon")})
    with pytest.raises(Overtaken, match=r"src/auth\.py::upload_file has changed"):
        desk.approve(task.id)
    assert desk.repo.git("status", "--porcelain") == ""


def test_a_suggestion_is_not_replaced_unseen_by_a_newer_one(local):
    task = local.break_auth()
    local.repo.commit({"src/auth.py": CODE.replace("refresh_token", "new_session")})
    with pytest.raises(Refused):
        local.approve(task.id)
    assert local.repo.read("AGENTS.md") == NOTES


def test_a_proposal_replaced_while_it_was_shown_is_not_decided(desk):
    task = proposed(desk)
    shown = desk.task(task).proposal
    desk.do(propose_change, "AGENTS.md#auth", Change("archive"), "unneeded", by="another")
    with pytest.raises(Refused, match="another proposal"):
        desk.approve(task, shown)
    with pytest.raises(Refused, match="another proposal"):
        desk.decide(reject, task, "no", proposal_id=shown)
    assert (desk.repo.read("AGENTS.md"), desk.state(task)) == (NOTES, "proposed")


@pytest.mark.parametrize("rival", ["approve", "reject"])
def test_of_two_decisions_at_once_one_is_made(desk, rival):
    task = proposed(desk)
    shown = desk.task(task).proposal
    clicks = {
        "approve": lambda: desk.approve(task, shown),
        "reject": lambda: desk.decide(reject, task, "no", proposal_id=shown),
    }
    with ThreadPoolExecutor() as pool:
        made = [pool.submit(clicks["approve"]), pool.submit(clicks[rival])]
    assert {type(click.exception()) for click in made} == {type(None), Refused}
    approved = desk.state(task) == "approved"
    assert desk.repo.read("AGENTS.md") == (REFRESHED if approved else NOTES)
    assert len(intents_of(desk.store, task)) == approved


def test_a_discarded_edit_reopens_the_task_and_is_not_replayed(desk):
    task = proposed(desk)
    desk.approve(task)
    desk.repo.git("checkout", "--", "AGENTS.md")
    desk.audit()
    desk.audit()
    assert (desk.states(), desk.repo.read("AGENTS.md")) == (["open"], NOTES)


def test_an_edit_committed_without_its_stamp_does_not_wait_for_ever(local):
    task = local.doubt_uploads()
    local.propose(task.id, UPLOADS + "It can take a while.\n")
    local.approve(task.id)
    local.repo.git("commit", "-qam", "Without the stamp")
    local.audit()
    assert local.states() == ["approved"]
    shutil.rmtree(local.repo.path / ".memvet")
    local.audit()
    assert local.states() == ["open"]


def test_a_write_that_fails_is_shown_and_tried_again(desk):
    task = proposed(desk)
    desk.repo.write({".memvet": "a file where the stamp's folder should be"})
    assert "cannot write" in desk.approve(task).error
    desk.audit()
    assert (len(failed_intents(desk.store)), desk.repo.read("AGENTS.md")) == (1, NOTES)
    desk.repo.write({".memvet": None})
    desk.audit()
    assert (failed_intents(desk.store), desk.repo.read("AGENTS.md")) == ([], REFRESHED)


def test_restoring_a_retired_memory_waits_for_its_commit(local):
    local.repo.commit({".memvet/memories/a.md": stored("A", status="archived")})
    restore = Change("edit", fields={"status": "active"})
    local.do(propose_change, "a", restore, "needed again", by="reviewer", origin="person")
    steps = {"proposed": dict, "approved": lambda: local.approve(1), "done": local.repo.commit}
    for state, step in steps.items():
        step()
        local.audit()
        assert local.states() == [state]


def test_a_reverted_edit_opens_a_new_task_and_is_not_replayed(desk):
    desk.approve(proposed(desk))
    desk.repo.commit()
    desk.audit()
    desk.repo.git("revert", "--no-edit", "HEAD")
    desk.audit()
    assert (desk.states(), desk.repo.read("AGENTS.md")) == (["done", "open"], NOTES)


def test_an_edit_committed_on_another_branch_waits_for_the_merge(local):
    task = proposed(local)
    local.repo.git("switch", "-qc", "notes")
    local.approve(task)
    local.repo.commit()
    local.repo.git("switch", "-q", "main")
    local.audit()
    assert local.states() == ["approved"]
    local.repo.git("merge", "--squash", "notes")
    local.repo.commit()
    local.audit()
    assert local.states() == ["done"]


def test_on_a_branch_with_another_version_the_proposal_is_kept(local):
    task = proposed(local)
    local.repo.git("switch", "-qc", "other")
    local.repo.commit({"AGENTS.md": STYLE})
    with pytest.raises(Refused, match="switch to that branch"):
        local.approve(task)
    assert local.states() == ["proposed"]


def test_an_approval_in_a_linked_worktree_is_seen_from_the_main_one(local, tmp_path):
    task, main = proposed(local), local.repo
    main.git("worktree", "add", "-q", str(tmp_path / "linked"))
    local.repo = Repo(tmp_path / "linked")
    local.approve(task)
    assert (local.repo.read("AGENTS.md"), main.read("AGENTS.md")) == (REFRESHED, NOTES)
    local.repo = main
    local.audit()
    assert local.states() == ["approved"]


def test_a_new_contradiction_reopens_an_approved_task(local):
    notes = "Call `refresh_token()` and then `upload_file()`.\n"
    local.approve(local.break_auth(notes).id)
    local.repo.write({"src/auth.py": RENAMED.replace("upload_file", "send_file")})
    local.repo.git("commit", "-qm", "Rename", "src/auth.py")
    local.audit()
    assert local.states() == ["open"]
