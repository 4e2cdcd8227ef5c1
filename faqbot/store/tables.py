"""The tables as they are now. A change here needs a migration, and a new `REVISION`.

Times are seconds since 1970. A user is "channel:id", as in "telegram:42".
"""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
)

REVISION = "0001"

# Byte order, so that Python and PostgreSQL agree on the order in which rows are locked.
Name = Text().with_variant(Text(collation="C"), "postgresql")
Serial = BigInteger().with_variant(Integer(), "sqlite")

metadata = MetaData()

conversations = Table(
    "conversations",
    metadata,
    Column("user", Name, primary_key=True),
    Column("channel", Text, nullable=False),
    Column("memory", JSON),
    Column("active_at", Double, nullable=False, index=True),
    Column("window_closes", Double, nullable=False),
    Column("paused_until", Double, nullable=False, server_default="0"),
    # When a worker may claim it. Null with nothing to do; the end of the lease while it is held.
    Column("due_at", Double),
    Column("lease", Text),
    Column("arrivals", BigInteger, nullable=False, server_default="0"),
    Column("retries", Integer, nullable=False, server_default="0"),
    Column("failure", Text),
    Column("failure_detail", Text),
    Index("ix_conversations_due", "channel", "due_at"),
)

seen = Table(
    "seen",
    metadata,
    Column("key", Name, primary_key=True),
    Column("time", Double, nullable=False, index=True),
)

inbox = Table(
    "inbox",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("user", Name, nullable=False, index=True),
    Column("sequence", BigInteger, nullable=False),
    Column("event", JSON, nullable=False),
    Column("time", Double, nullable=False),
    Column("crashes", Integer, nullable=False, server_default="0"),
    sqlite_autoincrement=True,
)

outbox = Table(
    "outbox",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("user", Name, nullable=False, index=True),
    Column("body", JSON, nullable=False),
    Column("time", Double, nullable=False),
    sqlite_autoincrement=True,
)

channel_pauses = Table(
    "channel_pauses",
    metadata,
    Column("channel", Text, primary_key=True),
    Column("until", Double, nullable=False),
)

unanswered = Table(
    "unanswered",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("user", Name, nullable=False, index=True),
    Column("time", Double, nullable=False, index=True),
    Column("reason", Text, nullable=False),
    Column("detail", Text, nullable=False),
)

history = Table(
    "history",
    metadata,
    Column("id", Name, primary_key=True),
    Column("user", Name, nullable=False),
    Column("time", Double, nullable=False, index=True),
    Column("text", Text),
    Column("picked", Boolean, nullable=False),
    Column("language", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("tag", Text),
    Column("confidence", Double),
    Column("reply", Text, nullable=False),
    Column("reviewed", Boolean, nullable=False, server_default="0"),
    Index("ix_history_user", "user", "id"),
)

# Apart from history, because feedback can reach one process before another has written its row.
feedback = Table(
    "feedback",
    metadata,
    Column("user", Name, primary_key=True),
    Column("exchange", Name, primary_key=True),
    Column("time", Double, nullable=False, index=True),
    Column("helpful", Boolean, nullable=False),
)

counters = Table(
    "counters",
    metadata,
    Column("name", Name, primary_key=True),
    Column("value", Double, nullable=False),
)

keys = Table(
    "keys",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)
