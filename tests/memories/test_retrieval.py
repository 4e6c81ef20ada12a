from datetime import date, timedelta

import pytest

from memvet.checks.verification import verify
from memvet.codebase.repository import Repository
from memvet.memories.retrieval import Query, retrieve, search
from memvet.memories.usage import count_usage
from support.memories import TODAY, catalog_of, stored


def ids(repo, find, day=TODAY, **query):
    with catalog_of(repo) as catalog:
        return [memory.id for memory in find(catalog, Query(**query), day)]


def test_path_beats_glob_beats_command_beats_tag(repo):
    repo.commit(
        stored("a-tag", tags="Oven", trust="high")
        | stored("b-command", commands="npm test")
        | stored("c-glob", globs="src/**/*.py")
        | stored("d-parent", paths="src")
        | stored("e-own", paths="src/api")
        | stored("no-scope")
        | stored("below", paths="src/api/a.py/x, src/ap", commands="npm test-all")
        | stored("retired", paths="src", status="archived")
    )
    query = {"paths": ("src/api/a.py",), "commands": ("npm  test -w",), "tags": ("oven",)}
    expected = ["e-own", "d-parent", "c-glob", "b-command", "a-tag", "no-scope"]
    assert ids(repo, retrieve, **query) == expected
    assert ids(repo, retrieve, **query, everywhere=False) == expected[:-1]


def test_rank_follows_the_day_and_history_within_one_process(repo):
    notes = {name: f"# {name}\n\nThe {name} oven is warm.\n" for name in ("north", "south")}
    repo.commit({"CLAUDE.md": notes["north"]}, day="2026-01-01")
    repo.commit({"AGENTS.md": notes["south"]}, day="2026-02-01")
    north, south = "CLAUDE.md#north", "AGENTS.md#south"
    assert ids(repo, retrieve) == [south, north]
    # The same files, with their ages the other way round.
    repo.git("checkout", "-q", "--orphan", "other")
    repo.commit({"CLAUDE.md": None}, day="2026-01-01")
    repo.commit({"CLAUDE.md": notes["north"]}, day="2026-02-01")
    assert ids(repo, retrieve) == [north, south]
    repo.write(stored("due", review_by="2026-06-02", created="2026-06-01"))
    repo.commit()
    assert ids(repo, retrieve, day=date(2026, 6, 2))[0] == "due"
    assert ids(repo, retrieve, day=date(2026, 6, 3))[-1] == "due"


def test_ties_go_to_verification_trust_severity_weight_then_freshness(repo):
    repo.commit(
        stored("a-old", created="2026-05-20")
        | stored("b-fresh")
        | stored("c-weight", weight=5, created="2020-01-01")
        | stored("d-severity", severity="low")
        | stored("e-trust", trust="high")
        | stored("f-verified", trust="low")
    )
    with Repository(repo.path) as repository:
        verify(repository, "f-verified", TODAY)
    found = ids(repo, retrieve, paths=("a",))
    assert len(found) == 6 and found == sorted(found, reverse=True)


def test_outside_its_path_a_memory_must_pass_the_floor_whatever_its_usage(repo):
    text = "Payments are retried with backoff."
    repo.commit(
        stored("one", text, paths="lib")
        | stored("two", text, paths="lib")
        | stored("weak", "The payment page is blue.", paths="web")
        | stored("here", paths="src")
    )
    query = {"paths": ("src/a.py",), "text": "how do we retry a payment with backoff"}
    assert ids(repo, retrieve, **query) == ["here", "one", "two"]
    with Repository(repo.path) as repository:
        count_usage(repository, ["two", *["weak"] * 1000], TODAY)
    assert ids(repo, retrieve, **query) == ["here", "two", "one"]
    assert ids(repo, search, text=query["text"]) == ["two", "one", "weak"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("再試行", "japanese"),
        ("库", "chinese"),
        ("결제", "korean"),
        ("CAFE", "french"),
        ("refresh token", "code"),
        ("भुगतान", "hindi"),
    ],
)
def test_bodies_are_searched_in_any_script(repo, text, expected):
    repo.commit(
        stored("japanese", "支払いの再試行は三回まで。")
        | stored("chinese", "数据库迁移必须可逆")
        | stored("korean", "결제는 세 번까지")
        | stored("french", "Le café est chaud.")
        | stored("code", "Call `refreshToken()`.")
        | stored("hindi", "भुगतान तीन बार")
    )
    assert ids(repo, search, text=text) == [expected]


def test_a_thread_is_found_only_while_its_verification_is_recent(repo):
    repo.commit(stored("oven", type="thread"))
    assert ids(repo, search, text="oven") == ids(repo, retrieve, paths=("a",)) == []
    with Repository(repo.path) as repository:
        verify(repository, "oven", TODAY)
    assert ids(repo, search, TODAY + timedelta(14), text="oven") == ["oven"]
    assert ids(repo, search, TODAY + timedelta(15), text="oven") == []
