from dataclasses import replace

import pytest

from memvet.codebase.errors import Refused
from memvet.tasks.approvals import approve
from memvet.tasks.listing import intents_of
from memvet.tasks.model import FileEdit
from memvet.tasks.undoing import undo
from support.assistants import AGENTS, with_stale_memory
from support.daemons import publish
from support.repos import Repo
from support.servers import GitServer
from support.teams import NOW, team_of

MENDED = AGENTS.replace("refresh_token", "renew_session")


@pytest.fixture
def remote(repo, tmp_path):
    with_stale_memory(repo)
    return Repo(publish(repo, tmp_path / "shop.git"))


@pytest.fixture
def forge(tmp_path):
    with GitServer(tmp_path) as server:
        yield server


@pytest.fixture
def team(remote, forge, tmp_path):
    with team_of(tmp_path, {"shop": forge.url("shop.git")}) as team:
        team.look()
        yield team


def approve_the_fix(team):
    (task,) = team.tasks()
    with team.open() as queue:
        return approve(queue, task.id, task.proposal, by="reviewer", now=NOW)


def take_back(team):
    with team.open() as queue:
        return undo(queue, team.tasks()[0].id, by="reviewer", now=NOW)


def branches(remote):
    return remote.git("branch", "--list", "--format=%(refname:short)", "memvet/*").split()


def states(team):
    return [task.state for task in team.tasks()]


def merge(repo, branch, how="--squash"):
    repo.git("fetch", "-q", "origin", branch)
    repo.git("merge", "-q", "--no-commit", how, "FETCH_HEAD")
    repo.commit(message="Merge the refresh")
    repo.git("push", "-q", "origin", "main", f":{branch}")


def add_to(repo, branch):
    repo.git("fetch", "-q", "origin", branch)
    repo.git("switch", "-qd", "FETCH_HEAD")
    commit = repo.commit({"extra.txt": "A person's work.\n"})
    repo.git("push", "-q", "origin", f"HEAD:{branch}")
    repo.git("switch", "-q", "main")
    return commit


def reject_pushes(remote):
    remote.write({"hooks/pre-receive": "#!/bin/sh\necho 'frozen for the release' >&2\nexit 1\n"})
    (hook := remote.path / "hooks/pre-receive").chmod(0o755)
    return hook


def test_an_approval_is_one_commit_on_a_new_branch(team, remote):
    tip = remote.git("rev-parse", "main")
    branch = approve_the_fix(team).place
    assert branches(remote) == [branch]
    assert remote.git("rev-parse", "main", f"{branch}^").split() == [tip, tip]
    assert remote.git("diff", "--name-only", "main", branch) == "AGENTS.md"
    assert remote.git("show", f"{branch}:AGENTS.md") == MENDED.strip()
    assert (
        remote.git("log", "-1", "--format=%an: %s", branch) == "reviewer: Refresh memory: Uploads"
    )
    team.look()
    assert states(team) == ["approved"]


def test_the_task_links_to_the_pull_request(team):
    team.registry.repositories["shop"].forge = "github"
    intent = approve_the_fix(team)
    assert intent.link.endswith(f"/shop/compare/main...{intent.place}?expand=1")
    assert "hunter2" not in intent.link


@pytest.mark.parametrize("how", ["--squash", "--no-ff"])
def test_the_task_is_done_once_the_tracked_branch_shows_the_fix(team, repo, how):
    branch = approve_the_fix(team).place
    repo.commit({"AGENTS.md": AGENTS + "\n## More\n\nWritten meanwhile.\n"})
    merge(repo, branch, how)
    team.look()
    assert states(team) == ["done"]


def test_the_task_reopens_if_its_branch_is_deleted_unmerged(team, remote):
    first = approve_the_fix(team).place
    team.look()
    remote.git("branch", "-D", first)
    team.look()
    assert (states(team), branches(remote)) == (["open"], [])
    assert [approve_the_fix(team).place] == branches(remote) != [first]


def test_a_branch_deleted_before_any_fetch_saw_it_reopens_the_task_too(team, remote):
    remote.git("branch", "-D", approve_the_fix(team).place)
    team.look()
    assert states(team) == ["open"]


def test_a_branch_that_was_pushed_or_merged_since_the_fetch_is_not_taken_for_deleted(team, repo):
    intent = approve_the_fix(team)
    with team.open() as queue:
        assert queue.delivery.waiting(intent)
        merge(repo, intent.place)
        assert queue.delivery.waiting(intent)


def test_a_rejected_push_is_shown_and_retried(team, remote):
    hook = reject_pushes(remote)
    intent = approve_the_fix(team)
    assert "frozen for the release" in intent.error and "hunter2" not in intent.error
    team.look()
    assert (states(team), branches(remote)) == (["approved"], [])
    hook.unlink()
    team.look()
    assert branches(remote) == [intent.place]
    assert [(i.state, i.error) for i in intents_of(team.store, intent.task)] == [
        ("delivered", None)
    ]


