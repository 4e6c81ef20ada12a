from contextlib import contextmanager

import pytest

from memvet.assistant.server import build_server
from memvet.assistant.workspace import Workspace
from support.assistants import AGENTS, AUTH, RENAMED, connected
from support.daemons import publish
from support.teams import team_of

HOUR = {"title": "Sessions last an hour", "body": "The gateway decides.", "paths": ["src"]}


@pytest.fixture(autouse=True)
def with_code(repo):
    repo.commit({"src/auth.py": AUTH, "docs/guide.md": "Read me.\n"})


def titles(result):
    return [memory["title"] for memory in result["memories"]]


def test_a_new_memory_is_an_assistants_and_unverified(repo, assistant):
    scope = {"paths": [str(repo.path / "src")], "tags": ["Auth"], "review_by": "2026-04-01"}
    saved = assistant.call("write_memory", **HOUR | scope, lifespan="procedural")
    read = assistant.call("read_memory", memory=HOUR["title"])
    assert (saved["state"], saved["version"]) == ("written", read["version"])
    assert (read["origin"], read["verified"], read["lifespan"]) == (
        "assistant",
        False,
        "procedural",
    )
    assert (read["scope"]["paths"], read["scope"]["tags"]) == (["src"], ["auth"])
    assert repo.json("memory", "show", saved["id"])["author"] == "test-client"


def test_a_duplicate_is_refused_unless_it_is_meant(assistant):
    saved = assistant.call("write_memory", **HOUR)
    again = HOUR | {"title": HOUR["title"].upper()}
    assert saved["id"] in assistant.refusal("write_memory", **again)
    assert assistant.call("write_memory", **again, allow_duplicate=True)["id"] != saved["id"]


def test_context_is_inherited_downwards_and_matches_the_command_line(repo, assistant):
    assistant.call("write_memory", **HOUR)
    assistant.call("write_memory", title="Never log a token", body="Sic.", paths=["src/auth.py"])
    assistant.call("write_memory", title="Prose is British", body="Colour.", paths=["docs"])
    assistant.call(
        "write_memory", title="Tests need a display", body="Xvfb.", commands=["make test"]
    )
    shown = repo.json("memory", "retrieve", "--path", "src/auth.py", "--as-of", "2026-03-10")
    given = assistant.call("get_context", path="src/auth.py")
    assert titles(given) == titles(shown) == ["Never log a token", HOUR["title"]]
    assert titles(assistant.call("get_context", command="make test -j")) == ["Tests need a display"]


def test_a_false_statement_never_comes_bare(repo, assistant):
    repo.commit({"AGENTS.md": AGENTS})
    repo.commit(RENAMED)
    given = assistant.call("get_context", path="src/auth.py", query="uploads")["memories"]
    read = assistant.call("read_memory", memory="Uploads")
    (uploads,) = [memory for memory in given if memory["id"] == read["id"]]
    assert "renew_session" in uploads["text"] and "renew_session" in read["text"]


def test_no_tool_gives_a_withheld_body(assistant):
    saved = assistant.call("write_memory", **HOUR, trust="low", severity="critical")
    context = assistant.call("get_context", path="src/auth.py", query="sessions", expand=1)
    stale = {"memory": saved["id"], "version": "old", "body": "x", "reason": "r"}
    replies = [
        context,
        assistant.call("search_memories", query="gateway"),
        assistant.refusal("read_memory", memory=saved["id"]),
        assistant.refusal("update_memory", **stale),
        assistant.call("update_memory", **stale | {"version": saved["version"]}),
        assistant.call("delete_memory", memory=saved["id"], reason="r"),
    ]
    assert context["withheld"] == 1 and HOUR["body"] not in str(replies)


def test_an_unverified_thread_is_hidden(assistant):
    assistant.call("write_memory", **HOUR, type="thread")
    assert titles(assistant.call("get_context", path="src")) == []
    assert titles(assistant.call("search_memories", query="sessions")) == []


def test_search_and_context_are_paged(repo, assistant):
    notes = "".join(f"## Topic {n}\n\n{'The gateway decides. ' * 40}\n\n" for n in range(70))
    repo.commit({"src/AGENTS.md": notes})
    for tool in ("search_memories", "get_context"):
        seen, page = [], 1
        while page:
            result = assistant.call(tool, path="src", query="gateway", page=page)
            assert len(str(result)) < 30_000
            seen, page = seen + titles(result), result["next_page"]
        assert len(seen) == len(set(seen)) == 70


def test_a_long_memory_is_read_in_pages(repo, assistant):
    body = "".join(f"Paragraph {n} says little.\n\n" for n in range(2000))
    repo.commit({"AGENTS.md": f"# Long\n\n{body}"})
    first = assistant.call("read_memory", memory="Long")
    second = assistant.call("read_memory", memory="Long", page=first["next_page"])
    assert second["next_page"] is None and body.strip() in first["text"] + second["text"]


def test_a_change_or_a_deletion_is_only_proposed(repo, assistant):
    saved = assistant.call("write_memory", **HOUR)
    repo.commit()
    change = {"memory": saved["id"], "version": saved["version"], "reason": "the user said so"}
    assert "nothing would change" in assistant.refusal("update_memory", **change)
    proposal = assistant.call("update_memory", **change, body="Two hours.", paths=["src/auth.py"])
    assert "+Two hours." in proposal["diff"] and "src/auth.py" in proposal["diff"]
    assert assistant.call("delete_memory", **change)["action"] == "archive"
    assert repo.git("status", "--porcelain") == ""


def test_a_change_to_an_old_version_is_refused_with_the_current_one(repo, assistant):
    saved = assistant.call("write_memory", **HOUR)
    current = repo.json("memory", "edit", saved["id"], "--body", "The proxy decides.")
    change = {"memory": saved["id"], "version": saved["version"], "body": "x", "reason": "r"}
    refusal = assistant.refusal("update_memory", **change)
    assert current["version"] in refusal and "The proxy decides." in refusal


def test_on_a_server_a_new_memory_is_a_proposal(repo, tmp_path, clock):
    @contextmanager
    def host(context, repository):
        with team.open(repository) as queue:
            yield Workspace(queue, "bot", clock.now)

    with team_of(tmp_path, {"shop": publish(repo, tmp_path / "shop.git")}) as team:
        team.look()
        with connected(build_server(host)) as assistant:
            saved = assistant.call("write_memory", **HOUR, repository="shop")
            found = assistant.call("search_memories", query="gateway", repository="shop")
        assert [task.state for task in team.tasks()] == [saved["state"]] == ["proposed"]
    assert "+The gateway decides." in saved["proposal"]["diff"] and found["total"] == 0
    assert repo.git("ls-remote", "--heads", "origin").count("refs/") == 1


def test_an_unknown_memory_is_named(assistant):
    assert "no such" in assistant.refusal("read_memory", memory="no such")
