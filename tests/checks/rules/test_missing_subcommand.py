import pytest

from support.checking import after_change, findings, summary
from support.parsers import argparse_program, cobra_program, subcommands

BEFORE = subcommands("fire", "cooldown")
AFTER = subcommands("fire", "vent")
RENAMED = [("missing-subcommand", "cooldown", "vent")]


@pytest.mark.parametrize(
    "memory",
    [
        "End with `kiln cooldown`.",
        "End with `uv run kiln cooldown --slowly`.",
        "End with `python -m kiln.cli cooldown`.",
        "End with `./.venv/bin/kiln cooldown`.",
        "```sh\ncd kiln && python cli.py cooldown  # takes hours\n```",
        "最後に`kiln cooldown`を実行する。",
    ],
)
def test_a_renamed_subcommand_however_the_program_is_started(repo, memory):
    assert after_change(repo, memory, BEFORE, AFTER) == RENAMED


def test_the_finding_names_the_commit_and_the_last_declaration(repo):
    repo.commit({"CLAUDE.md": "End with `kiln cooldown`.", **BEFORE})
    broke = repo.commit(AFTER)
    repo.commit(subcommands("fire", "vent", "load"))
    (finding,) = findings(repo)
    assert finding.commit == broke
    assert finding.evidence.text == 'commands.add_parser("cooldown")'


def test_an_uncommitted_removal_counts(repo):
    repo.commit({"CLAUDE.md": "End with `kiln cooldown`.", **BEFORE})
    assert summary(repo) == []
    repo.write(AFTER)
    assert summary(repo) == RENAMED


@pytest.mark.parametrize(
    "memory",
    [
        "`kiln cooldown` was removed.",
        "There is no `kiln cooldown`.",
        "Run `oven cooldown`.",
        "Run `kiln fire cooldown`, `kiln <command>` or `kiln help`.",
    ],
)
def test_other_uses_of_the_word_are_no_claim(repo, memory):
    assert after_change(repo, memory, BEFORE, AFTER, level=None) == []


@pytest.mark.parametrize(
    "declaration",
    [
        'commands.add_parser("vent", aliases=["cooldown"])',
        "for name in NAMES: commands.add_parser(name)",
        'LEGACY = {"cooldown": cool}',
        'def extend(host): host.commands().add_parser("cooldown")',
    ],
)
def test_a_subcommand_that_may_still_be_taken_is_left_alone(repo, declaration):
    after = argparse_program('commands.add_parser("fire")', declaration)
    assert after_change(repo, "Run `kiln cooldown`.", BEFORE, after, level=None) == []


def test_a_subcommand_that_moved_under_another(repo):
    before = cobra_program("root.AddCommand(fire)", "root.AddCommand(admin)")
    after = cobra_program("admin.AddCommand(fire)", "root.AddCommand(admin)")
    assert after_change(repo, "Run `go run ./cmd/kiln fire`.", before, after) == [
        ("missing-subcommand", "fire", "admin fire")
    ]


def test_a_clap_variant_behind_cargo_run(repo):
    def program(variant):
        return {
            "Cargo.toml": '[package]\nname = "kiln"\n',
            "src/main.rs": f"#[derive(Parser)]\nenum Cli {{\n    Fire,\n    {variant},\n}}\n",
        }

    memory = "Run `cargo run -q -- cool-down`."
    assert after_change(repo, memory, program("CoolDown"), program("Vent")) == [
        ("missing-subcommand", "cool-down", "vent")
    ]


def test_a_commander_subcommand_is_not_a_program_of_its_own(repo):
    def program(name):
        source = f'const git = new Command("git");\ngit.command("{name}");\n// commander'
        return {"package.json": '{"name": "kiln", "bin": "cli.js"}', "src/git.js": source}

    assert after_change(repo, "Run `git log`.", program("log"), program("sync"), None) == []


def test_a_list_of_subcommands(repo):
    before, after = subcommands("fire", "load", "cooldown"), subcommands("fire", "load", "vent")
    assert after_change(repo, "Key commands: fire, load, cooldown", before, after) == RENAMED


def test_a_command_scope_may_leave_out_the_program(repo):
    repo.commit(cobra_program("root.AddCommand(admin)", "admin.AddCommand(fire)"))
    scope = ("--command", "admin fire", "--command", "fire brigade")
    repo.json("memory", "add", "--title", "Wait", "--body", "Wait for it.", *scope)
    repo.commit()
    after = cobra_program("root.AddCommand(fire)")
    after["cmd/kiln/main.go"] = after["cmd/kiln/main.go"].replace('"admin"', '"unused"')
    repo.commit(after)
    assert summary(repo) == [("missing-subcommand", "admin", "fire")]


def test_one_that_never_existed_is_only_a_suspect(repo):
    repo.commit({"CLAUDE.md": "Run `kiln cool-down`.", **BEFORE})
    assert summary(repo) == []
    assert summary(repo, "suspect") == [("missing-subcommand", "cool-down", "cooldown")]
