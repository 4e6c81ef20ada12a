"""A change held to the stricter of its own terms and its base's, so it cannot disarm its gate."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple, get_args

from ..codebase.errors import MemvetError
from ..codebase.snapshot import Snapshot
from ..memories.discovery import load_memories
from ..memories.identity import identity_of, reidentify
from ..memories.model import SEVERITIES, Collection, Lifespan, Memory
from ..memories.settings import FAIL_ON, Settings, load_settings
from .audit import Survey, audit, refuse_unknown_rules
from .baseline import is_personal

# Most lenient first.
_LIFESPANS: tuple[Lifespan, ...] = get_args(Lifespan)
# Shorter lines, such as a fence or a rule, are in every section.
_LINE = re.compile(r"^[ \t]*(?!<!--)(\S.{11,})", re.MULTILINE)
_CODE_SPAN = re.compile(r"`[^`\n]+`")


class Comparison(NamedTuple):
    before: Survey
    # On the stricter terms.
    after: Survey
    # As the change itself has them.
    own_settings: Settings
    own_memories: tuple[Memory, ...]
    # For each memory of `after`, those of `before` that it has its text from.
    origins: dict[str, list[Memory]]


def compare(base: Snapshot, snapshot: Snapshot) -> Comparison:
    own_settings = load_settings(snapshot)
    refuse_unknown_rules(own_settings)
    own = collection = load_memories(snapshot, own_settings)
    # No commit has these, so they are taken to have been there all along.
    personal = filter(
        is_personal, (snapshot.uncommitted.keys() & snapshot.files) - base.files.keys()
    )
    base = base.with_files({path: snapshot.read(path) for path in personal})
    base_settings = _base_settings(base, own_settings)
    settings = _stricter_settings(own_settings, base_settings)
    earlier = at_base = load_memories(base, base_settings)
    if own_settings != base_settings:
        collection = _merged(own, load_memories(snapshot, base_settings), at_base)
        # A finding that the new settings only bring to light was not caused by this change.
        earlier = _merged(at_base, load_memories(base, own_settings), at_base)
    origins = _origins(collection.memories, at_base.memories)
    memories = tuple(_stricter(memory, origins[memory.id]) for memory in collection.memories)
    return Comparison(
        Survey(base, base_settings, at_base, audit(base, earlier.memories, settings)),
        Survey(
            snapshot,
            settings,
            collection._replace(memories=memories),
            audit(snapshot, memories, settings),
        ),
        own_settings,
        own.memories,
        origins,
    )


def _base_settings(base: Snapshot, own: Settings) -> Settings:
    try:
        return load_settings(base)
    except MemvetError:
        # The change that mends a broken settings file has to be able to pass.
        return own


def _stricter_settings(own: Settings, base: Settings) -> Settings:
    return own._replace(
        disable=tuple(rule for rule in own.disable if rule in base.disable),
        severity=min(own.severity, base.severity, key=SEVERITIES.index),
        fail_on=max(own.fail_on, base.fail_on, key=FAIL_ON.index),
    )


def _merged(one: Collection, other: Collection, at_base: Collection) -> Collection:
    """The memories that either settings find, each on its stricter terms."""
    memories = {memory.id: memory for memory in one.memories}
    for memory in other.memories:
        memories[memory.id] = _stricter(memories.get(memory.id, memory), [memory])
    # A file that was already unreadable guarded nothing, so a change may exclude it.
    accounted = {problem.file for problem in (*one.problems, *at_base.problems)}
    problems = [problem for problem in other.problems if problem.file not in accounted]
    return Collection(tuple(memories.values()), (*one.problems, *problems))


def _origins(memories: Sequence[Memory], earlier: Sequence[Memory]) -> dict[str, list[Memory]]:
    """A new heading or file name must shed no severity, so the match is generous."""
    was = {memory.id: memory for memory in earlier if not memory.retired}
    unchanged = {m.id for m in memories if m.id in was and was[m.id].text == m.text}
    old = [memory for memory in was.values() if memory.id not in unchanged]
    new = [memory for memory in memories if memory.id not in unchanged]
    ids = {memory.id: {memory.id} & was.keys() for memory in memories}
    for name, memory in reidentify({m.id: identity_of(m) for m in old}, new).items():
        ids[memory.id].add(name)
    _link(ids, old, new, _LINE)
    continued = {name for names in ids.values() for name in names}
    _link(ids, [m for m in old if m.id not in continued], new, _CODE_SPAN)
    return {name: [was[origin] for origin in sorted(origins)] for name, origins in ids.items()}


def _link(
    ids: dict[str, set[str]], old: list[Memory], new: list[Memory], piece: re.Pattern[str]
) -> None:
    """Tie each new memory to the old ones that had a piece of text which it has gained."""
    pieces = {memory.id: set(piece.findall(memory.body)) for memory in old}
    holders: dict[str, list[str]] = defaultdict(list)
    for name, found in pieces.items():
        for text in found:
            holders[text].append(name)
    for memory in new:
        for text in set(piece.findall(memory.body)) - pieces.get(memory.id, set()):
            ids[memory.id].update(holders[text])


def _stricter(memory: Memory, others: Sequence[Memory]) -> Memory:
    sides = [memory, *others]
    return memory._replace(
        severity=max((side.severity for side in sides), key=SEVERITIES.index),
        lifespan=max((side.lifespan for side in sides), key=_LIFESPANS.index),
        tentative=all(side.tentative for side in sides),
    )
