"""How a memory stands on a given day. Nothing here is ever written to a file."""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from ..codebase.cache import code_version
from ..codebase.snapshot import Snapshot
from .authorship import Authorship, Written
from .model import Lifespan, Memory

# The age in days at which freshness is a half. The day after, the memory is overdue.
HALF_LIFE: dict[Lifespan, int | None] = {
    "identity": None,
    "semantic": 300,
    "procedural": 90,
    "episodic": 30,
    "working": 3,
}
THREAD_DAYS = 14


class Standing(NamedTuple):
    # The day that its age counts from.
    since: date
    age: int
    freshness: float
    overdue: bool
    past_review: bool
    expired: bool
    verified: bool
    # False where a shallow clone hides the beginning, so that the age is only a lower bound.
    certain: bool


def standings(snapshot: Snapshot, memories: Iterable[Memory], today: date) -> dict[str, Standing]:
    authorship = Authorship(snapshot)
    return {memory.id: _standing(snapshot, memory, authorship, today) for memory in memories}


def standing(snapshot: Snapshot, memory: Memory, today: date) -> Standing:
    return standings(snapshot, [memory], today)[memory.id]


def _standing(snapshot: Snapshot, memory: Memory, authorship: Authorship, today: date) -> Standing:
    stamped = memory.stamp.day if memory.stamp and memory.stamp.day <= today else None
    start = stamped or memory.created
    written = Written(start) if start else authorship.written(memory)
    since = min(written.day or today, today)
    age = (today - since).days
    half_life = HALF_LIFE[memory.lifespan]
    # A verification on or after the date is the review that it asked for.
    past_review = bool(memory.review_by and (stamped or date.min) < memory.review_by < today)
    return Standing(
        since=since,
        age=age,
        freshness=0.5 ** (age / half_life) if half_life else 1.0,
        overdue=past_review or bool(half_life and age > half_life),
        past_review=past_review,
        expired=memory.type == "thread" and age > THREAD_DAYS,
        verified=bool(stamped) and _is_vouched_for(snapshot, memory),
        certain=written.certain,
    )


def _is_vouched_for(snapshot: Snapshot, memory: Memory) -> bool:
    """doctrine keeps no hash of what it verified, so only history shows an edit made by hand."""
    if not memory.verified or not memory.stamp or memory.stamp.hashed:
        return memory.verified

    def edited() -> bool:
        from .past import edited_since_review

        return edited_since_review(snapshot, memory)

    repository = snapshot.repository
    key = f"edited:{code_version('memories')}:{memory.id}:{memory.stamp}:{repository.boundary}"
    return not repository.cache.remember(key, edited)
