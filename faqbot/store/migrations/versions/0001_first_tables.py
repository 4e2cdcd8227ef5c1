"""The first tables."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

NAME = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def _required(name: str, kind: Any, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, **options)


def upgrade() -> None:
    op.create_table(
        "conversations",
        _required("user", NAME, primary_key=True),
        _required("channel", sa.Text),
        sa.Column("memory", sa.JSON),
        _required("active_at", sa.Double, index=True),
        _required("window_closes", sa.Double),
        _required("paused_until", sa.Double, server_default="0"),
        sa.Column("due_at", sa.Double),
        sa.Column("lease", sa.Text),
        _required("arrivals", sa.BigInteger, server_default="0"),
        _required("retries", sa.Integer, server_default="0"),
        sa.Column("failure", sa.Text),
        sa.Column("failure_detail", sa.Text),
        sa.Index("ix_conversations_due", "channel", "due_at"),
    )
    op.create_table(
        "seen",
        _required("key", NAME, primary_key=True),
        _required("time", sa.Double, index=True),
    )
    op.create_table(
        "inbox",
        _required("id", SERIAL, primary_key=True),
        _required("user", NAME, index=True),
        _required("sequence", sa.BigInteger),
        _required("event", sa.JSON),
        _required("time", sa.Double),
        _required("crashes", sa.Integer, server_default="0"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "outbox",
        _required("id", SERIAL, primary_key=True),
        _required("user", NAME, index=True),
        _required("body", sa.JSON),
        _required("time", sa.Double),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "channel_pauses",
        _required("channel", sa.Text, primary_key=True),
        _required("until", sa.Double),
    )
    op.create_table(
        "unanswered",
        _required("id", SERIAL, primary_key=True),
        _required("user", NAME, index=True),
        _required("time", sa.Double, index=True),
        _required("reason", sa.Text),
        _required("detail", sa.Text),
    )
    op.create_table(
        "history",
        _required("id", NAME, primary_key=True),
        _required("user", NAME),
        _required("time", sa.Double, index=True),
        sa.Column("text", sa.Text),
        _required("picked", sa.Boolean),
        _required("language", sa.Text),
        _required("kind", sa.Text),
        sa.Column("tag", sa.Text),
        sa.Column("confidence", sa.Double),
        _required("reply", sa.Text),
        _required("reviewed", sa.Boolean, server_default="0"),
        sa.Index("ix_history_user", "user", "id"),
    )
    op.create_table(
        "feedback",
        _required("user", NAME, primary_key=True),
        _required("exchange", NAME, primary_key=True),
        _required("time", sa.Double, index=True),
        _required("helpful", sa.Boolean),
    )
    op.create_table(
        "counters", _required("name", NAME, primary_key=True), _required("value", sa.Double)
    )
    op.create_table(
        "keys", _required("name", sa.Text, primary_key=True), _required("value", sa.Text)
    )
