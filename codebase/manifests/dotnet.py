"""MSBuild projects with their NuGet packages, and global.json."""

import re

from .documents import read_json, read_xml
from .model import Manifest, Requirement

_REFERENCES = ("PackageReference", "PackageVersion", "GlobalPackageReference")
# Not net48 or netstandard2.0, whose numbers count something else.
_FRAMEWORK = re.compile(r"\bnet(?:coreapp)?(\d++\.\d++)")


def project(text: str) -> Manifest:
    elements = list(read_xml(text).walk())
    properties = {f"$({element.tag})": (element.text, element.line) for element in elements}
    packages: list[Requirement] = []
    tools: list[Requirement] = []
    for element in elements:
        attributes = element.attributes
        if element.tag in _REFERENCES:
            name = attributes.get("Include") or attributes.get("Update", "")
            version = attributes.get("Version") or element.child_text("Version")
            packages.append(Requirement(name, *properties.get(version, (version, element.line))))
        elif element.tag == "LangVersion":
            tools.append(Requirement("c#", element.text, element.line))
        elif "Target" in element.tag or "Framework" in element.tag:
            targets = _FRAMEWORK.findall(element.text)
            tools += [Requirement("dotnet", target, element.line) for target in targets]
    return Manifest(dependencies=(*packages,), tools=(*tools,))


def global_json(text: str) -> Manifest:
    # This file may hold comments.
    version = read_json(re.sub(r"(?m)^[ \t]*+//.*", "", text))["sdk"]["version"]
    return Manifest(tools=(Requirement("dotnet", version.text, version.line),) if version else ())
