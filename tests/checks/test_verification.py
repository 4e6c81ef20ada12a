from datetime import timedelta

import pytest

from memvet.checks.verification import verify
from memvet.codebase.errors import Refused
from memvet.codebase.repository import Repository
from memvet.memories.store import edit_memory
from support.memories import TODAY, by_id, call, stored

CODE = {"src/oven.py": "HEAT = 220\n", "lib/tray.py": "SIZE = 3\n"}
SECTION = "# Oven\n\nHeat is set in `src/oven.py`.\n"


def verify_in(repo, name, day=TODAY):
    with Repository(repo.path) as repository:
        return verify(repository, name, day)


def test_a_stamp_has_the_commit_and_the_cited_code_and_leaves_the_memory_alone(repo):
    commit = repo.commit(CODE | {"CLAUDE.md": SECTION})
    stamp = verify_in(repo, "Oven").stamp
    assert (stamp.day, stamp.commit, list(dict(stamp.cited))) == (TODAY, commit, ["src/oven.py"])
    assert repo.git("status", "--porcelain") == "?? .memvet/"


def test_a_contradicted_memory_is_refused(repo):
    repo.commit(CODE | {"CLAUDE.md": SECTION})
    repo.commit({"src/oven.py": None})
    with pytest.raises(Refused, match=r"contradicts.*\n.*CLAUDE.md:3"):
        verify_in(repo, "Oven")


@pytest.mark.parametrize(
    ("scope", "changed", "refused"),
    [
        ({}, "new.txt", True),
        ({"paths": "lib"}, "lib/tray.py", True),
        ({"globs": "lib/*.py"}, "lib/new.py", True),
        ({"paths": "lib"}, "src/oven.py", True),
        ({"paths": "lib"}, "src/other.py", False),
        ({}, "CLAUDE.md", False),
    ],
)
def test_uncommitted_changes_count_only_in_its_scope_and_cited_code(repo, scope, changed, refused):
    repo.commit(CODE)
    repo.write(stored("a", SECTION, **scope) | {changed: "HEAT = 1\n"})
    if refused:
        with pytest.raises(Refused, match=changed):
            verify_in(repo, "a")
    else:
        assert verify_in(repo, "a").verified


@pytest.mark.parametrize(
    ("fields", "verified"),
    [({"body": "New."}, False), ({"paths": ["lib"]}, False), ({"severity": "high"}, True)],
)
def test_editing_text_or_scope_clears_verified_and_leaves_the_clock(repo, fields, verified):
    repo.commit(CODE | stored("a"))
    verify_in(repo, "a")
    edited = call(repo, edit_memory, "a", fields, today=TODAY + timedelta(9))
    assert (edited.verified, edited.stamp.day) == (verified, TODAY)


def test_a_stamp_follows_a_reworded_heading_and_a_renamed_file(repo):
    repo.commit(CODE | {"CLAUDE.md": SECTION})
    verify_in(repo, "Oven")
    repo.commit({"CLAUDE.md": None, "AGENTS.md": SECTION.replace("# Oven", "# Heating")})
    assert by_id(repo)["AGENTS.md#heating"].verified


def test_two_branches_that_verify_one_memory_merge(repo):
    repo.commit(CODE | {"CLAUDE.md": SECTION})
    verify_in(repo, "Oven")
    repo.commit()
    for days, branch in enumerate(("one", "two"), 1):
        repo.git("switch", "-qc", branch, "main")
        verify_in(repo, "Oven", TODAY + timedelta(days))
        repo.commit()
    repo.git("merge", "-q", "--no-edit", "one")
    assert by_id(repo)["CLAUDE.md#oven"].stamp.day == TODAY + timedelta(2)
