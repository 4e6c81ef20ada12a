"""`memvet mcp` as a client meets it, over real standard input and output."""

import pytest

from support.assistants import AGENTS, AUTH, RENAMED, over_stdio, with_stale_memory

READING = {"list_refresh_tasks", "check_memories", "get_context", "search_memories", "read_memory"}
WRITING = {
    *("claim_refresh_task", "propose_refresh", "release_refresh_task", "request_refresh"),
    *("write_memory", "update_memory", "delete_memory"),
}


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_it_offers_twelve_typed_tools_two_prompts_and_instructions(repo, mode):
    with_stale_memory(repo)
    with over_stdio(repo, mode=mode) as assistant:
        tools = assistant.ask("list_tools").tools
        prompts = {
            prompt.name: assistant.ask("get_prompt", prompt.name).messages[0].content.text
            for prompt in assistant.ask("list_prompts").prompts
        }
        instructions = assistant.client.instructions
        assistant.call("claim_refresh_task")
    assert {tool.name for tool in tools} == READING | WRITING
    for tool in tools:
        assert tool.annotations.read_only_hint == (tool.name in READING)
        assert tool.description and tool.output_schema["properties"]
        assert "repository" not in tool.input_schema["properties"]
    assert set(prompts) == {"refresh_memories", "record_memory"}
    assert all(name in prompts["refresh_memories"] for name in ("claim_refresh_task", "`confirm`"))
    assert all(name in prompts["record_memory"] for name in ("write_memory", "get_context"))
    # Codex reads no further.
    assert "A person approves" in instructions[:512]
    assert repo.json("tasks")["tasks"][0]["holder"] == "test-client"


def test_it_audits_first_whenever_the_queue_is_behind(repo):
    repo.commit({"src/auth.py": AUTH, "AGENTS.md": AGENTS})
    with over_stdio(repo) as assistant:
        assert assistant.call("list_refresh_tasks")["tasks"] == []
        repo.commit(RENAMED)
        (task,) = assistant.call("list_refresh_tasks")["tasks"]
    (listed,) = repo.json("tasks")["tasks"]
    assert task.items() <= listed.items()


def test_every_tool_works_on_a_real_process(repo):
    with_stale_memory(repo)
    with over_stdio(repo) as assistant:
        call = assistant.call
        claim = call("claim_refresh_task")
        released = call("release_refresh_task", task_id=claim["task_id"], token=claim["token"])
        assert released["state"] == "open"
        claim = call("claim_refresh_task", task_id=claim["task_id"])
        assert "-Call" in call("propose_refresh", **assistant.answer(claim, "archive"))["diff"]
        assert call("request_refresh", memory="Style", reason="vague")["reasons"] == ["flagged"]
        saved = call("write_memory", title="Sessions last an hour", body="Sic.", paths=["src"])
        assert call("search_memories", query="hour")["memories"][0]["id"] == saved["id"]
        assert call("get_context", path="src/auth.py")["memories"][0]["id"] == saved["id"]
        version = call("read_memory", memory=saved["id"])["version"]
        edit = call("update_memory", memory=saved["id"], version=version, body="Two.", reason="r")
        assert "+Two." in edit["diff"]
        assert call("delete_memory", memory="Notes", reason="empty")["action"] == "archive"
    assert repo.git("status", "--porcelain") == "?? .memvet/"
    assert repo.json("memory", "show", saved["id"])["origin"] == "assistant"


def test_the_command_line_and_mcp_find_the_same(repo):
    with_stale_memory(repo)
    with over_stdio(repo) as assistant:
        checked = assistant.call("check_memories")["findings"]
        queued = assistant.call("claim_refresh_task")["findings"]
    (expected,) = repo.json("check")["findings"]
    for (finding,) in (checked, queued):
        shared = finding.keys() & expected.keys()
        assert len(shared) > 10 and all(finding[key] == expected[key] for key in shared)


def test_it_outlives_a_repository_that_cannot_be_checked_yet(repo):
    with over_stdio(repo) as assistant:
        assert "no commits yet" in assistant.refusal("list_refresh_tasks")
        repo.commit({"memvet.toml": "sevrity = 'high'\n"})
        assert "did you mean 'severity'" in assistant.refusal("check_memories")
        repo.commit({"memvet.toml": None})
        assert assistant.call("check_memories")["findings"] == []


def test_outside_a_repository_it_says_so(repo, tmp_path):
    done = repo.memvet("-C", tmp_path, "mcp")
    assert (done.returncode, done.stdout) == (2, "") and "not in a git repository" in done.stderr
