from datetime import date

import pytest

from memvet.checks.dismissals import plan_dismissals
from support.checking import findings
from support.gates import NOTES, check, clone, moved, run, start


def dismiss_all(repo):
    planned = plan_dismissals(findings(repo), "a build makes it", "Test", date(2026, 3, 9))
    repo.commit(planned)
    return planned


@pytest.fixture
def drifted(repo):
    start(repo)
    repo.commit(moved("src/auth.py", "src/login.py"))
    return repo


def test_a_dismissal_made_in_review_counts_in_ci(drifted, tmp_path):
    assert run(drifted, "audit").code in (0, 1)
    tasks = run(drifted, "tasks", "--format", "json").json["tasks"]
    assert run(drifted, "dismiss", tasks[0]["id"], "--reason", "a build makes it").code == 0
    drifted.commit()
    checked = check(clone(drifted, tmp_path / "runner"))
    assert (checked.code, checked.json["summary"]["silenced"]) == (0, 1)


def test_a_dismissal_survives_edits_and_a_rename_of_the_memory_file(drifted):
    dismiss_all(drifted)
    drifted.commit({"CLAUDE.md": f"Welcome.\n\n{NOTES}"})
    assert check(drifted).code == 0
    drifted.commit({"CLAUDE.md": None, "AGENTS.md": NOTES})
    assert check(drifted).code == 0


def test_a_dismissal_lapses_when_the_evidence_changes(drifted):
    dismiss_all(drifted)
    drifted.git("mv", "src/login.py", "src/session.py")
    assert check(drifted).code == 1


def test_a_dismissal_as_windows_saves_it_still_counts(drifted):
    [(path, content)] = dismiss_all(drifted).items()
    drifted.write({path: b"\xef\xbb\xbf" + content.replace(b"\n", b"\r\n")})
    assert check(drifted).code == 0


@pytest.mark.parametrize(
    ("content", "cause"),
    [("", "not JSON"), ('{"version": 2}', "version 2"), ('{"version": 1}', "'id'")],
)
def test_a_broken_dismissal_is_reported_and_silences_nothing(drifted, content, cause):
    drifted.write(dict.fromkeys(dismiss_all(drifted), content))
    checked = check(drifted)
    assert checked.code == 1 and cause in checked.notices("invalid-dismissal")[0]
