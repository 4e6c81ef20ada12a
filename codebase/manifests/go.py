"""go.mod and go.work."""

import re

from .model import Manifest, Requirement

_MAJOR_SUFFIX = re.compile(r"[/.]v\d+$")


def go_mod(text: str) -> Manifest:
    name, name_line = None, 1
    direct: list[Requirement] = []
    indirect: list[Requirement] = []
    tools: list[Requirement] = []
    for number, words, comment in _directives(text):
        match words:
            case ["module", module]:
                name, name_line = _MAJOR_SUFFIX.sub("", module), number
            case ["go", version]:
                tools.append(Requirement("go", f">={version}", number))
            case ["toolchain", version]:
                tools.append(Requirement("go", version.removeprefix("go"), number))
            case ["require", module, version]:
                requirement = Requirement(_MAJOR_SUFFIX.sub("", module), version, number)
                (indirect if "indirect" in comment else direct).append(requirement)
            case _:
                pass
    if not name and not tools:
        raise ValueError("neither a module nor a go directive")
    return Manifest(
        name, name_line, dependencies=(*direct,), resolved=(*indirect,), tools=(*tools,)
    )


def _directives(text: str) -> list[tuple[int, list[str], str]]:
    """Each line's words and comment; a line in a block gets the block's verb."""
    directives: list[tuple[int, list[str], str]] = []
    verb: list[str] = []
    for number, line in enumerate(text.split("\n"), 1):
        code, _, comment = line.partition("//")
        words = code.replace('"', "").replace("(", " (").split()
        if words[-1:] == ["("]:
            verb = words[:1]
        elif words == [")"]:
            verb = []
        else:
            directives.append((number, verb + words, comment))
    if verb:
        raise ValueError("a block is not closed")
    return directives
