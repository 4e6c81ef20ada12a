from support.checking import after_change, summary

ADDED = {"src/export.py": "def export_csv(rows):\n    return rows\n"}


def test_a_name_that_has_arrived(repo):
    found = after_change(repo, "`export_csv` does not exist yet.", {}, ADDED)
    assert found == [("overtaken-absence", "export_csv", None)]


def test_a_plan_that_came_true_is_a_suspect(repo):
    assert after_change(repo, "We will add `src/export.py`.", {}, ADDED) == []
    assert summary(repo, "suspect") == [("overtaken-absence", "src/export.py", None)]


def test_a_denial_written_while_the_file_existed_means_something_else(repo):
    assert after_change(repo, "There is no `src/export.py`.", ADDED, {"a.txt": ""}, None) == []


def test_a_condition_does_not_say_that_it_is_absent(repo):
    memory = "If `.notes/rules.md` does not exist, go on without it."
    assert after_change(repo, memory, {"a.py": ""}, {".notes/rules.md": "Be brief."}, None) == []
