import json

import pytest

from support.checking import after_change, findings, summary

RULE = "missing-script"


def package(name="shed", dependencies=(), **scripts):
    dependencies = dict.fromkeys(dependencies, "1")
    return json.dumps({"name": name, "scripts": scripts, "dependencies": dependencies}, indent=2)


@pytest.mark.parametrize(
    ("command", "path", "text"),
    [
        ("npm run NAME -- --fast", "package.json", '{"scripts": {"NAME": "node x"}}'),
        ("CI=1 pnpm NAME", "package.json", '{"scripts": {"NAME": "node x"}}'),
        ("yarn workspace a NAME", "a/package.json", '{"name": "a", "scripts": {"NAME": "x"}}'),
        ("cd a && bun run NAME", "a/package.json", '{"scripts": {"NAME": "node x"}}'),
        ("composer NAME", "composer.json", '{"scripts": {"NAME": "phpunit"}}'),
        ("make -j4 all NAME V=1", "Makefile", "all:\nNAME:\n\tcc x\n"),
        ("make -C a -f ci.mk NAME", "a/ci.mk", "NAME:\n\tcc x\n"),
        ("just NAME fast", "justfile", "NAME speed:\n  cc x\n"),
        ("task NAME", "Taskfile.yml", "tasks:\n  NAME:\n    cmds: [cc x]\n"),
        ("uv run poe NAME", "pyproject.toml", '[tool.poe.tasks]\nNAME = "cc x"\n'),
        ("uv run --group a NAME", "pyproject.toml", '[project.scripts]\nNAME = "a:main"\n'),
        ("NAME --help", "pyproject.toml", '[tool.poetry.scripts]\nNAME = "a:main"\n'),
        ("cargo run --bin NAME", "Cargo.toml", '[[bin]]\nname = "NAME"\npath = "a.rs"\n'),
    ],
)
def test_a_new_name_over_the_same_recipe_is_a_fix(repo, command, path, text):
    memory = f"Run `{command.replace('NAME', 'polish')}`.\n"
    repo.commit({"CLAUDE.md": memory, path: text.replace("NAME", "polish")})
    commit = repo.commit({path: text.replace("NAME", "buff")})
    [found] = findings(repo)
    assert (found.rule, found.subject, found.replacement) == (RULE, "polish", "buff")
    assert (found.level, found.fixable, found.commit) == ("contradiction", True, commit)
    assert "polish" in found.evidence.text


def test_another_recipe_is_no_rename(repo):
    before, after = {"package.json": package(lint="a")}, {"package.json": package(check="b")}
    assert after_change(repo, "`npm run lint`", before, after) == [(RULE, "lint", None)]


@pytest.mark.parametrize(
    "after",
    [
        {"Makefile": "include mk/*.mk\n", "mk/a.mk": "test-unit:\n"},
        {"Makefile": "test-%:\n\ttrue\n"},
        {"Makefile": "KINDS := unit\n$(addprefix test-,$(KINDS)):\n"},
        {"Makefile": "include build/fetched.mk\n"},
        {"Makefile": "run:\n\t$(MAKE) -f mk/a.mk\n", "mk/a.mk": "test-unit:\n"},
        {"Makefile": "run:\n$(if $(MAKECMDGOALS),$(MAKECMDGOALS): %: run)\n"},
        {"Makefile": "<<<<<<< HEAD\n"},
        {"Makefile": None, "GNUmakefile": "test-unit:\n"},
    ],
)
def test_a_target_that_make_may_still_find_is_left_alone(repo, after):
    assert after_change(repo, "`make test-unit`", {"Makefile": "test-unit:\n"}, after, None) == []


def test_a_target_that_is_left_in_a_fragment_is_a_suspect(repo):
    after = {"Makefile": "all:\n", "mk/db.mk": "seed:\n"}
    found = after_change(repo, "`make seed`", {"Makefile": "seed:\n"}, after, "suspect")
    assert found == [(RULE, "seed", None)]


def test_a_missing_settings_file_hides_nothing(repo):
    before, after = {"Makefile": "include .env\nseed:\n"}, {"Makefile": "include .env\n"}
    assert after_change(repo, "`make seed`", before, after) == [(RULE, "seed", None)]


