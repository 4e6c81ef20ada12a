"""The queue's commands, as a person runs them."""

import io
import json
import sys

import pytest

from memvet.cli.main import main
from memvet.tasks import leases
from memvet.tasks.store import sqlite_url
from support.queues import AUTH, CODE, MENDED, NOTES, RENAMED, REWRITTEN, Desk, stored

FIXED = NOTES.replace("refresh_token", "renew_session")


class Typed(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def desk(repo):
    made = Desk(repo, sqlite_url(repo.path / ".git/memvet/queue.sqlite3"))
    yield made
    made.store.close()


@pytest.fixture
def memvet(repo, capsys, monkeypatch):
    """Gives the exit code and all output. With `typed`, the input is a terminal."""
    monkeypatch.chdir(repo.path)

    def run(*args, typed=None):
        monkeypatch.setattr(sys, "stdin", io.StringIO() if typed is None else Typed(typed))
        code = main([*map(str, args), "--as-of", "2026-03-10"])
        output = capsys.readouterr()
        return code, output.out if "json" in args else output.out + output.err

    return run


def test_the_loop_through_the_installed_command(repo):
    repo.commit({"src/auth.py": CODE, "AGENTS.md": NOTES})
    repo.commit({"src/auth.py": RENAMED})
    assert repo.json("audit")["queue"]["open"] == 1
    (task,) = repo.json("tasks")["tasks"]
    assert (task["id"], task["state"], task["file"]) == (1, "open", "AGENTS.md")
    assert task["memory"] == "AGENTS.md#auth" and "contradiction" in task["reasons"]
    assert repo.json("approve", 1, "--yes")["state"] == "approved"
    repo.commit()
    assert "Task 1 is done" in repo.memvet("audit").stdout
    assert [task["state"] for task in repo.json("tasks", "--all")["tasks"]].count("done") == 1


def test_status_tells_the_health_without_touching_the_queue(desk, memvet):
    desk.repo.commit({"src/auth.py": CODE, "AGENTS.md": NOTES})
    desk.repo.commit({"src/auth.py": RENAMED, ".memvet/memories/bad.md": b"\0"})
    code, text = memvet("status")
    assert code == 0 and "3 memories on main" in text and "1 contradicted" in text
    assert "cannot read .memvet/memories/bad.md" in text and "No audit yet" in text
    assert desk.tasks() == []
    memvet("audit")
    status = json.loads(memvet("status", "--format", "json")[1])
    assert (status["behind"], status["queue"]["open"], status["health"]["memories"]) == (
        False,
        1,
        3,
    )


def test_one_task_is_shown_with_its_evidence_and_log(desk, memvet):
    desk.propose(desk.break_auth().id)
    text = memvet("tasks", 1)[1]
    for part in (
        "AGENTS.md:3:7",
        "+def renew_session",
        "+Call `renew_session()` first.",
        "claimed",
    ):
        assert part in text
    shown = json.loads(memvet("tasks", 1, "--format", "json")[1])
    assert [event["after"] for event in shown["log"]] == ["open", "claimed", "proposed"]


def test_approve_shows_the_diff_and_writes_only_after_a_yes(desk, memvet):
    desk.break_auth()
    code, text = memvet("approve", 1)
    assert code == 2 and "+Call `renew_session()`" in text and "pass --yes" in text
    assert memvet("approve", 1, typed="n\n")[0] == 1
    assert memvet("approve", 1, "--yes", "--proposal", 7)[0] == 1
    assert desk.repo.read("AGENTS.md") == NOTES
    assert memvet("approve", 1, typed="y\n")[0] == 0
    assert desk.repo.read("AGENTS.md") == FIXED
    assert memvet("approve", 1, "--yes")[0] == 1
    assert "Took back the change to AGENTS.md" in memvet("undo", 1)[1]
    assert memvet("approve", "--commit", "HEAD", "--yes")[0] == 0
    assert desk.repo.read("AGENTS.md") == FIXED


def test_reject_snooze_and_dismiss(desk, memvet):
    desk.propose(desk.break_auth().id)
    assert memvet("reject", 1, typed="too curt\n")[0] == 0
    assert desk.task(1).note == "rejected: too curt"
    assert "until 2026-03-13" in memvet("snooze", 1, "--days", 3)[1]
    assert memvet("check")[0] == 1
    assert ".memvet/dismissals/" in memvet("dismiss", 1, "--reason", "an alias")[1]
    assert (memvet("check")[0], desk.states()) == (0, ["dismissed"])


def test_a_finding_is_dismissed_by_its_id(desk, memvet):
    finding = desk.break_auth().findings[0]
    assert memvet("dismiss", finding.id.upper(), "-m", "an alias")[0] == 0
    assert memvet("check")[0] == 0


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (("tasks", 9), "there is no task 9"),
        (("undo", 10**15), "there is no task"),
        (("dismiss", "abc"), "neither a task's number nor"),
        (("snooze", 1, "--until", "2026-03-01"), "not after today"),
        (("snooze", 1, "--days", 10**9), "--days must be"),
        (("tasks", "--page", 0), "start at 1"),
        (("audit", "--branch", "nope"), "'nope' does not exist"),
    ],
)
def test_bad_input_names_its_cause(repo, memvet, args, cause):
    repo.commit()
    code, text = memvet(*args)
    assert code == 2 and cause in text


