from support.checking import after_change

LOG = {"src/log.py": "class AuditLog:\n    pass\n"}
MEMORY = "The audit log is not yet available."


def test_code_that_arrived_later(repo):
    assert after_change(repo, MEMORY, {}, LOG, "suspect") == [("overtaken-plan", "not yet", None)]


def test_code_that_was_there_already(repo):
    assert after_change(repo, MEMORY, LOG, {"a.txt": ""}, None) == []
