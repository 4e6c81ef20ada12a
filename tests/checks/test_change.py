"""`check --base`: a change answers for the drift that it causes, on terms that it cannot relax."""

from datetime import date

import pytest

from memvet.checks.dismissals import plan_dismissals
from support.checking import findings
from support.gates import (
    CRITICAL,
    NOTES,
    branch,
    check,
    checked_out_as_pull_request,
    follow_advice,
    moved,
    run,
    start,
)

UNMARKED = NOTES.replace(CRITICAL, "")
ANOTHER_CRITICAL = {"AGENTS.md": f"# Entry\n{CRITICAL}\n\nIt starts in `src/main.py`.\n"}


@pytest.fixture
def drifted(repo):
    """On main, the billing section is already wrong."""
    start(repo)
    repo.commit({"src/billing.py": None})
    repo.commit()
    return repo


def since_main(repo, *args):
    return check(repo, "--base", "main", *args)


def test_only_new_findings_fail_also_on_lines_that_the_change_left_alone(drifted):
    branch(drifted, {"src/main.py": "print('bye')\n"})
    checked = since_main(drifted)
    assert (checked.code, checked.subjects, checked.json["summary"]["known"]) == (0, [], 1)
    drifted.commit(moved("src/auth.py", "src/login.py"))
    checked = since_main(drifted)
    assert (checked.code, checked.subjects) == (1, ["src/auth.py"])
    listed = since_main(drifted, "--all").json["findings"]
    assert [finding["fails"] for finding in listed] == [True, False]


def test_a_renamed_function_fails_the_change_that_renamed_it(repo):
    start(repo, {"CLAUDE.md": "Call `sign_in()` first.\n"})
    branch(repo, {"src/auth.py": "def log_in(user):\n    return user.session()\n"})
    [finding] = since_main(repo).json["findings"]
    assert finding["fails"] and "log_in" in finding["replacement"]


@pytest.mark.parametrize(
    "edit",
    [
        {"CLAUDE.md": f"Read this first.\n\n{NOTES}"},
        {"CLAUDE.md": NOTES.replace("Invoices are built", "Bills are made")},
        {"CLAUDE.md": NOTES.replace("\n", "\r\n")},
        {"CLAUDE.md": None, "AGENTS.md": NOTES},
        {"CLAUDE.md": None, "AGENTS.md": NOTES.replace("Invoices", "Bills")},
    ],
)
def test_moving_or_rewording_an_old_finding_does_not_make_it_new(drifted, edit):
    branch(drifted, edit)
    checked = since_main(drifted)
    assert (checked.code, checked.json["notices"], checked.json["summary"]["known"]) == (0, [], 1)


def test_another_line_about_a_file_long_gone_is_new(drifted):
    branch(drifted, {"CLAUDE.md": f"Tax is added in `src/billing.py`.\n\n{NOTES}"})
    checked = since_main(drifted)
    assert checked.code == 1
    assert [finding["line"] for finding in checked.json["findings"]] == [1]


def test_drift_on_the_target_is_not_blamed_before_or_after_a_rebase(repo):
    start(repo)
    branch(repo, {"src/auth.py": None})
    repo.git("checkout", "-q", "main")
    repo.commit({"src/billing.py": None})
    repo.git("checkout", "-q", "change")
    assert since_main(repo).subjects == ["src/auth.py"]
    repo.git("rebase", "-q", "main")
    [finding] = since_main(repo).json["findings"]
    assert (finding["subject"], finding["commit"]) == ("src/auth.py", repo.git("rev-parse", "HEAD"))


def test_merging_the_target_into_a_change_brings_no_blame(repo):
    start(repo)
    branch(repo, {"src/other.py": "x = 1\n"})
    repo.git("checkout", "-q", "main")
    repo.commit({"src/billing.py": None})
    repo.git("checkout", "-q", "change")
    repo.git("merge", "-q", "-m", "Merge", "main")
    assert since_main(repo).code == 0


@pytest.mark.parametrize(("files", "blamed"), [({}, []), ({"src/auth.py": None}, ["src/auth.py"])])
def test_a_detached_merge_commit_at_depth_two(drifted, tmp_path, files, blamed):
    branch(drifted, files)
    runner = checked_out_as_pull_request(drifted, tmp_path / "runner", depth=2)
    checked = check(runner, "--base", "HEAD^1")
    assert (checked.code, checked.subjects) == (len(blamed), blamed)


def test_a_new_claim_that_only_older_history_decides_is_not_green(drifted, tmp_path):
    branch(drifted, {"AGENTS.md": "Tax is added in `src/billing.py`.\n"})
    runner = checked_out_as_pull_request(drifted, tmp_path / "runner", depth=2)
    checked = check(runner, "--base", "HEAD^1")
    assert checked.code == 2
    follow_advice(runner, checked)
    assert check(runner, "--base", "HEAD^1").code == 1


def test_a_personal_file_that_no_commit_has_is_not_new(drifted):
    drifted.commit({".gitignore": "CLAUDE.local.md\n"})
    drifted.write({"CLAUDE.local.md": "My notes are about `src/billing.py`.\n"})
    assert check(drifted).json["summary"]["contradictions"] == 2
    assert check(drifted, "--base", "HEAD").code == 0


