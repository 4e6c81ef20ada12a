"""Which memories bear on a place or a question, best first."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from fnmatch import fnmatchcase
from typing import NamedTuple

from .catalog import Catalog, folded
from .decay import standings
from .fields import from_root
from .globs import covers, matches
from .model import SEVERITIES, Memory
from .relevance import Relevance, relevance
from .usage import usage

# How closely a memory's scope fits, loosest first.
_OUTSIDE, _EVERYWHERE, _TAG, _COMMAND, _GLOB, _PATH = range(6)
_TRUST = ("low", "medium", "high")
# The most that usage adds to relevance, and the number of uses that earns half of it.
_USAGE_BONUS, _USAGE_HALF = 0.1, 5


class Query(NamedTuple):
    text: str = ""
    paths: tuple[str, ...] = ()
    globs: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    # False leaves out what applies to a path only by applying to all: the root's CLAUDE.md, and
    # a store's memories that have no scope.
    everywhere: bool = True

    @property
    def is_scoped(self) -> bool:
        return bool(self.paths or self.globs or self.commands or self.tags)


class _Match(NamedTuple):
    memory: Memory
    fit: int
    # The length of the path that fits: a nearer folder's memory comes first.
    depth: int
    relevance: Relevance


def search(catalog: Catalog, query: Query, today: date) -> list[Memory]:
    """The memories in the query's scope that have any of its words."""
    found = [
        match
        for match in _matches(catalog, query, today)
        if (match.fit or not query.is_scoped) and (match.relevance.score or not query.text.strip())
    ]
    return _ranked(catalog, found, today)


def retrieve(catalog: Catalog, query: Query, today: date) -> list[Memory]:
    """The memories in the query's scope, then those from outside it that are relevant enough.

    `withheld` ones are still among them.
    """
    asks_nothing = not query.is_scoped and not query.text.strip()
    found = [
        match
        for match in _matches(catalog, query, today)
        if (match.fit or match.relevance.above_floor or asks_nothing)
        and match.memory.status == "active"
    ]
    return _ranked(catalog, found, today)


def withheld(memory: Memory) -> bool:
    """Little trusted, and costly if wrong: retrieval gives its body to no assistant."""
    return memory.trust == "low" and memory.severity in ("high", "critical")


def in_scope(memory: Memory, query: Query) -> bool:
    return not query.is_scoped or _fit(memory, query)[0] != _OUTSIDE


def expanded(
    catalog: Catalog, memories: Sequence[Memory], hops: int, today: date
) -> Iterator[tuple[Memory, str]]:
    """What their relations lead to, each with the relation. A withheld one leads nowhere."""
    visible = _visible(catalog, today) if hops else []
    by_name = {name: m for m in visible for name in (m.key, m.id) if m.status == "active"}
    seen = {memory.id for memory in memories}
    for _ in range(min(hops, len(visible))):
        reached: list[Memory] = []
        for memory in memories:
            for label, target in memory.relations:
                other = by_name.get(target)
                if other and other.id not in seen and not withheld(other):
                    seen.add(other.id)
                    reached.append(other)
                    yield other, f"{label} of {memory.id}"
        memories = reached


def close_matches(catalog: Catalog, memory: Memory, limit: int = 5) -> list[Memory]:
    """Candidates for a link from `memory`."""
    linked = {memory.id, *(relation.target for relation in memory.relations)}
    live = [m for m in catalog.memories if not m.retired]
    scores: Counter[str] = Counter()
    for text in (memory.title, memory.body):
        found = relevance(catalog.snapshot, live, text).items()
        scores.update({name: round(100 * r.score) for name, r in found if r.above_floor})
    close = [m for m in live if m.id in scores and not linked & {m.id, m.key}]
    return sorted(close, key=lambda m: -scores[m.id])[:limit]


def _visible(catalog: Catalog, today: date) -> list[Memory]:
    live = [memory for memory in catalog.memories if not memory.retired]
    threads = standings(catalog.snapshot, [m for m in live if m.type == "thread"], today)
    hidden = {name for name, thread in threads.items() if thread.expired or not thread.verified}
    return [memory for memory in live if memory.id not in hidden]


def _matches(catalog: Catalog, query: Query, today: date) -> list[_Match]:
    memories = _visible(catalog, today)
    scores = relevance(catalog.snapshot, memories, query.text)
    query = query._replace(paths=tuple(map(from_root, query.paths)))
    if name := folded(query.text):
        for memory in memories:
            if name in (folded(memory.title), memory.key, memory.id):
                scores[memory.id] = Relevance(float("inf"), True)
    return [_Match(m, *_fit(m, query), scores.get(m.id, Relevance())) for m in memories]


def _fit(memory: Memory, query: Query) -> tuple[int, int]:
    scope, places = memory.scope, (*query.paths, *query.globs)
    at_root = scope.paths == (".",) if memory.is_section else not any(scope)
    above = [len(p) for p in scope.paths if any(covers(p, place) for place in places)]
    if above and not at_root:
        return _PATH, max(above)
    globs = (*scope.globs, *(path for path in scope.paths if "*" in path))
    if any(_glob_fits(memory, glob, place) for glob in globs for place in places):
        return _GLOB, 0
    commands = [command.split() for command in scope.commands]
    if any(own == asked.split()[: len(own)] for own in commands for asked in query.commands):
        return _COMMAND, 0
    if any(tag.strip().lower() in scope.tags for tag in query.tags):
        return _TAG, 0
    return _EVERYWHERE if at_root and places and query.everywhere else _OUTSIDE, 0


def _glob_fits(memory: Memory, glob: str, path: str) -> bool:
    # In doctrine, `*` crosses folders.
    crosses = memory.source == "doctrine" and path.startswith(glob.partition("*")[0])
    return matches(glob, path) or (crosses and fnmatchcase(path, glob))


def _ranked(catalog: Catalog, found: list[_Match], today: date) -> list[Memory]:
    standing = standings(catalog.snapshot, [match.memory for match in found], today)
    uses = usage(catalog.snapshot.repository, today)

    def rank(match: _Match) -> tuple[float, ...]:
        memory, used = match.memory, uses[match.memory.id]
        bonus = _USAGE_BONUS * used / (used + _USAGE_HALF) if match.relevance.above_floor else 0
        # What applies everywhere says nothing of this place, so any relevant memory may beat it.
        fit = _OUTSIDE if match.fit == _EVERYWHERE else match.fit
        return (
            fit,
            match.relevance.score * (1 + bonus),
            match.depth,
            standing[memory.id].verified,
            _TRUST.index(memory.trust),
            SEVERITIES.index(memory.severity),
            memory.weight,
            not standing[memory.id].overdue,
            standing[memory.id].freshness,
        )

    return [match.memory for match in sorted(found, key=rank, reverse=True)]
