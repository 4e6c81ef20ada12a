"""An assessment as figures."""

from collections import defaultdict
from datetime import datetime

from ..memories.decay import Standing
from ..memories.model import Lifespan
from .assessment import Assessment
from .health import Health, LifespanHealth


def measure(
    assessment: Assessment, at: datetime, branch: str, seconds: float, held_back: int
) -> Health:
    report = assessment.report
    standings = [condition.standing for condition in assessment.conditions.values()]
    contradictions = [f.memory for f in report.findings if f.level == "contradiction"]
    suspects = [f.memory for f in report.findings if f.level == "suspect"]
    return Health(
        at=at,
        branch=branch,
        commit=assessment.catalog.snapshot.commit,
        seconds=round(seconds, 3),
        memories=len(standings),
        contradicted=len(set(contradictions)),
        suspected=len(set(suspects)),
        overdue=sum(standing.overdue for standing in standings),
        expired=sum(standing.expired for standing in standings),
        verified=sum(standing.verified for standing in standings),
        contradictions=len(contradictions),
        suspects=len(suspects),
        held=sum(examination.held for examination in report.examinations.values()),
        unchecked=sum(examination.unchecked for examination in report.examinations.values()),
        undecided=report.undecided,
        held_back=held_back,
        partial=assessment.partial,
        problems=assessment.problems,
        lifespans=_by_lifespan(assessment),
    )


def _by_lifespan(assessment: Assessment) -> dict[Lifespan, LifespanHealth]:
    groups: dict[Lifespan, list[Standing]] = defaultdict(list)
    for condition in assessment.conditions.values():
        groups[condition.memory.lifespan].append(condition.standing)
    return {
        lifespan: LifespanHealth(
            memories=len(group),
            overdue=sum(standing.overdue for standing in group),
            freshness=round(sum(standing.freshness for standing in group) / len(group), 3),
        )
        for lifespan, group in groups.items()
    }
