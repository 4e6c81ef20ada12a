"""Writing doctrine's memory.toml in place, so that doctrine still reads and writes it."""

import os
import re
import time
import tomllib
from collections.abc import Mapping
from datetime import date
from typing import Any

import tomlkit

from ...codebase.errors import MemvetError
from ...codebase.snapshot import Snapshot
from ..model import Author, Fields, Memory, Relation, Scope

KEY = re.compile(r"mem(?:\.[a-z0-9]+(?:-[a-z0-9]+)*){1,6}")
# Blanked and never removed: doctrine's `verify` refuses a file without them.
UNVERIFIED = {
    "review.verification_state": "unverified",
    "review.reviewed": "",
    "git.verified_sha": "",
}

_PLACES = {
    "type": "memory_type",
    "trust": "trust.trust_level",
    "severity": "ranking.severity",
    "weight": "ranking.weight",
    "review_by": "review.review_by",
    **{name: f"scope.{name}" for name in Scope._fields},
}
_RELATION = re.compile(r"^(?=\[\[\s*relation\s*\]\])", re.MULTILINE)
_OPENING = re.compile(r"# (?P<title>.+)\n(?:\n(?P<summary>.+))?")
_REMOTE = re.compile(r"(?:\w+://)?(?:[^@/]+@)?([^:/]+)(?::(\d+)(?=/))?[:/]/*(.+?)(?:\.git)?/*")


def toml_file(memory: Memory) -> str:
    return memory.file.removesuffix("md") + "toml"


def toml_values(fields: Fields) -> dict[str, object]:
    """By dotted key. The body and the relations have places of their own."""
    return {
        _PLACES.get(name, name): _stored(name, value)
        for name, value in fields.items()
        if name not in ("body", "relations")
    }


def with_values(toml: str, values: Mapping[str, object]) -> str:
    # A table that is added must stand above the relations.
    head, *relations = _RELATION.split(toml, maxsplit=1)
    if relations and tomllib.loads(relations[0]).keys() != {"relation"}:
        head, relations = toml, []
    document: Any = tomlkit.parse(head)
    for dotted, value in values.items():
        name, _, key = dotted.rpartition(".")
        table = document.setdefault(name, tomlkit.table()) if name else document
        if table.get(key) != value:
            table[key] = value
    return "".join([document.as_string(), *relations])


def with_relations(toml: str, relations: tuple[Relation, ...]) -> str:
    """doctrine keeps them last in the file, and sorted by label."""
    head, *texts = _RELATION.split(toml)
    blocks = [(_relation_in(text), text) for text in texts]
    present = {relation for relation, _ in blocks}
    kept = [(relation, text) for relation, text in blocks if relation in relations]
    for relation in (relation for relation in dict.fromkeys(relations) if relation not in present):
        after = sum(other.label <= relation.label for other, _ in kept)
        kept.insert(after, (relation, "[[relation]]\n" + tomlkit.dumps(relation._asdict())))
    *above, last = (head, *(text for _, text in kept))
    spaced = (part if part.endswith("\n\n") else part.removesuffix("\n") + "\n\n" for part in above)
    return "".join(spaced) + last.rstrip("\n") + (toml[len(toml.rstrip("\n")) :] or "\n")


def with_echoes(memory: Memory, changes: Fields) -> Fields:
    """doctrine starts a body with the title and summary. A change to one copy changes both."""
    old, new = _OPENING.match(memory.body), _OPENING.match(changes.get("body", ""))
    echoed = changes.copy()
    # The summary first: replacing it leaves the title where it was.
    for name in ("summary", "title"):
        if not old or old[name] != getattr(memory, name):
            continue
        if new and new[name] and name not in changes and old[name] not in new.string.split("\n"):
            echoed[name] = new[name].strip()
        elif (value := changes.get(name)) and "body" not in changes:
            body = echoed.get("body", memory.body)
            echoed["body"] = body[: old.start(name)] + value + body[old.end(name) :]
    return echoed


def new_uid() -> str:
    """A UUID of version 7, as doctrine mints them."""
    noise = os.urandom(10).hex()
    return f"mem_{time.time_ns() // 1_000_000:012x}7{noise[:3]}8{noise[3:18]}"


def new_toml(snapshot: Snapshot, memory: Memory, by: Author, today: date) -> str:
    """Every field that doctrine's own `record` writes, at its default."""
    git = snapshot.repository.git
    names = {"memory_uid": memory.id} | ({"memory_key": memory.key} if memory.key else {})
    document: dict[str, object] = {
        **names,
        "schema_version": 1,
        "memory_type": memory.type,
        "status": "active",
        "title": memory.title,
        "summary": "",
        "created": today.isoformat(),
        "updated": today.isoformat(),
        "author": by.name,
        "origin": by.origin,
        "scope": {name: [] for name in Scope._fields} | {"workspace": "default"} | _repo(snapshot),
        "git": {
            "anchor_kind": "commit",
            "commit": snapshot.commit,
            "tree": git.line("rev-parse", f"{snapshot.commit}^{{tree}}"),
            "ref_name": git.line("symbolic-ref", "--quiet", "HEAD", ok=(0, 1)),
            "checkout_state_id": "",
            "base_commit": snapshot.commit,
            "verified_sha": "",
            "normalizer": "",
        },
        "review": {"verification_state": "unverified", "reviewed": "", "review_by": ""},
        "trust": {"trust_level": "medium"},
        "ranking": {"severity": "none", "weight": 0},
    }
    return tomlkit.dumps(document)


def _repo(snapshot: Snapshot) -> dict[str, str]:
    """doctrine hides a memory whose repository id is not the one that it derives itself."""
    git = snapshot.repository.git

    def setting(name: str) -> str:
        return git.line("config", "--get", name, ok=(0, 1))

    remotes = git.line("remote").split()
    remote = setting("doctrine.repo.preferredremote") or (
        remotes[0] if len(remotes) == 1 else "origin"
    )
    if explicit := setting("doctrine.repo.id"):
        found = (explicit, "explicit", "high")
    elif url := _REMOTE.fullmatch(setting(f"remote.{remote}.url")):
        port = "" if url[2] in (None, "22", "80", "443") else f":{url[2]}"
        found = (f"{url[1].lower()}{port}/{url[3]}", "remote", "high")
    else:
        root = git.line("rev-list", "--max-parents=0", snapshot.commit).split()[-1]
        found = (f"repo:git-root:{root}", "local_root", "medium")
    return dict(zip(("repo", "repo_id_kind", "repo_id_confidence"), found, strict=True))


def _relation_in(block: str) -> Relation:
    table = tomllib.loads(block)
    if table.keys() != {"relation"}:
        raise MemvetError("a table follows [[relation]] in its memory.toml; move the table above")
    row = table["relation"][0]
    return Relation(str(row.get("label", "")).strip(), str(row.get("target", "")).strip())


def _stored(name: str, value: Any) -> object:
    if name == "review_by":
        return value.isoformat() if value else ""
    return list(value) if name in Scope._fields else value
