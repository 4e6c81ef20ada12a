import os

import pytest

from memvet.codebase.errors import MemvetError, Unreadable
from memvet.codebase.git import MAX_BLOB_BYTES
from memvet.codebase.repository import Repository


def test_a_folder_that_is_no_repository_says_so(tmp_path):
    with pytest.raises(MemvetError, match="not in a git repository"):
        Repository(tmp_path)


def test_a_repository_without_commits_says_so(repo):
    with pytest.raises(MemvetError, match="no commits yet"), Repository(repo.path) as repository:
        repository.working_tree()


def test_the_working_tree_has_edits_and_new_files_but_not_ignored_ones(repo):
    repo.commit({"a": "1", "b": "1", "sub/same": "1", ".gitignore": "out\n"})
    repo.write({"a": "2", "b": None, "né\tw": "3", "out": "4", "sub/same": "1"})
    with Repository(repo.path / "sub") as repository:
        snapshot = repository.working_tree()
        assert set(snapshot.uncommitted) == {"a", "b", "né\tw"}
        assert set(snapshot.files) == {"a", "né\tw", "sub/same", ".gitignore"}
        assert (snapshot.text("a"), repository.at("HEAD").text("a")) == ("2", "1")


def test_no_link_leads_out_of_the_repository(repo, tmp_path):
    (tmp_path / "secret").write_text("secret")
    for name, target in {
        "out": "../secret",
        "abs": str(tmp_path),
        "loop": "loop",
        "in": "d",
    }.items():
        os.symlink(target, repo.path / name)
    repo.commit({"d/file": "x"})
    with Repository(repo.path) as repository:
        snapshot = repository.working_tree()
        snapshot.add_from_disk("abs/secret")
        followed = [snapshot.follow(path) for path in ("out", "abs/secret", "loop", "in/file")]
        assert followed == [None, None, None, "d/file"]
        assert "abs/secret" not in snapshot.files


@pytest.mark.parametrize("committed", [True, False])
def test_a_file_past_the_limit_is_refused_and_the_rest_are_read(repo, committed):
    repo.commit({"small": "x"})
    (repo.commit if committed else repo.write)({"large": b"x" * (MAX_BLOB_BYTES + 1)})
    with Repository(repo.path) as repository:
        snapshot = repository.working_tree()
        with pytest.raises(Unreadable, match="4 MiB"):
            snapshot.read("large")
        assert snapshot.text("small") == "x"


def test_a_git_that_hangs_is_given_up_on(repo, tmp_path, monkeypatch):
    (tmp_path / "git").write_text("#!/bin/sh\nexec tail -f /dev/null\n")
    (tmp_path / "git").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setattr("memvet.codebase.git.TIMEOUT_SECONDS", 0.05)
    with pytest.raises(MemvetError, match="no answer"):
        Repository(repo.path)
