import ast
import re
from pathlib import Path

from memvet.tasks.schema import REVISION

TESTS = Path(__file__).parent
PAGE = (TESTS.parent / "docs/guarantees.md").read_text()


def exists(test_id):
    file, *names = test_id.split("::")
    if not (TESTS / file).is_file():
        return False
    node = ast.parse((TESTS / file).read_text())
    for name in names:
        node = next((each for each in node.body if getattr(each, "name", "") == name), None)
        if node is None:
            return False
    return True


def test_every_test_that_the_page_names_exists():
    named = re.findall(r"`([^`\s]*::[^`\s]*)`", PAGE)
    assert len(named) == PAGE.count(".py::") > 0
    assert [test_id for test_id in named if not exists(test_id)] == []
    assert not exists("test_guarantees.py::test_absent")


def test_the_page_names_the_present_schema():
    assert f"revision `{REVISION}`" in PAGE
