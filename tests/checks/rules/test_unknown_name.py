import pytest

from support.checking import summary

CODE = {"app.py": 'import os\nJOBS = os.getenv("AGENT_MAX_BREW_JOBS")\nclass TtlSystem: ...\n'}


def test_near_names_are_suspects(repo):
    repo.commit({"CLAUDE.md": "Set `MAX_BREW_JOBS` for `TTLSystem`. See `other_library`.", **CODE})
    assert summary(repo, "suspect") == [
        ("unknown-name", "MAX_BREW_JOBS", "AGENT_MAX_BREW_JOBS"),
        ("unknown-name", "TTLSystem", "TtlSystem"),
    ]
    assert summary(repo) == []


def test_a_warm_run_sees_a_near_name_arrive(repo):
    repo.commit({"CLAUDE.md": "Set `MAX_BREW_JOBS`.", "app.py": "A = 1\n"})
    assert summary(repo, None) == []
    repo.write(CODE)
    assert summary(repo, "suspect") == [("unknown-name", "MAX_BREW_JOBS", "AGENT_MAX_BREW_JOBS")]


@pytest.mark.parametrize(
    ("memory", "more"),
    [
        ("```sh\nbash << 'MAX_BREW_JOBS'\nbrew\nMAX_BREW_JOBS\n```", {}),
        ("```sh\nMAX_BREW_JOBS=$(nproc)\n```", {}),
        ("There are two **TtlSystems**.", {}),
        ("Call `clock.TTLSystem`.", {}),
        ("A `BigTtlSystem` is shared.", {}),
        ("Use `ttl_systems`.", {"requirements.txt": "ttl-systems\n", "a.py": "ttl_system = 1\n"}),
        (
            "Set `URN_MAX_WATER_LEVEL`.",
            {"urn.py": 'class Urn:\n    prefix = "URN_"\n    MAX_WATER_LEVEL = 1\n'},
        ),
    ],
)
def test_a_likeness_by_chance(repo, memory, more):
    repo.commit({"CLAUDE.md": memory, **CODE, **more})
    assert summary(repo, None) == []


def test_the_singular_of_a_name_in_the_code_is_left_alone(repo):
    code = "def log_tide_table_row(): ...\ntide_table_rows = []\n"
    repo.commit({"CLAUDE.md": "Each `tide_table_row` is logged.", "app.py": code})
    assert summary(repo, None) == []
