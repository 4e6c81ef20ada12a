import json
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memvet.assistant.work.answers import SCHEMA, read_answer
from memvet.codebase.errors import Refused
from support.assistants import UPLOADS, with_stale_memories, with_stale_memory
from support.repos import MEMVET

RIGHT = {"action": "edit", "text": UPLOADS.replace("refresh_token", "renew_session"), "reason": "r"}
WRONG = RIGHT | {"text": UPLOADS.replace("each", "every")}
ARCHIVE = {"action": "archive", "text": None, "reason": "it is gone"}

SCRIPT = """#!{python}
import json, os, pathlib, sys
log = pathlib.Path(__file__).with_suffix(".log")
turn = len(log.read_text().splitlines()) if log.exists() else 0
files = {{word: open(word).read() for word in sys.argv[1:] if os.path.isfile(word)}}
call = dict(prompt=sys.stdin.read(), args=sys.argv[1:], files=files, folder=os.getcwd())
call |= dict(listing=os.listdir(), environment=list(os.environ))
print(json.dumps(call), file=log.open("a"))
outputs = {outputs!r}
print(outputs[min(turn, len(outputs) - 1)])
"""


class Scripted:
    """An executable that gives these answers in turn, and then the last one for ever."""

    def __init__(self, path, *answers):
        outputs = [each if isinstance(each, str) else json.dumps(each) for each in answers]
        self.path = path
        path.write_text(SCRIPT.format(python=sys.executable, outputs=outputs))
        path.chmod(0o755)

    @property
    def calls(self):
        return [json.loads(line) for line in self.path.with_suffix(".log").read_text().splitlines()]


def work(repo, agent, *options, **env):
    done = repo.memvet("work", "--agent", agent, "--format", "json", *options, **env)
    assert done.stdout, done.stderr
    return done.returncode, json.loads(done.stdout)["tasks"]


def states(repo):
    return sorted(task["state"] for task in repo.json("tasks")["tasks"])


def test_an_answer_becomes_a_proposal_and_nothing_is_written(repo, tmp_path):
    with_stale_memory(repo)
    agent = Scripted(tmp_path / "agent", RIGHT)
    done = repo.memvet("work", "--agent", agent.path, MEMVET_DATABASE="secret")
    assert done.returncode == 0 and "1 proposal from 1 task" in done.stdout
    (call,) = agent.calls
    brief = json.loads(call["prompt"].partition("The brief:")[2])
    assert brief["memory"]["text"].strip() == UPLOADS.strip() and "token" not in brief
    assert "MEMVET_DATABASE" not in call["environment"]
    assert states(repo) == ["proposed"] and repo.git("status", "--porcelain") == ""
    assert "No task is open" in repo.memvet("work", "--agent", agent.path).stdout


@pytest.mark.parametrize(
    ("first", "refusal"),
    [
        (WRONG, "refresh_token"),
        ("I had a look.", "no JSON"),
        (RIGHT | {"action": "approve"}, "action"),
    ],
)
def test_a_refusal_is_handed_back_once(repo, tmp_path, first, refusal):
    with_stale_memory(repo)
    agent = Scripted(tmp_path / "agent", first, RIGHT)
    code, (outcome,) = work(repo, agent.path)
    assert (code, outcome["result"]) == (0, "proposed")
    assert refusal in agent.calls[1]["prompt"].partition("was refused")[2]


def test_a_second_refusal_gives_the_task_back(repo, tmp_path):
    with_stale_memory(repo)
    agent = Scripted(tmp_path / "agent", WRONG)
    code, (outcome,) = work(repo, agent.path)
    assert (code, outcome["result"], len(agent.calls)) == (1, "refused", 2)
    assert states(repo) == ["open"]


def test_a_disputed_task_waits_for_a_person(repo, tmp_path):
    with_stale_memory(repo)
    agent = Scripted(tmp_path / "agent", {"action": "release", "reason": "it is an alias"})
    assert work(repo, agent.path)[1][0]["detail"] == "it is an alias"
    assert states(repo) == ["parked"]


def test_the_limit_on_tasks_holds(repo, tmp_path):
    with_stale_memories(repo, 3)
    work(repo, Scripted(tmp_path / "agent", ARCHIVE).path, "--max-tasks", 2)
    assert states(repo) == ["open", "proposed", "proposed"]


def test_an_agent_that_keeps_failing_stops_the_run_with_its_own_words(repo):
    with_stale_memories(repo, 5)
    code, outcomes = work(repo, "sh -c 'echo Not logged in; exit 1'")
    assert (code, len(outcomes)) == (2, 3) and "Not logged in" in outcomes[0]["detail"]
    assert states(repo) == ["open"] * 5


