"""Count the audits that their process did not outlive."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column(
        "audit_jobs", sa.Column("unfinished", sa.Integer(), nullable=False, server_default="0")
    )
    op.add_column("audit_jobs", sa.Column("started_at", sa.DateTime()))
