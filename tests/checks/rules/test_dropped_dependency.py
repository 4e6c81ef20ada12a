import pytest

from support.checking import after_change, findings

RULE = "dropped-dependency"
BEFORE = {"requirements.txt": "requests\nblack\nruff\nfast_queue\n"}
AFTER = {"requirements.txt": "ruff\n"}


@pytest.mark.parametrize(
    ("memory", "subject"),
    [
        ("We call it with `requests`.", "requests"),
        ("Pinned: `requests>=2`.", "requests"),
        ("- Jobs: FastQueue", "FastQueue"),
        ("The client is built on Requests.", "Requests"),
        ("Style: black + ruff", "black"),
        ("# Tech stack\n\n- Black for layout", "Black"),
        ("```sh\nuv run black .\n```", "black"),
        ("```python\nfrom fast_queue import job\n```", "fast_queue"),
        ("整形は`black`を使う。", "black"),
    ],
)
def test_a_dropped_name_is_found_however_it_is_written(repo, memory, subject):
    assert after_change(repo, memory, BEFORE, AFTER) == [(RULE, subject, None)]


@pytest.mark.parametrize(
    "memory",
    [
        "Requests are limited, and a black box handles all requests.",
        "Open Pull Requests against main.",
        "Do not use `requests`.",
        "We replaced `black` with `ruff`.",
    ],
)
def test_english_bans_and_history_are_left_alone(repo, memory):
    assert after_change(repo, memory, BEFORE, AFTER, None) == []


@pytest.mark.parametrize(
    "remains",
    [
        {"tools/requirements.txt": "Black\n"},
        {".pre-commit-config.yaml": "repos:\n- hooks: [{id: black}]\n"},
        {".github/workflows/lint.yml": "run: pipx run black\n"},
        {"black.toml": ""},
        {"requirements.txt": "\0"},
    ],
)
def test_a_tool_that_lives_on_is_left_alone(repo, remains):
    assert after_change(repo, "We format with `black`.", BEFORE, AFTER | remains, None) == []


def test_comments_samples_and_test_data_keep_nothing_alive(repo):
    remains = {
        "app.py": "x = 1  # black\n",
        "examples/a/requirements.txt": "black\n",
        "tests/test_colours.py": "colour = 'black'\n",
    }
    assert after_change(repo, "Use `black`.", BEFORE, AFTER | remains) == [(RULE, "black", None)]


def test_a_swap_suggests_the_newcomer_without_fixing(repo):
    repo.commit({"CLAUDE.md": "Dates use `moment`.", "Gemfile": 'gem "moment"\n'})
    commit = repo.commit({"Gemfile": 'gem "instant"\n'})
    [found] = findings(repo)
    assert (found.replacement, found.fixable, found.commit) == ("instant", False, commit)
    assert found.evidence.text == 'gem "moment"'


def test_a_workspace_package_that_moved_under_a_new_name_is_fixable(repo):
    manifest = '{\n"name": "%s",\n"description": "Runs the background jobs of the shed"\n}'
    repo.commit({"CLAUDE.md": "Use `@in/jobs`.", "in/a/package.json": manifest % "@in/jobs"})
    repo.commit({"in/a/package.json": None, "out/a/package.json": manifest % "@out/jobs"})
    assert [(f.replacement, f.fixable) for f in findings(repo)] == [("@out/jobs", True)]


def test_a_phrase_is_not_the_end_of_a_scoped_name(repo):
    before = {"package.json": '{"dependencies": {"@vendor/typescript-sdk": "1"}}'}
    memory = "Ours is an isomorphic TypeScript SDK."
    assert after_change(repo, memory, before, {"package.json": "{}"}, None) == []


def test_a_line_written_after_the_drop_means_something_else(repo):
    repo.commit({"CLAUDE.md": "# Notes\n", **BEFORE})
    repo.commit(AFTER)
    repo.commit({"CLAUDE.md": "# Notes\n\nCustomers call us with Requests.\n"})
    assert findings(repo) == []


def test_the_drop_is_found_among_changes_that_only_add(repo):
    repo.commit({"requirements.txt": "ruff\n"})
    repo.commit({"CLAUDE.md": "Use `black`.", "requirements.txt": "ruff\nblack\n"})
    repo.commit({"requirements.txt": "ruff\nblack\nsix\n"})
    commit = repo.commit({"requirements.txt": "ruff\n# black\nsix\n"})
    repo.commit({"requirements.txt": "ruff\n# black\nsix\nrich\n"})
    assert [(f.level, f.commit) for f in findings(repo)] == [("contradiction", commit)]


def test_a_module_that_became_indirect_is_still_there(repo):
    mod = "module a.test/shed\ngo 1.24\nrequire b.test/fast-queue v1.0.0%s\n"
    before, after = ({"go.mod": mod % remark} for remark in ("", " // indirect"))
    assert after_change(repo, "Jobs use `fast-queue`.", before, after, None) == []


def test_a_word_of_prose_for_what_another_package_brings_is_a_suspect(repo):
    after = AFTER | {"uv.lock": '[[package]]\nname = "black"\nversion = "24.1"\n'}
    found = after_change(repo, "The kit is built on Black.", BEFORE, after, "suspect")
    assert found == [(RULE, "Black", None)]


@pytest.mark.parametrize(
    ("memory", "name"), [("See `tea.go`.", "tea-go"), ("Hit `ALT-X`.", "altx")]
)
def test_a_file_or_a_key_that_is_spelled_like_a_package(repo, memory, name):
    before = {"requirements.txt": f"ruff\n{name}\n"}
    assert after_change(repo, memory, before, AFTER, None) == []


def test_what_a_new_bundle_may_bring_is_a_suspect(repo):
    after = {"requirements.txt": "ruff\nhouse-tools\n"}
    found = after_change(repo, "We call it with `requests`.", BEFORE, after, "suspect")
    assert found == [(RULE, "requests", None)]


def test_a_name_from_code_is_not_the_end_of_a_scoped_package(repo):
    before = {"package.json": '{"dependencies": {"@shop/web-fetch": "1"}}'}
    assert after_change(repo, "Read it with `WebFetch`.", before, {"package.json": "{}"}) == []


def test_a_warning_against_it_is_a_suspect(repo):
    found = after_change(repo, "A retry by `requests` doesn't happen.", BEFORE, AFTER, "suspect")
    assert found == [(RULE, "requests", None)]
