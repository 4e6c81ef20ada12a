"""What an audit means for a pipeline: which findings fail it, and whether it could tell."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from ..codebase.snapshot import Snapshot, ancestors
from ..memories.model import SEVERITIES, Memory, Severity
from ..memories.settings import FailOn
from .audit import Survey, survey
from .baseline import BASELINE, load_baseline, new_findings
from .findings import Finding
from .merge_base import fetch_history, merge_base
from .notices import Notice


class Policy(NamedTuple):
    base: str | None = None
    # None: as the settings say.
    severity: Severity | None = None
    fail_on: FailOn | None = None
    # Files and folders, from the root. None of them: the whole repository.
    paths: tuple[str, ...] = ()
    # Also list the findings that the merge base or the baseline has. They still fail nothing.
    everything: bool = False

    def covers(self, file: str) -> bool:
        return not self.paths or any(path in self.paths for path in (file, *ancestors(file)))

    def guards(self, severity: Severity) -> bool:
        return SEVERITIES.index(severity) >= SEVERITIES.index(self.severity or "none")

    def fails(self, finding: Finding) -> bool:
        enough = finding.level == "contradiction" or self.fail_on in ("suspect", "overdue")
        return enough and self.guards(finding.severity)


class Tally(NamedTuple):
    memories: int
    # Those of the memories that are severe enough to fail.
    guarded: int
    # New findings; the rest are `known` or `silenced`.
    contradictions: int
    suspects: int
    fixable: int
    known: int
    silenced: int
    overdue: int
    # Claims.
    held: int
    unchecked: int
    undecided: int
    # Files.
    unreadable: int
    absent: int


class Verdict(NamedTuple):
    snapshot: Snapshot
    # With the settings filled in.
    policy: Policy
    # The id of the merge base.
    base: str | None
    memories: tuple[Memory, ...]
    findings: tuple[Finding, ...]
    notices: tuple[Notice, ...]
    failing: frozenset[Finding | Notice]
    # Why the check as a whole could not be made, each with the way out.
    obstacles: tuple[str, ...]
    tally: Tally

    @property
    def exit_code(self) -> int:
        if self.obstacles:
            return 2
        # An unreadable file stops nothing else from failing, but it never lets a check pass.
        if len(self.failing) > self.tally.unreadable:
            return 1
        return 2 if self.tally.unreadable else 0


class _Audited(NamedTuple):
    survey: Survey
    new: list[Finding]
    notices: list[Notice]
    # At the merge base.
    before: Survey | None = None


def run_gate(snapshot: Snapshot, policy: Policy, today: date) -> Verdict:
    audited = _since(policy.base, snapshot) if policy.base is not None else _whole(snapshot)
    _, settings, collection, report = audited.survey
    policy = policy._replace(
        severity=policy.severity or settings.severity, fail_on=policy.fail_on or settings.fail_on
    )
    memories = tuple(m for m in collection.memories if not m.retired and policy.covers(m.file))
    guarded = [memory for memory in memories if policy.guards(memory.severity)]
    new = [finding for finding in audited.new if policy.covers(finding.file)]
    every = [finding for finding in report.findings if policy.covers(finding.file)]
    overdue, ageless = (
        _overdue(snapshot, memories, today) if policy.fail_on == "overdue" else ({}, [])
    )
    unreadable = [
        Notice(problem.file, 1, "unreadable", problem.message)
        for problem in collection.problems
        if policy.covers(problem.file)
    ]
    notices = [n for n in (*report.notices, *audited.notices) if policy.covers(n.file)]
    failing = [
        *filter(policy.fails, new),
        *(overdue[memory.id] for memory in guarded if memory.id in overdue),
        *unreadable,
    ]
    obstacles = (
        _nothing_guarded(policy) if not guarded else None,
        _missing_history(audited, guarded, [m for m in ageless if policy.guards(m.severity)]),
    )
    examined = [report.examinations[memory.id] for memory in memories]
    undecided = sum(len(examination.undecided) for examination in examined)
    tally = Tally(
        memories=len(memories),
        guarded=len(guarded),
        contradictions=sum(finding.level == "contradiction" for finding in new),
        suspects=sum(finding.level == "suspect" for finding in new),
        fixable=sum(finding.fixable for finding in new),
        known=len(every) - len(new),
        silenced=sum(policy.covers(silenced.finding.file) for silenced in report.silenced),
        overdue=len(overdue),
        held=sum(examination.held for examination in examined),
        unchecked=sum(examination.unchecked for examination in examined) - undecided,
        undecided=undecided,
        unreadable=len(set(unreadable)),
        absent=len({path for examination in examined for path in examination.absent}),
    )
    return Verdict(
        snapshot,
        policy,
        audited.before and audited.before.snapshot.commit,
        memories,
        tuple(every if policy.everything else new),
        tuple(sorted({*notices, *overdue.values(), *unreadable})),
        frozenset(failing),
        tuple(filter(None, obstacles)),
        tally,
    )


def _whole(snapshot: Snapshot) -> _Audited:
    audited = survey(snapshot)
    findings, known = audited.report.findings, load_baseline(snapshot)
    new = new_findings(findings, known)
    gone = len(known) - (len(findings) - len(new))
    if not gone or audited.report.undecided:
        return _Audited(audited, new, [])
    message = f"{gone:,} of its findings are gone; `memvet check --write-baseline` drops them"
    return _Audited(audited, new, [Notice(BASELINE, 1, "unused-baseline", message)])


def _since(ref: str, snapshot: Snapshot) -> _Audited:
    from .change import compare
    from .waivers import waivers

    repository = snapshot.repository
    change = compare(repository.at(merge_base(repository, ref, snapshot.commit)), snapshot)
    new = new_findings(change.after.report.findings, change.before.report.findings)
    return _Audited(change.after, new, waivers(change), change.before)


def _overdue(snapshot, memories, today):
    return {}, []


def _nothing_guarded(policy: Policy) -> str | None:
    if policy.severity != "none":
        return (
            f"no memory has severity {policy.severity} or above, so this gate guards nothing; "
            f"mark a section with <!-- memvet: severity={policy.severity} --> under its heading, "
            f"or run `memvet memory edit ID --severity {policy.severity}`"
        )
    return f"there is no memory in {', '.join(policy.paths)}" if policy.paths else None


def _missing_history(
    audited: _Audited, guarded: Sequence[Memory], ageless: Sequence[Memory]
) -> str | None:
    """Since a base, only the claims that the change wrote or unsettled have to be decided."""
    examinations = audited.survey.report.examinations
    claims = Counter(claim for memory in guarded for claim in examinations[memory.id].undecided)
    if audited.before:
        earlier = audited.before.report.examinations.values()
        unguarded = examinations.keys() - {memory.id for memory in guarded}
        claims -= Counter(claim for found in earlier for claim in found.undecided) - Counter(
            claim for name in unguarded for claim in examinations[name].undecided
        )
    if claims:
        named = ", ".join(f"`{claim}`" for claim in list(claims)[:3])
        more = f" and {len(claims) - 3:,} more claims" if len(claims) > 3 else ""
        unknown = f"that would decide {named}{more}"
    elif ageless:
        unknown = f'that gives the age of "{ageless[0].title}"'
    else:
        return None
    command = fetch_history(audited.survey.snapshot.repository)
    return f"this shallow clone lacks the history {unknown}; fetch it with: {command}"
