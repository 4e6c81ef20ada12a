"""Memories of a test repository, read and written in this process."""

from contextlib import contextmanager
from datetime import date

from memvet.codebase.repository import Repository
from memvet.memories.catalog import Catalog
from memvet.memories.model import Author

TODAY = date(2026, 6, 1)
PERSON = Author("Test")
UID = "mem_" + "0123456789abcdef" * 2
ITEM = f".doctrine/memory/items/{UID}"

DOCTRINE_TOML = f"""\
memory_uid = "{UID}"
memory_key = "mem.fact.kiln"
schema_version = 1
memory_type = "fact"
status = "active"
title = "Fire the kiln slowly"  # asked for twice
summary = "It cracks otherwise"
created = "2026-03-01"
updated = "2026-03-01"
mood = "unknown to memvet"

[scope]
paths = ["src/"]
globs = []
commands = []
tags = ["Kiln"]
workspace = "default"

[git]
verified_sha = ""

[review]
verification_state = "unverified"
reviewed = ""
review_by = ""

[trust]
trust_level = "medium"

[[relation]]
label = "related"
target = "ADR-001"

"""


def doctrine_item(toml=DOCTRINE_TOML, body="# Fire the kiln slowly\n\nIt cracks otherwise\n"):
    return {f"{ITEM}/memory.toml": toml, f"{ITEM}/memory.md": body}


def stored(key, body="Some text.", **entries):
    """A file of memvet's store."""
    entries = {"title": key, "created": TODAY} | entries
    front = "".join(f"{name.replace('_', '-')}: {value}\n" for name, value in entries.items())
    return {f".memvet/memories/{key}.md": f"---\n{front}---\n\n{body}\n"}


@contextmanager
def catalog_of(repo, outside=False):
    with Repository(repo.path) as repository:
        yield Catalog(repository.working_tree(), outside)


def load(repo):
    with catalog_of(repo) as catalog:
        return catalog.collection


def by_id(repo):
    collection = load(repo)
    assert not collection.problems
    return {memory.id: memory for memory in collection.memories}


def call(repo, operation, *args, **options):
    """One of the store's operations, by a person, today."""
    with Repository(repo.path) as repository:
        return operation(repository, *args, **{"by": PERSON, "today": TODAY} | options)
