"""The manifests that the repository has now."""

import posixpath
import re
from contextlib import suppress

from ..code import Code, shared
from ..errors import Unreadable
from ..filetypes import is_test
from .formats import MANIFEST_PATH, is_lock, parse_manifest
from .model import Manifest

_SAMPLE = re.compile(
    r"(?:^|/)_*(?:examples?|samples?|demos?|playgrounds?|templates?|fixtures?|testdata"
    r"|resources)_*/",
    re.I,
)


def is_sample(path: str) -> bool:
    """Examples, templates and test data describe other projects than this one."""
    return bool(_SAMPLE.search(path))


def read_manifest(code: Code, path: str, blob: str | None) -> Manifest | None:
    """`path` as `blob` has it. None if there is no blob, or it cannot be parsed."""
    if not blob:
        return None
    if is_lock(path):
        # These outgrow the size limit, and nothing rests on them alone.
        with suppress(Unreadable):
            return code.fact(path, blob, parse_manifest)
        return None
    return code.fact(path, blob, parse_manifest)


@shared
def manifests(code: Code) -> dict[str, Manifest]:
    """Those that can be parsed, without lock files."""
    paths = [path for path in code.matching(MANIFEST_PATH) if not is_lock(path)]
    return {path: m for path in paths if (m := read_manifest(code, path, code.blob(path)))}


@shared
def programs(code: Code) -> dict[str, str]:
    """The name of each executable that the project installs, with the file that says so."""
    declared = manifests(code)
    found = [(p.name, path) for path, m in declared.items() for p in m.programs]
    found += [(_go_program(p, declared), p) for p in code.matching(r"(?:^|/)main\.go$")]
    sources = code.matching(r"(?:^|/)src/(?:main|bin/[^/]+(?:/main)?)\.rs$")
    found += [(_cargo_program(path, declared), path) for path in sources]
    return {name: p for name, p in found if name and not is_sample(p) and not is_test(p)}


def _go_program(source: str, declared: dict[str, Manifest]) -> str:
    folder = posixpath.dirname(source)
    module = declared.get(posixpath.join(folder, "go.mod"), Manifest())
    return posixpath.basename(module.name or folder)


def _cargo_program(source: str, declared: dict[str, Manifest]) -> str:
    crate, _, file = f"/{source}".rpartition("/src/")
    package = declared.get(f"{crate}/Cargo.toml"[1:])
    if not package or any(program.recipe == f"src/{file}" for program in package.programs):
        return ""
    if file == "main.rs":
        return package.name or ""
    return file.split("/")[1].removesuffix(".rs")
