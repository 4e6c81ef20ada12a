import os
import re
import shutil
import tomllib
from datetime import date

import pytest

from memvet.checks.verification import verify
from memvet.codebase.errors import MemvetError
from memvet.codebase.repository import Repository
from memvet.memories import store
from memvet.memories.decay import standing
from memvet.memories.model import Author
from support.memories import (
    DOCTRINE_TOML,
    ITEM,
    TODAY,
    UID,
    by_id,
    call,
    catalog_of,
    doctrine_item,
    load,
)

TOML = f"{ITEM}/memory.toml"
UPDATED = DOCTRINE_TOML.replace('updated = "2026-03-01"', 'updated = "2026-06-01"')


def test_an_item_is_read_once_with_the_lines_of_its_claims(repo):
    repo.write(doctrine_item(DOCTRINE_TOML + '[ranking]\nseverity = "Major"\n', "Other text.\n"))
    (repo.path / ITEM).with_name("mem.fact.kiln").symlink_to(UID)
    repo.commit()
    (memory,) = by_id(repo).values()
    assert (memory.key, memory.severity, memory.lifespan) == ("mem.fact.kiln", "high", "episodic")
    assert (memory.scope.paths, memory.scope.tags) == (("src",), ("kiln",))
    assert [(p.file, p.line) for p in memory.passages[1:]] == [(TOML, 6), (TOML, 7)]
    assert [(d.written, d.line) for d in memory.declarations] == [("src/", 13), ("ADR-001", 32)]


def test_an_ambiguous_date_is_reported_and_the_memory_still_read(repo):
    repo.commit(doctrine_item(DOCTRINE_TOML.replace('review_by = ""', 'review_by = "1/2/2027"')))
    (memory,), (problem,) = load(repo)
    assert memory.review_by is None and "year first" in problem.message


def test_an_edit_changes_only_the_intended_lines(repo):
    repo.commit(doctrine_item(DOCTRINE_TOML.replace("\n", "\r\n")))
    call(repo, store.edit_memory, "fact.kiln", {"title": 'Fire "slowly"', "trust": "high"})
    expected = UPDATED.replace("Fire the kiln slowly", 'Fire \\"slowly\\"').replace(
        "medium", "high"
    )
    assert repo.read(TOML) == expected.replace("\n", "\r\n")
    assert repo.read(f"{ITEM}/memory.md") == '# Fire "slowly"\n\nIt cracks otherwise\n'


def test_a_summary_that_the_body_repeats_follows_the_body(repo):
    repo.commit(doctrine_item())
    edited = call(repo, store.edit_memory, UID, text="# Fire the kiln slowly\n\nIt warps\n")
    assert (edited.title, edited.summary) == ("Fire the kiln slowly", "It warps")


def test_relations_stay_last_and_sorted(repo):
    repo.commit(doctrine_item())
    other = call(repo, store.add_memory, {"title": "Glaze", "body": "Thin."})
    call(repo, store.edit_memory, UID, {"severity": "high"}, by=Author("claude", "assistant"))
    for label in ("supersedes", "depends_on", "depends_on"):
        call(repo, store.link_memories, UID, other.key, label)
    table = tomllib.loads(repo.read(TOML))
    assert [row["label"] for row in table["relation"]] == ["depends_on", "related", "supersedes"]
    assert list(table)[-2:] == ["ranking", "relation"] and table["editor"] == "Test"


def test_verifying_and_editing_keep_doctrines_own_fields_right(repo):
    commit = repo.commit(doctrine_item())
    with Repository(repo.path) as repository:
        assert verify(repository, UID, TODAY).verified
    assert tomllib.loads(repo.read(TOML))["git"]["verified_sha"] == commit
    assert call(repo, store.edit_memory, UID, {"tags": ["clay"]}).verified
    edited = call(repo, store.edit_memory, UID, {"paths": ["lib"]})
    assert (edited.verified, edited.stamp.day) == (False, TODAY)
    assert repo.read(TOML) == UPDATED.replace("src/", "lib").replace('"Kiln"', '"clay"')


def test_the_clock_runs_on_from_a_verification_that_doctrine_made(repo):
    verified = DOCTRINE_TOML.replace("unverified", "verified")
    repo.commit(doctrine_item(verified.replace('reviewed = ""', 'reviewed = "2026-04-01"')))
    assert by_id(repo)[UID].verified
    edited = call(repo, store.edit_memory, UID, {"body": "New."})
    assert (edited.verified, edited.stamp.day) == (False, date(2026, 4, 1))


def test_an_edit_by_hand_clears_a_verification_that_doctrine_made(repo):
    def verified_on(day):
        toml = DOCTRINE_TOML.replace("unverified", "verified")
        return toml.replace('reviewed = ""', f'reviewed = "{day}"')

    def stands():
        with catalog_of(repo) as catalog:
            found = standing(catalog.snapshot, catalog.find(UID), TODAY)
        return found.verified, str(found.since)

    repo.commit(doctrine_item(body="At first.\n"))
    repo.commit(doctrine_item(verified_on("2026-04-01"), "Slowly.\n"))
    repo.commit({TOML: verified_on("2026-04-01").replace('"Kiln"', '"clay"')})
    assert stands() == (True, "2026-04-01")
    repo.write({f"{ITEM}/memory.md": "Quickly.\n"})
    assert stands() == (False, "2026-04-01")
    repo.commit()
    shutil.rmtree(repo.path / ".git/memvet")
    assert stands() == (False, "2026-04-01")
    repo.write({TOML: verified_on("2026-05-01")})
    assert stands() == (True, "2026-05-01")


@pytest.mark.parametrize(
    "url", ["git@Example.invalid:a/b.git", "https://me:secret@example.invalid:443/a/b"]
)
def test_a_new_item_has_all_that_doctrine_needs(repo, url):
    commit = repo.commit(doctrine_item())
    repo.git("remote", "add", "origin", url)
    memory = call(repo, store.add_memory, {"title": "Café: glaze", "body": "Thin."})
    table = tomllib.loads(repo.read(memory.file.replace(".md", ".toml")))
    assert re.fullmatch("mem_[0-9a-f]{12}7[0-9a-f]{19}", table["memory_uid"])
    assert os.readlink((repo.path / ITEM).with_name("mem.fact.cafe-glaze")) == memory.id
    assert (table["scope"]["repo"], table["scope"]["workspace"]) == (
        "example.invalid/a/b",
        "default",
    )
    assert (memory.anchor, memory.author, table["review"]["reviewed"]) == (commit, "Test", "")
    with Repository(repo.path) as repository:
        store.purge_memory(repository, memory.id)
    assert os.listdir((repo.path / ITEM).parent) == [UID]


def test_keys_are_those_that_doctrine_reads(repo):
    repo.commit(doctrine_item())
    assert call(repo, store.add_memory, {"title": "釉薬", "body": "薄く"}).key is None
    with pytest.raises(MemvetError, match="doctrine would not read the key"):
        call(repo, store.add_memory, {"title": "A", "body": "B"}, key="Not_This")
