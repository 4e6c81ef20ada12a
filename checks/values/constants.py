"""Works from the syntax tree: a named constant or default had the stated value, and has another."""

import re

from ..case import Case
from ..reading.statement import Mention, Statement
from ..symbols.parts import Defined, definitions_in
from ..verdicts import Broken, Holds
from .quantities import quantities, values_on, without_values

_LITERAL = re.compile(r"""(["'])([^"'\\\n]+)\1(?:\.\w+(?:\(\))?)?|([Tt]rue|[Ff]alse)""")
_MAX_VERSIONS = 200


def changed_constant(case: Case, name: Mention, now: Defined) -> Broken | Holds | None:
    code, statement, present = case.code, name.statement, now.definition.value or ""
    if stated := _stating(statement, name, present):
        return Holds(stated[0])
    if not _literal(present) and not _is_number(present):
        return None
    versions = code.versions(now.path, whole=False)
    if len(versions) >= _MAX_VERSIONS:
        versions = code.versions(now.path)[-_MAX_VERSIONS:]
    written = case.line_written(name)

    def value_at(index: int) -> str:
        version = versions[index]
        found = definitions_in(code, version.path, version.new, now.definition.name)
        same = [d.definition for d in found if d.definition.owners == now.definition.owners]
        return (same[0].value or "") if len(same) == 1 else ""

    low = sum(version.position <= written for version in versions) - 1
    high = len(versions) - 1
    if low in (-1, high) or not (stated := _stating(statement, name, old := value_at(low))):
        return None
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if value_at(middle) == old else (low, middle)
    replacement = _restated(stated, present)
    evidence = case.quote(now.path, now.definition.line, "its present value")
    message = f"`{name.text}` is now `{present}`"
    return Broken(stated[0], message, versions[high].position, replacement, True, evidence)


def _literal(value: str) -> str | None:
    match = _LITERAL.fullmatch(value)
    return match and (match[2] or match[3])


def _is_number(value: str) -> bool:
    """One number or product, perhaps in a call that gives its unit."""
    return len(values_on(value)) == 1 and not re.search(r"""[-+/,"'\[]""", without_values(value))


def _stating(statement: Statement, name: Mention, value: str) -> tuple[Mention, float] | None:
    """Where the statement gives `value`, and at what scale."""
    if literal := _literal(value):
        found = re.search(rf"""(?<=[`"'=] |.[`"'=]){re.escape(literal)}(?=[`"'])""", statement.text)
        return found and (statement.span(*found.span()), 0)
    if not _is_number(value):
        return None
    by_distance = sorted(quantities(statement), key=lambda q: abs(q.mention.start - name.end))
    scales = (
        (q.mention, q.scale_to(values_on(value)[0], f"{name.text} {value}")) for q in by_distance
    )
    return next(((mention, scale) for mention, scale in scales if scale), None)


def _restated(stated: tuple[Mention, float], present: str) -> str | None:
    mention, scale = stated
    if not scale or not _is_number(present):
        return None if scale else _literal(present)
    quantity = next(q for q in quantities(mention.statement) if q.mention == mention)
    return quantity.restated(values_on(present)[0] / scale)
