import pytest
from hypothesis import given
from hypothesis import strategies as st

from memvet.checks.baseline import BASELINE, new_findings
from memvet.checks.findings import Finding
from support.checking import findings
from support.gates import NOTES, check, clone, start


def finding(line=1, file="a.md", subject="x", text="x", level="contradiction"):
    return Finding("", "r", level, file, line, 1, subject, text, "", None, False, None, "", "none")


def test_adoption_takes_one_step_and_later_drift_still_fails(repo):
    start(repo)
    repo.commit({"src/billing.py": None})
    assert check(repo, "--write-baseline").code == 0
    repo.commit({"CLAUDE.md": None, "AGENTS.md": f"Welcome.\n\n{NOTES}"})
    assert (check(repo).code, check(repo, "--all").subjects) == (0, ["src/billing.py"])
    # The queue is fed by the audit, which still has it.
    assert len(findings(repo)) == 1
    repo.commit({"src/auth.py": None})
    assert (check(repo).code, check(repo).subjects) == (1, ["src/auth.py"])


def test_entries_that_are_no_longer_needed_are_reported_and_dropped(repo):
    start(repo)
    repo.commit({"src/billing.py": None})
    check(repo, "--write-baseline")
    repo.commit({"CLAUDE.md": NOTES.partition("# Money")[0]})
    assert check(repo).notices("unused-baseline")
    assert check(repo, "--write-baseline").json["notices"] == []
    assert not (repo.path / BASELINE).exists()


def test_personal_notes_stay_out_of_the_baseline(repo):
    start(repo, {".gitignore": "CLAUDE.local.md\n"})
    repo.commit({"src/billing.py": None})
    repo.write({"CLAUDE.local.md": "My own secret is in `src/billing.py`.\n"})
    check(repo, "--write-baseline")
    assert "secret" not in repo.read(BASELINE)


def test_a_shallow_clone_writes_no_baseline(repo, tmp_path):
    start(repo)
    repo.commit({"src/billing.py": None})
    checked = check(clone(repo, tmp_path / "shallow", "--depth=1"), "--write-baseline")
    assert checked.code == 2 and "--unshallow" in checked.err


@pytest.mark.parametrize(
    "content",
    ["<<<<<<< HEAD", "[]", '{"version": 2}', '{"version": 1}', '{"version": 1, "findings": [3]}'],
)
def test_a_broken_baseline_is_named_and_can_be_written_anew(repo, content):
    start(repo, {BASELINE: content})
    checked = check(repo)
    assert checked.code == 2 and BASELINE in checked.err
    assert check(repo, "--base", "HEAD").code == 0
    assert check(repo, "--write-baseline").code == 0


def test_a_suspect_excuses_no_contradiction():
    sure, doubt = finding(), finding(level="suspect")
    assert new_findings([sure], [doubt]) == [sure]
    assert new_findings([doubt], [sure]) == []


SOME = st.lists(st.tuples(*[st.sampled_from("ab")] * 3), max_size=8)


@given(SOME, SOME)
def test_exactly_what_was_added_is_counted_as_new(old, added):
    every = [finding(line, *parts) for line, parts in enumerate(added + old)]
    new = new_findings(every, every[len(added) :])
    assert sorted((f.file, f.subject, f.text) for f in new) == sorted(added)
