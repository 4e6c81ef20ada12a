import os

from memvet.codebase.cache import Cache
from memvet.codebase.repository import Repository

TEXT = "".join(f"line number {n}\n" for n in range(10))


def test_versions_follow_renames_to_the_creation(repo):
    repo.commit({"a.md": TEXT})
    repo.commit({"a.md": TEXT + "more\n"})
    repo.commit({"a.md": None, "b.md": TEXT + "most\n"})
    repo.write({"b.md": None, "c.md": TEXT + "most\n"})
    with Repository(repo.path) as repository:
        versions = repository.working_tree().history.versions("c.md")
    assert [(v.position, v.path) for v in versions] == list(
        enumerate(["a.md", "a.md", "b.md", "c.md"])
    )


def test_a_merge_carries_the_changes_of_its_branch(repo):
    repo.commit({"a.py": "old_name = 1\n"})
    repo.git("checkout", "-qb", "side")
    side = repo.commit({"a.py": "new_name = 1\n"})
    repo.git("checkout", "-q", "main")
    repo.commit({"b.py": "x = 1\n"})
    repo.git("merge", "-q", "--no-edit", "side")
    with Repository(repo.path) as repository:
        history = repository.at("HEAD").history
        (removal,) = history.removals("old_name", 0)
        assert history.commit(removal.position).id == repo.git("rev-parse", "HEAD")
        assert history.position_of(side) is None
        assert repository.at("side").history.removals("old_name", 0)[0].position == 1


def test_a_long_history_reports_progress(repo):
    commits = "".join(
        f"commit refs/heads/main\ncommitter T <t@example.invalid> {n} +0000\ndata 0\n"
        f"M 100644 inline a.py\ndata 10\nv{n:04} = 1\n\n"
        for n in range(900)
    )
    steps = []
    with Repository(repo.path, lambda *step: steps.append(step)) as repository:
        repository.git.run("fast-import", "--quiet", stdin=commits.encode())
        assert [c.position for c in repository.at("main").history.removals("v0450", 0)] == [451]
    assert {step for step, _, _ in steps} == {"reading history", "reading past code"}


def test_a_planted_cache_runs_nothing(tmp_path):
    class Planted:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    cache = Cache(str(tmp_path / "cache"))
    cache.put("key", Planted())
    assert cache.get("key") is None
    assert not (tmp_path / "ran").exists()
    cache.close()


def test_a_very_large_test_file_is_not_traced_where_a_program_is(repo):
    bulk = "x = 1\n" * 30_000
    files = {"app.py": bulk, "tests/test_big.py": bulk, "tests/test_small.py": ""}
    repo.commit({path: f"old_name = 1\n{text}" for path, text in files.items()})
    repo.commit(files)
    with Repository(repo.path) as repository:
        removals = repository.at("HEAD").history.removals("old_name", 0)
    assert [change.path for change in removals] == ["app.py", "tests/test_small.py"]


def test_a_minified_line_is_not_traced(repo):
    repo.commit({"bundle.js": "var old_name=1;" * 200, "app.js": "var old_name = 1;\n"})
    repo.commit({"bundle.js": None, "app.js": ""})
    with Repository(repo.path) as repository:
        removals = repository.at("HEAD").history.removals("old_name", 0)
    assert [change.path for change in removals] == ["app.js"]
