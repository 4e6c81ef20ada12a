"""Which memories bear on a place or a question, best first."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from fnmatch import fnmatchcase
from typing import NamedTuple

from ..codebase.snapshot import ancestors
from .catalog import Catalog, folded
from .decay import standings
from .fields import from_root
from .globs import covers, fixed_folder, matches
from .keeping import Recent, SameMemories, per_collection, same_history
from .model import SEVERITIES, Memory
from .relevance import Relevance, relevance
from .usage import usage

# How closely a memory's scope fits, loosest first.
_OUTSIDE, _EVERYWHERE, _TAG, _COMMAND, _GLOB, _PATH = range(6)
_TRUST = ("low", "medium", "high")
# The most that usage adds to relevance, and the number of uses that earns half of it.
_USAGE_BONUS, _USAGE_HALF = 0.1, 5
_IRRELEVANT, _NAMED = Relevance(), Relevance(float("inf"), True)
# What orders memories that fit equally well, by id. Each fills as memories are found.
_MERITS = Recent[dict[str, tuple[float, ...]]](4)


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

    @property
    def is_empty(self) -> bool:
        return not self.is_scoped and not self.text.strip()


class _Match(NamedTuple):
    memory: Memory
    fit: int
    # The length of the path that fits: a nearer folder's memory comes first.
    depth: int
    relevance: Relevance


def search(catalog: Catalog, query: Query, today: date) -> list[Memory]:
    """The memories in the query's scope that have any of its words."""
    anywhere, any_words = not query.is_scoped, not query.text.strip()
    found = [
        match
        for match in _matches(catalog, query, today)
        if (match.fit or anywhere) and (match.relevance.score or any_words)
    ]
    return _ranked(catalog, found, today)


def retrieve(catalog: Catalog, query: Query, today: date) -> list[Memory]:
    """The memories in the query's scope, then those from outside it that are relevant enough.

    `withheld` ones are still among them.
    """
    found = [
        match
        for match in _matches(catalog, query, today)
        if (match.fit or match.relevance.above_floor or query.is_empty)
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
    visible = _visible(catalog, today) if hops else ()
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
    live, _ = _live(catalog.memories)
    scores: Counter[str] = Counter()
    for text in (memory.title, memory.body):
        found = relevance(catalog.snapshot, live, text).items()
        scores.update({name: round(100 * r.score) for name, r in found if r.above_floor})
    close = [m for m in live if m.id in scores and not linked & {m.id, m.key}]
    return sorted(close, key=lambda m: -scores[m.id])[:limit]


@per_collection
def _live(memories: Sequence[Memory]) -> tuple[tuple[Memory, ...], list[Memory]]:
    """Those that are not retired, and the threads among them."""
    live = tuple(memory for memory in memories if not memory.retired)
    return live, [memory for memory in live if memory.type == "thread"]


def _visible(catalog: Catalog, today: date) -> Sequence[Memory]:
    live, threads = _live(catalog.memories)
    ages = standings(catalog.snapshot, threads, today)
    hidden = {name for name, age in ages.items() if age.expired or not age.verified}
    return tuple(memory for memory in live if memory.id not in hidden) if hidden else live


def _matches(catalog: Catalog, query: Query, today: date) -> list[_Match]:
    """At least those that fit the query's scope or have one of its words, in their own order."""
    memories = _visible(catalog, today)
    scores = relevance(catalog.snapshot, memories, query.text)
    if name := folded(query.text):
        scores |= dict.fromkeys(_by_name(memories).get(name, ()), _NAMED)
    query = query._replace(paths=tuple(map(from_root, query.paths)))
    filed = _by_scope(memories) if query.is_scoped else {}
    near = {memory.id: memory for mark in _marks_of(query) for memory in filed.get(mark, ())}
    fits = {name: _fit(memory, query) for name, memory in near.items()}
    every, outside = query.is_empty, (_OUTSIDE, 0)
    return [
        _Match(m, *fits.get(m.id, outside), scores.get(m.id, _IRRELEVANT))
        for m in memories
        if every or m.id in fits or m.id in scores
    ]


@per_collection
def _by_name(memories: Sequence[Memory]) -> dict[str | None, list[str]]:
    ids: dict[str | None, list[str]] = defaultdict(list)
    for memory in memories:
        for name in (folded(memory.title), memory.key, memory.id):
            ids[name].append(memory.id)
    return ids


@per_collection
def _by_scope(memories: Sequence[Memory]) -> dict[str, list[Memory]]:
    """Under each folder, program and tag that a query must have for them to fit it."""
    filed: dict[str, list[Memory]] = defaultdict(list)
    for memory in memories:
        paths, globs, commands, tags = memory.scope
        folders = map(fixed_folder, (*globs, *(path for path in paths if "*" in path)))
        for mark in {*paths, *folders, *_programs(commands), *tags} or {"."}:
            filed[mark].append(memory)
    return filed


def _marks_of(query: Query) -> set[str]:
    places = (*query.paths, *query.globs)
    above = (folder for place in places for folder in ancestors(place))
    tags = (tag.strip().lower() for tag in query.tags)
    return {"", ".", *places, *above, *_programs(query.commands), *tags}


def _programs(commands: Iterable[str]) -> list[str]:
    return [next(iter(command.split()), "") for command in commands]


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
    merits = _merits(catalog, [match.memory for match in found], today)
    uses = usage(catalog.snapshot.repository, today)
    bonuses = {name: _USAGE_BONUS * used / (used + _USAGE_HALF) for name, used in uses.items()}

    def rank(match: _Match) -> tuple[int, float, int, tuple[float, ...]]:
        memory, fit, depth, (score, above_floor) = match
        bonus = bonuses.get(memory.id, 0) if above_floor else 0
        # What applies everywhere says nothing of this place, so any relevant memory may beat it.
        return (
            _OUTSIDE if fit == _EVERYWHERE else fit,
            score * (1 + bonus),
            depth,
            merits[memory.id],
        )

    return [match.memory for match in sorted(found, key=rank, reverse=True)]


def _merits(catalog: Catalog, memories: list[Memory], today: date) -> dict[str, tuple[float, ...]]:
    snapshot = catalog.snapshot
    # An uncommitted memory is as old as its file on disk, or as the text that was moved into it.
    edited = snapshot.uncommitted
    key = same_history(snapshot), SameMemories(catalog.memories), today
    lasting = _MERITS.remember(key, dict)
    merits = dict(lasting)
    unknown = [m for m in memories if m.id not in merits or m.file in edited]
    ages = standings(snapshot, unknown, today)
    for memory in unknown:
        age = ages[memory.id]
        traits = _TRUST.index(memory.trust), SEVERITIES.index(memory.severity), memory.weight
        merits[memory.id] = (age.verified, *traits, not age.overdue, age.freshness)
        if memory.file not in edited:
            lasting[memory.id] = merits[memory.id]
    return merits
