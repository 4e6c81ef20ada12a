import pytest

from support.checking import findings

CLAIM = "Heights are in `sea/tides.py`.\n"


def level_of(repo, file, opening):
    repo.commit({"CLAUDE.md": "@notes/TODO.md\n", "sea/tides.py": "A = 1\n", "notes/TODO.md": ""})
    repo.commit({file: opening + CLAIM})
    repo.commit({"sea/tides.py": None})
    (finding,) = findings(repo)
    return finding.level


@pytest.mark.parametrize(
    ("file", "opening"),
    [
        (".serena/memories/tide_cache_plan.md", ""),
        (".serena/memories/2026-03-09-tides.md", ""),
        (".serena/memories/tides.md", "# Initiative: tides\n\n"),
        (".serena/memories/tides.md", "# Tides\n\n> **Status:** not scheduled\n\n"),
        (".serena/memories/tides.md", "\ufeff# Tides\r\n\r\n**STATUS**: done\r\n\r\n"),
        ("memory-bank/incident-report.md", ""),
        ("notes/TODO.md", ""),
        ("archive/research/CLAUDE.md", ""),
    ],
)
def test_the_plan_or_record_of_a_piece_of_work_gives_suspects(repo, file, opening):
    assert level_of(repo, file, opening) == "suspect"


@pytest.mark.parametrize(
    ("file", "opening"),
    [
        (".serena/memories/task_completion_checklist.md", "# Planets and tides\n\n"),
        ("plans/.serena/memories/overview.md", ""),
        (".claude/rules/plans.md", ""),
        ("pkg/archive/CLAUDE.md", ""),
        ("AGENTS.md", "# Guide\n\nStatus: living document\n\n"),
    ],
)
def test_other_notes_and_all_instructions_are_held_to_the_code(repo, file, opening):
    assert level_of(repo, file, opening) == "contradiction"
