"""The versions in lock files. They are large and machine-written, so one pattern reads each."""

import re

from .documents import matching_lines
from .model import Manifest, Requirement

_TOML = r'^name = "(.+)"\nversion = "(.+)"'
PATTERNS = {
    "Cargo.lock": _TOML,
    "uv.lock": _TOML,
    "poetry.lock": _TOML,
    "Gemfile.lock": r"^    ([\w.-]++) \((\d[\w.]*+)",
    "composer.lock": r'^ ++"name": "([^"\n]++)",\n ++"version": "([^"\n]++)"',
    "package-lock.json": r'^ ++"node_modules/((?:@[^/\n]++/)?[^"/\n]++)": \{\n ++"version": "(.+)"',
    "pnpm-lock.yaml": r"^  '?/?(@?[^@\s']++)@(\d[\w.]*+)",
    "yarn.lock": r'^"?(@?[^@\s"]++)@.*+\n  version:? "?(\d[\w.]*+)',
}


def lock_file(pattern: str, text: str) -> Manifest:
    found = matching_lines(re.compile(pattern, re.MULTILINE), text)
    return Manifest(resolved=tuple(Requirement(match[1], match[2], line) for match, line in found))
