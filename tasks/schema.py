"""The tables, with the queue's invariants as constraints. Change them through a migration."""

from typing import Any, get_args

from sqlalchemy import (
    JSON,
    Boolean,
    CheckConstraint,
    Column,
    Date,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    text,
)

from .columns import Moment, Words
from .model import Action, IntentState, ProposalState, Purpose
from .states import LIVE, STATES

# The last migration.
REVISION = "0002"
# Of an integer column on PostgreSQL.
MAX_ID = 2**31 - 1

metadata = MetaData()


def _one_of(column: str, values: tuple[str, ...]) -> str:
    return f"{column} IN ({', '.join(map(repr, values))})"


def _only_one(name: str, *columns: str, where: str) -> Index:
    condition = text(where)
    return Index(name, *columns, unique=True, sqlite_where=condition, postgresql_where=condition)


def _required(name: str, *details: Any, **options: Any) -> Column[Any]:
    return Column(name, *details, nullable=False, **options)


repositories = Table(
    "repositories",
    metadata,
    Column("name", Text, primary_key=True),
    # Null until told: the default branch is then tracked.
    Column("branch", Words),
    # Audits are numbered as they start, and only a higher number may record its result.
    _required("audits_started", Integer, server_default="0"),
    _required("audit_recorded", Integer, server_default="0"),
    Column("error", Words),
    Column("failed_at", Moment),
    CheckConstraint("audit_recorded <= audits_started", name="recorded_audit_was_started"),
)

tasks = Table(
    "tasks",
    metadata,
    Column("id", Integer, primary_key=True),
    _required("repository", Text, ForeignKey("repositories.name")),
    _required("state", Text),
    _required("memory", Words),
    _required("title", Words),
    _required("file", Words),
    _required("line", Integer),
    _required("version", Text),
    _required("severity", Text),
    _required("uncommitted", Boolean),
    _required("reasons", JSON),
    # By which a section is known again after its id has changed.
    _required("identity", JSON),
    # For filters: ",kind,kind," and "\npath/\npath/\n".
    _required("kinds", Text),
    _required("paths", Words),
    # Lower comes first: severity, then strength of evidence. `since` breaks ties by age.
    _required("urgency", Integer),
    _required("since", Date),
    _required("attempts", Integer, server_default="0"),
    Column("holder", Words),
    Column("token", Text),
    Column("request_key", Words),
    Column("lease_until", Moment),
    Column("snoozed_until", Date),
    _required("note", Words),
    _required("opened_at", Moment),
    _required("updated_at", Moment),
    CheckConstraint(_one_of("state", STATES), name="task_state_is_known"),
    CheckConstraint(
        "(state = 'claimed') = (token IS NOT NULL) AND (token IS NULL) = (holder IS NULL)"
        " AND (token IS NULL) = (lease_until IS NULL)"
        " AND (token IS NOT NULL OR request_key IS NULL)",
        name="only_a_claimed_task_has_a_lease",
    ),
    CheckConstraint(
        "(state = 'snoozed') = (snoozed_until IS NOT NULL)", name="a_snooze_has_an_end"
    ),
    _only_one("one_live_task_a_memory", "repository", "memory", where=_one_of("state", LIVE)),
    _only_one(
        "one_claim_a_request",
        *("repository", "holder", "request_key"),
        where="request_key IS NOT NULL",
    ),
    Index("tasks_by_state", "repository", "state", "urgency", "since", "id", "kinds", "severity"),
    Index("tasks_by_memory", "memory"),
)

# Kept by the ledger, so that no page counts the whole queue.
task_counts = Table(
    "task_counts",
    metadata,
    Column("repository", Text, ForeignKey("repositories.name"), primary_key=True),
    Column("state", Text, primary_key=True),
    _required("number", Integer),
    CheckConstraint("number >= 0", name="no_count_is_negative"),
)

