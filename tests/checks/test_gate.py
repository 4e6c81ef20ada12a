import pytest

from memvet.cli.check import FORMATS
from support.gates import CODE, NOTES, branch, check, clone, follow_advice, moved, run, start

SUSPECT = {"CLAUDE.md": NOTES + "\nTotals are rounded in `src/biling.py`.\n"}


def test_a_repository_that_agrees_with_its_memories_passes(repo):
    start(repo)
    checked = check(repo)
    assert (checked.code, checked.subjects, checked.err) == (0, [], "")
    assert checked.json["summary"]["held"] == 2


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_gives_the_same_exit_codes(repo, format):
    start(repo)
    assert check(repo, format=format).code == 0
    repo.write({"AGENTS.md": b"\0\1\2"})
    assert check(repo, format=format).code == 2
    repo.commit({"AGENTS.md": None, "src/auth.py": None})
    assert check(repo, format=format).code == 1


def test_severity_limits_what_fails_and_the_rest_is_still_shown(repo):
    start(repo)
    repo.commit({"src/billing.py": None})
    checked = check(repo, "--severity", "critical")
    assert (checked.code, checked.subjects) == (0, ["src/billing.py"])
    repo.commit({"src/auth.py": None})
    checked = check(repo, "--severity", "high")
    assert checked.code == 1
    assert [finding["fails"] for finding in checked.json["findings"]] == [True, False]


def test_a_gate_that_guards_nothing_is_not_green(repo):
    start(repo, {"CLAUDE.md": "Sessions are handled in `src/auth.py`.\n"})
    checked = check(repo, "--severity", "critical")
    assert checked.code == 2
    assert "<!-- memvet: severity=critical -->" in checked.err


def test_suspects_fail_on_request(repo):
    start(repo, SUSPECT)
    assert [finding["level"] for finding in check(repo).json["findings"]] == ["suspect"]
    assert check(repo).code == 0
    assert check(repo, "--fail-on", "suspect").code == 1
    assert check(repo, "--fail-on", "overdue", "--as-of", "2026-03-02").code == 1


def test_ten_years_on_the_exit_code_is_the_same(repo):
    start(repo)
    assert check(repo, "--as-of", "2026-03-02") == check(repo, "--as-of", "2036-03-02")
    assert check(repo, "--as-of", "2036-03-02").code == 0
    repo.commit({"src/auth.py": None})
    assert check(repo, "--as-of", "2026-03-02") == check(repo, "--as-of", "2036-03-02")


def test_the_strict_gate_fails_on_an_overdue_critical_memory_until_it_is_verified(repo):
    start(repo)
    strict = ("--severity", "critical", "--fail-on", "overdue", "--as-of")
    assert check(repo, *strict, "2026-12-26").code == 0
    checked = check(repo, *strict, "2026-12-27")
    assert checked.code == 1
    assert [notice["fails"] for notice in checked.json["notices"]] == [True, False]
    assert check(repo, "--base", "HEAD", *strict, "2026-12-27").code == 1
    assert run(repo, "memory", "verify", "CLAUDE.md#auth", "--as-of", "2026-12-27").code == 0
    assert check(repo, *strict, "2026-12-27").code == 0


def test_the_settings_set_the_gate_and_options_override_them(repo):
    start(repo, SUSPECT | {"memvet.toml": 'fail-on = "suspect"\n'})
    assert check(repo).code == 1
    assert check(repo, "--fail-on", "contradiction").code == 0
    repo.commit({"memvet.toml": 'severity = "critical"\n', "src/billing.py": None})
    assert check(repo).code == 0
    assert check(repo, "--severity", "none").code == 1


def test_a_disabled_rule_reports_nothing_and_an_unknown_one_is_refused(repo):
    start(repo, {"memvet.toml": 'disable = ["dead-path"]\n'})
    repo.commit({"src/auth.py": None})
    assert check(repo)[0::2] == (0, "")
    repo.write({"memvet.toml": 'disable = ["dead-paths"]\n'})
    for checked in (check(repo), check(repo, "--base", "HEAD")):
        assert checked.code == 2 and "'dead-paths'" in checked.err


