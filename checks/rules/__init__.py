"""The rules. Each is a module with `check(case)`, and its docstring is its manual entry."""

import importlib
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Protocol, cast

if TYPE_CHECKING:
    from ..case import Case
    from ..verdicts import Verdict

# Where two rules fault the same words, the earlier one is reported.
RULES = (
    "dead-path",
    "dead-glob",
    "dead-scope",
    "dead-anchor",
    "dead-memory-link",
    "missing-script",
    "replaced-package-manager",
    "dropped-dependency",
    "banned-dependency",
    "wrong-version",
    "missing-symbol",
    "moved-symbol",
    "unread-setting",
    "missing-subcommand",
    "missing-flag",
    "changed-signature",
    "changed-members",
    "changed-count",
    "changed-value",
    "overtaken-absence",
    "removed-module",
    "overtaken-plan",
    "deprecated-script",
    "unknown-path",
    "unknown-name",
    "rewritten",
    "duplicate-memory",
)


class Rule(Protocol):
    def check(self, case: "Case") -> "Iterator[Verdict]": ...


@cache
def load_rule(name: str) -> Rule:
    return cast(Rule, importlib.import_module(f".{name.replace('-', '_')}", __name__))


def describe(name: str) -> str:
    """Markdown, whose first line is a summary."""
    return (load_rule(name).__doc__ or "").strip()