@pytest.mark.parametrize(
    ("disarming", "listed"),
    [
        ({"memvet.toml": 'disable = ["dead-path"]'}, "dead-path is disabled"),
        ({"memvet.toml": 'exclude = ["CLAUDE.md"]'}, "leave this file out"),
        ({"pyproject.toml": '[tool.memvet]\nexclude = ["*.md"]'}, "leave this file out"),
        ({"CLAUDE.md": UNMARKED}, "severity=critical to severity=none"),
        ({"CLAUDE.md": NOTES.replace("=critical", "=low")}, "to severity=low"),
        ({"CLAUDE.md": UNMARKED.replace("# Auth", "# Signing in")}, "severity=none"),
        (
            {"CLAUDE.md": NOTES.replace("Sessions", "Read on.\n\n# More\n\nSessions")},
            "severity=none",
        ),
        ({"CLAUDE.md": None, "GEMINI.md": UNMARKED}, "severity=none"),
        (
            {"CLAUDE.md": UNMARKED.replace("# Auth", "# Login").replace("Sessions are", "It is")},
            "severity=none",
        ),
    ],
)
def test_a_change_cannot_disarm_its_own_gate(repo, disarming, listed):
    start(repo, ANOTHER_CRITICAL)
    branch(repo, {"src/auth.py": None, **disarming})
    checked = since_main(repo, "--severity", "critical")
    assert (checked.code, checked.subjects) == (1, ["src/auth.py"])
    assert any(listed in waiver for waiver in checked.notices("waiver"))


def test_the_stricter_of_the_two_settings_decides_what_fails(repo):
    start(repo, {"memvet.toml": 'fail-on = "suspect"\n'})
    typo = NOTES + "\nSee `src/biling.py`.\n"
    branch(repo, {"memvet.toml": 'severity = "critical"\n', "CLAUDE.md": typo})
    assert check(repo).code == 0
    checked = since_main(repo)
    assert (checked.code, len(checked.notices("waiver"))) == (1, 2)


def test_a_severity_or_an_inclusion_in_the_base_settings_holds(repo):
    settings = 'include = ["NOTES.md"]\n[[memories]]\nfiles = ["NOTES.md"]\nseverity = "critical"\n'
    start(repo, {"memvet.toml": settings, "NOTES.md": "It starts in `src/main.py`.\n"})
    branch(repo, {"memvet.toml": None, "src/main.py": None})
    assert since_main(repo, "--severity", "critical").code == 1


def test_a_longer_lifespan_does_not_answer_an_overdue_memory(repo):
    start(repo)
    branch(repo, {"CLAUDE.md": NOTES.replace("-->", "lifespan=identity -->")})
    strict = ("--severity", "critical", "--fail-on", "overdue", "--as-of", "2030-01-01")
    assert (check(repo, *strict).code, since_main(repo, *strict).code) == (0, 1)


@pytest.mark.parametrize("settings", ['exclude = ["CLAUDE.md"]', 'disable = ["dead-path"]', "= ["])
def test_tightening_or_mending_the_settings_is_not_blamed_for_old_findings(drifted, settings):
    drifted.commit({"memvet.toml": settings})
    branch(drifted, {"memvet.toml": None})
    assert (check(drifted).code, since_main(drifted).code) == (1, 0)


def test_a_change_may_exclude_a_file_that_was_already_unreadable_but_not_one_it_broke(repo):
    start(repo, {"AGENTS.md": b"\0\1", "GEMINI.md": "Be brief.\n"})
    branch(repo, {"memvet.toml": 'exclude = ["AGENTS.md", "GEMINI.md"]'})
    assert since_main(repo).code == 0
    repo.commit({"GEMINI.md": b"\0\1"})
    assert since_main(repo).code == 2


def test_new_ignores_dismissals_and_retirements_count_and_are_listed(repo):
    start(repo, {"AGENTS.md": "# Style\n\nBe brief.\n\n# Tone\n\nBe kind to people.\n"})
    ignore = "`src/auth.py`. <!-- memvet: ignore dead-path: comes back next week -->"
    branch(
        repo,
        {
            "src/auth.py": None,
            "src/billing.py": None,
            "CLAUDE.md": NOTES.replace("`src/auth.py`.", ignore),
            "AGENTS.md": "# Style\n<!-- memvet: status=archived -->\n\nBe brief.\n",
        },
    )
    repo.commit(plan_dismissals(findings(repo), "it is generated", "Test", date(2026, 3, 9)))
    checked = since_main(repo)
    assert checked.code == 0
    assert checked.notices("waiver") == [
        "new dismissal of dead-path for `src/billing.py` in CLAUDE.md, by Test: it is generated",
        '"Style" is retired as archived',
        'removed: "Tone"',
        "new ignore of dead-path: comes back next week",
    ]
    assert check(repo, "--base", "HEAD").notices("waiver") == []


def test_a_verification_that_answers_a_suspect_is_listed(repo):
    start(repo, {"CLAUDE.md": "# Totals\n\nTotals are rounded in `src/biling.py`.\n"})
    branch(repo)
    assert run(repo, "memory", "verify", "CLAUDE.md#totals").code == 0
    checked = since_main(repo)
    assert checked.notices("waiver") == ["a new verification answers the suspect `src/biling.py`"]
    repo.write({"CLAUDE.md": "# Totals\n\nTotals are never rounded up by `src/biling.py`.\n"})
    assert check(repo).subjects == ["src/biling.py"]


def test_a_change_cannot_put_its_findings_in_the_baseline(repo):
    start(repo)
    branch(repo, {"src/auth.py": None})
    assert check(repo, "--write-baseline").code == 0
    checked = since_main(repo)
    assert checked.code == 1 and "baseline" in checked.notices("waiver")[0]
