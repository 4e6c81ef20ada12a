"""What a source file defines, in one shape for every language."""

from typing import Literal, NamedTuple

Kind = Literal[
    "function",  # methods too: they have an owner
    "class",  # structs, records, traits, interfaces and protocols too
    "enum",
    "type",
    "module",  # namespaces too
    "value",  # constants and variables outside functions
    "field",  # attributes and properties too
    "variant",  # a member of an enum
]
HOLDERS: tuple[Kind, ...] = ("class", "enum", "module", "type", "variant")


class Parameter(NamedTuple):
    name: str
    # Source text, if it has one.
    default: str | None = None
    # `*args`, `**options`, `...rest`, a destructured object: it takes what has no name here.
    variadic: bool = False


class Definition(NamedTuple):
    name: str
    kind: Kind
    # The classes, modules and receivers around it in this file, outermost first.
    owners: tuple[str, ...]
    # 1-based: the line with the name, and the last line.
    line: int
    end_line: int
    # The bytes of the whole definition, without leading comments.
    start: int
    end: int
    # Without `self` and the like; None for what cannot be called.
    parameters: tuple[Parameter, ...] | None = None
    # Source text of a short initialiser.
    value: str | None = None
    # Names that it inherits, embeds, includes or implements.
    bases: tuple[str, ...] = ()


class Outline(NamedTuple):
    definitions: tuple[Definition, ...] = ()
    # The grammar met errors, so a definition may be missing from this list.
    incomplete: bool = False
