import pytest

from support.checking import after_change, summary
from support.parsers import argparse_program, cobra_program


def program(*lines):
    return argparse_program(
        'parser.add_argument("--shop")', 'fire = commands.add_parser("fire")', *lines
    )


BEFORE = program('fire.add_argument("--pretend")')
AFTER = program('fire.add_argument("--rehearse")')


@pytest.mark.parametrize(
    "memory",
    [
        "Try `kiln fire --pretend`.",
        "Try `kiln --shop back fire [--pretend]`.",
        "Try `kiln fire --pretend=yes`.",
        "```bash\nkiln fire \\\n  --pretend\n```",
        "`kiln fire` heats it. Add `--pretend` to try.",
    ],
)
def test_a_renamed_flag(repo, memory):
    assert after_change(repo, memory, BEFORE, AFTER) == [
        ("missing-flag", "--pretend", "--rehearse")
    ]


@pytest.mark.parametrize(
    "memory",
    [
        "Try `emerge --pretend`.",
        "Try `kiln fire --help -- --pretend`.",
        "Try `kiln fire | emerge --pretend`.",
        "Run `kiln fire`, then `emerge world` with `--pretend`.",
    ],
)
def test_flags_of_other_programs_are_left_alone(repo, memory):
    assert after_change(repo, memory, BEFORE, AFTER, level=None) == []


@pytest.mark.parametrize(
    "declaration",
    [
        'fire.add_argument("--rehearse", "--pretend")',
        'fire.add_argument("--pretend-only")',
        'parser.add_argument("--pretend")',
        "fire.add_argument(flags.PRETEND)",
        'def add_shared(parser): parser.add_argument("--pretend")\nadd_shared(fire)',
    ],
)
def test_a_flag_that_may_still_be_taken_is_left_alone(repo, declaration):
    memory = "Try `kiln fire --pretend`."
    assert after_change(repo, memory, BEFORE, program(declaration), level=None) == []


def test_a_flag_that_only_another_subcommand_still_has(repo):
    shared = ("root.AddCommand(fire, admin)", 'admin.Flags().BoolP("input", "i", false, "")')
    before = cobra_program(*shared, 'fire.Flags().BoolP("input", "i", false, "")')
    memory = "Run `kiln fire -i` and `kiln admin -i`."
    assert after_change(repo, memory, before, cobra_program(*shared)) == [
        ("missing-flag", "-i", None)
    ]


def test_its_opposite_is_not_offered_in_its_place(repo):
    after = program('fire.add_argument("--no-pretend")')
    found = after_change(repo, "Try `kiln fire --pretend`.", BEFORE, after)
    assert found == [("missing-flag", "--pretend", None)]


def test_a_program_that_only_its_parser_names(repo):
    source = 'p = argparse.ArgumentParser(prog="oven")\np.add_argument("--gas")\n'
    before, after = {"run.py": source}, {"run.py": source.replace("gas", "wood")}
    assert after_change(repo, "Try `oven --gas`.", before, after) == [
        ("missing-flag", "--gas", "--wood")
    ]


def test_a_script_is_judged_by_its_own_parser(repo):
    def script(flag):
        return f'parser = argparse.ArgumentParser()\nparser.add_argument("{flag}")\n'

    before = {"tools/load.py": script("--fast"), "tools/sweep.py": script("--fast")}
    memory = "Run `python tools/load.py --fast` and `tools/sweep.py --fast`."
    found = after_change(repo, memory, before, {"tools/load.py": script("--quick")})
    assert found == [("missing-flag", "--fast", "--quick")]


def test_one_that_never_existed_is_only_a_suspect(repo):
    repo.commit({"CLAUDE.md": "Try `kiln fire --pretent`.", **BEFORE})
    assert summary(repo) == []
    assert summary(repo, "suspect") == [("missing-flag", "--pretent", "--pretend")]


def test_a_flag_that_a_command_of_the_same_name_has_is_a_suspect(repo):
    other = ('shelf = commands.add_parser("shelf").add_subparsers()',)
    other += ('shelf.add_parser("fire").add_argument("--pretend")',)
    found = after_change(repo, "Try `kiln fire --pretend`.", BEFORE, program(*other), "suspect")
    assert found == [("missing-flag", "--pretend", None)]
