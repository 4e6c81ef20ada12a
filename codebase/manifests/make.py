"""A Makefile's targets. Nothing is run: what make would compute becomes a `*`."""

import re

from .model import Include, Manifest, Script

_ASSIGNMENT = re.compile(r"(?:(?:export|override)\s++)*+([\w.-]++)\s*+(:{0,3}|[?+!])=(.*)")
_INCLUDE = re.compile(r"([-s]?)include\s++(.*)")
_RULE = re.compile(r"([^:=]++)::?+(?!=)(.*)")
_SUB_MAKE_FILE = re.compile(r"\s-f\s++(\S++)")
# Inside a function such as `$(if ...)` or `$(eval ...)`.
_COMPUTED_RULE = re.compile(r"[%)]:(?!=)")
_BRACKETS = re.compile(r"\$*+[({]|[)}]|\$++\w?")
_MAX_VALUE_LENGTH = 2000
_MAX_TARGETS = 50_000


def makefile(text: str) -> Manifest:
    variables: dict[str, str] = {}
    rules: list[tuple[list[str], int, list[str]]] = []
    includes: list[Include] = []
    recipe: list[str] = []
    count = 0
    for number, line in _logical_lines(text):
        code = line.partition("#")[0].strip()
        if line.startswith("\t"):
            recipe.append(code)
            handed_on = _SUB_MAKE_FILE.findall(code) if "MAKE" in code else []
            includes += [Include((_expand(path, variables),), optional=True) for path in handed_on]
        elif assignment := _ASSIGNMENT.match(code):
            # Either branch of a condition may apply, so values add up.
            value = f"{variables.get(assignment[1], '')} {_expand(assignment[3], variables)}"
            variables[assignment[1]] = value.strip() if len(value) < _MAX_VALUE_LENGTH else "*"
        elif include := _INCLUDE.match(code):
            paths = _expand(include[2], variables).split()
            includes += [Include((path,), optional=bool(include[1])) for path in paths]
        elif rule := _RULE.match(_expand(code, variables)):
            recipe = [rule[2].strip()]
            rules.append((rule[1].replace("%", "*").split(), number, recipe))
            count += len(rules[-1][0])
        elif code.startswith("$") and _COMPUTED_RULE.search(code):
            rules.append((["*"], number, []))
        if count + len(includes) > _MAX_TARGETS:
            raise ValueError("too many targets")
    return Manifest(runner="make", scripts=_targets(rules), includes=(*includes,))


def _targets(rules: list[tuple[list[str], int, list[str]]]) -> tuple[Script, ...]:
    scripts: list[Script] = []
    for names, line, lines in rules:
        recipe = "\n".join(lines).strip()
        # .DEFAULT answers for every target that has no rule.
        scripts += [Script("*" if name == ".DEFAULT" else name, line, recipe) for name in names]
    return tuple(script for script in scripts if script.name[0] != ".")


def _logical_lines(text: str) -> list[tuple[int, str]]:
    lines: list[tuple[int, str]] = []
    pieces: list[str] = []
    for number, line in enumerate([*text.split("\n"), ""], 1):
        pieces.append(line.removesuffix("\\"))
        if not line.endswith("\\"):
            lines.append((number - len(pieces) + 1, " ".join(pieces)))
            pieces = []
    return lines


def _expand(text: str, variables: dict[str, str]) -> str:
    """Each outermost reference becomes its variable's value, or a `*`."""
    pieces: list[str] = []
    depth = done = added = 0
    for bracket in _BRACKETS.finditer(text):
        if not depth and bracket[0][0] == "$":
            pieces.append(text[done : bracket.start()])
            done = bracket.end()
        elif not depth:
            continue
        depth += (bracket[0][-1] in "({") - (bracket[0] in ")}")
        if not depth:
            value = variables.get(text[done : bracket.start()], "*")
            added += len(value)
            pieces.append(value if added < _MAX_VALUE_LENGTH else "*")
            done = bracket.end()
    return "".join(pieces) + ("*" if depth else text[done:])
