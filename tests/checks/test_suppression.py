import pytest
from hypothesis import given
from hypothesis import strategies as st

from memvet.checks.suppression import read_ignores
from memvet.memories.model import Passage
from support.gates import check, clone, start

IGNORE = "<!-- memvet: ignore dead-path: kept for older branches -->"
STALE = "See `src/auth.py`."


def checked_after_deletion(repo, notes):
    start(repo, {"CLAUDE.md": notes})
    repo.commit({"src/auth.py": None})
    return check(repo)


@pytest.mark.parametrize(
    ("notes", "lines_left"),
    [
        (f"{STALE} {IGNORE}\n{STALE}\n", [2]),
        (f"{IGNORE}\n{STALE}\n{STALE}\n\n{STALE}\n", [5]),
        (f"# 認証\r\n\r\n{IGNORE}\r\n\r\n{STALE}\r\n\r\n{STALE}\r\n", [7]),
        (f"{IGNORE}\n- {STALE}\n  {STALE}\n- {STALE}\n", [4]),
        (f"- {STALE}\n  {IGNORE}\n- {STALE}\n- {STALE}\n", [1, 4]),
        (f"{IGNORE}\n| a |\n|---|\n| {STALE} |\n\n{STALE}\n", [6]),
        (f"{IGNORE}\n```sh\ncd src\ncd ..\n\npython src/auth.py\n```\n{STALE}\n", [8]),
        (f"{IGNORE}\n<!-- another comment -->\n{STALE}\n", []),
    ],
)
def test_a_comment_covers_its_line_or_the_next_block(repo, notes, lines_left):
    report = checked_after_deletion(repo, notes).json
    assert [finding["line"] for finding in report["findings"]] == lines_left
    assert report["notices"] == []


@pytest.mark.parametrize(
    "written",
    [
        "memvet: ignore dead-path: not ours",
        "\xa0memvet:\xa0ignore\xa0dead-path:\xa0not\xa0ours",
        "memvet:ignore dead-path not ours",
        "Memvet: IGNORE Dead-Path -- not ours",
        'memvet: ignore=dead-path reason="not ours"',
        "memvet: ignore[dead-path] not ours",
        "memvet ignore dead-path — not\n  ours",
    ],
)
def test_other_spellings_mean_the_same(written):
    [ignore] = read_ignores(Passage("a.md", 1, f"<!-- {written} -->\ntext"))
    assert (ignore.rules, ignore.reason, ignore.fault) == (("dead-path",), "not ours", None)


@pytest.mark.parametrize(
    ("comment", "cause"),
    [
        ("ignore", "names no rule"),
        ("ignore dead-path", "no reason"),
        ('ignore dead-path reason=""', "no reason"),
        ("ignore all: too noisy", "`all` is not a rule"),
    ],
)
def test_a_comment_needs_a_rule_and_a_reason(repo, comment, cause):
    checked = checked_after_deletion(repo, f"{STALE} <!-- memvet: {comment} -->\n")
    assert checked.code == 1
    assert cause in checked.notices("invalid-ignore")[0]


def test_a_comment_for_another_rule_silences_nothing_and_is_reported_unused(repo):
    checked = checked_after_deletion(repo, f"{STALE} <!-- memvet: ignore dead-glob: old -->\n")
    assert checked.code == 1 and len(checked.notices("unused-ignore")) == 1


def test_a_comment_quoted_in_code_is_an_example(repo):
    checked = checked_after_deletion(repo, f"```\n{IGNORE}\n```\n{STALE} Write `{IGNORE}`.\n")
    assert (checked.code, checked.json["notices"]) == (1, [])


def test_a_shallow_clone_calls_no_comment_unused(repo, tmp_path):
    checked_after_deletion(repo, f"{STALE} {IGNORE}\n")
    assert check(clone(repo, tmp_path / "shallow", "--depth=1")).json["notices"] == []


PIECES = [IGNORE, "<!-- memvet: ignore", "-->", "\n", "\n\n", "- ", "`", "```", "é字", "> ", "|"]


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_text_gives_comments_within_its_lines(text):
    for ignore in read_ignores(Passage("a.md", 10, text)):
        assert 10 <= ignore.line <= ignore.first <= ignore.last <= 10 + text.count("\n")
