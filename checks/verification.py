"""Verifying: someone's word that a memory is true of one commit."""

from datetime import date

from ..codebase.errors import MemvetError, Refused
from ..codebase.repository import Repository
from ..codebase.snapshot import Snapshot
from ..memories.catalog import Catalog, expect
from ..memories.edits import plan_stamp
from ..memories.globs import matches_any
from ..memories.model import DOCTRINE_STORE, Memory, Plan, Stamp
from ..memories.store import locked_catalog, save
from .audit import audit
from .findings import Examination


def verify(
    repository: Repository, name: str, today: date, expect_version: str | None = None
) -> Memory:
    with locked_catalog(repository) as catalog:
        memory = catalog.find(name)
        expect(memory, expect_version)
        plan = plan_verification(catalog, memory, today)
        save(catalog, plan)
        return catalog.after(plan).find(memory.id)


def plan_verification(catalog: Catalog, memory: Memory, today: date) -> Plan:
    if memory.retired:
        raise Refused(f"{memory.id} is {memory.status}; restore it first")
    report = audit(catalog.snapshot, catalog.memories, catalog.settings, only={memory.id})
    wrong = [finding for finding in report.findings if finding.level == "contradiction"]
    if wrong:
        listing = "".join(f"\n  {f.file}:{f.line}: {f.message}" for f in wrong)
        raise Refused(f"the code contradicts {memory.id}; mend or dismiss that first:{listing}")
    examination = report.examinations[memory.id]
    if examination.undecided:
        raise MemvetError(
            f"this shallow clone lacks the history that decides {examination.undecided[0]!r} "
            f"in {memory.id}; run `git fetch --unshallow`"
        )
    if dirty := _uncommitted_evidence(catalog, memory, examination):
        files = ", ".join(dirty[:3]) + (f" and {len(dirty) - 3} more" if dirty[3:] else "")
        raise Refused(
            f"uncommitted changes touch what {memory.id} speaks of ({files}); "
            "commit or stash them, then verify"
        )
    stamp = stamp_for(catalog.snapshot, memory, examination, today)
    return plan_stamp(catalog.snapshot, memory, stamp)


def stamp_for(snapshot: Snapshot, memory: Memory, examination: Examination, today: date) -> Stamp:
    """Content hashes stand beside the commit, which a squash merge takes away."""
    cited = {citation.key: citation.digest for citation in examination.citations}
    suspects = {finding.id for finding in examination.findings if finding.level == "suspect"}
    return Stamp(
        today,
        snapshot.commit,
        memory.wording,
        tuple(sorted(cited.items())),
        tuple(sorted(suspects)),
    )


def _uncommitted_evidence(catalog: Catalog, memory: Memory, examination: Examination) -> list[str]:
    scope = (*memory.scope.paths, *memory.scope.globs) or (".",)
    cited = {citation.path for citation in examination.citations}
    memory_files = {other.file for other in catalog.memories}
    memory_files |= {problem.file for problem in catalog.collection.problems}
    return sorted(
        path
        for path in catalog.snapshot.uncommitted
        if path not in memory_files and not path.startswith((".memvet/", DOCTRINE_STORE))
        if path in cited or matches_any(scope, path)
    )
