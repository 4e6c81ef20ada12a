import pytest

from support.checking import after_change, summary

LIVE = {"scripts/ship.sh": "#!/bin/sh\nupload\n"}
MARKED = {"scripts/ship.sh": "#!/bin/sh\n# DEPRECATED: use make release\nupload || exit 1\n"}


@pytest.mark.parametrize(
    ("command", "subject"),
    [("./scripts/ship.sh now", "./scripts/ship.sh"), ("sh scripts/ship.sh", "scripts/ship.sh")],
)
def test_a_script_that_was_marked_since(repo, command, subject):
    found = after_change(repo, f"Release with `{command}`.", LIVE, MARKED, "suspect")
    assert found == [("deprecated-script", subject, None)]


def test_a_command_written_after_the_mark(repo):
    repo.commit(MARKED)
    repo.commit({"CLAUDE.md": "Release with `./scripts/ship.sh`."})
    assert summary(repo, None) == []


def test_the_word_in_a_remark_on_something_else(repo):
    after = {"scripts/ship.sh": "#!/bin/sh\n# Skips deprecated parts.\nupload\n"}
    assert after_change(repo, "Release with `./scripts/ship.sh`.", LIVE, after, None) == []


def test_a_script_that_only_refuses_is_a_contradiction(repo):
    stub = {"scripts/ship.sh": '#!/bin/sh\n# DEPRECATED\necho "Use make release." >&2\n\nexit 1\n'}
    found = after_change(repo, "Release with `./scripts/ship.sh`.", LIVE, stub)
    assert found == [("deprecated-script", "./scripts/ship.sh", None)]
