"""A justfile's recipes, aliases, imports and modules."""

import re

from .documents import matching_lines
from .model import Include, Manifest, Script

_ITEM = re.compile(
    r"""^(?:alias[ \t]++(?P<alias>[\w-]++)[ \t]*+:="""
    r"""|import(?P<optional>\?)?[ \t]++x?["'](?P<path>[^"'\n]++)"""
    r"""|mod\??[ \t]++(?P<module>[\w-]++)"""
    r"""(?:[ \t]++x?["'](?P<source>[^"'\n]++)|(?=[ \t]*+(?:#|$)))"""
    r"""|(?P<fallback>set[ \t]++fallback\b)(?![ \t]*+:=[ \t]*+false)"""
    r"""|(?:\[[^\]\n]*+\][ \t]*+)?@?(?P<name>[A-Za-z_][\w-]*+)"""
    r"""(?:"[^"\n]*+"|'[^'\n]*+'|[^:"'#\n])*+:(?!=)"""
    r"""(?P<recipe>.*+(?:\n++[ \t].*+)*+))""",
    re.MULTILINE,
)
_FILE_NAMES = ("mod.just", "justfile", "Justfile", ".justfile")


def justfile(text: str) -> Manifest:
    scripts: list[Script] = []
    includes: list[Include] = []
    for item, line in matching_lines(_ITEM, text):
        if item["path"]:
            includes.append(Include((item["path"],), optional=bool(item["optional"])))
        elif module := item["module"]:
            scripts.append(Script(module, line))
            includes.append(Include(_module_paths(module, item["source"]), f"{module}::"))
        elif item["name"]:
            scripts.append(Script(item["name"], line, " ".join(item["recipe"].split())))
        elif item["alias"]:
            scripts.append(Script(item["alias"], line))
        else:
            includes.append(Include(("../justfile", "../Justfile")))
    return Manifest(runner="just", scripts=(*scripts,), includes=(*includes,))


def _module_paths(module: str, source: str | None) -> tuple[str, ...]:
    return (source or f"{module}.just", *(f"{source or module}/{name}" for name in _FILE_NAMES))
