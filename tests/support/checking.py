"""Auditing a test repository in this process."""

from memvet.checks.audit import survey
from memvet.codebase.repository import Repository


def findings(repo, level=None):
    with Repository(repo.path) as repository:
        found = survey(repository.working_tree()).report.findings
    return [finding for finding in found if level in (None, finding.level)]


def summary(repo, level="contradiction"):
    """(rule, subject, replacement) of each finding at that level."""
    return [(f.rule, f.subject, f.replacement) for f in findings(repo, level)]


def after_change(repo, memory, before, after, level="contradiction"):
    """Commit the memory with the code as it was, then the change; give the summary."""
    repo.commit({"CLAUDE.md": memory, **before})
    repo.commit(after)
    return summary(repo, level)
