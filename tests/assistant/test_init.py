import json
import os
import pty
import subprocess
import tomllib

import pytest

from memvet.assistant.setup.jsonc import Document
from support.assistants import AGENTS
from support.repos import MEMVET

FILES = {
    ".mcp.json",
    ".claude/settings.json",
    ".cursor/mcp.json",
    ".cursor/hooks.json",
    ".codex/config.toml",
    ".codex/hooks.json",
    ".vscode/mcp.json",
}
RECORD = {"docs/adr/0001-queue.md": "# Use a queue\n\n## Decision\n\nJobs go through it.\n"}


@pytest.fixture(autouse=True)
def with_notes(repo):
    repo.commit({"AGENTS.md": AGENTS, "docs/guide.md": "# Guide\n\nRead me.\n"})


def new_files(repo):
    return set(repo.git("ls-files", "--others").splitlines())


def test_it_shows_the_memories_and_the_diff_and_writes_nothing_unasked(repo):
    shown = repo.memvet("init", stdin="y\n")
    assert shown.returncode == 0
    assert "Found 3 memories" in shown.stdout and "guide.md" not in shown.stdout
    assert all(f"+++ b/{name}" in shown.stdout for name in FILES)
    assert "Nothing was written" in shown.stdout and not new_files(repo)


@pytest.mark.parametrize(("answer", "expected"), [("y", FILES), ("", set())])
def test_a_terminal_is_asked_after_the_diff(repo, answer, expected):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, f"{answer}\n".encode())
    done = subprocess.run(
        [MEMVET, "init"],
        cwd=repo.path,
        stdin=terminal,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    os.close(keyboard)
    os.close(terminal)
    assert done.stdout.index(b"+++ b/.mcp.json") < done.stdout.index(b"[y/N]")
    assert new_files(repo) == expected


def test_each_editor_gets_its_own_shape_and_no_path_of_this_machine(repo):
    assert repo.memvet("init", "--yes").returncode == 0
    read = {name: json.loads(repo.read(name)) for name in FILES if name.endswith(".json")}
    assert read[".mcp.json"]["mcpServers"]["memvet"]["args"] == ["mcp"]
    in_workspace = {
        "type": "stdio",
        "command": "memvet",
        "args": ["-C", "${workspaceFolder}", "mcp"],
    }
    assert read[".cursor/mcp.json"] == {"mcpServers": {"memvet": in_workspace}}
    assert read[".vscode/mcp.json"] == {"servers": {"memvet": in_workspace}}
    assert tomllib.loads(repo.read(".codex/config.toml"))["mcp_servers"]["memvet"]["args"] == [
        "mcp"
    ]
    assert set(read[".cursor/hooks.json"]["hooks"]) == {"sessionStart", "postToolUse"}
    assert set(read[".codex/hooks.json"]["hooks"]) == {"SessionStart", "PostToolUse"}
    (after_tools,) = read[".claude/settings.json"]["hooks"]["PostToolUse"]
    assert {"Read", "Edit", "Write", "Bash"} <= set(after_tools["matcher"].split("|"))
    assert not any("/" in repo.read(name) for name in FILES)


def test_the_hook_passes_on_a_machine_without_memvet(repo):
    repo.memvet("init", "--yes")
    (group,) = json.loads(repo.read(".claude/settings.json"))["hooks"]["SessionStart"]
    assert (
        subprocess.run(group["hooks"][0]["command"], shell=True, env={"PATH": ""}).returncode == 0
    )


def test_a_second_run_changes_nothing_whatever_its_command(repo):
    repo.write(RECORD)
    repo.memvet("init", "--yes", "--command", "uv run memvet")
    repo.commit()
    assert json.loads(repo.read(".mcp.json"))["mcpServers"]["memvet"]["command"] == "uv"
    assert "Nothing to change" in repo.memvet("init", "--yes").stdout
    assert repo.git("status", "--porcelain") == ""


def test_what_the_user_has_stays_with_its_comments_also_where_git_ignores_it(repo):
    theirs = {"matcher": "Edit", "hooks": [{"type": "command", "command": "lint"}]}
    code = '\ufeff{\r\n\t// ours\r\n\t"servers": {\r\n'
    code += '\t\t"db": {"url": "a//b"}, /* keep */\r\n\t},\r\n}'
    codex = '# team\nmodel = "x"  # pinned\n\n[mcp_servers.db]\ncommand = "db"\n'
    repo.commit(
        {
            ".gitignore": ".vscode/\n",
            ".vscode/mcp.json": code,
            ".codex/config.toml": codex,
            ".claude/settings.json": json.dumps({"model": "x", "hooks": {"PostToolUse": [theirs]}}),
            ".mcp.json": '{"mcpServers": {"memvet": {"url": "team"}}}',
        }
    )
    assert repo.memvet("init", "--yes").returncode == 0
    after = repo.read(".vscode/mcp.json")
    assert after.startswith(code.partition("\r\n\t},")[0]) and after.endswith("\r\n\t},\r\n}")
    assert "\n" not in after.replace("\r\n", "")
    assert set(Document(after[1:]).get(("servers",))) == {"db", "memvet"}
    assert repo.read(".codex/config.toml").startswith(codex)
    settings = json.loads(repo.read(".claude/settings.json"))
    assert settings["model"] == "x" and settings["hooks"]["PostToolUse"][0] == theirs
    assert repo.git("diff", "--", ".mcp.json") == ""


@pytest.mark.parametrize(
    "before",
    [
        'mcp_servers = { db = { command = "db" } }\nmodel = "x"\n',
        'mcp_servers.db.command = "db"\nmodel = "x"\n',
        '[mcp_servers.db]\ncommand = "db"\n[tui]\na = 1\n[mcp_servers.web]\ncommand = "web"',
        'model = "x"',
    ],
)
def test_every_spelling_of_a_toml_table_keeps_its_meaning(repo, before):
    repo.write({".codex/config.toml": before})
    repo.memvet("init", "--yes", "--editor", "codex")
    after = tomllib.loads(repo.read(".codex/config.toml"))
    assert after["mcp_servers"].pop("memvet")["command"] == "memvet"
    assert after == {"mcp_servers": {}} | tomllib.loads(before)


@pytest.mark.parametrize(
    ("settings", "watched"),
    [
        ({}, True),
        ({"pyproject.toml": '[tool.memvet]\nseverity = "high"  # gate\n\n[tool.x]\na = 1\n'}, True),
        ({"memvet.toml": '[[memories]]\nfiles = ["AGENTS.md"]\nseverity = "high"\n'}, True),
        ({"memvet.toml": "decision-records = false\n"}, False),
    ],
)
def test_decision_records_are_proposed_in_the_settings_that_count(repo, settings, watched):
    repo.commit(RECORD | settings)
    assert repo.json("init", "--yes")["decision_records"] == list(RECORD)
    assert set(repo.json("init")["memories"]) == {"AGENTS.md", *(RECORD if watched else ())}
    assert ("memvet.toml" in new_files(repo)) == (not settings)


def test_a_file_that_cannot_be_edited_is_named_and_the_rest_are_written(repo, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (repo.path / ".cursor").symlink_to(tmp_path / "elsewhere")
    repo.commit({".mcp.json": '{"mcpServers": ', ".codex": ""})
    done = repo.memvet("init", "--yes")
    assert done.returncode == 2
    assert "left .mcp.json as it is: line 1 is not valid JSON" in done.stderr
    assert "left .cursor/mcp.json as it is: it links out of the repository" in done.stderr
    assert ".codex is a file" in done.stderr
    assert new_files(repo) == {".claude/settings.json", ".vscode/mcp.json"}
    assert not list((tmp_path / "elsewhere").iterdir())


def test_two_editors_may_share_a_file_through_a_link(repo):
    repo.write({".mcp.json": "{}\n", ".cursor/rules/a.mdc": "Be brief.\n"})
    (repo.path / ".cursor/mcp.json").symlink_to("../.mcp.json")
    assert repo.memvet("init", "--yes").returncode == 0
    assert (repo.path / ".cursor/mcp.json").is_symlink()
    assert json.loads(repo.read(".mcp.json"))["mcpServers"]["memvet"]["args"] == ["mcp"]


def test_a_command_with_a_path_of_this_machine_is_refused(repo):
    done = repo.memvet("init", "--yes", "--command", MEMVET)
    assert done.returncode == 2 and "use a program on PATH" in done.stderr
    assert not new_files(repo)


def test_it_names_the_files_that_no_commit_would_share(repo):
    repo.commit({".gitignore": ".claude\n"})
    assert "git ignores .claude/settings.json;" in repo.memvet("init", "--yes").stderr
