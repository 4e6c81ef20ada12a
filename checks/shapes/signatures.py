"""Which definitions a written call can mean, and whether they take it."""

from typing import NamedTuple

from ...codebase.code import Code
from ...codebase.filetypes import is_test
from ...codebase.languages import language_of
from ...codebase.languages.model import Parameter
from ..symbols.claims import NameClaim
from ..symbols.parts import Defined
from ..symbols.resolution import belongs
from ..symbols.uses import definitions
from .calls import Argument, Call
from .timeline import State

_CONSTRUCTORS = ("__init__", "constructor", "initialize", "__construct", "init")
# Bases that add no fields of their own.
_PLAIN_BASES = {"BaseModel", "NamedTuple", "TypedDict", "Generic"}
_MAX_CALLEES = 8
_MAX_NARROWINGS = 3

Signature = tuple[Parameter, ...]


class Misfit(NamedTuple):
    # The one that is not taken. None if there are too few.
    argument: Argument | None = None


def callees(code: Code, call: Call) -> list[Defined]:
    """Every function or class that the call can mean, or none if it cannot be told."""
    name, qualifier = call.name, call.qualifier
    classes = _named(code, call, qualifier) if qualifier and name in ("new", *_CONSTRUCTORS) else []
    # Rust's `new` is a function like any other.
    if any(language_of(defined.path) != "rust" for defined in classes):
        return classes
    found = _named(code, call, name, qualifier)
    if qualifier and (owned := [defined for defined in found if belongs(defined, qualifier)]):
        return owned
    # After a variable's name, or alone, a plain word may well be a library's.
    telling = NameClaim(call.mention).distinctive or name.istitle() or call.header
    if (qualifier or "").istitle() or (not telling and qualifier) or len(found) > _MAX_CALLEES:
        return []
    return found


def _named(code: Code, call: Call, name: str, qualifier: str | None = None) -> list[Defined]:
    found = definitions(code, name)
    if found is None:
        hints = [qualifier, *(a.name for a in call.arguments if a.explicit)]
        narrowed = (
            definitions(code, name, hint) for hint in [*filter(None, hints)][:_MAX_NARROWINGS]
        )
        found = [*dict.fromkeys(defined for some in narrowed for defined in some or ())]
    callable_ = [d for d in found if d.definition.kind in ("function", "class")]
    return [defined for defined in callable_ if not is_test(defined.path)] or callable_


def signatures(state: State) -> list[Signature] | None:
    """One for each overload or constructor. None if they are not all known."""
    first = state.definitions[0]
    if first.kind == "function":
        return [d.parameters for d in state.definitions if d.parameters is not None]
    makers = [m for m in state.members if m.name in (*_CONSTRUCTORS, first.name)]
    if found := [m.parameters for m in makers if m.parameters is not None]:
        return found
    if language_of(state.path) not in ("python", "kotlin") or set(first.bases) - _PLAIN_BASES:
        return None
    fields = dict.fromkeys(m.name for m in state.members if m.kind == "field")
    return [tuple(Parameter(name, "?") for name in fields)] if fields else None


def takes(state: State, call: Call) -> bool:
    return any(misfit(signature, call, state.path) is None for signature in signatures(state) or ())


def misfit(signature: Signature, call: Call, path: str) -> Misfit | None:
    language = language_of(path)
    open_ended = any(p.variadic or (language == "ruby" and p.default == "{}") for p in signature)
    names = {p.name.strip("_") for p in signature}
    strangers = [a for a in call.arguments if a.name and a.name.strip("_") not in names]
    if not open_ended:
        if unknown := next((a for a in strangers if a.explicit), None):
            return Misfit(unknown)
        if len(call.arguments) > len(signature):
            return Misfit(next(iter(strangers), call.arguments[-1]))
    required = [p.name for p in signature if p.default is None and not p.variadic]
    if call.complete and not open_ended and len(call.arguments) < len(required):
        return Misfit()
    return None


def spell(signature: Signature) -> str:
    return ", ".join("..." * parameter.variadic + parameter.name for parameter in signature)
