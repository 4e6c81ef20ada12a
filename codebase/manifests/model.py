"""What a manifest says, in one shape for every ecosystem. Lines are 1-based."""

from typing import Literal, NamedTuple

Runner = Literal["npm", "make", "just", "task", "poe", "composer"]


class Script(NamedTuple):
    """Something that is run by name. A `*` in the name stands for text that is computed."""

    name: str
    line: int
    # What it runs, by which it is recognised under a new name.
    recipe: str = ""


class Include(NamedTuple):
    """A file that adds scripts: the first of `paths` that exists, or all that a glob matches."""

    paths: tuple[str, ...]
    prefix: str = ""
    optional: bool = False


class Requirement(NamedTuple):
    """`spec` is for `versions.bounds`: where an ecosystem implies an operator, it is written."""

    name: str
    spec: str
    line: int


class Manifest(NamedTuple):
    # The package's own name.
    name: str | None = None
    name_line: int = 1
    runner: Runner | None = None
    scripts: tuple[Script, ...] = ()
    includes: tuple[Include, ...] = ()
    # The executables that installing the package provides.
    programs: tuple[Script, ...] = ()
    dependencies: tuple[Requirement, ...] = ()
    # Packages that are present without being asked for here: locked, indirect or in a catalog.
    resolved: tuple[Requirement, ...] = ()
    # Languages, package managers and images, by their usual lower-case names.
    tools: tuple[Requirement, ...] = ()
