import pytest

from support.checking import findings, summary

SQL = "select 1;\n"


def rule(paths):
    return {".claude/rules/db.md": f"---\npaths: {paths}\n---\nKeep queries short.\n"}


def test_a_scope_whose_files_moved_is_mended(repo):
    repo.commit({**rule('["db/**/*.sql"]'), "db/a.sql": SQL})
    repo.commit({"db/a.sql": None, "store/a.sql": SQL})
    assert summary(repo) == [("dead-scope", "db/**/*.sql", "store/**/*.sql")]


def test_a_scope_that_never_matched_is_not_evidence(repo):
    repo.commit({**rule('["build/**", "db/**"]'), "db/a.sql": SQL})
    assert summary(repo, None) == []


@pytest.mark.parametrize("glob", ["app/[id]/*.ts", r"app/\[id\]/*.ts", "app/[[]id]/*.ts"])
def test_brackets_name_a_routers_folder(repo, glob):
    repo.commit({**rule(f"'{glob}'"), "app/[id]/page.ts": "show();\n", "app/main.ts": "run();\n"})
    assert summary(repo, None) == []
    repo.commit({"app/[id]/page.ts": None})
    assert summary(repo) == [("dead-scope", glob, None)]


def test_claude_code_looks_for_a_bare_pattern_in_every_folder(repo):
    repo.commit({**rule('"*.sql"'), "a.sql": SQL})
    repo.commit({"a.sql": None, "db/a.sql": SQL})
    assert summary(repo, None) == []


def test_so_may_another_assistant(repo):
    repo.commit({".cursor/rules/db.mdc": "---\nglobs: *.sql\n---\nBe brief.\n", "a.sql": SQL})
    repo.commit({"a.sql": None, "db/a.sql": SQL})
    assert summary(repo, None) == []


def test_a_glob_that_ran_out_beside_a_live_one_is_a_suspect(repo):
    rule = "---\nglobs: app/**/*_test.py, tests/**\n---\nKeep tests quick.\n"
    files = {"app/a_test.py": "a = 1\n", "app/a.py": "", "tests/b.py": ""}
    repo.commit({".cursor/rules/tests.mdc": rule, **files})
    repo.commit({"app/a_test.py": None})
    assert [finding.level for finding in findings(repo)] == ["suspect"]
