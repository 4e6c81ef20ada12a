from support.checking import summary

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
