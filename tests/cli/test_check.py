import os
import subprocess
import sys

import pytest

from support.gates import CODE, NOTES, branch, check, moved, start
from support.repos import Repo

HEAVY = {
    *"alembic apscheduler asyncio dataclasses dramatiq git jinja2 logging mcp packaging".split(),
    *"pydantic pyromark rapidfuzz rich sqlalchemy starlette structlog tomlkit tomllib".split(),
    *"tree_sitter yaml".split(),
}
STORED = "---\ntitle: Entry\nseverity: high\n---\nIt starts in `src/main.py`.\n"


def test_outside_a_repository(tmp_path):
    checked = check(Repo(tmp_path))
    assert (checked.code, checked.out) == (2, "") and "not in a git repository" in checked.err


def test_before_the_first_commit(repo):
    checked = check(repo)
    assert checked.code == 2 and "no commits" in checked.err


def test_with_no_memories_it_passes_and_says_so(repo):
    repo.commit(CODE)
    checked = check(repo)
    assert checked.code == 0 and "found no memories" in checked.err


@pytest.mark.parametrize(
    ("settings", "cause"),
    [("severity = ", "not valid TOML"), ("fail-in = 1", "fail-in"), ('severity = "x"', "critical")],
)
def test_bad_settings_are_named(repo, settings, cause):
    start(repo, {"memvet.toml": settings})
    checked = check(repo)
    assert checked.code == 2 and "memvet.toml" in checked.err and cause in checked.err


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("AGENTS.md", b"\x89PNG\0\0\0", "binary"),
        ("AGENTS.md", b"word " * 1_000_000, "limit"),
        ("AGENTS.md", "# A\n<!-- memvet: severity=critcal -->\nBe brief.\n", "critcal"),
        (".memvet/memories/a.md", "---\ntitle: A\nText.\n", "front matter"),
        (".doctrine/memory/items/mem_1/memory.toml", "title = \n", "TOML"),
    ],
    ids=["binary", "huge", "comment", "front matter", "toml"],
)
def test_a_broken_memory_is_named_stops_nothing_else_and_is_not_green(repo, file, content, cause):
    start(repo, {file: content})
    checked = check(repo, format="full")
    assert checked.code == 2 and file in checked.err and cause in checked.out
    repo.commit({"src/auth.py": None})
    assert (check(repo).code, check(repo).subjects) == (1, ["src/auth.py"])


def test_paths_choose_memories_from_where_the_user_stands(repo):
    start(repo, {"src/AGENTS.md": "Run `main.py`.\n"})
    os.symlink("CLAUDE.md", repo.path / "GEMINI.md")
    repo.commit({"src/main.py": None, "src/auth.py": None})
    inside = Repo(repo.path / "src")
    assert check(inside, ".").subjects == check(repo, "src/").subjects == ["main.py"]
    assert check(inside, "../GEMINI.md").subjects == ["src/auth.py"]
    assert check(inside).subjects == check(repo, ".").subjects == ["src/auth.py", "main.py"]


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["nowhere.md"], "does not exist"),
        ([".."], "outside the repository"),
        (["src"], "no memory in src"),
        (["--write-baseline", "src"], "every finding"),
    ],
)
def test_wrong_usage_exits_2(repo, args, cause):
    start(repo)
    checked = check(repo, *args)
    assert checked.code == 2 and cause in checked.err


@pytest.mark.parametrize("args", [[], ["--base", "HEAD~1"], ["--fail-on", "overdue"]])
def test_a_warm_check_loads_no_heavy_library(repo, args):
    notes = f"{NOTES}\nCall `invoice()`. <!-- memvet: ignore missing-symbol: an example -->\n"
    settings = 'exclude = ["vendor/**"]\n'
    start(repo, {"CLAUDE.md": notes, "memvet.toml": settings, ".memvet/memories/a.md": STORED})
    repo.commit({"src/auth.py": None})
    assert repo.memvet("check", *args).returncode == 1
    program = (
        "import sys; before = set(sys.modules); from memvet.cli.main import main;"
        f"main(['check', *{args}]); print(*sys.modules.keys() - before, file=sys.stderr)"
    )
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=repo.path, capture_output=True, text=True, check=True
    )
    assert "src/auth.py" in done.stdout
    assert HEAVY & set(done.stderr.split()) == set()


def test_a_repositorys_own_git_settings_run_nothing(repo, tmp_path):
    start(repo, {"CLAUDE.md": f"{NOTES}\nCall `invoice()`.\n"})
    branch(repo, moved("src/auth.py", "src/login.py") | {"src/billing.py": "x = 1\n"})
    # git calls `gpg.program` only for a commit that has a signature.
    signature = "\ngpgsig -----BEGIN PGP SIGNATURE-----\n \n -----END PGP SIGNATURE-----\n\n"
    signed = repo.git("cat-file", "commit", "HEAD").replace("\n\n", signature, 1)
    (tmp_path / "signed").write_text(signed + "\n")
    signed_id = repo.git("hash-object", "-t", "commit", "-w", str(tmp_path / "signed"))
    repo.git("update-ref", "HEAD", signed_id)
    ran, program = tmp_path / "ran", tmp_path / "program"
    program.write_text(f"#!/bin/sh\necho ran >> {ran}\n")
    program.chmod(0o755)
    (repo.path / ".git/hooks").mkdir(exist_ok=True)
    for hook in ("post-index-change", "reference-transaction", "pre-auto-gc", "post-checkout"):
        (repo.path / ".git/hooks" / hook).symlink_to(program)
    for key in (
        *("core.fsmonitor", "core.pager", "diff.external", "diff.x.textconv", "diff.x.command"),
        *("filter.x.clean", "filter.x.smudge", "filter.y.process", "gpg.program"),
    ):
        repo.git("config", key, str(program))
    repo.git("config", "log.showSignature", "true")
    attributes = "*.py diff=x filter=x\n*.md diff=x filter=y\n"
    repo.write({".gitattributes": attributes, "src/main.py": "print('jello')\n"})

    for args in (["--base", "main", "--fail-on", "overdue"], ["--diff"], ["--fix"]):
        assert check(repo, *args, format="full").code == 1
    assert not ran.exists()
    repo.git("log", "-1")
    assert ran.exists()
