"""composer.json."""

from .documents import read_json
from .model import Manifest, Script
from .npm import requirements


def composer_json(text: str) -> Manifest:
    package = read_json(text)
    required = requirements(package["require"], package["require-dev"])
    scripts = package["scripts"].items()
    aliases = [alias for _, a in package["scripts-aliases"].items() for alias in a.elements()]
    programs = package["bin"].elements()
    return Manifest(
        name=package["name"].text or None,
        name_line=package["name"].line,
        runner="composer",
        scripts=(
            *(Script(name, script.line, str(script.value)) for name, script in scripts),
            *(Script(alias.text, alias.line) for alias in aliases),
        ),
        programs=tuple(Script(p.text.rpartition("/")[2], p.line) for p in programs),
        # Names without a vendor are the platform: PHP itself and its extensions.
        dependencies=tuple(r for r in required if "/" in r.name),
        tools=tuple(r for r in required if r.name == "php"),
    )
