from support.checking import after_change, findings

RULE = "replaced-package-manager"


def test_a_rival_s_lock_file_took_its_place(repo):
    after = {"poetry.lock": None, "uv.lock": "version = 1\n"}
    found = after_change(repo, "Run `poetry run pytest`.", {"poetry.lock": ""}, after)
    assert found == [(RULE, "poetry", "uv")]


def test_npm_still_does_most_things(repo):
    memory = (
        "- `npm ci`\n- `npm install`\n- `npm test`\n- `npm install -g pnpm`\n- `npm install shed`"
    )
    after = {"package-lock.json": None, "pnpm-lock.yaml": "a: b\n"}
    after_change(repo, memory, {"package-lock.json": "{}"}, after)
    assert [(f.line, f.level) for f in findings(repo)] == [(1, "contradiction"), (2, "suspect")]


def test_a_manager_that_another_folder_keeps_is_left_alone(repo):
    before = {"yarn.lock": "", "site/yarn.lock": ""}
    after = {"yarn.lock": None, "bun.lock": "{}"}
    assert after_change(repo, "`yarn install`", before, after, None) == []


def test_a_lock_file_that_is_merely_deleted_proves_nothing(repo):
    assert after_change(repo, "`yarn install`", {"yarn.lock": ""}, {"yarn.lock": None}, None) == []


def test_a_manager_that_is_only_supposed_is_a_suspect(repo):
    after = {"poetry.lock": None, "uv.lock": "version = 1\n"}
    memory = "If you have Poetry, `poetry install` may work."
    found = after_change(repo, memory, {"poetry.lock": "[metadata]\n"}, after, "suspect")
    assert found == [("replaced-package-manager", "poetry", "uv")]
