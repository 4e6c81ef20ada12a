from pathlib import Path

from memvet.checks.rules import RULES, describe

ROOT = Path(__file__).parents[2]


def modules(folder, prefix=""):
    files = (ROOT / folder).glob(f"{prefix}[a-z]*.py")
    return {file.stem.removeprefix(prefix).replace("_", "-") for file in files}


def test_every_rule_has_a_file_a_registry_line_and_a_test_file():
    assert modules("checks/rules") == set(RULES) == modules("tests/checks/rules", "test_")


def test_the_manual_has_what_the_command_prints(repo):
    manual = (ROOT / "docs/rules.md").read_text()
    for rule in RULES:
        assert f"## {rule}\n\n{describe(rule)}\n" in manual, "run: python docs/rules.py"
    assert describe("dead-path") in repo.memvet("rule", "dead-path").stdout


def test_an_unknown_rule_is_a_usage_error(repo):
    done = repo.memvet("rule", "dead-parrot")
    assert done.returncode == 2 and "dead-path" in done.stderr