def test_a_repository_without_commits_is_told_so(memvet):
    code, text = memvet("audit")
    assert code == 2 and "no commits yet" in text


def test_text_from_memories_and_assistants_cannot_steer_the_terminal(desk, memvet):
    steering = "\x1b]0;title\x07"
    desk.repo.commit({".memvet/memories/t.md": stored('"T\\e[2J"', steering, type="thread")})
    desk.wait(days=10)
    desk.audit()
    desk.do(leases.release, 1, desk.claim(by=steering).token, steering)
    desk.propose(1, action="archive")
    for command in (("tasks",), ("tasks", 1), ("approve", 1), ("review", 1)):
        assert "\x1b" not in memvet(*command)[1]


def test_review_starts_with_proposals_and_can_undo(desk, memvet):
    desk.repo.commit({"src/auth.py": CODE, "AGENTS.md": NOTES})
    desk.repo.commit({"src/auth.py": REWRITTEN.replace("refresh_token", "renew_session")})
    desk.audit()
    desk.propose(2, action="confirm")
    code, text = memvet("review", typed="?\napprove\nu\nr\nit uploads in parts\na\n")
    assert code == 0 and text.index("Task 2: Uploads") < text.index("Task 1: Auth")
    assert (desk.states(), desk.repo.read("AGENTS.md")) == (["approved", "open"], FIXED)
    assert desk.repo.git("status", "--porcelain") == "M AGENTS.md"


def test_review_refuses_an_edit_that_is_still_wrong_and_keeps_the_text(desk, memvet, monkeypatch):
    desk.propose(desk.break_auth().id)
    monkeypatch.setenv("EDITOR", "sed -i s/renew_session/refresh_token/")
    text = memvet("review", typed="e\nq\n")[1]
    assert "the code contradicts the new text" in text and "Your text is kept" in text
    monkeypatch.setenv("EDITOR", "sed -i s/first/early/")
    memvet("review", typed="e\n")
    assert desk.repo.read("AGENTS.md") == NOTES.replace(AUTH, MENDED.replace("first", "early"))


def test_review_ends_quietly_with_its_input(desk, memvet):
    desk.break_auth()
    assert (memvet("review")[0], desk.states()) == (0, ["open"])


def test_a_task_whose_finding_is_dismissed_already_can_be_dismissed(desk, memvet):
    (finding,) = desk.break_auth().findings
    assert memvet("dismiss", finding.id)[0] == 0
    assert memvet("dismiss", 1) == (0, "Dismissed task 1.\n")


def test_a_dismissal_keeps_a_personal_files_words_out_of_git(repo, memvet):
    repo.commit({"src/auth.py": CODE, ".gitignore": "CLAUDE.local.md\n"})
    repo.commit({"src/auth.py": None, "CLAUDE.local.md": "Put hunter2 in `src/auth.py`.\n"})
    (finding,) = json.loads(memvet("check", "--format", "json")[1])["findings"]
    (file,) = json.loads(memvet("dismiss", finding["id"], "--format", "json")[1])["files"]
    assert "hunter2" not in repo.read(file) and "auth" not in repo.read(file)
    assert json.loads(memvet("check", "--format", "json")[1])["findings"] == []


def test_no_decision_goes_into_a_file_that_git_ignores(desk, memvet):
    task = desk.break_auth()
    desk.propose(task.id)
    desk.repo.write({".git/info/exclude": ".memvet/\n"})
    for command in (
        ("approve", 1, "--yes"),
        ("dismiss", 1),
        ("dismiss", task.findings[0].id),
        ("check", "--write-baseline"),
    ):
        code, text = memvet(*command)
        assert code == 1 and "git ignores .memvet/" in text
    assert desk.state(1) == "proposed" and not (desk.repo.path / ".memvet").exists()


def test_review_offers_and_reports_only_what_applies(desk, memvet):
    desk.repo.commit({".memvet/memories/a.md": stored("A", lifespan="working")})
    assert "Dismissed.\n" in memvet("review", typed="d\nit is fine\n")[1]
    assert "[d]ismiss" not in memvet("review", 1, typed="q\n")[1]


def test_a_path_is_read_from_the_current_folder_and_stays_in_the_repository(
    desk, memvet, monkeypatch
):
    desk.break_auth()
    monkeypatch.chdir("src")
    for path in ("auth.py", "/src", desk.repo.path / "src"):
        assert "1 task." in memvet("tasks", "--path", path, "--state", "Open")[1]
    assert "outside the repository" in memvet("tasks", "--path", "../..")[1]


def test_an_audit_tells_of_a_contradiction_that_joins_a_task(repo, memvet):
    repo.commit(
        {"src/a.py": "A = 1\n", "src/b.py": "B = 2\n", "AGENTS.md": "`src/a.py` `src/b.py`"}
    )
    repo.commit({"src/a.py": None})
    assert "Opened 1 task" in memvet("audit")[1]
    repo.commit({"src/b.py": None})
    assert "Task 1 has a new contradiction: `src/b.py`" in memvet("audit")[1]
    assert "new contradiction" not in memvet("audit")[1]
