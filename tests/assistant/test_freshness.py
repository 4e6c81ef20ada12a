"""A server that has been running answers as a new process does, whatever has changed since."""

from support.assistants import AGENTS, AUTH, RENAMED

FIELDS = ("memory", "rule", "line", "subject", "commit")


def assert_current(repo, assistant):
    """Returns the subjects of the findings."""
    found = assistant.call("check_memories")["findings"]
    expected = repo.json("check", "--all")["findings"]
    assert sorted([str(f[k]) for k in FIELDS] for f in found) == sorted(
        [str(f[k]) for k in FIELDS] for f in expected
    )
    found_by_words = assistant.call("search_memories", query="upload brief")["memories"]
    listed = repo.json("memory", "search", "upload brief", "--as-of", "2026-03-10")["memories"]
    assert [(m["id"], m["version"]) for m in found_by_words] == [
        (m["id"], m["version"]) for m in listed
    ]
    given = assistant.call("get_context", path="src/auth.py")["memories"]
    wrong = {f["memory"] for f in expected if f["level"] == "contradiction"}
    assert {m["id"] for m in given if m["corrections"]} == wrong
    return [finding["subject"] for finding in found]


def test_edits_commits_and_branch_switches_are_seen_at_once(repo, assistant):
    repo.commit({"src/auth.py": AUTH, "AGENTS.md": AGENTS, ".gitignore": "CLAUDE.local.md\n"})
    assert assert_current(repo, assistant) == []
    repo.git("switch", "-qc", "rename")
    repo.write(RENAMED)
    assert assert_current(repo, assistant) == ["refresh_token"]
    repo.commit()
    assert assert_current(repo, assistant) == ["refresh_token"]
    repo.write({"AGENTS.md": AGENTS.replace("refresh_token", "renew_session")})
    assert assert_current(repo, assistant) == []
    repo.write({"CLAUDE.local.md": "Upload after `refresh_token()`.\n"})
    assert assert_current(repo, assistant) == ["refresh_token"]
    repo.write({"memvet.toml": 'disable = ["missing-symbol"]\n'})
    assert assert_current(repo, assistant) == []
    repo.write({"memvet.toml": None, "CLAUDE.local.md": None})
    repo.git("checkout", "-q", "--", ".")
    assert assert_current(repo, assistant) == ["refresh_token"]
    repo.git("switch", "-q", "main")
    assert assert_current(repo, assistant) == []


def test_content_that_a_fetch_brings_is_seen(repo, assistant):
    repo.commit({"src/auth.py": AUTH, "AGENTS.md": AGENTS})
    blob = repo.git("rev-parse", "HEAD:src/auth.py")
    repo.commit(RENAMED)
    (repo.path / ".git/objects" / blob[:2] / blob[2:]).unlink()
    assert assistant.call("check_memories")["contradictions"] == 0
    (repo.path / ".git/old").write_text(AUTH)
    repo.git("hash-object", "-w", ".git/old")
    assert assistant.call("check_memories")["contradictions"] == 1
