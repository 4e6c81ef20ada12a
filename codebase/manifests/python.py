"""pyproject.toml with Poetry, uv and poe, and Python's older manifests."""

import re
from collections.abc import Iterable

from .documents import Node, matching_lines, read_toml
from .model import Include, Manifest, Requirement, Script

_REQUIREMENT = re.compile(
    r"\s*+([A-Za-z0-9][\w.-]*+)\s*+(?:\[[^\]]*+\])?\s*+\(?(?:([<>=!~][^;#)\\]*+)|[@;#]|$)"
)
_SETUP_SECTION = re.compile(r"\[(.*)\]")
_SETUP_KEY = re.compile(r"([\w.-]++)\s*+[=:](.*)")
_SETUP_STRING = re.compile(r"""(python_requires\s*+=\s*+)?["']([^"'\n]*+)["']""")


def pyproject(text: str) -> Manifest:
    document = read_toml(text)
    project, tool = document["project"], document["tool"]
    poetry = tool["poetry"]
    name = project["name"] or poetry["name"]
    programs = (project["scripts"], project["gui-scripts"], poetry["scripts"])
    groups = [group["dependencies"] for _, group in poetry["group"].items()]
    tabled = _from_tables(poetry["dependencies"], poetry["dev-dependencies"], *groups)
    floors = (("python", project["requires-python"]), ("uv", tool["uv"]["required-version"]))
    return _poe(tool["poe"])._replace(
        name=name.text or None,
        name_line=name.line,
        programs=tuple(Script(key, v.line, v.text) for t in programs for key, v in t.items()),
        dependencies=(*_listed(document), *(r for r in tabled if r.name != "python")),
        tools=(
            *(Requirement(key, spec.text, spec.line) for key, spec in floors if spec.text),
            *(r for r in tabled if r.name == "python"),
        ),
    )


def poe_tasks(text: str) -> Manifest:
    document = read_toml(text)
    return _poe(document["tool"]["poe"] or document)


def requirements_txt(text: str) -> Manifest:
    found = _parse((line, number) for number, line in enumerate(text.split("\n"), 1))
    # pip-compile and `uv export` list everything that is installed, as a lock file does.
    return Manifest(resolved=found) if "# via" in text else Manifest(dependencies=found)


def pipfile(text: str) -> Manifest:
    document = read_toml(text)
    python = document["requires"]["python_version"]
    return Manifest(
        dependencies=_from_tables(document["packages"], document["dev-packages"]),
        tools=(Requirement("python", python.text, python.line),) if python.text else (),
    )


def setup_cfg(text: str) -> Manifest:
    values = _setup_values(text)
    name, name_line = next(iter(values.get(("metadata", "name"), [])), (None, 1))
    wanted = [
        line
        for (section, key), lines in values.items()
        if section == "options.extras_require" or key in ("install_requires", "tests_require")
        for line in lines
    ]
    entries = values.get(("options.entry_points", "console_scripts"), [])
    programs = [(entry.partition("="), line) for entry, line in entries]
    floors = values.get(("options", "python_requires"), [])
    return Manifest(
        name=name,
        name_line=name_line,
        programs=tuple(Script(p[0].strip(), line, p[2].strip()) for p, line in programs),
        dependencies=_parse(wanted),
        tools=tuple(Requirement("python", *floor) for floor in floors),
    )


def setup_py(text: str) -> Manifest:
    """A program, so any string in it may be a requirement, and none is known to be."""
    strings = list(matching_lines(_SETUP_STRING, text))
    return Manifest(
        resolved=_parse((match[2], line) for match, line in strings),
        tools=tuple(Requirement("python", match[2], line) for match, line in strings if match[1]),
    )


def _poe(poe: Node) -> Manifest:
    groups = [group["tasks"] for _, group in poe["groups"].items()]
    tasks = [task for table in (poe["tasks"], *groups) for task in table.items()]
    scripts = [Script(name, task.line, str(task.value)) for name, task in tasks]
    if generated := poe["include_script"]:
        scripts.append(Script("*", generated.line))
    includes = [Include((item.text or item["path"].text,)) for item in poe["include"].elements()]
    return Manifest(runner="poe" if poe else None, scripts=(*scripts,), includes=(*includes,))


def _listed(document: Node) -> tuple[Requirement, ...]:
    project, tool = document["project"], document["tool"]
    groups = (
        project["optional-dependencies"],
        document["dependency-groups"],
        tool["pdm"]["dev-dependencies"],
    )
    dynamic = [hook for _, hook in tool["hatch"]["metadata"]["hooks"].items()]
    lists = [
        document["build-system"]["requires"],
        tool["uv"]["dev-dependencies"],
        *(owner["dependencies"] for owner in (project, *dynamic)),
        *(env["dependencies"] for _, env in tool["hatch"]["envs"].items()),
        *(group for table in groups for _, group in table.items()),
        *(group for hook in dynamic for _, group in hook["optional-dependencies"].items()),
    ]
    return _parse((item.text, item.line) for items in lists for item in items.elements())


def _from_tables(*tables: Node) -> tuple[Requirement, ...]:
    entries = [entry for table in tables for entry in table.items()]
    return tuple(Requirement(name, v.text or v["version"].text, v.line) for name, v in entries)


def _parse(lines: Iterable[tuple[str, int]]) -> tuple[Requirement, ...]:
    matches = ((_REQUIREMENT.match(text), line) for text, line in lines)
    return tuple(Requirement(m[1], (m[2] or "").strip(), line) for m, line in matches if m)


def _setup_values(text: str) -> dict[tuple[str, str], list[tuple[str, int]]]:
    """The lines of each value, by section and key. configparser keeps no line numbers."""
    values: dict[tuple[str, str], list[tuple[str, int]]] = {}
    section = key = ""
    for number, line in enumerate(text.split("\n"), 1):
        if header := _SETUP_SECTION.match(line):
            section, key, line = header[1], "", ""
        elif assignment := _SETUP_KEY.match(line):
            key, line = assignment[1].replace("-", "_"), assignment[2]
        if (value := line.strip()) and value[0] not in "#;":
            values.setdefault((section, key), []).append((value, number))
    return values
