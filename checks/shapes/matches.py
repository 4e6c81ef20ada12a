"""Ties a list in a memory to the definition whose members it names."""

import re
from typing import NamedTuple

from ...codebase.code import Code
from ...codebase.languages import without_comments
from ..case import Case
from ..symbols.parts import Defined
from ..symbols.spelling import fold
from ..symbols.uses import definitions
from .lists import Listing
from .members import by_spelling, counted, enums_with, types
from .owners import owners_named
from .timeline import State, state_in

_QUOTED_WORD = re.compile(rb"""["']([\w-]+)["']""")


class Match(NamedTuple):
    listing: Listing
    defined: Defined
    now: State
    # The memory names the definition. Otherwise only the items point to it.
    named: bool

    def found_in(self, state: State) -> set[str]:
        """The names of the members that are listed."""
        members = by_spelling(state.members)
        names = (fold(item.text) for item in self.listing.items)
        return {members[name].name for name in names if name in members}

    def is_right(self, state: State) -> bool:
        """A sentence's own words can pass for the first or the last item."""
        members, items = by_spelling(state.members), self.listing.items
        strangers = [item for item in items[1:-1] if fold(item.text) not in members]
        return len(strangers) <= len(items) // 6 and len(self.found_in(state)) > 1

    def is_all_of(self, state: State) -> bool:
        return self.is_right(state) and self.found_in(state) == {m.name for m in counted(state)}


def best_match(case: Case, listing: Listing) -> Match | None:
    """The definition that has most of the items now, if it has half of them."""
    code, items = case.code, listing.items
    named = types(code, listing.owner) if listing.owner else owners_named(case, listing.lead, items)
    telling = len(items) > 2 and not listing.owner
    names = tuple(item.text for item in items)
    unnamed = enums_with(code, names, case.born(listing.items[0])) if telling else []
    matches = [
        Match(listing, defined, state, defined in named)
        for defined in dict.fromkeys([*named, *unnamed])
        if (state := state_in(code, *defined))
    ]
    best = max(matches, key=_fit, default=None)
    return best if best and _fit(best)[0] * 2 >= len(items) else None


def _fit(match: Match) -> tuple[int, bool, int]:
    return len(match.found_in(match.now)), match.named, -len(counted(match.now))


def lives_on(code: Code, name: str, now: State, before: State) -> bool:
    """Whether a lost member may be in a base class or another file, or is kept as an alias."""
    owner, member = now.definitions[0], by_spelling(before.members)[name]
    if set(owner.bases) - set(before.definitions[0].bases):
        return True
    for home in (owner.name, *owner.bases):
        namesakes = definitions(code, member.name, home)
        others = [d.definition for d in namesakes or () if d.definition not in now.members]
        if namesakes is None or any(home in other.owners[-1:] for other in others):
            return True
    body = code.derived(now.path, now.blob, without_comments)[owner.start : owner.end]
    return any(fold(word.decode()) == name for word in _QUOTED_WORD.findall(body))
