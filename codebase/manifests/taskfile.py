"""A Taskfile's tasks, with their aliases and the namespaces of included files."""

import re

from .documents import YamlNode, read_yaml
from .model import Include, Manifest, Script

FILE_NAMES = tuple(
    f"{stem}{kind}.{suffix}"
    for kind in ("", ".dist")
    for suffix in ("yml", "yaml")
    for stem in ("Taskfile", "taskfile")
)
_MAX_STEPS = 20
_TEMPLATE = re.compile(r"\{\{[^{}]*+\}\}")


def taskfile(text: str) -> Manifest:
    document = read_yaml(text)
    scripts: list[Script] = []
    seen: set[int] = set()
    for name, task in document["tasks"].items():
        # A YAML alias repeats a task for a few bytes, so each body is read once.
        if task.identity in seen:
            scripts.append(Script(name, task.line))
            continue
        seen.add(task.identity)
        # "<<" merges in tasks from elsewhere.
        name = "*" if name == "<<" else name
        scripts.append(Script(name, task.line, _recipe(task)))
        scripts += [Script(alias.text, alias.line) for alias in task["aliases"].elements()]
    included = {entry.identity: (key, entry) for key, entry in document["includes"].items()}
    includes = [include for pair in included.values() for include in _includes(*pair)]
    return Manifest(runner="task", scripts=(*scripts,), includes=(*includes,))


def _recipe(task: YamlNode) -> str:
    steps = [task, task["cmd"], *task.elements(), *task["cmds"].elements()][:_MAX_STEPS]
    return "\n".join(step.text or step["cmd"].text or step["task"].text for step in steps).strip()


def _includes(namespace: str, entry: YamlNode) -> list[Include]:
    path = _TEMPLATE.sub("*", entry.text or entry["taskfile"].text)
    paths = (path, *(f"{path}/{name}" for name in FILE_NAMES))
    if entry["flatten"].text == "true":
        return [Include(paths)]
    names = [namespace, *(alias.text for alias in entry["aliases"].elements())]
    return [Include(paths, f"{name}:") for name in names]
