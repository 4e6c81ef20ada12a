"""Whether a package that no manifest asks for lives on all the same."""

import re

from ...codebase.code import Code, shared
from ...codebase.filetypes import is_test
from ...codebase.languages import without_comments
from ...codebase.manifests.formats import is_lock
from ...codebase.manifests.index import is_sample, manifests
from ...codebase.manifests.names import fold, nicknames

_RECORD = re.compile(r"migrat|(?:^|/)(?:docs?|\.?changesets?)/", re.IGNORECASE)
_AUTOMATION = r"^\.(?:github|gitlab|circleci|devcontainer|husky)/.*(?<!\.md)$"
_COMMENT_LINE = re.compile(rb"(?m)^[ \t]*+(?:#|//) .*")
_SUFFIXES = {"typescript": "tsx?", "markdown": "md", "sass": "s[ac]ss", "protobuf": "proto"}
_MAX_FILES = 200


@shared
def package_names(code: Code) -> set[str]:
    """Every folded name that may mean a present package, dependency or tool."""
    found = [m for path, m in manifests(code).items() if not is_sample(path)]
    names = {r.name for m in found for r in (*m.dependencies, *m.tools)}
    return {n for name in names | {m.name for m in found if m.name} for n in nicknames(name)}


def is_provided(code: Code, binary: str) -> bool:
    """Whether a dependency of that name may bring the binary."""
    return fold(binary) in _binaries(code)


@shared
def _binaries(code: Code) -> set[str]:
    found = [r.name for m in manifests(code).values() for r in m.dependencies]
    return {fold(part) for name in found for part in name.removeprefix("@").split("/")}


@shared
def lives_on(code: Code, name: str) -> bool:
    """Whether code or settings still have the name outside comments."""
    if _names_a_file(code, name):
        return True
    words = re.findall(r"[A-Z]?[a-z0-9]+|[A-Z]+(?![a-z])", name) or [name]
    forms = {name, *(separator.join(words) for separator in ("", "_", " "))}
    paths = {path for form in forms for path in code.files_with(form)}
    paths = sorted(paths.union(code.matching(_AUTOMATION)))
    paths = [p for p in paths if not (is_sample(p) or is_lock(p) or _RECORD.search(p))]
    spelled = f"{re.escape(name)}|{'[-_ ]?'.join(map(re.escape, words))}"
    anyhow = rf"(?<![a-z0-9])(?:{spelled})(?![a-z0-9])"
    # Tests hold all sorts of names as data.
    imported = rf"\b(?:import|from|require|use|using)\b.{{0,80}}?{anyhow}"
    patterns = [re.compile(pattern.encode(), re.IGNORECASE) for pattern in (anyhow, imported)]
    return len(paths) > _MAX_FILES or any(_uses(code, p, patterns[is_test(p)]) for p in paths)


def _names_a_file(code: Code, name: str) -> bool:
    """A tool's settings, a language's sources, or the folder of what was a package."""
    stem = re.escape(name.lower())
    suffix = _SUFFIXES.get(name.lower(), stem)
    paths = code.matching(rf"(?:^|/)\.?{stem}(?:rc)?(?:[./]|$)|\.{suffix}$")
    return any(not (is_sample(p) or _RECORD.search(p) or p.endswith(f"{stem}.md")) for p in paths)


def _uses(code: Code, path: str, pattern: re.Pattern[bytes]) -> bool:
    content = code.content(path)
    if not pattern.search(content):
        return False
    # A template's comments are strings to the lexer.
    return bool(pattern.search(_COMMENT_LINE.sub(b"", without_comments(path, content))))
