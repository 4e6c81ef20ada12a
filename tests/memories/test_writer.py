import os
import resource
import subprocess
import sys

import pytest

from memvet.codebase.errors import Refused
from memvet.codebase.repository import Repository
from memvet.memories.writer import WriteConflict, write_files
from support.memories import stored


def write(repo, plan, expected):
    with Repository(repo.path) as repository:
        write_files(repository, plan, expected)


def test_a_write_can_be_repeated_and_keeps_the_mode(repo):
    repo.commit({"a": "old", "gone/b": "old"})
    (repo.path / "a").chmod(0o750)
    for _ in range(2):
        write(repo, {"a": b"new", "gone/b": None, "c/d": b"new"}, {"a": b"old", "gone/b": b"old"})
    assert sorted(os.listdir(repo.path)) == [".git", "a", "c"]
    assert (repo.read("a"), (repo.path / "a").stat().st_mode & 0o777) == ("new", 0o750)


def test_one_changed_file_stops_the_whole_write(repo):
    repo.commit({"a": "old", "b": "edited"})
    with pytest.raises(WriteConflict, match="b changed"):
        write(repo, {"a": b"new", "b": b"new"}, {"a": b"old", "b": b"old"})
    assert repo.git("status", "--porcelain") == ""


def test_a_checkout_with_converted_line_ends_keeps_them(repo):
    repo.commit({"a": "one\r\ntwo\r\n"})
    write(repo, {"a": b"one\nthree\n"}, {"a": b"one\ntwo\n"})
    assert repo.read("a") == "one\r\nthree\r\n"


@pytest.mark.parametrize(
    "path", ["../out/a", "{out}/a", ".git/config", "a/../.GIT/x", "folder/a", "link", "src", ""]
)
def test_nothing_is_written_outside_the_working_trees_own_files(repo, tmp_path, path):
    out = tmp_path / "out"
    out.mkdir()
    (repo.path / "folder").symlink_to(out)
    (repo.path / "link").symlink_to(out / "a")
    repo.commit({"src/a": "x"})
    with pytest.raises(Refused, match=r"symlink|not a file of the working tree"):
        write(repo, {path.format(out=out): b"new"}, {})
    assert os.listdir(out) == []


def test_repeating_a_killed_write_completes_it_and_leaves_nothing_behind(repo):
    repo.commit()
    plan = {"new/a": b"one", "new/b": b"two"}
    script = (
        "import os, sys\nfrom memvet.codebase.repository import Repository\n"
        "from memvet.memories.writer import write_files\n"
        "sys.addaudithook(lambda event, args: event == 'os.rename' and args[1].endswith('/b')"
        f" and os.kill(os.getpid(), 9))\nwrite_files(Repository(), {plan}, {{}})"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=repo.path).returncode == -9
    write(repo, plan, {})
    assert repo.git("status", "--porcelain", "-uall").split() == ["??", "new/a", "??", "new/b"]


def test_a_full_disk_leaves_the_memory_whole(repo):
    repo.commit(stored("a"))
    script = (
        "from memvet.codebase.repository import Repository as R\n"
        "from memvet.memories.writer import apply_plan\n"
        "apply_plan(R().working_tree(), {'b': b'', '.memvet/memories/a.md': b'x' * 9000})"
    )
    done = subprocess.run(
        [sys.executable, "-c", script],
        cwd=repo.path,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
    )
    assert "MemvetError: cannot write .memvet/memories/a.md" in done.stderr
    assert repo.git("status", "--porcelain") == ""
