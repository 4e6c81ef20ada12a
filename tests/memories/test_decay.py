from datetime import date, timedelta

import pytest

from memvet.checks.verification import verify
from memvet.codebase.repository import Repository
from memvet.memories.decay import standing
from support.memories import TODAY, catalog_of, stored
from support.repos import FIRST_DAY, Repo

TEXT = (
    "# Oven\n\nAlways preheat the oven before the first tray goes in, whatever the recipe says.\n"
    "See `src/oven.py`.\n"
)


def standing_of(repo, name, day):
    with catalog_of(repo) as catalog:
        return standing(catalog.snapshot, catalog.find(name), day)


def after(days):
    return TODAY + timedelta(days)


def verify_on(repo, name, day):
    with Repository(repo.path) as repository:
        verify(repository, name, day)


@pytest.mark.parametrize(
    ("lifespan", "days"), [("semantic", 300), ("procedural", 90), ("episodic", 30), ("working", 3)]
)
def test_a_memory_is_overdue_the_day_after_its_freshness_halves(repo, lifespan, days):
    repo.commit(stored("a", lifespan=lifespan))
    last, first = (standing_of(repo, "a", after(days + n)) for n in (0, 1))
    assert (last.freshness, last.overdue, first.overdue) == (0.5, False, True)


def test_identity_never_decays_but_a_review_date_still_counts(repo):
    repo.commit(stored("a", lifespan="identity", review_by=after(9000)))
    assert standing_of(repo, "a", after(9000))[2:4] == (1.0, False)
    assert standing_of(repo, "a", after(9001)).overdue
    verify_on(repo, "a", after(9001))
    assert not standing_of(repo, "a", after(9002)).overdue


def test_a_thread_expires_on_day_15_and_verifying_revives_it(repo):
    repo.commit(stored("a", type="thread"))
    assert [standing_of(repo, "a", after(n)).expired for n in (14, 15)] == [False, True]
    verify_on(repo, "a", after(20))
    assert [standing_of(repo, "a", after(n)).expired for n in (34, 35)] == [False, True]


def test_a_stamp_from_the_future_counts_as_none_and_blocks_no_real_one(repo):
    repo.commit(stored("a"))
    verify_on(repo, "a", after(4000))
    early = standing_of(repo, "a", after(40))
    assert (early.age, early.verified) == (40, False)
    verify_on(repo, "a", after(40))
    assert standing_of(repo, "a", after(41)).age == 1


@pytest.mark.parametrize(
    "files",
    [
        {"CLAUDE.md": TEXT.replace("recipe", "recipy")},
        {"CLAUDE.md": TEXT.replace("# Oven", "# Intro\n\nNew words.\n\n# Heat")},
        {"CLAUDE.md": TEXT.replace(" tray ", "\ntray ").replace("says.\n", "says. ")},
        {"CLAUDE.md": TEXT + "One more line.\n"},
        {"CLAUDE.md": TEXT.replace("\n", "\r\n")},
        {"CLAUDE.md": None, "AGENTS.md": TEXT},
        {"CLAUDE.md": "# Rest\n\nStays.\n", "api/AGENTS.md": TEXT},
    ],
    ids=["typo", "heading", "reflow", "addition", "line ends", "rename", "move"],
)
def test_small_changes_leave_a_sections_age(repo, files):
    repo.commit({"CLAUDE.md": TEXT + "\n# Rest\n\nStays.\n"})
    repo.commit(files, day=TODAY)
    with catalog_of(repo) as catalog:
        (memory,) = (memory for memory in catalog.memories if "preheat" in memory.body)
        assert standing(catalog.snapshot, memory, TODAY).since == FIRST_DAY


def test_a_replaced_name_resets_nothing_and_a_rewrite_does(repo):
    repo.commit({"CLAUDE.md": "# Oven\n\nSee `a.py`.\n"})
    repo.commit({"CLAUDE.md": "# Oven\n\nSee `kitchen/heating/stove.py`.\n"})
    assert standing_of(repo, "Oven", TODAY).since == FIRST_DAY
    repo.commit({"CLAUDE.md": "# Oven\n\nNobody bakes here any more.\n"}, day="2026-05-01")
    assert standing_of(repo, "Oven", TODAY).since == date(2026, 5, 1)


def test_a_shallow_clone_says_that_it_does_not_know_the_age(repo, tmp_path):
    repo.commit({"CLAUDE.md": TEXT})
    repo.commit()
    repo.git("clone", "-q", "--depth=1", repo.path.as_uri(), str(tmp_path / "shallow"))
    shallow = Repo(tmp_path / "shallow")
    assert not standing_of(shallow, "Oven", TODAY).certain
    shallow.git("fetch", "-q", "--unshallow")
    assert standing_of(shallow, "Oven", TODAY) == standing_of(repo, "Oven", TODAY)
