import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from memvet.codebase.errors import MemvetError
from memvet.tasks.clones import Clone
from memvet.tasks.remotes import Remote
from support.repos import Repo
from support.servers import GitServer


@pytest.fixture
def stop():
    return threading.Event()


@pytest.fixture
def clone_of(tmp_path, stop):
    return lambda url, branch=None: Clone(
        tmp_path / "clone.git", Remote.parse(str(url)), branch, stop
    )


def test_it_holds_the_default_branch_and_its_own_branches_only(repo, clone_of):
    tip = repo.commit({"a": "1"})
    for branch in ("feature", "memvet/task-1"):
        repo.git("branch", branch)
    clone = clone_of(repo.path)
    assert clone.held() is None
    assert clone.fetch() == clone.held() == ("main", {"main": tip, "memvet/task-1": tip})


def test_it_follows_a_force_push_a_deletion_and_a_new_default_branch(repo, clone_of):
    first = repo.commit({"a": "1"})
    repo.commit({"a": "2"})
    repo.git("branch", "memvet/task-1")
    clone = clone_of(repo.path)
    clone.fetch()
    repo.git("reset", "-q", "--hard", first)
    repo.git("branch", "-D", "memvet/task-1")
    assert clone.fetch() == ("main", {"main": first})
    repo.git("branch", "-m", "main/next")
    assert clone.fetch() == ("main/next", {"main/next": first})


def test_a_named_branch_is_tracked_and_a_missing_one_is_named(repo, clone_of):
    old = repo.commit({"a": "1"})
    repo.git("branch", "release")
    repo.git("branch", "memvet/task-1")
    repo.commit({"a": "2"})
    assert clone_of(repo.path, "release").fetch().tip == old
    with pytest.raises(MemvetError, match="has no branch 'trunk'"):
        clone_of(repo.path, "trunk").fetch()
    with pytest.raises(MemvetError, match="cannot track memvet/task-1"):
        clone_of(repo.path, "memvet/task-1").fetch()


def test_an_empty_remote_is_named(repo, clone_of):
    with pytest.raises(MemvetError, match="no default branch with commits"):
        clone_of(repo.path).fetch()


def test_a_sha256_remote(tmp_path, clone_of):
    (tmp_path / "new").mkdir()
    repo = Repo(tmp_path / "new")
    repo.git("init", "-q", "--object-format=sha256")
    tip = repo.commit({"a": "1"})
    assert clone_of(repo.path).fetch().tip == tip


def test_it_recovers_from_a_killed_fetch_and_from_being_deleted(repo, clone_of):
    repo.commit({"a": "1"})
    clone = clone_of(repo.path)
    clone.fetch()
    (clone.folder / "refs/heads/main.lock").touch()
    tip = repo.commit({"a": "2"})
    assert clone_of(repo.path).fetch().tip == tip
    shutil.rmtree(clone.folder)
    assert clone.fetch().tip == tip


def test_a_password_is_used_and_is_in_no_file_or_error(repo, clone_of, tmp_path):
    tip = repo.commit({"a": "1"})
    with GitServer(tmp_path) as server:
        with pytest.raises(MemvetError, match="Authentication failed") as refusal:
            clone_of(server.url("repo/.git", "hunter3")).fetch()
        clone = clone_of(server.url("repo/.git"))
        assert clone.fetch().tip == tip
    assert "hunter" not in str(refusal.value)
    assert not any(b"hunter" in f.read_bytes() for f in clone.folder.rglob("*") if f.is_file())


def test_a_remote_that_hangs_is_given_up_at_the_limit_or_at_a_stop(clone_of, tmp_path, stop):
    with GitServer(tmp_path) as server, ThreadPoolExecutor() as pool:
        server.answering.clear()
        clone = clone_of(server.url("shop.git"))
        fetching = pool.submit(clone.fetch)
        assert server.asked.wait(60)
        with pytest.raises(MemvetError, match=r"no answer in 0\.1 seconds"):
            clone.git("ls-remote", "origin", seconds=0.1)
        stop.set()
        with pytest.raises(MemvetError, match="stopping"):
            fetching.result(60)