proposals = Table(
    "proposals",
    metadata,
    Column("id", Integer, primary_key=True),
    _required("task", Integer, ForeignKey("tasks.id")),
    _required("state", Text),
    _required("action", Text),
    _required("content", JSON),
    _required("reason", Words),
    _required("author", Words),
    _required("origin", Text),
    _required("diff", Words),
    _required("version", Text),
    _required("commit", Text),
    _required("uncommitted", Boolean),
    _required("cited", JSON),
    Column("cause", Text),
    # Of the lease that it was made under, so that a retry finds it.
    Column("token", Text, unique=True),
    _required("created_at", Moment),
    _required("verdict", Words, server_default=""),
    CheckConstraint(_one_of("state", get_args(ProposalState)), name="proposal_state_is_known"),
    CheckConstraint(_one_of("action", get_args(Action)), name="action_is_known"),
    _only_one("one_pending_proposal_a_task", "task", where="state = 'pending'"),
    Index("proposals_by_task", "task"),
    Index("proposals_by_cause", "state", "cause"),
)

intents = Table(
    "intents",
    metadata,
    Column("id", Integer, primary_key=True),
    _required("task", Integer, ForeignKey("tasks.id")),
    _required("purpose", Text),
    _required("state", Text),
    _required("subject", Words),
    _required("reason", Words),
    _required("base", Text),
    _required("author", Words),
    _required("created_at", Moment),
    _required("place", LargeBinary),
    Column("link", Words),
    Column("error", Words),
    CheckConstraint(_one_of("purpose", get_args(Purpose)), name="purpose_is_known"),
    CheckConstraint(_one_of("state", get_args(IntentState)), name="intent_state_is_known"),
    _only_one("one_unwritten_intent_a_task", "task", where="state = 'recorded'"),
    Index("intents_by_task", "task"),
    Index("intents_by_state", "state"),
)

edits = Table(
    "edits",
    metadata,
    Column("intent", Integer, ForeignKey("intents.id"), primary_key=True),
    Column("position", Integer, primary_key=True),
    _required("path", LargeBinary),
    Column("before", LargeBinary),
    Column("after", LargeBinary),
)

events = Table(
    "events",
    metadata,
    Column("id", Integer, primary_key=True),
    _required("repository", Text, ForeignKey("repositories.name")),
    _required("task", Integer, ForeignKey("tasks.id")),
    _required("at", Moment),
    _required("actor", Words),
    Column("before", Text),
    _required("after", Text),
    # The one that was pending then, which an undo brings back.
    Column("proposal", Integer, ForeignKey("proposals.id")),
    _required("note", Words),
    Index("events_by_task", "task"),
    Index("events_by_repository", "repository", "id"),
)

audits = Table(
    "audits",
    metadata,
    Column("repository", Text, ForeignKey("repositories.name"), primary_key=True),
    Column("number", Integer, primary_key=True),
    _required("day", Date),
    _required("at", Moment),
    _required("health", JSON),
    Index("audits_by_day", "repository", "day", "number"),
)

audit_jobs = Table(
    "audit_jobs",
    metadata,
    Column("repository", Text, primary_key=True),
    _required("requested", Integer, server_default="0"),
    _required("served", Integer, server_default="0"),
    Column("seen", Text),
    # How many starts in a row had no end, because the process died, and when the last one was.
    _required("unfinished", Integer, server_default="0"),
    Column("started_at", Moment),
)

notices = Table(
    "notices",
    metadata,
    Column("repository", Text, primary_key=True),
    Column("key", Words, primary_key=True),
    _required("at", Moment),
)

tokens = Table(
    "tokens",
    metadata,
    Column("id", Integer, primary_key=True),
    _required("kind", Text),
    _required("name", Words),
    _required("role", Text),
    # Null: every repository.
    Column("repositories", JSON(none_as_null=True)),
    _required("digest", Text, unique=True),
    Column("parent_id", Integer, ForeignKey("tokens.id")),
    _required("created_at", Moment),
    Column("expires_at", Moment),
    Column("last_used_at", Moment),
    Column("revoked_at", Moment),
    CheckConstraint(_one_of("kind", ("token", "link", "session")), name="token_kind_is_known"),
    CheckConstraint(_one_of("role", ("assistant", "reviewer")), name="role_is_known"),
    _only_one("one_token_a_name", "name", where="kind = 'token' AND revoked_at IS NULL"),
)
