from support.checking import after_change

LOG = {"src/log.py": "class AuditLog:\n    pass\n"}
MEMORY = "The audit log is not yet available."


def test_code_that_arrived_later(repo):
    assert after_change(repo, MEMORY, {}, LOG, "suspect") == [("overtaken-plan", "not yet", None)]


def test_code_that_was_there_already(repo):
    assert after_change(repo, MEMORY, LOG, {"a.txt": ""}, None) == []


def test_a_longer_name_is_another_thing(repo):
    other = {"src/log.py": "def audit_log_reader_role(): ...\n"}
    assert after_change(repo, MEMORY, {}, other, None) == []


def test_a_condition_is_no_plan(repo):
    assert after_change(repo, "If the audit log is not yet open, wait.", {}, LOG, None) == []
