import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from memvet.assistant.hook.deadline import turn
from memvet.assistant.hook.message import capped
from support.assistants import AGENTS, AUTH, RENAMED, with_stale_memories, with_stale_memory
from support.repos import MEMVET, Repo


def send(repo, event, wait=100):
    done = repo.memvet("hook", "--wait", wait, "--as-of", "2026-03-10", stdin=json.dumps(event))
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout) if done.stdout else None


def hear(repo, name, wait=100, **fields):
    event = {"session_id": "one", "cwd": str(repo.path), "hook_event_name": name} | fields
    if (reply := send(repo, event, wait)) is None:
        return ""
    context = reply["hookSpecificOutput"]["additionalContext"]
    # Any other key could block a call, or skip its permission prompt.
    assert reply == {"hookSpecificOutput": {"hookEventName": name, "additionalContext": context}}
    assert len(context.encode("utf-16-le")) // 2 <= 10_000
    return context


def start(repo, source="startup", **fields):
    return hear(repo, "SessionStart", source=source, **fields)


def touch(repo, path, tool="Read", **fields):
    tool_input = {"file_path": str(repo.path / path)}
    return hear(repo, "PostToolUse", tool_name=tool, tool_input=tool_input, **fields)


def shell(repo, command):
    subprocess.run(command, shell=True, cwd=repo.path, check=True, capture_output=True)
    return hear(repo, "PostToolUse", tool_name="Bash", tool_input={"command": command})


def remember(repo, title, body, *options):
    done = repo.memvet(
        "memory", "add", "--title", title, "--body", body, "--as-of", "2026-03-01", *options
    )
    assert done.returncode == 0, done.stderr


@pytest.fixture
def sound(repo):
    repo.commit({"src/auth.py": AUTH, "src/other.py": "OTHER = 1\n", "AGENTS.md": AGENTS})
    return repo


def test_the_start_tells_the_false_statements_and_the_tasks_that_wait(repo):
    with_stale_memory(repo)
    repo.memvet("audit")
    context = start(repo)
    assert "AGENTS.md:7" in context and "refresh_token" in context and "renew_session" in context
    assert "1 open" in context


def test_nothing_is_said_when_all_is_well(sound):
    assert start(sound) == touch(sound, "src/auth.py") == shell(sound, "ls") == ""


def test_a_nested_file_is_corrected_when_it_is_loaded_and_is_not_repeated(repo):
    repo.commit({"src/auth.py": AUTH, "src/CLAUDE.md": AGENTS, "top.py": ""})
    repo.commit(RENAMED)
    assert start(repo) == touch(repo, "top.py") == ""
    context = touch(repo, "src/auth.py")
    assert "src/CLAUDE.md:7" in context and "Keep functions short" not in context
    assert "src/CLAUDE.md:7" in start(repo, cwd=str(repo.path / "src"))


def test_the_memories_of_a_file_come_once_until_the_context_is_lost(sound):
    remember(sound, "Sessions last an hour", "The gateway decides.", "--path", "src")
    start(sound)
    assert "The gateway decides." in touch(sound, "src/auth.py")
    assert touch(sound, "src/auth.py") == touch(sound, "src/other.py") == ""
    start(sound, "resume")
    assert touch(sound, "src/auth.py") == ""
    assert "The gateway decides." in touch(sound, "src/auth.py", agent_id="helper")
    assert "The gateway decides." in touch(sound, "src/auth.py", session_id="two")
    start(sound, "compact")
    assert "The gateway decides." in shell(sound, "cat 'src/auth.py'")


def test_parallel_reads_give_a_memory_once(sound):
    remember(sound, "Sessions last an hour", "The gateway decides.", "--path", "src")
    start(sound)
    with ThreadPoolExecutor() as pool:
        heard = list(pool.map(lambda path: touch(sound, path), ["src/auth.py", "src/other.py"] * 2))
    assert "".join(heard).count("The gateway decides.") == 1


def test_a_memory_comes_with_its_correction_and_a_distrusted_one_not_at_all(sound):
    remember(sound, "Uploads need a session", "Call `refresh_token()` first.", "--path", "src")
    remember(sound, "Guess", "Drop it.", "--path", "src", "--trust", "low", "--severity", "high")
    sound.commit()
    sound.commit(RENAMED)
    start(sound)
    context = touch(sound, "src/other.py")
    assert "Call `refresh_token()` first." in context and "renew_session" in context
    assert "Drop it." not in context


@pytest.mark.parametrize("started", [True, False])
def test_an_edit_tells_only_what_it_broke_and_only_once(repo, started):
    notes = f"{AGENTS}\n## Old\n\nSee `src/old.py`.\n"
    repo.commit({"src/auth.py": AUTH, "src/old.py": "OLD = 1\n", "AGENTS.md": notes})
    repo.commit({"src/old.py": None})
    if started:
        assert "src/old.py" in start(repo)
    for _ in range(2):
        repo.write(RENAMED)
        context = touch(repo, "src/auth.py", "Edit")
        assert "refresh_token" in context and "src/old.py" not in context
        repo.write({"src/auth.py": RENAMED["src/auth.py"] + "\nMORE = 1\n"})
        assert touch(repo, "src/auth.py", "Edit") == ""
        repo.write({"src/auth.py": AUTH})
        assert touch(repo, "src/auth.py", "Edit") == ""


@pytest.mark.parametrize(
    ("command", "told"),
    [
        ("git mv src/auth.py src/session.py", "src/session.py"),
        ("git mv src/auth.py src/session.py && git commit -m Move", "src/session.py"),
        ("rm src/auth.py", "src/auth.py"),
    ],
)
def test_a_shell_command_tells_what_it_broke(sound, command, told):
    start(sound)
    context = shell(sound, command)
    assert "AGENTS.md:7" in context and told in context
    assert shell(sound, "git commit -am Again --allow-empty") == ""


