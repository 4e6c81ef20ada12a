"""Maven and Gradle. A library is named `group:artifact`, a Gradle plugin by its id."""

import re

from .documents import Node, matching_lines, read_toml, read_xml
from .model import Manifest, Requirement

_JAVA_SETTINGS = frozenset(
    "java.version jdk.version maven.compiler.release maven.compiler.source release".split()
)
_GRADLE = re.compile(
    r"""^[ \t]*+(?://|\*|/\*).*"""
    r"""|["'](?P<library>[\w.-]++:[\w.-]++)(?::(?P<version>[^"'\s:@]++))?["':@]"""
    r"""|\b(?P<verb>id|kotlin)[ (]++["'](?P<plugin>[\w.-]++)["']\)?"""
    r"""(?:[ \t]++version[ (]++["'](?P<plugin_version>[^"'\n]++))?"""
    r"""|\b(?:JavaLanguageVersion\.of\(|jvmToolchain\(|JavaVersion\.VERSION_"""
    r"""|sourceCompatibility[ \t]*+=[ \t]*+["']?)(?P<java>\d[\d._]*+)""",
    re.MULTILINE,
)
_WRAPPER = re.compile(r"^distributionUrl=.*/(?:apache-)?(gradle|maven)-(\d[\d.]*+)-", re.MULTILINE)


def pom(text: str) -> Manifest:
    project = read_xml(text)
    groups = [child for child in project.children if child.tag == "properties"]
    properties = {f"${{{p.tag}}}": (p.text, p.line) for group in groups for p in group.children}
    libraries: list[Requirement] = []
    tools: list[Requirement] = []
    for element in project.walk():
        if element.tag in ("dependency", "plugin", "parent"):
            name = f"{element.child_text('groupId')}:{element.child_text('artifactId')}"
            version = element.child_text("version")
            libraries.append(Requirement(name, *properties.get(version, (version, element.line))))
        elif element.tag in _JAVA_SETTINGS:
            version, line = properties.get(element.text, (element.text, element.line))
            tools += [_java(version, line)] if version[:1].isdigit() else []
        elif element.tag == "kotlin.version":
            tools.append(Requirement("kotlin", element.text, element.line))
    own = next((child for child in project.children if child.tag == "artifactId"), project)
    return Manifest(own.text or None, own.line, dependencies=(*libraries,), tools=(*tools,))


def gradle_build(text: str) -> Manifest:
    libraries: list[Requirement] = []
    tools: list[Requirement] = []
    for match, line in matching_lines(_GRADLE, text):
        if match["library"]:
            libraries.append(Requirement(match["library"], match["version"] or "", line))
        elif match["plugin"]:
            prefix = "org.jetbrains.kotlin." if match["verb"] == "kotlin" else ""
            version = match["plugin_version"] or ""
            libraries.append(Requirement(prefix + match["plugin"], version, line))
        elif match["java"]:
            tools.append(_java(match["java"], line))
    return Manifest(dependencies=(*libraries,), tools=(*tools, *_kotlin(libraries)))


def version_catalog(text: str) -> Manifest:
    catalog = read_toml(text)
    entries = [*catalog["libraries"].items(), *catalog["plugins"].items()]
    libraries = [_catalog_entry(entry, catalog["versions"]) for _, entry in entries]
    return Manifest(dependencies=(*libraries,), tools=_kotlin(libraries))


def wrapper_properties(text: str) -> Manifest:
    found = matching_lines(_WRAPPER, text)
    return Manifest(tools=tuple(Requirement(match[1], match[2], line) for match, line in found))


def _catalog_entry(entry: Node, versions: Node) -> Requirement:
    if entry.text:
        name, _, version = entry.text.rpartition(":")
        versioned = version[:1].isdigit()
        return Requirement(*((name, version) if versioned else (entry.text, "")), entry.line)
    name = entry["module"].text or entry["id"].text or f"{entry['group'].text}:{entry['name'].text}"
    reference = entry["version"]["ref"].text
    if reference:
        return Requirement(name, versions[reference].text, versions[reference].line)
    return Requirement(name, entry["version"].text, entry.line)


def _kotlin(libraries: list[Requirement]) -> tuple[Requirement, ...]:
    own = [r for r in libraries if r.name.startswith("org.jetbrains.kotlin.") and r.spec]
    return tuple(r._replace(name="kotlin") for r in own[:1])


def _java(version: str, line: int) -> Requirement:
    """Java 8 is also written 1.8."""
    return Requirement("java", ">=" + version.replace("_", ".").removeprefix("1."), line)
