import os

import pytest

from memvet.checks.audit import survey
from memvet.checks.fixes import fixed_text
from memvet.codebase.repository import Repository
from support.gates import CODE, NOTES, check, moved, start

MOVE = moved("src/auth.py", "src/login.py")
RENAME = {"src/auth.py": CODE["src/auth.py"].replace("sign_in", "log_in")}


def fixed(repo, notes, change):
    start(repo, {"CLAUDE.md": notes})
    repo.commit(change)
    check(repo, "--fix")
    return (repo.path / "CLAUDE.md").read_bytes()


def test_every_occurrence_is_fixed_and_every_other_byte_is_kept(repo):
    notes = (
        b"\xef\xbb\xbf`src/auth.py` signs in.  \r\n\r\n"
        b"Caf\xe9 \xe2\x82 \xe8\xaa\x8d\t`src/auth.py`, [again](src/auth.py) and src/auth.py.\n"
        b"\n# More\r\n\r\nSee `src/auth.py`"
    )
    assert fixed(repo, notes, MOVE) == notes.replace(b"src/auth.py", b"src/login.py")
    assert check(repo).code == 0


def test_longer_names_and_other_owners_on_the_line_are_left(repo):
    notes = "Call `sign_in()`, then `sign_in()`, with `sign_in_url` and `oauth.sign_in()`.\n"
    expected = "Call `log_in()`, then `log_in()`, with `sign_in_url` and `oauth.sign_in()`.\n"
    assert fixed(repo, notes, RENAME).decode() == expected


def test_guesses_ignored_findings_and_generated_files_are_not_fixed(repo):
    notes = "See `src/biling.py`.\n\nSee `src/auth.py`. <!-- memvet: ignore dead-path: why -->\n"
    generated = "<!-- This file is generated. Do not edit. -->\n\nSee `src/auth.py`.\n"
    repo.write({"AGENTS.md": generated})
    assert fixed(repo, notes, MOVE).decode() == notes
    assert repo.read("AGENTS.md") == generated


def test_fix_reports_what_is_left_and_exits_by_that(repo):
    start(repo)
    repo.commit(MOVE | {"src/billing.py": None})
    checked = check(repo, "--fix")
    assert (checked.code, checked.subjects) == (1, ["src/billing.py"])
    assert "fixed CLAUDE.md" in checked.err


def test_a_linked_memory_is_fixed_at_its_target(repo):
    os.symlink("CLAUDE.md", repo.path / "AGENTS.md")
    assert b"src/login.py" in fixed(repo, NOTES, MOVE)
    assert (repo.path / "AGENTS.md").is_symlink()


@pytest.mark.parametrize("notes", [NOTES, NOTES.replace("\n", "\r\n"), "\ufeffSee `src/auth.py`"])
def test_diff_writes_nothing_and_git_applies_it(repo, tmp_path, notes):
    start(repo, {"CLAUDE.md": notes})
    repo.commit(MOVE)
    checked = check(repo, "--fix", "--diff", format="full")
    assert (checked.code, repo.git("status", "--porcelain")) == (1, "")
    assert check(repo, "--diff").json["diff"] == checked.out
    (tmp_path / "patch").write_bytes(checked.out.encode())
    repo.git("apply", str(tmp_path / "patch"))
    assert repo.read("CLAUDE.md") == notes.replace("auth.py", "login.py")
    assert check(repo, "--diff", format="full")[:2] == (0, "")


def test_a_suggestion_changes_only_its_own_memory(repo):
    start(repo, {"CLAUDE.md": f"# First\n\nBe brief.\n\n{NOTES}"})
    repo.commit(MOVE)
    with Repository(repo.path) as repository:
        _, _, collection, report = survey(repository.working_tree())
    first, auth, billing = (fixed_text(memory, report.findings) for memory in collection.memories)
    assert (first, billing) == (None, None)
    assert auth == collection.memories[1].text.replace("auth.py", "login.py")
