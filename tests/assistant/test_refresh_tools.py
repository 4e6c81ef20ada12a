import json
import os
from datetime import timedelta

import pytest

from support.assistants import (
    AGENTS,
    AUTH,
    RENAMED,
    over_stdio,
    with_stale_memories,
    with_stale_memory,
)


def test_the_brief_is_enough_to_do_the_job(repo, assistant):
    commit = with_stale_memory(repo)
    claim = assistant.call("claim_refresh_task")
    (finding,) = claim["findings"]
    assert claim["memory"]["text"].startswith("## Uploads") and claim["memory"]["version"]
    assert (finding["commit"], finding["commit_subject"]) == (commit, "Rename refresh_token")
    assert (
        "-def refresh_token" in finding["hunk"] and "def renew_session" in finding["code"]["text"]
    )
    assert "+Call `renew_session()`" in claim["suggestion"]


def test_a_brief_with_many_findings_stays_within_the_clients_limit(repo, assistant):
    files = {f"src/part_{n}.py": f"PART_{n} = {n}\n" * 200 for n in range(80)}
    notes = "# Parts\n\n" + "".join(f"- See `{path}`.\n" for path in files)
    repo.commit({**files, "src/main.py": "", "AGENTS.md": notes})
    repo.commit(dict.fromkeys(files))
    claim = assistant.call("claim_refresh_task")
    assert claim["memory"]["text"] == notes and len(json.dumps(claim)) < 40_000
    assert len(claim["findings"]) + claim["findings_left_out"] == 80


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        ({"action": "confirm"}, "contradict"),
        ({"action": "edit"}, "text"),
        ({"action": "approve"}, "action: Input should be 'edit', 'confirm' or 'archive'"),
        ({"token": "guessed", "action": "archive"}, "claim it again"),
        ({"text": "x" * (2**20 + 1)}, "text: String should have at most 1048576 characters"),
        ({"text": "a\0b"}, "NUL"),
        ({"task_id": 2**70}, "task_id: Input should be less than"),
        ({"new_text": "x"}, "no argument new_text; it takes task_id, token"),
    ],
)
def test_a_refusal_says_what_to_mend_and_leaves_the_claim(repo, assistant, answer, advice):
    with_stale_memory(repo)
    claim = assistant.call("claim_refresh_task")
    assert advice in assistant.refusal("propose_refresh", **assistant.answer(claim, **answer))
    assistant.call("propose_refresh", **assistant.answer(claim, "archive"))


def test_a_call_whose_reply_was_lost_can_be_repeated(repo, assistant):
    with_stale_memories(repo, 2)
    claim = assistant.call("claim_refresh_task", request_key="first")
    assert assistant.call("claim_refresh_task", request_key="first") == claim
    answer = assistant.answer(claim, "archive")
    assert assistant.call("propose_refresh", **answer) == assistant.call(
        "propose_refresh", **answer
    )


def test_a_late_holder_is_refused(repo, assistant, clock):
    with_stale_memory(repo)
    late = assistant.call("claim_refresh_task")
    assert "no task is open" in assistant.refusal("claim_refresh_task")
    clock.now += timedelta(hours=1)
    current = assistant.call("claim_refresh_task")
    assert "lease" in assistant.refusal("propose_refresh", **assistant.answer(late, "archive"))
    assistant.call("propose_refresh", **assistant.answer(current, "archive"))


def test_a_released_task_keeps_its_note_and_a_false_alarm_waits_for_a_person(repo, assistant):
    with_stale_memories(repo, 2)

    def release(claim, **why):
        lease = {key: claim[key] for key in ("task_id", "token")}
        return assistant.call("release_refresh_task", **lease, **why)

    first = release(assistant.call("claim_refresh_task"), reason="out of my depth")
    other = assistant.call("claim_refresh_task", skip=[first["id"]])
    assert release(other, reason="it is generated", false_alarm=True)["state"] == "parked"
    assert "out of my depth" in assistant.call("claim_refresh_task")["notes"][0]


def test_tasks_and_findings_are_paged_and_filtered(repo, assistant):
    with_stale_memories(repo, 30)
    for tool, key in (("list_refresh_tasks", "tasks"), ("check_memories", "findings")):
        first = assistant.call(tool)
        second = assistant.call(tool, page=first["next_page"])
        assert (first["total"], second["next_page"]) == (30, None)
        assert len({each["id"] for each in first[key] + second[key]}) == 30
        assert assistant.call(tool, path=str(repo.path / "src/part_7.py"))["total"] == 1
        assert assistant.call(tool, path="docs")["total"] == 0
        assert "outside the repository" in assistant.refusal(tool, path="../other")
    assert assistant.call("list_refresh_tasks", state="proposed")["total"] == 0


def test_a_check_sees_uncommitted_changes_and_the_queue_does_not(repo, assistant):
    repo.commit({"src/auth.py": AUTH, "AGENTS.md": AGENTS})
    repo.write(RENAMED)
    assert assistant.call("check_memories", path="src")["contradictions"] == 1
    assert assistant.call("list_refresh_tasks")["total"] == 0


def test_a_flag_reaches_the_next_holder(repo, assistant):
    repo.commit({"src/auth.py": AUTH, "AGENTS.md": AGENTS})
    assistant.call("request_refresh", memory="Style", kind="unclear", reason="how short?")
    claim = assistant.call("claim_refresh_task")
    assert "how short?" in claim["reasons"][0]["message"]
    assert assistant.call("propose_refresh", **assistant.answer(claim, "confirm"))["diff"] == ""


def test_a_file_name_that_is_not_utf8_is_spelled_out(repo, assistant):
    repo.commit({"src/auth.py": AUTH, os.fsdecode(b".claude/rules/caf\xe9.md"): AGENTS})
    repo.commit(RENAMED)
    assert "caf\\udce9" in assistant.call("check_memories")["findings"][0]["file"]
    assert "caf" in assistant.call("claim_refresh_task")["memory"]["file"]


def test_a_doctrine_scope_is_mended_through_metadata(repo, assistant):
    repo.commit({"src/auth.py": AUTH})
    options = ("--store", "doctrine", "--path", "src/auth.py", "--as-of", "2026-03-01")
    repo.json("memory", "add", "--title", "Sessions last an hour", "--body", "Sic.", *options)
    repo.commit()
    repo.commit({"src/auth.py": None, "src/session.py": AUTH})
    claim = assistant.call("claim_refresh_task")
    assert claim["memory"]["metadata"]["paths"] == ["src/auth.py"]
    assert "src/auth.py" in assistant.refusal(
        "propose_refresh", **assistant.answer(claim, text="So.")
    )
    mended = assistant.answer(claim, metadata={"paths": ["src/session.py"]})
    assert '+paths = ["src/session.py"]' in assistant.call("propose_refresh", **mended)["diff"]


def test_a_rejection_reaches_the_next_holder(repo):
    with_stale_memory(repo)
    with over_stdio(repo) as assistant:
        claim = assistant.call("claim_refresh_task")
        assistant.call("propose_refresh", **assistant.answer(claim, "archive"))
        repo.memvet("reject", claim["task_id"], "--reason", "still needed")
        (rejected,) = assistant.call("claim_refresh_task")["rejected"]
    assert (rejected["action"], rejected["verdict"]) == ("archive", "still needed")