def test_moving_a_false_statement_breaks_nothing(repo):
    with_stale_memory(repo)
    start(repo)
    assert shell(repo, "git mv AGENTS.md CLAUDE.md") == ""


def test_a_worktree_is_checked_and_not_the_first_checkout(sound, tmp_path):
    sound.git("worktree", "add", "-q", str(tmp_path / "second"))
    Repo(tmp_path / "second").write(RENAMED)
    assert start(sound) == ""
    assert "refresh_token" in start(sound, cwd=str(tmp_path / "second"))


def test_cursor_and_codex_are_understood(sound):
    remember(sound, "Sessions last an hour", "The gateway decides.", "--path", "src/other.py")
    patch = {"command": "*** Begin Patch\n*** Update File: src/other.py\n@@\n*** End Patch"}
    assert "gateway" in hear(sound, "PostToolUse", tool_name="apply_patch", tool_input=patch)
    sound.write(RENAMED)
    event = {"hook_event_name": "sessionStart", "workspace_roots": [str(sound.path)]}
    assert "refresh_token" in send(sound, event)["additional_context"]


def test_many_findings_stay_under_the_cap_and_the_rest_are_counted(repo):
    with_stale_memories(repo, 200)
    assert "more, which `memvet check` lists" in start(repo)


def test_the_cap_counts_as_the_editor_does_and_cuts_between_paragraphs():
    text = capped("first\n\n" + "🦀" * 6000)
    assert text.startswith("first\n(memvet cut this short") and "🦀" not in text


@pytest.mark.parametrize(
    "payload",
    [
        "",
        "not json",
        "[]",
        "[" * 100_000,
        '{"hook_event_name": "Stop", "stop_hook_active": true}',
        '{"hook_event_name": "PreToolUse", "tool_input": {"file_path": "src/auth.py"}}',
        '{"hook_event_name": "PostToolUse", "tool_input": 3, "cwd": "no/such/folder"}',
        '{"hook_event_name": "PostToolUse", "tool_input": {"file_path": "../\\u0000\\ud800"}}',
        '{"hook_event_name": "SessionStart", "workspace_roots": []}',
    ],
    ids=lambda payload: payload[:40],
)
def test_bad_input_never_fails_a_turn(sound, payload):
    done = sound.memvet("hook", "--from-a-later-release", stdin=payload)
    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.parametrize("option", [("--wait", "soon"), ("--as-of", "never"), ("--wait",)])
def test_a_bad_option_never_blocks(sound, option):
    assert sound.memvet("hook", *option).returncode == 0


def test_outside_a_repository_it_is_silent(sound, tmp_path):
    assert start(sound, cwd=str(tmp_path)) == ""


def test_what_stops_the_check_is_told_once(sound):
    sound.write({"memvet.toml": "sevrity = 'high'\n"})
    assert "could not check" in (context := start(sound)) and "sevrity" in context
    assert touch(sound, "src/auth.py") == ""


def test_an_answer_that_is_late_comes_with_the_next_event(repo):
    with_stale_memory(repo)
    # The work inherits this pipe, and so holds it open until it has finished.
    finished, held = os.pipe()
    event = {"session_id": "one", "hook_event_name": "SessionStart"}
    command = [MEMVET, "hook", "--wait", "0"]
    (repo.path / ".git/memvet").mkdir()
    with turn(str(repo.path / ".git/memvet/hook.lock"), 0):
        late = subprocess.run(
            command,
            cwd=repo.path,
            input=json.dumps(event).encode(),
            pass_fds=[held],
            capture_output=True,
        )
    os.close(held)
    assert (late.returncode, late.stdout, os.read(finished, 1)) == (0, b"", b"")
    os.close(finished)
    assert "refresh_token" in shell(repo, "true")


def test_no_hook_waits_behind_a_slow_first_run(repo):
    with_stale_memory(repo)
    (repo.path / ".git/memvet").mkdir()
    with turn(str(repo.path / ".git/memvet/hook.lock"), 0):
        os.utime(repo.path / ".git/memvet/hook.lock", (0, 0))
        assert touch(repo, "AGENTS.md", wait=10_000) == ""


LIST_IMPORTS = """
import sys
from datetime import date
from memvet.assistant.hook.answer import respond
from memvet.assistant.hook.events import read_event
import memvet.cli.hook, memvet.cli.main
respond(read_event(sys.argv[1].encode()), date(2026, 3, 10), lambda context: not print(context))
print(*sys.modules)
"""


@pytest.mark.parametrize("name", ["SessionStart", "PostToolUse"])
def test_a_warm_hook_opens_no_queue_and_loads_no_heavy_library(repo, name):
    with_stale_memory(repo)
    remember(repo, "Sessions last an hour", "The gateway decides.", "--path", "src")
    start(repo), touch(repo, "src/auth.py")
    event = {"hook_event_name": name, "tool_input": {"file_path": "src/auth.py"}}
    command = [sys.executable, "-c", LIST_IMPORTS, json.dumps(event)]
    words = subprocess.check_output(command, cwd=repo.path, text=True).split()
    assert "memvet:" in words
    heavy = {"sqlalchemy", "git", "structlog", "pydantic", "mcp", "yaml", "tree_sitter", "rich"}
    assert not heavy & set(words)
    assert not list((repo.path / ".git/memvet").glob("*.sqlite*"))


def test_a_read_is_not_blamed_for_a_change(sound):
    start(sound)
    sound.write(RENAMED)
    assert touch(sound, "src/other.py") == ""
    assert "refresh_token" in shell(sound, "true")
