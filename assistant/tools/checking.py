"""The audit, as a tool."""

from typing import Annotated

from pydantic import Field

from ...checks.findings import Finding
from ...memories.globs import covers
from ...memories.paging import paged
from ...tasks.reports import report_of
from ..results import FindingResult, Paged, Result
from ..workspace import Workspace
from .arguments import Line, Page

_PAGE_SIZE = 25


class Unread(Result):
    file: str
    message: str


class Checked(Paged):
    findings: list[FindingResult]
    contradictions: int
    suspects: int
    unreadable: list[Unread]
    """Memory files that could not be checked."""
    undecided: int
    """Statements that need history or files which this clone lacks."""


def check_memories(
    workspace: Workspace,
    path: Annotated[
        Line | None, Field(description="Only findings in, or about, this file or folder.")
    ] = None,
    page: Page = 1,
) -> Checked:
    """Report the statements in memories that the code contradicts, then those that are suspect.
    In a checkout, uncommitted changes count, so call it after you rename, move or remove things.
    No findings means that what could be checked holds."""
    catalog, folder = workspace.catalog(), workspace.inside(path or ".")
    report = report_of(catalog)
    findings = [finding for finding in report.findings if not path or _concerns(finding, folder)]
    findings.sort(key=lambda finding: finding.level != "contradiction")
    contradictions = sum(finding.level == "contradiction" for finding in findings)
    shown = paged(findings, page, _PAGE_SIZE)
    return Checked(
        findings=[FindingResult.model_validate(finding) for finding in shown.items],
        total=len(findings),
        next_page=shown.next_page,
        contradictions=contradictions,
        suspects=len(findings) - contradictions,
        unreadable=[Unread.model_validate(p) for p in catalog.collection.problems[:_PAGE_SIZE]],
        undecided=report.undecided + len(report.absent),
    )


def _concerns(finding: Finding, folder: str) -> bool:
    places = (finding.file, finding.subject, finding.evidence.path if finding.evidence else "")
    return any(covers(folder, place) for place in places)