@pytest.mark.parametrize("agent", ["sh -c 'echo Log in; exit 1'", "echo Log in"])
def test_an_agent_that_is_out_of_order_costs_no_task_an_attempt(repo, agent):
    with_stale_memories(repo, 2)
    code, outcomes = work(repo, agent)
    assert code == 2 and "Log in" in outcomes[0]["detail"]
    assert [task["attempts"] for task in repo.json("tasks")["tasks"]] == [0, 0]
    assert repo.json("tasks", 1)["notes"] == []


def test_tasks_that_a_sound_agent_fails_on_are_blamed_and_block_no_other(repo):
    with_stale_memories(repo, 4)
    agent = shlex.join(["sh", "-c", 'grep -q part_3 && echo "$0"', json.dumps(ARCHIVE)])
    assert [each["task_id"] for each in work(repo, agent)[1]] == [1, 2, 3]
    assert [each["task_id"] for each in work(repo, agent)[1]] == [1, 4, 1, 2, 3]
    assert [task["attempts"] for task in repo.json("tasks")["tasks"]] == [1, 1, 1, 0]


def test_an_agent_that_prints_without_end_is_ended(repo):
    with_stale_memory(repo)
    assert "printed more than" in work(repo, "yes")[1][0]["detail"]


@pytest.mark.parametrize(("limit", "tried"), [("--task-minutes", 2), ("--max-minutes", 1)])
def test_the_limits_on_time_hold(repo, limit, tried):
    with_stale_memories(repo, 2)
    code, outcomes = work(repo, "sleep 600", limit, 0.002)
    assert (code, [each["result"] for each in outcomes]) == (2, ["failed"] * tried)
    assert states(repo) == ["open", "open"]
    # The end of the run says nothing of the task that it cuts short.
    assert repo.json("tasks")["tasks"][0]["attempts"] == (limit == "--task-minutes")


def test_a_stop_ends_the_agent_with_its_children_and_gives_the_task_back(repo, tmp_path):
    with_stale_memory(repo)
    os.mkfifo(pipe := tmp_path / "alive")
    command = [MEMVET, "work", "--agent", f"sh -c 'sleep 600 > {pipe} & wait'"]
    with subprocess.Popen(command, cwd=repo.path) as process, open(pipe) as alive:
        process.send_signal(signal.SIGTERM)
        assert alive.read() == ""
    assert states(repo) == ["open"]


@pytest.mark.parametrize("preset", ["claude", "codex exec"])
def test_a_preset_is_read_only_and_sees_only_what_is_committed(repo, tmp_path, preset):
    (repo.path / "way-out").symlink_to(tmp_path)
    with_stale_memory(repo)
    repo.write({".env": "KEY=secret\n"})
    report = {"type": "result", "result": "Done.", "structured_output": RIGHT}
    agent = Scripted(tmp_path / preset.split()[0], report if preset == "claude" else RIGHT)
    assert work(repo, preset, PATH=f"{tmp_path}:{os.environ['PATH']}")[0] == 0
    (call,) = agent.calls
    after = dict(zip(call["args"], call["args"][1:], strict=False))
    if preset == "claude":
        assert after["--tools"] == "Read,Grep,Glob" and "--strict-mcp-config" in after
        assert json.loads(after["--json-schema"]) == SCHEMA
    else:
        assert after["--sandbox"] == "read-only"
        assert json.loads(call["files"][after["--output-schema"]]) == SCHEMA
    assert sorted(call["listing"]) == ["AGENTS.md", "src"] and not Path(call["folder"]).exists()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--agent", "no-such-agent"], "not a program on PATH"),
        (["--agent", "'open"], "cannot read"),
        (["--agent", "true", "--max-tasks", "0"], "above 0"),
    ],
)
def test_wrong_usage_is_named(repo, options, cause):
    done = repo.memvet("work", *options)
    assert done.returncode == 2 and cause in done.stderr


@given(
    st.text(alphabet='a{}"`\n\\ é'),
    st.sampled_from(["{}", "Here it is:\n```json\n{}\n```\nDone.", '{{"step": 1}}\n{}']),
    st.sampled_from([None, 2]),
    st.booleans(),
)
def test_the_answer_is_found_in_what_models_put_around_it(text, frame, indent, in_report):
    output = frame.format(json.dumps(RIGHT | {"text": text}, indent=indent))
    assert read_answer(json.dumps({"result": output}) if in_report else output).text == text


@pytest.mark.parametrize("output", ["", "{}", '{"action": "edit"}', '{"a":\n' * 100_000], ids=len)
def test_anything_else_is_refused(output):
    with pytest.raises(Refused):
        read_answer(output)