def test_a_task_leaves_an_included_file(repo):
    before = {
        "Taskfile.yml": "includes:\n  web: ./site\n",
        "site/Taskfile.yml": "tasks: {serve: a, lint: b}\n",
    }
    after = {"site/Taskfile.yml": "tasks: {start: a, lint: b}\n"}
    found = after_change(repo, "`task web:lint web:serve`", before, after)
    assert found == [(RULE, "web:serve", "web:start")]


def test_a_justfile_that_imports_itself_ends(repo):
    before = {"justfile": "import 'justfile'\nmod web\n", "web.just": "serve:\n  a\n"}
    found = after_change(repo, "`just web::serve`", before, {"web.just": "other:\n  b\n"})
    assert found == [(RULE, "web::serve", None)]


def test_a_binary_stands_in_for_a_script_only_where_the_runner_allows(repo):
    before = {"package.json": package(dependencies=["knip"], knip="knip", tsc="tsc -b")}
    after = {"package.json": package(dependencies=["knip"])}
    memory = "- `pnpm knip`\n- `pnpm tsc`\n- `npm run knip`\n- `npm run tsc --if-present`\n"
    after_change(repo, memory, before, after)
    assert [(f.line, f.subject) for f in findings(repo)] == [(3, "knip")]


def test_a_selector_decides_which_package_counts(repo):
    before = {"a/package.json": package("a", tiles="x"), "b/package.json": package("b", tiles="x")}
    memory = "- `pnpm -F a tiles`\n- `pnpm --filter=b tiles`\n- `pnpm -r run tiles`\n"
    after_change(repo, memory, before, {"a/package.json": package("a")})
    assert [(f.line, f.level) for f in findings(repo)] == [(1, "contradiction")]


@pytest.mark.parametrize(("heading", "level"), [("Running", "contradiction"), ("Web", "suspect")])
def test_a_script_that_is_left_in_another_package(repo, heading, level):
    before = {"package.json": package(dev="x"), "web/package.json": package("site", dev="y")}
    memory = f"# {heading}\n\n`npm run dev`\n"
    found = after_change(repo, memory, before, {"package.json": package()}, level)
    assert found == [(RULE, "dev", None)]


def test_what_never_existed_is_a_suspect_at_most(repo):
    memory = (
        "`npm run typecheck`, `npm run <script>`, `pnpm outdated`, `make docs`\n\n"
        "```\njust run it\n```\n\n```sh\ncd ../elsewhere\nnpm run start\n```\n"
    )
    scripts = package(**{"type-check": "tsc"})
    repo.commit({"CLAUDE.md": memory, "package.json": scripts, "justfile": "a:\n"})
    assert summary(repo) == []
    assert summary(repo, "suspect") == [(RULE, "typecheck", "type-check")]


def test_an_uncommitted_removal_counts_until_it_is_undone(repo):
    repo.commit({"CLAUDE.md": "`make seed`", "Makefile": "include a.mk\n", "a.mk": "seed:\n"})
    assert findings(repo) == []
    repo.write({"a.mk": "other:\n"})
    assert [(f.subject, f.commit) for f in findings(repo)] == [("seed", None)]
    repo.write({"a.mk": "seed:\n"})
    assert findings(repo) == []


def test_another_section_may_say_where_commands_are_run(repo):
    before = {"package.json": package(dev="x"), "web/package.json": package("site", dev="y")}
    memory = "# Setup\n\nWork in `web/`.\n\n# Running\n\n`npm run dev`\n"
    assert after_change(repo, memory, before, {"package.json": package()}) == []


def test_a_program_of_a_package_among_the_tests_is_still_there(repo):
    manifest = '[package]\nname = "%s"\n[[bin]]\nname = "make_cases"\npath = "a.rs"\n'
    repo.commit({"spec/CLAUDE.md": "Run `cargo run --bin make_cases`."})
    for name in ("cases", "more-cases"):
        repo.commit({"spec/Cargo.toml": manifest % name})
    assert summary(repo) == []


def test_an_optional_include_that_a_package_manager_fetches_may_have_any_target(repo):
    after = {"Makefile": "-include build/vendor/house/rules.mk\nserve:\n\trun\n"}
    assert after_change(repo, "Run `make lint`.", {"Makefile": "lint:\n\tcheck\n"}, after) == []


def test_a_folder_of_that_name_further_down_may_be_meant(repo):
    manifest = '{"scripts": {"serve": "vite"}}'
    after = {"ui/package.json": None, "shop/ui/package.json": manifest}
    memory = "Run `yarn --cwd ui serve`."
    assert after_change(repo, memory, {"ui/package.json": manifest}, after) == []