def test_a_shallow_clone_never_passes_by_not_knowing(repo, tmp_path):
    start(repo)
    repo.commit({"src/auth.py": None})
    shallow = clone(repo, tmp_path / "shallow", "--depth=1")
    checked = check(shallow)
    assert checked.code == 2 and "`src/auth.py`" in checked.err
    follow_advice(shallow, checked)
    assert check(shallow) == check(repo)


def test_a_shallow_clone_passes_where_history_could_change_nothing(repo, tmp_path):
    start(repo)
    repo.commit({"src/billing.py": None})
    shallow = clone(repo, tmp_path / "shallow", "--depth=1")
    assert check(shallow, "--severity", "critical").code == 0


def test_overdue_needs_the_ages_even_with_a_base(repo, tmp_path):
    start(repo)
    repo.commit(day="2027-06-01")
    repo.commit()
    shallow = clone(repo, tmp_path / "shallow", "--depth=2")
    strict = ("--base", "HEAD~1", "--fail-on", "overdue", "--as-of", "2027-06-03")
    checked = check(shallow, *strict)
    assert checked.code == 2 and "age" in checked.err
    follow_advice(shallow, checked)
    assert check(shallow, *strict).code == 1


def test_a_clone_without_old_contents_is_not_green(repo, tmp_path):
    start(repo, {"CLAUDE.md": "Call `sign_in()` from `src/auth.py`.\n"})
    repo.commit({"src/auth.py": "def nothing():\n    pass\n"})
    repo.git("config", "uploadpack.allowFilter", "true")
    assert check(repo).code == 1
    partial = clone(repo, tmp_path / "partial", "--filter=blob:none")
    checked = check(partial)
    assert checked.code == 2
    follow_advice(partial, checked)
    assert check(partial).code == 1


def test_a_squash_merge_keeps_a_verification(repo, tmp_path):
    start(repo)
    repo.git("checkout", "-q", "-b", "change")
    repo.commit({"src/auth.py": CODE["src/auth.py"] + "\nLIMIT = 3\n"}, day="2027-06-01")
    assert run(repo, "memory", "verify", "CLAUDE.md#auth", "--as-of", "2027-06-02").code == 0
    repo.commit()
    repo.git("checkout", "-q", "main")
    strict = ("--severity", "critical", "--fail-on", "overdue", "--as-of", "2027-06-10")
    assert check(repo, *strict).code == 1
    repo.git("merge", "-q", "--squash", "change")
    repo.commit()
    # The commit that was verified is not in this clone.
    merged = clone(repo, tmp_path / "merged", "--single-branch")
    assert check(merged, *strict).code == 0
    assert check(merged, "--base", "HEAD~1", *strict).code == 0
    merged.commit({"src/auth.py": None})
    assert check(merged, *strict).subjects == ["src/auth.py"]


def test_the_findings_are_the_same_however_history_is_shaped(repo, tmp_path):
    def content(checkout, *args):
        findings = check(checkout, *args).json["findings"]
        return [{**finding, "commit": None, "evidence": None} for finding in findings]

    start(repo)
    branch(repo, moved("src/auth.py", "src/login.py"))
    repo.commit({"src/billing.py": None})
    expected = content(repo)
    assert len(expected) == 2
    repo.git("checkout", "-q", "--detach")
    assert content(repo) == expected
    repo.git("worktree", "add", "-q", str(tmp_path / "linked"), "change")
    assert content(type(repo)(tmp_path / "linked"), "--base", "main") == expected
    assert content(clone(repo, tmp_path / "shallow", "--depth=3", "-b", "change")) == expected
    repo.git("checkout", "-q", "main")
    repo.git("merge", "-q", "--squash", "change")
    repo.commit()
    assert content(repo) == expected
    repo.git("commit", "-q", "--amend", "-m", "Rewritten, as by a force-push")
    assert content(repo) == expected
    assert check(repo).json["findings"][0]["commit"] == repo.git("rev-parse", "HEAD")
