"""Prometheus metrics, read from the database so that they cover every worker's audits."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from prometheus_client import Metric
from prometheus_client.core import GaugeMetricFamily

from ...tasks.health import Health, latest_health, list_repositories
from ...tasks.listing import count_by_state, failed_intents
from ...tasks.store import Store

# Each gauge's meaning, and the label that it has beside the repository.
_GAUGES = {
    "memories": ("Memories that are not retired", None),
    "memories_in_condition": ("Memories in a condition; one can be in several", "condition"),
    "findings": ("Findings of the last audit", "level"),
    "freshness_ratio": ("Mean freshness, from 0 to 1", "lifespan"),
    "tasks": ("Refresh tasks", "state"),
    "failed_deliveries": ("Approved changes whose write or push is being retried", None),
    "audit_failing": ("1 if the last fetch or audit failed", None),
    "audit_timestamp_seconds": ("When the last good audit ran", None),
    "audit_duration_seconds": ("How long the last good audit took", None),
}
_CONDITIONS = ("contradicted", "suspected", "overdue", "expired", "verified")

# A gauge's name, its own label's value, and the figure.
Reading = tuple[str, str | None, float]


@dataclass(frozen=True)
class Metrics:
    """A collector for the repositories that one token sees."""

    store: Store
    names: Collection[str]

    def collect(self) -> Iterator[Metric]:
        families = {
            gauge: GaugeMetricFamily(f"memvet_{gauge}", meaning, labels=_given("repository", label))
            for gauge, (meaning, label) in _GAUGES.items()
        }
        failing = {state.name for state in list_repositories(self.store) if state.error}
        for name in self.names:
            for gauge, label, value in self._readings(name, name in failing):
                families[gauge].add_metric(_given(name, label), value)
        return iter(families.values())

    def _readings(self, name: str, failing: bool) -> Iterator[Reading]:
        yield "audit_failing", None, failing
        yield "failed_deliveries", None, len(failed_intents(self.store, [name]))
        for state, number in count_by_state(self.store, [name]).items():
            yield "tasks", state, number
        # Before the first audit these are absent, since zero would read as healthy.
        if health := latest_health(self.store, name):
            yield from _audited(health)


def _audited(health: Health) -> Iterator[Reading]:
    yield "memories", None, health.memories
    yield "findings", "contradiction", health.contradictions
    yield "findings", "suspect", health.suspects
    yield "audit_timestamp_seconds", None, health.at.timestamp()
    yield "audit_duration_seconds", None, health.seconds
    for condition in _CONDITIONS:
        yield "memories_in_condition", condition, getattr(health, condition)
    for lifespan, figures in health.lifespans.items():
        yield "freshness_ratio", lifespan, figures.freshness


def _given(*labels: str | None) -> list[str]:
    return [label for label in labels if label]
