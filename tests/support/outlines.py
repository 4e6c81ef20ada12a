"""Outlines in a form that is short enough to compare whole."""

from textwrap import dedent

from memvet.codebase.languages.outlines import (
    outline,
)


def described(path, source):
    """One line a definition: `kind Owner.name(parameters) = value < bases`."""
    found = outline(path, dedent(source).encode())
    assert not found.incomplete
    return [_line(definition) for definition in found.definitions]


def _line(definition):
    line = f"{definition.kind} {'.'.join((*definition.owners, definition.name))}"
    if definition.parameters is not None:
        line += f"({', '.join(map(_parameter, definition.parameters))})"
    if definition.value:
        line += f" = {definition.value}"
    return line + (f" < {', '.join(definition.bases)}" if definition.bases else "")


def _parameter(parameter):
    default = f"={parameter.default}" if parameter.default else ""
    return "*" * parameter.variadic + parameter.name + default
