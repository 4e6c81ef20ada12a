"""The types that a list or a count is said to be of."""

from collections.abc import Iterable

from ..case import Case
from ..reading.statement import Mention, Statement
from ..symbols.claims import name_claims
from ..symbols.parts import Defined
from .members import types

_MAX_OWNERS = 4


def owners_named(case: Case, lead: Statement, items: Iterable[Mention] = ()) -> list[Defined]:
    """The types that a statement, or the one that introduces it, names."""
    listed = {item.text for item in items}
    names = [
        name
        for statement in (lead, lead.previous, lead.parent)
        for name in case.once(_type_names).get(statement, ())
        if name not in listed
    ]
    return [d for name in [*dict.fromkeys(names)][:_MAX_OWNERS] for d in types(case.code, name)]


def _type_names(case: Case) -> dict[Statement | None, list[str]]:
    found: dict[Statement | None, list[str]] = {}
    for claim in case.once(name_claims):
        if (claim.alone or claim.distinctive) and claim.name[0].isupper():
            found.setdefault(claim.mention.statement, []).append(claim.name)
    return found
