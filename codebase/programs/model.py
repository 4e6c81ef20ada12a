"""What one file declares of a command line. `linking` joins the files."""

from typing import Literal, NamedTuple

# program: a parser of its own. command: has a name, and wants a parent. part: lends its flags and
# subcommands to others, as a helper function's parameter or a flattened struct does.
Role = Literal["program", "command", "part"]

# Ways to reach one thing: "#3" is this file's piece 3, and all else is a name such as "users.app".
Refs = tuple[str, ...]


class Flag(NamedTuple):
    # With their dashes.
    names: tuple[str, ...]
    line: int


class Piece(NamedTuple):
    role: Role
    line: int
    # The name first, then the aliases.
    names: tuple[str, ...] = ()
    flags: tuple[Flag, ...] = ()
    # Names that are computed, and settings that let any word through.
    unknowns: int = 0
    # argparse takes the start of a flag for the whole.
    abbreviates: bool = False


class Link(NamedTuple):
    parent: Refs
    child: Refs
    # "nests" makes the child a subcommand. "lends" gives the parent all that the child has, and
    # so does "passes", a call that may have nothing to do with the command line.
    how: Literal["nests", "lends", "passes"]
    names: tuple[str, ...] = ()


class Declarations(NamedTuple):
    pieces: tuple[Piece, ...] = ()
    links: tuple[Link, ...] = ()
    # Variables, types and functions, with what they stand for. "f()" is the parameters of `f`.
    symbols: tuple[tuple[str, Refs], ...] = ()
    # The grammar met errors, so a declaration may be missing.
    incomplete: bool = False
