"""What an audit means for a pipeline: which findings fail it, and whether it could tell."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from ..codebase.snapshot import Snapshot
from ..memories.model import Memory
from .audit import Report, Survey, survey
from .baseline import BASELINE, load_baseline, new_findings
from .fetching import fetch_contents, fetch_history, merge_base
from .findings import Finding
from .notices import Notice
from .policy import Outcome, Policy, Tally

# Mending a path can bring to light a renamed symbol in that file, or a heading in it.
_FIX_ROUNDS = 4


class _Audited(NamedTuple):
    survey: Survey
    new: list[Finding]
    notices: list[Notice]
    # At the merge base.
    before: Survey | None = None


def run_gate(snapshot: Snapshot, policy: Policy, today: date) -> Outcome:
    audited = _whole(snapshot, policy) if policy.base is None else _since(policy.base, snapshot)
    _, settings, collection, report = audited.survey
    policy = policy._replace(
        severity=policy.severity or settings.severity, fail_on=policy.fail_on or settings.fail_on
    )
    memories = [m for m in collection.memories if not m.retired and policy.covers(m.file)]
    guarded = [memory for memory in memories if policy.guards(memory.severity)]
    new = [finding for finding in audited.new if policy.covers(finding.file)]
    every = [finding for finding in report.findings if policy.covers(finding.file)]
    overdue, ageless = _ages(snapshot, memories if policy.fail_on == "overdue" else [], today)
    unreadable = [Notice(file, 1, "unreadable", cause) for file, cause in collection.problems]
    remarks = {*report.notices, *audited.notices, *overdue.values(), *unreadable}
    notices = sorted(notice for notice in remarks if policy.covers(notice.file))
    failing = (
        *filter(policy.fails, new),
        *(overdue[memory.id] for memory in guarded if memory.id in overdue),
        *(notice for notice in notices if notice.kind == "unreadable"),
    )
    obstacles = (
        None if guarded else _nothing_guarded(policy),
        _missing_history(audited, guarded, ageless),
        _missing_contents(audited.survey, guarded),
    )
    return Outcome(
        snapshot=snapshot,
        policy=policy,
        base=audited.before and audited.before.snapshot.commit,
        memories=tuple(memories),
        findings=tuple(every if policy.everything else new),
        notices=tuple(notices),
        failing=frozenset(failing),
        obstacles=tuple(filter(None, obstacles)),
        tally=_tally(policy, report, memories, new, notices),
    )


def fix_all(outcome: Outcome, today: date) -> tuple[dict[str, bytes], Outcome]:
    """The files with every proven replacement made, and what the gate says of them."""
    from .fixes import plan_fixes

    planned: dict[str, bytes] = {}
    for _ in range(_FIX_ROUNDS):
        if not (step := plan_fixes(outcome.snapshot, outcome.findings)):
            break
        planned |= step
        outcome = run_gate(outcome.snapshot.with_files(step), outcome.policy, today)
    return planned, outcome


def _whole(snapshot: Snapshot, policy: Policy) -> _Audited:
    audited = survey(snapshot, policy.outside)
    findings, known = audited.report.findings, load_baseline(snapshot)
    new = new_findings(findings, known)
    gone = len(known) - (len(findings) - len(new))
    if not gone or audited.report.undecided:
        return _Audited(audited, new, [])
    message = f"findings that are gone: {gone:,}; `memvet check --write-baseline` drops them"
    return _Audited(audited, new, [Notice(BASELINE, 1, "unused-baseline", message)])


def _since(ref: str, snapshot: Snapshot) -> _Audited:
    """The baseline plays no part: a change could add its own findings to it."""
    from .change import compare
    from .waivers import waivers

    repository = snapshot.repository
    change = compare(repository.at(merge_base(repository, ref, snapshot.commit)), snapshot)
    new = new_findings(change.after.report.findings, change.before.report.findings)
    return _Audited(change.after, new, waivers(change), change.before)


def _ages(
    snapshot: Snapshot, memories: Sequence[Memory], today: date
) -> tuple[dict[str, Notice], set[str]]:
    """By memory id: those that are overdue, and those that a shallow clone leaves in doubt."""
    if not memories:
        return {}, set()
    from ..memories.decay import standings

    known = standings(snapshot, memories, today)
    overdue: dict[str, Notice] = {}
    for memory in memories:
        if (standing := known[memory.id]).overdue:
            cause = (
                f"was due for review on {memory.review_by}"
                if standing.past_review
                else f"has gone unverified since {standing.since}"
            )
            message = f'"{memory.title}" {cause}; read it, then `memvet memory verify {memory.id}`'
            overdue[memory.id] = Notice(memory.file, memory.line, "overdue", message)
    ageing = (memory.id for memory in memories if memory.lifespan != "identity")
    return overdue, {name for name in ageing if not known[name].certain and name not in overdue}


def _nothing_guarded(policy: Policy) -> str | None:
    where = f" in {', '.join(policy.paths)}" if policy.paths else ""
    if policy.severity == "none":
        return f"there is no memory{where}" if where else None
    return (
        f"no memory{where} has severity {policy.severity} or above, so this gate guards nothing; "
        f"mark a section with `<!-- memvet: severity={policy.severity} -->` under its heading, "
        f"or run `memvet memory edit ID --severity {policy.severity}`"
    )


def _missing_history(audited: _Audited, guarded: Sequence[Memory], ageless: set[str]) -> str | None:
    if claims := _undecided(audited, {memory.id for memory in guarded}):
        more = f" and {len(claims) - 3:,} more" if len(claims) > 3 else ""
        need = f"would decide {', '.join(f'`{claim}`' for claim in claims[:3])}{more}"
    elif undated := next((memory for memory in guarded if memory.id in ageless), None):
        need = f'gives the age of "{undated.title}"'
    else:
        return None
    command = fetch_history(audited.survey.snapshot.repository)
    return f"this shallow clone lacks the history that {need}; fetch it with: {command}"


def _missing_contents(audited: Survey, guarded: Sequence[Memory]) -> str | None:
    snapshot = audited.snapshot
    examined = (audited.report.examinations[memory.id] for memory in guarded)
    if any(found.unchecked or found.absent for found in examined) and (
        command := fetch_contents(snapshot.repository, snapshot.commit)
    ):
        return f"this partial clone lacks what files used to hold; fetch it with: {command}"
    return None


def _undecided(audited: _Audited, guarded: set[str]) -> list[str]:
    """Since a base, only the claims that the change wrote or unsettled have to be decided."""
    now = audited.survey.report.examinations
    then = audited.before.report.examinations if audited.before else {}
    claims = Counter(claim for found in now.values() for claim in found.undecided)
    claims -= Counter(claim for found in then.values() for claim in found.undecided)
    at_stake = {claim for name in guarded for claim in now[name].undecided}
    return [claim for claim in claims if claim in at_stake]


def _tally(
    policy: Policy,
    report: Report,
    memories: list[Memory],
    new: list[Finding],
    notices: list[Notice],
) -> Tally:
    examined = [report.examinations[memory.id] for memory in memories]
    undecided = sum(len(examination.undecided) for examination in examined)
    return Tally(
        memories=len(memories),
        guarded=sum(policy.guards(memory.severity) for memory in memories),
        contradictions=sum(finding.level == "contradiction" for finding in new),
        suspects=sum(finding.level == "suspect" for finding in new),
        fixable=sum(finding.fixable for finding in new),
        known=sum(policy.covers(finding.file) for finding in report.findings) - len(new),
        silenced=sum(policy.covers(silenced.finding.file) for silenced in report.silenced),
        overdue=sum(notice.kind == "overdue" for notice in notices),
        held=sum(examination.held for examination in examined),
        unchecked=sum(examination.unchecked for examination in examined) - undecided,
        undecided=undecided,
        unreadable=len({notice.file for notice in notices if notice.kind == "unreadable"}),
        absent=len({path for examination in examined for path in examination.absent}),
    )
