"""Alembic's scripts. Revisions are numbered, so that an older memvet can tell a newer schema."""

import os

from alembic import command
from alembic.config import Config
from sqlalchemy import Connection


def upgrade(db: Connection, revision: str) -> None:
    """Runs in the caller's transaction: a migration lands whole or not at all."""
    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", os.path.dirname(__file__).replace("%", "%%"))
    command.upgrade(config, revision)
