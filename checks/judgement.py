"""Runs every rule on one memory, and turns their verdicts into findings."""

import hashlib
from collections.abc import Iterator

from ..codebase.errors import Unreadable
from .case import Case
from .findings import Examination, Finding, Level
from .reading.stance import AFFIRMING, shows_a_style, stance
from .reading.statement import Mention
from .reservations import may_stand
from .rules import RULES, load_rule
from .verdicts import Broken, Contradicted, Doubted, Holds, Unresolved, Verdict

_Fault = Broken | Contradicted | Doubted


def judge(case: Case) -> Examination:
    verdicts: list[Verdict] = []
    faults: list[tuple[Level, str, _Fault]] = []
    absent: set[str] = set()
    for rule in RULES:
        try:
            for verdict in load_rule(rule).check(case):
                verdicts.append(verdict)
                if isinstance(verdict, _Fault) and (level := _level(case, verdict)):
                    faults.append((level, rule, verdict))
                    case.faulted.add(verdict.mention[:3])
        except Unreadable as error:
            absent.add(error.path)
    held = {v.mention[:2] for v in verdicts if isinstance(v, Holds)}
    open_claims = {v.mention[:2]: v.mention for v in verdicts if isinstance(v, Unresolved)}
    unresolved = [mention for place, mention in open_claims.items() if place not in held]
    citations = {v.citation for v in verdicts if isinstance(v, Holds) and v.citation}
    try:
        findings = tuple(_findings(case, faults))
    except Unreadable as error:
        findings = ()
        absent.add(error.path)
    return Examination(
        findings,
        tuple(sorted(citations, key=lambda citation: citation.key)),
        held=len(held),
        unchecked=len(unresolved),
        undecided=tuple(m.text for m in unresolved if case.code.shallow and _is_affirmed(m)),
        absent=frozenset(absent),
    )


def _is_affirmed(mention: Mention) -> bool:
    return stance(mention) in AFFIRMING


def _findings(case: Case, faults: list[tuple[Level, str, _Fault]]) -> Iterator[Finding]:
    """One finding for each stretch of a line: the surest, and of those the earliest rule's."""
    taken: dict[tuple[str, int], list[Finding]] = {}
    for level, rule, fault in sorted(faults, key=lambda entry: entry[0]):
        finding = _finding(case, rule, level, fault)
        others = taken.setdefault((finding.file, finding.line), [])
        if not any(_same_fact(finding, other) for other in others):
            others.append(finding)
            yield finding


def _same_fact(left: Finding, right: Finding) -> bool:
    ends = left.column + len(left.subject), right.column + len(right.subject)
    return left.subject == right.subject or max(left.column, right.column) < min(ends)


def _level(case: Case, fault: _Fault) -> Level | None:
    if isinstance(fault, Doubted):
        return "suspect" if stance(fault.mention) in ("asserted", "hedged") else None
    sure = fault.sure and not case.memory.tentative
    if isinstance(fault, Contradicted):
        return "contradiction" if sure else "suspect"
    # An example still illustrates once its model is gone. It misleads when that has a successor.
    if stance(fault.mention) == "example":
        in_sample = fault.mention.statement.kind == "code" and fault.mention.form != "tree"
        succeeded = bool(fault.replacement or fault.fact)
        if not succeeded and (in_sample or shows_a_style(fault.mention)):
            return None
        sure = sure and succeeded and not in_sample
    level = case.weigh(fault.mention, fault.position, fault.replacement)
    if level == "contradiction" and (not sure or may_stand(case, fault)):
        return "suspect"
    return level


def _finding(case: Case, rule: str, level: Level, fault: _Fault) -> Finding:
    mention, file = fault.mention, fault.mention.statement.file
    subject = mention.text.partition("\n")[0]
    commit = None if fault.position is None else case.code.commit(fault.position)
    identity = "\0".join((rule, file, subject, fault.fact or fault.replacement or ""))
    fixable = level == "contradiction" and not isinstance(fault, Doubted) and fault.fixable
    return Finding(
        id=hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:12],
        rule=rule,
        level=level,
        file=file,
        line=mention.line,
        column=mention.column,
        subject=subject,
        text=case.line_text(file, mention.line),
        message=fault.message,
        replacement=fault.replacement,
        fixable=fixable and bool(fault.replacement) and subject == mention.text,
        commit=commit.id if commit else None,
        memory=case.memory.id,
        severity=case.memory.severity,
        evidence=fault.evidence,
    )
