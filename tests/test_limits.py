"""The stated limits and formats that have no test beside their own code."""

import json

import pytest

from memvet.checks.verification import verify
from memvet.codebase.repository import Repository
from memvet.memories.fields import MAX_ENTRIES
from memvet.memories.relevance import MAX_QUERY_TERMS
from memvet.memories.retrieval import Query, search
from memvet.tasks.model import MAX_REASON
from support.assistants import over_stdio, with_stale_memory
from support.checking import after_change
from support.memories import TODAY, catalog_of, load, stored

CODE = {"src/old.py": "OLD = 1\n", "src/kept.py": "KEPT = 2\n"}


def test_a_line_of_prose_is_checked_to_its_end(repo):
    line = "Mind the gap " * 10_000 + "and run `src/old.py`.\n"
    assert after_change(repo, line, CODE, {"src/old.py": None}) == [
        ("dead-path", "src/old.py", None)
    ]


@pytest.mark.parametrize(("length", "found"), [(2000, 1), (2001, 0)])
def test_a_long_line_in_a_code_block_is_taken_for_data(repo, length, found):
    block = f"Run:\n\n```sh\n{'python src/old.py '.ljust(length, 'x')}\n```\n"
    assert len(after_change(repo, block, CODE, {"src/old.py": None})) == found


def test_a_list_past_the_limit_is_refused_and_one_at_it_is_read(repo):
    tags = [f"t{n}" for n in range(MAX_ENTRIES + 1)]
    repo.commit(stored("full", tags=tags[1:]) | stored("over", tags=tags))
    (memory,), (problem,) = load(repo)
    assert len(memory.scope.tags) == MAX_ENTRIES
    assert problem.file.endswith("over.md") and "limit of 1,000 entries" in problem.message


@pytest.mark.parametrize(("before", "found"), [(MAX_QUERY_TERMS - 1, 1), (MAX_QUERY_TERMS, 0)])
def test_only_the_first_words_of_a_query_count(repo, before, found):
    repo.commit(stored("kiln"))
    query = Query(" ".join([*(f"w{n}" for n in range(before)), "kiln"]))
    with catalog_of(repo) as catalog:
        assert len(search(catalog, query, TODAY)) == found


def test_a_tool_refuses_what_is_past_its_limits(repo):
    with_stale_memory(repo)
    note = {"title": "A", "body": "B"}
    with over_stdio(repo) as assistant:
        for too_much, limit in (
            ({"body": "x" * (2**20 + 1)}, "1048576"),
            ({"title": "x" * 4097}, "4096"),
            ({"tags": ["x"] * 101}, "100"),
        ):
            assert f"at most {limit}" in assistant.refusal("write_memory", **note | too_much)
    assert repo.git("status", "--porcelain") == ""


def test_a_reason_past_the_limit_is_refused(repo):
    with_stale_memory(repo)
    repo.memvet("audit")
    done = repo.memvet("dismiss", 1, "--reason", "x" * (MAX_REASON + 1))
    assert done.returncode == 2 and "limit of 10,000 characters" in done.stderr


def test_a_stamp_of_a_later_format_is_named_and_vouches_for_nothing(repo):
    repo.commit(stored("kiln"))
    with Repository(repo.path) as repository:
        assert verify(repository, "kiln", TODAY).verified
    (stamp,) = (repo.path / ".memvet/stamps").iterdir()
    stamp.write_text(json.dumps(json.loads(stamp.read_text()) | {"format": 2}))
    (memory,), (problem,) = load(repo)
    assert not memory.verified and "format 2; upgrade memvet" in problem.message
