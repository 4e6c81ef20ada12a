"""The first tables."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "audit_jobs",
        _required("repository", sa.Text()),
        _required("requested", sa.Integer(), server_default="0"),
        _required("served", sa.Integer(), server_default="0"),
        sa.Column("seen", sa.Text()),
        sa.PrimaryKeyConstraint("repository"),
    )
    op.create_table(
        "notices",
        _required("repository", sa.Text()),
        _required("key", sa.Text()),
        _required("at", sa.DateTime()),
        sa.PrimaryKeyConstraint("repository", "key"),
    )
    op.create_table(
        "repositories",
        _required("name", sa.Text()),
        sa.Column("branch", sa.Text()),
        _required("audits_started", sa.Integer(), server_default="0"),
        _required("audit_recorded", sa.Integer(), server_default="0"),
        sa.Column("error", sa.Text()),
        sa.Column("failed_at", sa.DateTime()),
        sa.CheckConstraint("audit_recorded <= audits_started", name="recorded_audit_was_started"),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "tokens",
        _required("id", sa.Integer()),
        _required("kind", sa.Text()),
        _required("name", sa.Text()),
        _required("role", sa.Text()),
        sa.Column("repositories", sa.JSON(none_as_null=True)),
        _required("digest", sa.Text()),
        sa.Column("parent_id", sa.Integer()),
        _required("created_at", sa.DateTime()),
        sa.Column("expires_at", sa.DateTime()),
        sa.Column("last_used_at", sa.DateTime()),
        sa.Column("revoked_at", sa.DateTime()),
        sa.CheckConstraint("kind IN ('token', 'link', 'session')", name="token_kind_is_known"),
        sa.CheckConstraint("role IN ('assistant', 'reviewer')", name="role_is_known"),
        sa.ForeignKeyConstraint(["parent_id"], ["tokens.id"]),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("digest"),
    )
    _only_one("one_token_a_name", "tokens", ["name"], "kind = 'token' AND revoked_at IS NULL")
    op.create_table(
        "audits",
        _required("repository", sa.Text()),
        _required("number", sa.Integer()),
        _required("day", sa.Date()),
        _required("at", sa.DateTime()),
        _required("health", sa.JSON()),
        sa.ForeignKeyConstraint(["repository"], ["repositories.name"]),
        sa.PrimaryKeyConstraint("repository", "number"),
    )
    op.create_index("audits_by_day", "audits", ["repository", "day", "number"])
    op.create_table(
        "task_counts",
        _required("repository", sa.Text()),
        _required("state", sa.Text()),
        _required("number", sa.Integer()),
        sa.CheckConstraint("number >= 0", name="no_count_is_negative"),
        sa.ForeignKeyConstraint(["repository"], ["repositories.name"]),
        sa.PrimaryKeyConstraint("repository", "state"),
    )
    op.create_table(
        "tasks",
        _required("id", sa.Integer()),
        _required("repository", sa.Text()),
        _required("state", sa.Text()),
        _required("memory", sa.Text()),
        _required("title", sa.Text()),
        _required("file", sa.Text()),
        _required("line", sa.Integer()),
        _required("version", sa.Text()),
        _required("severity", sa.Text()),
        _required("uncommitted", sa.Boolean()),
        _required("reasons", sa.JSON()),
        _required("identity", sa.JSON()),
        _required("kinds", sa.Text()),
        _required("paths", sa.Text()),
        _required("urgency", sa.Integer()),
        _required("since", sa.Date()),
        _required("attempts", sa.Integer(), server_default="0"),
        sa.Column("holder", sa.Text()),
        sa.Column("token", sa.Text()),
        sa.Column("request_key", sa.Text()),
        sa.Column("lease_until", sa.DateTime()),
        sa.Column("snoozed_until", sa.Date()),
        _required("note", sa.Text()),
        _required("opened_at", sa.DateTime()),
        _required("updated_at", sa.DateTime()),
        sa.CheckConstraint(
            "(state = 'claimed') = (token IS NOT NULL) AND (token IS NULL) = (holder IS NULL)"
            " AND (token IS NULL) = (lease_until IS NULL)"
            " AND (token IS NOT NULL OR request_key IS NULL)",
            name="only_a_claimed_task_has_a_lease",
        ),
        sa.CheckConstraint(
            "(state = 'snoozed') = (snoozed_until IS NOT NULL)", name="a_snooze_has_an_end"
        ),
        sa.CheckConstraint(
            "state IN ('open', 'claimed', 'proposed', 'approved', 'snoozed', 'parked',"
            " 'done', 'dismissed', 'obsolete')",
            name="task_state_is_known",
        ),
        sa.ForeignKeyConstraint(["repository"], ["repositories.name"]),
        sa.PrimaryKeyConstraint("id"),
    )
    _only_one(
        "one_claim_a_request",
        "tasks",
        ["repository", "holder", "request_key"],
        "request_key IS NOT NULL",
    )
    _only_one(
        "one_live_task_a_memory",
        "tasks",
        ["repository", "memory"],
        "state IN ('open', 'claimed', 'proposed', 'approved', 'snoozed', 'parked')",
    )
    op.create_index("tasks_by_memory", "tasks", ["memory"])
    op.create_index(
        "tasks_by_state",
        "tasks",
        ["repository", "state", "urgency", "since", "id", "kinds", "severity"],
    )
    op.create_table(
        "intents",
        _required("id", sa.Integer()),
        _required("task", sa.Integer()),
        _required("purpose", sa.Text()),
        _required("state", sa.Text()),
        _required("subject", sa.Text()),
        _required("reason", sa.Text()),
        _required("base", sa.Text()),
        _required("author", sa.Text()),
        _required("created_at", sa.DateTime()),
        _required("place", sa.LargeBinary()),
        sa.Column("link", sa.Text()),
        sa.Column("error", sa.Text()),
        sa.CheckConstraint("purpose IN ('refresh', 'dismissal', 'undo')", name="purpose_is_known"),
        sa.CheckConstraint(
            "state IN ('recorded', 'delivered', 'landed', 'dropped')", name="intent_state_is_known"
        ),
        sa.ForeignKeyConstraint(["task"], ["tasks.id"]),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("intents_by_state", "intents", ["state"])
    op.create_index("intents_by_task", "intents", ["task"])
    _only_one("one_unwritten_intent_a_task", "intents", ["task"], "state = 'recorded'")
    op.create_table(
        "proposals",
        _required("id", sa.Integer()),
        _required("task", sa.Integer()),
        _required("state", sa.Text()),
        _required("action", sa.Text()),
        _required("content", sa.JSON()),
        _required("reason", sa.Text()),
        _required("author", sa.Text()),
        _required("origin", sa.Text()),
        _required("diff", sa.Text()),
        _required("version", sa.Text()),
        _required("commit", sa.Text()),
        _required("uncommitted", sa.Boolean()),
        _required("cited", sa.JSON()),
        sa.Column("cause", sa.Text()),
        sa.Column("token", sa.Text()),
        _required("created_at", sa.DateTime()),
        _required("verdict", sa.Text(), server_default=""),
        sa.CheckConstraint(
            "action IN ('edit', 'confirm', 'archive', 'create', 'fix')", name="action_is_known"
        ),
        sa.CheckConstraint(
            "state IN ('pending', 'approved', 'rejected', 'withdrawn')",
            name="proposal_state_is_known",
        ),
        sa.ForeignKeyConstraint(["task"], ["tasks.id"]),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("token"),
    )
    _only_one("one_pending_proposal_a_task", "proposals", ["task"], "state = 'pending'")
    op.create_index("proposals_by_cause", "proposals", ["state", "cause"])
    op.create_index("proposals_by_task", "proposals", ["task"])
    op.create_table(
        "edits",
        _required("intent", sa.Integer()),
        _required("position", sa.Integer()),
        _required("path", sa.LargeBinary()),
        sa.Column("before", sa.LargeBinary()),
        sa.Column("after", sa.LargeBinary()),
        sa.ForeignKeyConstraint(["intent"], ["intents.id"]),
        sa.PrimaryKeyConstraint("intent", "position"),
    )
    op.create_table(
        "events",
        _required("id", sa.Integer()),
        _required("repository", sa.Text()),
        _required("task", sa.Integer()),
        _required("at", sa.DateTime()),
        _required("actor", sa.Text()),
        sa.Column("before", sa.Text()),
        _required("after", sa.Text()),
        sa.Column("proposal", sa.Integer()),
        _required("note", sa.Text()),
        sa.ForeignKeyConstraint(["proposal"], ["proposals.id"]),
        sa.ForeignKeyConstraint(["repository"], ["repositories.name"]),
        sa.ForeignKeyConstraint(["task"], ["tasks.id"]),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("events_by_repository", "events", ["repository", "id"])
    op.create_index("events_by_task", "events", ["task"])


def _required(name: str, *details: Any, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, *details, nullable=False, **options)


def _only_one(name: str, table: str, columns: list[str], where: str) -> None:
    only = sa.text(where)
    op.create_index(name, table, columns, unique=True, sqlite_where=only, postgresql_where=only)
