"""One definition through its past, also from before it moved to another file."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple

from ...codebase.code import Code
from ...codebase.filetypes import is_test
from ...codebase.history import Change
from ...codebase.languages import language_of
from ...codebase.languages.model import Definition
from ..symbols.parts import Defined, part_of
from ..symbols.past import lost_definition
from ..symbols.uses import removals_from


class State(NamedTuple):
    """A definition in one version of its file."""

    path: str
    blob: str
    # Several, if it is overloaded.
    definitions: tuple[Definition, ...]
    members: tuple[Definition, ...]


class Break(NamedTuple):
    position: int
    before: State
    after: State


def state_in(code: Code, path: str, blob: str | None, like: Definition) -> State | None:
    """None also where the grammar met errors, since a member might then be missing."""
    if not blob:
        return None
    part = part_of(code, path, blob, like.name)
    same = [definition for definition in part.definitions if _is_like(definition, like)]
    if not same or (part.incomplete and like.kind != "function"):
        return None
    return State(path, blob, tuple(same), part.members)


def _is_like(one: Definition, other: Definition) -> bool:
    both_or_neither = (one.kind == "function") == (other.kind == "function")
    return both_or_neither and one.owners[-1:] == other.owners[-1:]


class Timeline:
    def __init__(self, code: Code, now: Defined, horizon: int) -> None:
        """Other files, and lines that this one lost, are looked for no earlier than `horizon`."""
        self._code = code
        self._now = now
        self._horizon = horizon

    def broke(self, holds: Callable[[State], bool], probes: Iterable[int]) -> Break | None:
        """When something that is false now ceased to hold, if it held at one of `probes`."""
        for probe in probes:
            then = [version for version in self._own if version.position <= probe]
            here = then and self._state(then[-1])
            versions = self._own if here else self._with_former_home
            start = sum(version.position <= probe for version in versions) - 1
            state = self._state(versions[start]) if 0 <= start < len(versions) - 1 else None
            if state and holds(state):
                return self._bisect(versions[start:], holds, state)
        return None

    def _bisect(
        self, versions: list[Change], holds: Callable[[State], bool], before: State
    ) -> Break | None:
        # One more version, even with the same definition, moves every midpoint.
        self._code.blob(self._now.path)
        low, high = 0, len(versions) - 1
        while high - low > 1:
            middle = (low + high) // 2
            if (state := self._state(versions[middle])) and holds(state):
                low, before = middle, state
            else:
                high = middle
        after = next(filter(None, map(self._state, versions[high:])), None)
        return after and Break(versions[high].position, before, after)

    def before_removals(self, word: str) -> list[int]:
        """Probes: the last few positions before its files lost a line with `word`."""
        paths = tuple(dict.fromkeys(version.path for version in self._own))
        changes = removals_from(self._code, paths, word, self._horizon)
        return [change.position - 1 for change in reversed(changes[-4:])]

    def _state(self, version: Change) -> State | None:
        return state_in(self._code, version.path, version.new, self._now.definition)

    @cached_property
    def _own(self) -> list[Change]:
        return self._code.versions(self._now.path, whole=False)

    @cached_property
    def _with_former_home(self) -> list[Change]:
        code, versions, (path, _, definition) = self._code, self._own, self._now
        own = {version.path for version in versions}
        positions = {version.position for version in versions}
        removals = code.removals(definition.name, self._horizon)
        code.blob(path, whole=any(change.position == code.now for change in removals))
        elsewhere = [
            change
            for change in removals
            if change.path not in own and not is_test(change.path)
            if language_of(change.path) == language_of(path)
            if change.position in positions
        ]
        loss = lost_definition(
            code,
            definition.name,
            elsewhere,
            lambda d: _is_like(d.definition, definition),
        )
        moved_at = loss.change.position if loss else 0
        stayed = [version for version in versions if version.position < moved_at]
        if not loss or (stayed and self._state(stayed[-1])):
            return versions
        earlier = [c for c in code.changes(loss.change.path) if c.position < moved_at]
        return earlier + versions[len(stayed) :]
