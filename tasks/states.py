"""The one state machine. Every move of a task is checked against it."""

from typing import Literal, get_args

State = Literal[
    "open", "claimed", "proposed", "approved", "snoozed", "parked", "done", "dismissed", "obsolete"
]

STATES: tuple[State, ...] = get_args(State)
CLOSED: tuple[State, ...] = ("done", "dismissed", "obsolete")
LIVE: tuple[State, ...] = tuple(state for state in STATES if state not in CLOSED)
# Those that a person can still settle.
UNDECIDED: tuple[State, ...] = tuple(state for state in LIVE if state != "approved")

_SETTLED: set[State] = {"approved", "dismissed", "obsolete"}

MOVES: dict[State, set[State]] = {
    "open": {"claimed", "proposed", "snoozed", *_SETTLED},
    "claimed": {"open", "proposed", "snoozed", "parked", *_SETTLED},
    "proposed": {"open", "proposed", "snoozed", "parked", *_SETTLED},
    "snoozed": {"open", "proposed", "parked", "snoozed", *_SETTLED},
    "parked": {"open", "proposed", "snoozed", *_SETTLED},
    # Only an undo leads from here to "proposed", or out of "done" and "dismissed".
    "approved": {"open", "proposed", "done", "obsolete"},
    "done": {"open", "obsolete"},
    "dismissed": {"open", "proposed", "obsolete"},
    "obsolete": set(),
}