def test_an_approval_outlasts_a_remote_that_is_down(team, remote, forge):
    forge.down = True
    intent = approve_the_fix(team)
    assert "503" in intent.error
    forge.down = False
    team.look()
    assert branches(remote) == [intent.place]


def test_a_push_whose_reply_is_lost_makes_no_second_branch_or_commit(team, remote, forge, tmp_path):
    forge.loses_push_replies = True
    intent = approve_the_fix(team)
    pushed = remote.git("rev-parse", intent.place)
    assert intent.error
    database = {"state": str(tmp_path / "state")}
    team.registry.repositories["shop"].clone.folder.rename(tmp_path / "old-clone")
    with team_of(tmp_path / "restarted", {"shop": forge.url("shop.git")}, **database) as restarted:
        restarted.look()
    assert (branches(remote), remote.git("rev-parse", intent.place)) == ([intent.place], pushed)
    assert [(i.state, i.error) for i in intents_of(team.store, intent.task)] == [
        ("delivered", None)
    ]


def test_a_lost_reply_does_not_bring_back_a_merged_branch(team, repo, remote, forge):
    forge.loses_push_replies = True
    merge(repo, approve_the_fix(team).place)
    team.look()
    assert (states(team), branches(remote)) == (["done"], [])


def test_a_persons_commits_on_the_branch_are_never_touched(team, repo, remote, forge):
    forge.loses_push_replies = True
    branch = approve_the_fix(team).place
    theirs = add_to(repo, branch)
    forge.loses_push_replies = False
    team.look()
    with pytest.raises(Refused, match="someone has added"):
        take_back(team)
    assert (states(team), remote.git("rev-parse", branch)) == (["approved"], theirs)


def test_another_branch_of_the_same_name_is_left_alone(team, remote):
    hook = reject_pushes(remote)
    branch = approve_the_fix(team).place
    hook.unlink()
    remote.git("branch", branch, "main^")
    team.look()
    assert states(team) == ["open"]
    assert remote.git("rev-parse", branch) == remote.git("rev-parse", "main^")


def test_no_branch_brings_back_history_that_a_force_push_removed(team, repo, remote):
    hook = reject_pushes(remote)
    approve_the_fix(team)
    hook.unlink()
    repo.git("commit", "-q", "--amend", "-m", "Rewritten")
    repo.git("push", "-qf", "origin", "main")
    team.look()
    assert (states(team), branches(remote)) == (["open"], [])


def test_an_edit_pushed_since_the_last_fetch_is_a_conflict(team, repo, remote):
    repo.commit({"AGENTS.md": AGENTS.replace("each upload", "large uploads")})
    repo.git("push", "-q", "origin", "main")
    with pytest.raises(Refused):
        approve_the_fix(team)
    assert branches(remote) == []


def test_undo_deletes_a_branch_that_is_not_merged(team, remote):
    approve_the_fix(team)
    take_back(team)
    assert branches(remote) == []
    assert states(team) != ["approved"]


def test_undo_after_the_merge_is_a_branch_of_its_own(team, repo, remote):
    merge(repo, approve_the_fix(team).place)
    team.look()
    take_back(team)
    (branch,) = branches(remote)
    assert remote.git("show", f"{branch}:AGENTS.md") == AGENTS.strip()
    assert remote.git("show", "main:AGENTS.md") == MENDED.strip()


def test_modes_line_ends_and_odd_names_come_through(team, repo, remote):
    intent = approve_the_fix(team)
    repo.write({"*.md": "old\n", "gone.md": "old\n", ".gitattributes": "* text=auto\n"})
    (repo.path / "*.md").chmod(0o755)
    base = repo.commit()
    repo.git("push", "-q", "origin", "main")
    content = b"\xef\xbb\xbfnew\r\n"
    edits = (
        FileEdit("*.md", b"old\n", content),
        FileEdit("gone.md", b"old\n", None),
        FileEdit("-é/a\tb.md", None, b""),
    )
    with team.open() as queue:
        queue.delivery.write(replace(intent, base=base, edits=edits, place="memvet/odd"))
        written = team.registry.repositories["shop"].clone.fetch().heads["memvet/odd"]
        assert queue.repository.at(written).read("*.md") == content
    changed = remote.git("diff", "-z", "--name-status", "main", written).split("\0")
    assert changed == ["M", "*.md", "A", "-é/a\tb.md", "D", "gone.md", ""]
    assert remote.git("ls-tree", written, ":(literal)*.md").startswith("100755")


def test_a_doctrine_key_is_committed_as_a_link(team, remote):
    path = ".doctrine/memory/items/mem.fact.uploads"
    edits = (FileEdit(path, None, b"mem_0123"),)
    intent = replace(approve_the_fix(team), edits=edits, place="memvet/link")
    with team.open() as queue:
        queue.delivery.write(intent)
    assert remote.git("ls-tree", "memvet/link", path).startswith("120000")
