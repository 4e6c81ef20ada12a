"""Planning a new memory, in memvet's store or doctrine's."""

import re
import unicodedata
from collections.abc import Mapping
from datetime import date
from itertools import count
from typing import Any, Literal

from ..codebase.errors import MemvetError, Refused
from .catalog import Catalog, folded
from .changes import checked_fields
from .edits import plan_texts
from .fields import with_fields
from .formats import doctrine_edits as doctrine
from .formats.native import FORMAT, with_document_fields
from .formats.sections import slug
from .model import DOCTRINE_STORE, NATIVE_STORE, Author, Fields, Memory, Plan

StoreName = Literal["memvet", "doctrine"]

# In any script, that many characters fit in a file name.
_KEY_LENGTH = 60


def plan_add(
    catalog: Catalog,
    fields: Mapping[str, Any],
    *,
    by: Author,
    today: date,
    key: str | None = None,
    store: StoreName | None = None,
    allow_duplicate: bool = False,
) -> tuple[str, Plan]:
    """The new memory's id, and its files."""
    stated = checked_fields({"title": "", **fields})
    if not stated.get("body") and not stated.get("summary"):
        raise MemvetError("a memory needs a body")
    has_doctrine = any(path.startswith(DOCTRINE_STORE) for path in catalog.snapshot.files)
    store = store or ("doctrine" if has_doctrine else "memvet")
    memory = with_fields(Memory("", store, "", "", "", "", 1, ""), stated)
    if not allow_duplicate:
        refuse_duplicate(catalog, memory)
    if store == "doctrine":
        memory = memory._replace(id=doctrine.new_uid(), key=_doctrine_key(catalog, memory, key))
        return memory.id, _doctrine_files(catalog, memory, stated, by, today)
    key = _native_key(catalog, memory, key)
    records = {"created": today, "author": by.name, "origin": by.origin}
    text = with_document_fields(
        "", stated, **records, anchor=catalog.snapshot.commit, format=FORMAT
    )
    return key, plan_texts(catalog.snapshot, {f"{NATIVE_STORE}{key}.md": text})


def refuse_duplicate(catalog: Catalog, memory: Memory) -> None:
    title, places = folded(memory.title), _places(memory)
    for other in catalog.memories:
        rival = other.id != memory.id and not other.retired and not other.is_section
        if rival and places & _places(other) and folded(other.title) == title:
            raise Refused(
                f"{other.id} already has the title {other.title!r} at that path; "
                "edit that one, or allow a duplicate (--allow-duplicate)"
            )


def _places(memory: Memory) -> set[str]:
    return {*memory.scope.paths, *memory.scope.globs} or {"."}


def _native_key(catalog: Catalog, memory: Memory, key: str | None) -> str:
    if key is None:
        return _unused(catalog, _shortened(slug(memory.title)) or "memory", given=False)
    if len(key) > _KEY_LENGTH or not all(
        slug(part) == part.lower() != "" for part in re.split(r"[._-]", key)
    ):
        raise MemvetError(
            f"{key!r} cannot be a key; use up to {_KEY_LENGTH} letters, digits and single - _ or ."
        )
    return _unused(catalog, key, given=True)


def _doctrine_key(catalog: Catalog, memory: Memory, key: str | None) -> str | None:
    if key is None:
        letters = unicodedata.normalize("NFKD", memory.title).encode("ascii", "ignore").decode()
        words = _shortened(slug(letters))
        return _unused(catalog, f"mem.{memory.type}.{words}", given=False) if words else None
    key = key if key.startswith("mem.") else f"mem.{key}"
    if len(key) > 4 * _KEY_LENGTH or not doctrine.KEY.fullmatch(key):
        raise MemvetError(
            f"doctrine would not read the key {key!r}; write it like mem.fact.db-pool"
        )
    return _unused(catalog, key, given=True)


def _shortened(words: str) -> str:
    cut = words[: _KEY_LENGTH + 1]
    return words if len(words) <= _KEY_LENGTH else cut.rpartition("-")[0] or cut[:-1]


def _unused(catalog: Catalog, key: str, given: bool) -> str:
    # Some file systems ignore letter case, and an unreadable memory still has its file.
    stored = (p for p in catalog.snapshot.files if p.startswith((NATIVE_STORE, DOCTRINE_STORE)))
    taken = {folded(path.rpartition("/")[2].removesuffix(".md")) for path in stored}
    taken |= {folded(memory.key) for memory in catalog.memories if memory.key}
    if folded(key) not in taken:
        return key
    if given:
        raise Refused(f"the key {key} is taken; edit that memory, or choose another key")
    return next(f"{key}-{n}" for n in count(2) if folded(f"{key}-{n}") not in taken)


def _doctrine_files(
    catalog: Catalog, memory: Memory, stated: Fields, by: Author, today: date
) -> Plan:
    toml = doctrine.new_toml(catalog.snapshot, memory, by, today)
    toml = doctrine.with_values(toml, doctrine.toml_values(stated))
    toml = doctrine.with_relations(toml, memory.relations)
    body = memory.body or f"# {memory.title}\n\n{memory.summary}\n"
    folder = DOCTRINE_STORE + memory.id
    plan = plan_texts(
        catalog.snapshot, {f"{folder}/memory.toml": toml, f"{folder}/memory.md": body}
    )
    return plan | ({DOCTRINE_STORE + memory.key: memory.id.encode()} if memory.key else {})
