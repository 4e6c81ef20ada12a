"""The one core behind the command line, CI, MCP and the daemon. It has no clock."""

from collections.abc import Container, Sequence
from typing import Any, Literal, NamedTuple

from ..codebase.errors import MemvetError
from ..codebase.snapshot import Snapshot
from ..memories.catalog import Catalog
from ..memories.model import Collection, Memory
from ..memories.settings import Settings
from .dismissals import Dismissals
from .engine import examine
from .findings import Examination, Finding
from .notices import Notice
from .rules import RULES
from .suppression import Ignore, ignores_in


class Silenced(NamedTuple):
    finding: Finding
    by: Literal["settings", "ignore", "dismissal", "verification"]


class Report(NamedTuple):
    # Those that nothing silences, by file and line.
    findings: tuple[Finding, ...]
    # By memory id, with silenced findings still in them. Retired memories have none.
    examinations: dict[str, Examination]
    silenced: tuple[Silenced, ...] = ()
    notices: tuple[Notice, ...] = ()

    @property
    def undecided(self) -> int:
        return sum(len(examination.undecided) for examination in self.examinations.values())

    @property
    def absent(self) -> frozenset[str]:
        return frozenset(path for found in self.examinations.values() for path in found.absent)


class Survey(NamedTuple):
    """A snapshot with its own settings and memories, audited."""

    snapshot: Snapshot
    settings: Settings
    collection: Collection
    report: Report


def audit(
    snapshot: Snapshot,
    memories: Sequence[Memory],
    settings: Settings,
    only: Container[str] | None = None,
) -> Report:
    """With `only`, the memories with other ids are left unexamined."""
    refuse_unknown_rules(settings)
    examinations = examine(snapshot, memories, only)
    dismissals = Dismissals(snapshot)
    findings: list[Finding] = []
    silenced: list[Silenced] = []
    notices = list(dismissals.notices)
    for memory in memories:
        if (examination := examinations.get(memory.id)) is None:
            continue
        ignores = ignores_in(memory, snapshot.repository.cache)
        notices += _ignore_notices(ignores, examination)
        for finding in examination.findings:
            if finding.rule in settings.disable:
                silenced.append(Silenced(finding, "settings"))
            elif any(ignore.covers(finding) for ignore in ignores):
                silenced.append(Silenced(finding, "ignore"))
            elif dismissals.of(finding):
                silenced.append(Silenced(finding, "dismissal"))
            elif _answered(finding, memory):
                silenced.append(Silenced(finding, "verification"))
            else:
                # Another tool would write over the fix.
                findings.append(finding if memory.writable else finding._replace(fixable=False))
    findings.sort(key=lambda f: (f.file, f.line, f.column, f.rule, f.id))
    return Report(tuple(findings), examinations, tuple(silenced), tuple(sorted(notices)))


def survey(snapshot: Snapshot, outside: bool = False) -> Survey:
    catalog = Catalog(snapshot, outside)
    settings, collection = catalog.settings, catalog.collection
    return Survey(snapshot, settings, collection, audit(snapshot, collection.memories, settings))


def refuse_unknown_rules(settings: Settings) -> None:
    if unknown := [rule for rule in settings.disable if rule not in RULES]:
        raise MemvetError(
            f"{settings.file}: disable names {unknown[0]!r}, which is not a rule; "
            "`memvet rule` lists them"
        )


def as_json(finding: Finding) -> dict[str, Any]:
    return finding._asdict() | {"evidence": finding.evidence and finding.evidence._asdict()}


def _answered(finding: Finding, memory: Memory) -> bool:
    answered = memory.stamp.answered if memory.stamp and memory.verified else ()
    return finding.level == "suspect" and finding.id in answered


def _ignore_notices(ignores: list[Ignore], examination: Examination) -> list[Notice]:
    # Where history or content is missing, the finding that a comment is for may only be unseen.
    complete = not examination.undecided and not examination.absent
    notices: list[Notice] = []
    for ignore in ignores:
        if fault := ignore.fault:
            notices.append(Notice(ignore.file, ignore.line, "invalid-ignore", fault))
        elif complete and not any(map(ignore.covers, examination.findings)):
            message = f"this ignore of {', '.join(ignore.rules)} is unused; delete the comment"
            notices.append(Notice(ignore.file, ignore.line, "unused-ignore", message))
    return notices
