from support.checking import after_change, summary

BEFORE = {"src/legacy_export.py": "X = 1\n", "src/pigeon.py": "Y = 2\n"}
DELETED = dict.fromkeys(BEFORE)


def test_a_span_is_proven_and_prose_is_suspected(repo):
    found = after_change(repo, "Run `legacy_export`. Mail goes by Pigeon.", BEFORE, DELETED)
    assert found == [("removed-module", "legacy_export", None)]
    assert summary(repo, "suspect") == [("removed-module", "Pigeon", None)]


def test_a_span_that_names_a_renamed_module(repo):
    after = {"src/legacy_export.py": None, "src/archive.py": "X = 1\n"}
    found = after_change(repo, "Run `legacy_export`.", BEFORE, after)
    assert found == [("removed-module", "legacy_export", None)]


def test_a_module_that_was_moved_is_still_a_topic(repo):
    after = {"src/pigeon.py": None, "src/post.py": "Y = 2\n"}
    assert after_change(repo, "Mail goes by Pigeon.", BEFORE, after, None) == []


def test_a_module_that_became_a_package_holds(repo):
    after = {"src/pigeon.py": None, "src/pigeon/__init__.py": "Y = 2\n"}
    assert after_change(repo, "Mail goes by Pigeon.", BEFORE, after, None) == []


def test_a_word_that_is_not_used_as_a_name(repo):
    memory = "Feed the pigeon. This is a note to Pigeon Post."
    assert after_change(repo, memory, BEFORE, DELETED, None) == []


def test_a_module_in_any_language(repo):
    before = {"src/tide_table.cpp": "int height() { return 1; }\n"}
    found = after_change(repo, "See `tide_table`.", before, dict.fromkeys(before))
    assert found == [("removed-module", "tide_table", None)]
