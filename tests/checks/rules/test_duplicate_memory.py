from support.checking import findings

ADVICE = (
    "Run the migrations against a copy of the live database first, and keep the output of the"
    " dry run with the pull request so that a reviewer can compare the two schemas line by line."
)


def test_the_later_copy_in_one_file_is_a_suspect(repo):
    repo.commit({"CLAUDE.md": f"# Database\n\n{ADVICE}\n\n# Releases\n\n{ADVICE} Always.\n"})
    assert [(f.rule, f.level, f.line) for f in findings(repo)] == [
        ("duplicate-memory", "suspect", 5)
    ]


def test_files_for_different_assistants_may_repeat_each_other(repo):
    repo.commit({"CLAUDE.md": ADVICE, "AGENTS.md": ADVICE})
    assert findings(repo) == []
