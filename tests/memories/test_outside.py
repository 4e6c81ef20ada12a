import re
import sqlite3
from contextlib import closing

import pytest

from memvet.checks.audit import audit
from memvet.codebase.errors import Refused
from memvet.memories.decay import standing
from memvet.memories.edits import plan_edit
from support.memories import PERSON, TODAY, catalog_of, load

SCHEMA = """
CREATE TABLE workspaces (id, local_root_path);
CREATE TABLE nodes (id, relative_path);
CREATE TABLE memories (id, workspace_id, node_id, title, content, source, created_by,
    last_edited_by, last_edited_at, created_at, updated_at, status);
INSERT INTO nodes VALUES ('n', '/src');
"""


@pytest.fixture
def home(repo, tmp_path, monkeypatch):
    monkeypatch.delenv("PATHRULE_HOME", raising=False)
    repo.commit({"src/oven.py": "HEAT = 220\n"})
    repo.commit({"src/oven.py": None, "src/stove.py": "HEAT = 220\n"})
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    return tmp_path / "home"


def pathrule_store(home, name, root, text):
    (home / ".pathrule" / name).mkdir(parents=True)
    with closing(sqlite3.connect(home / ".pathrule" / name / "pathrule.db")) as db, db:
        db.executescript(SCHEMA)
        db.execute("INSERT INTO workspaces VALUES ('w', ?)", [str(root)])
        db.execute(
            "INSERT INTO memories VALUES (?, 'w', 'n', 'Heat', ?, 'claude', 'a', 'b', NULL, "
            "'2026-03-01T13:00:00Z', '2026-03-01T13:00:00Z', 'active')",
            [name, text],
        )


def only_finding(catalog):
    (finding,) = audit(catalog.snapshot, catalog.memories, catalog.settings).findings
    return finding.file, finding.line, finding.replacement


def test_the_innermost_pathrule_workspace_is_audited_when_asked_for(repo, home):
    pathrule_store(home, "ours", repo.path, "Heat is set in `src/oven.py`.")
    pathrule_store(home, "outer", repo.path.parent, "Other.")
    pathrule_store(home, "other", repo.path.with_name("rep"), "Other.")
    (home / ".pathrule/broken").mkdir()
    (home / ".pathrule/broken/pathrule.db").write_text("not a database, only some text")
    assert not load(repo).memories
    with catalog_of(repo, outside=True) as catalog:
        (memory,), (problem,) = catalog.collection
        assert (memory.id, memory.scope.paths) == ("pathrule:ours", ("src",))
        assert problem.file == "~/.pathrule/broken/pathrule.db"
        assert only_finding(catalog) == ("~/.pathrule/ours/pathrule.db#ours", 1, "src/stove.py")
        with pytest.raises(Refused, match="another tool"):
            plan_edit(catalog.snapshot, memory, "New.", by=PERSON, today=TODAY)


def test_check_reports_them_on_request_and_fixes_nothing_there(repo, home):
    pathrule_store(home, "ours", repo.path, "Heat is set in `src/oven.py`.")
    before = (home / ".pathrule/ours/pathrule.db").read_bytes()
    assert repo.memvet("check").returncode == 0
    done = repo.memvet("check", "--outside", "--fix")
    assert done.returncode == 1 and "~/.pathrule/ours/pathrule.db#ours:1" in done.stdout
    assert (home / ".pathrule/ours/pathrule.db").read_bytes() == before


@pytest.mark.parametrize(
    "front",
    [
        "type: feedback\nmodified: 2026-03-01T23:30:00-02:00",
        "metadata:\n  type: feedback\n  modified: 2026-03-02T10:00:00.000Z",
    ],
)
def test_auto_memory_is_audited_and_aged(repo, home, front):
    folder = f".claude/projects/{re.sub('[^A-Za-z0-9]', '-', str(repo.path))}/memory"
    (home / folder).mkdir(parents=True)
    (home / folder / "heat.md").write_text(f"---\nname: Heat\n{front}\n---\nSee `src/oven.py`.\n")
    with catalog_of(repo, outside=True) as catalog:
        memory = catalog.find("Heat")
        assert (memory.lifespan, standing(catalog.snapshot, memory, TODAY).age) == ("semantic", 91)
        line = front.count("\n") + 5
        assert only_finding(catalog) == (f"~/{folder}/heat.md", line, "src/stove.py")
