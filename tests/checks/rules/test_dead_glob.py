from support.checking import after_change, summary

BEFORE = {"app/views/a.ts": "export const a = 1;\n", "app/main.ts": "run();\n"}
MOVE = {"app/views/a.ts": None, "app/pages/a.ts": "export const a = 1;\n"}


def test_a_glob_follows_its_folder(repo):
    found = after_change(repo, "Views: `app/views/**/*.ts`.", BEFORE, MOVE)
    assert found == [("dead-glob", "app/views/**/*.ts", "app/pages/**/*.ts")]


def test_one_match_is_enough(repo):
    assert after_change(repo, "Code: `app/**/*.ts` and `pages/*.ts`.", BEFORE, MOVE, None) == []


def test_a_glob_without_a_folder_is_only_a_suspect(repo):
    assert after_change(repo, "Update `*.snap`.", {"a.snap": "x"}, {"a.snap": None}) == []
    assert summary(repo, "suspect") == [("dead-glob", "*.snap", None)]


def test_a_pattern_built_to_be_slow_is_passed_over(repo):
    pattern = "app/" + "{a,b}" * 40 + "*a" * 40
    assert after_change(repo, f"`{pattern}`", BEFORE, MOVE) == []


def test_a_glob_in_a_sketch_claims_nothing(repo):
    memory = "```\ntea/\n├── *.py\n├── trays/\n├── spoons/\n└── lids/\n```"
    assert after_change(repo, memory, {"tea/pot.py": "A = 1\n"}, {"tea/pot.py": None}, None) == []


def test_a_glob_in_a_folder_that_is_still_there_is_a_suspect(repo):
    found = after_change(repo, "Run `app/*.sh`.", {"app/a.sh": "a", **BEFORE}, {"app/a.sh": None})
    assert found == []
    assert summary(repo, "suspect") == [("dead-glob", "app/*.sh", None)]


def test_files_that_each_release_uses_up_are_not_missed(repo):
    repo.commit({"CLAUDE.md": "Commit the `news/*.md` file.", "news/config.json": "{}"})
    for note in ("news/one.md", "news/two.md"):
        repo.commit({note: note})
        repo.commit({note: None})
    assert summary(repo, None) == []
