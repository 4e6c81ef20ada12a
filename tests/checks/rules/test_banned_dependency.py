import pytest

from support.checking import after_change, findings

RULE = "banned-dependency"
WITHOUT = {"package.json": "{}"}
WITH = {"package.json": '{"dependencies": {\n"lodash": "4"}}'}


@pytest.mark.parametrize(
    "memory",
    [
        "Do not add `lodash`.",
        "**Never** use moment, lodash or jquery; they are too large.",
        "Don't use `lodash`, use the built-in methods.",
        "- No `lodash`",
        "Forbidden libraries:\n\n- `lodash`",
    ],
)
def test_a_ban_is_broken_by_the_commit_that_adds_the_package(repo, memory):
    repo.commit({"CLAUDE.md": memory, **WITHOUT})
    commit = repo.commit(WITH)
    [found] = findings(repo, "contradiction")
    assert (found.rule, found.subject, found.commit) == (RULE, "lodash", commit)
    assert found.evidence.line == 2


@pytest.mark.parametrize(
    "memory",
    [
        "Do not use `lodash` in the browser.",
        "Never import `lodash` directly.",
        "In the browser, do not use `lodash`.",
        "Do not add `lodash` (unless the team agrees).",
        "Do not mock `lodash`.",
        "Do not use loops, use `lodash`.",
    ],
)
def test_a_limited_ban_is_left_alone(repo, memory):
    assert after_change(repo, memory, WITHOUT, WITH, None) == []


def test_a_preference_is_a_suspect(repo):
    found = after_change(repo, "Use `remeda`, not `lodash`.", WITHOUT, WITH, "suspect")
    assert found == [(RULE, "lodash", None)]


def test_a_ban_on_what_was_already_there_is_a_wish(repo):
    assert after_change(repo, "Do not use `lodash`.", WITH, {}, None) == []


def test_a_folder_s_ban_does_not_reach_the_root(repo):
    assert after_change(repo, "", {"web/CLAUDE.md": "No `lodash`.", **WITHOUT}, WITH, None) == []


def test_the_commit_is_named_among_others_that_only_add(repo):
    repo.commit({"CLAUDE.md": "No `six`.", "requirements.txt": "a\n"})
    repo.commit({"requirements.txt": "a\nb\n"})
    commit = repo.commit({"requirements.txt": "a\nb\nsix\n"})
    repo.commit({"requirements.txt": "a\nb\nsix\nc\n"})
    assert [found.commit for found in findings(repo)] == [commit]


@pytest.mark.parametrize(
    ("memory", "package", "levels"),
    [
        ("Logic only (no UI).", "org.toolkit:ui", []),
        ("- No globals", "globals", ["suspect"]),
        ("Avoid globals.", "globals", ["suspect"]),
        ("Avoid `globals`.", "globals", ["contradiction"]),
    ],
)
def test_a_plain_word_may_not_be_the_package(repo, memory, package, levels):
    repo.commit({"CLAUDE.md": memory, "package.json": "{}"})
    repo.commit({"package.json": f'{{"dependencies": {{"{package}": "1"}}}}'})
    assert [finding.level for finding in findings(repo)] == levels
