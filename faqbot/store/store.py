"""Finds a bot's database, and does what spans its tables."""

import logging
import os
import secrets
import sqlite3
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from sqlalchemy import URL, ColumnElement, Table, literal, make_url, select, tuple_
from sqlalchemy.exc import ArgumentError

from faqbot.errors import FaqbotError
from faqbot.store import tables
from faqbot.store.clock import Clock
from faqbot.store.database import OLDEST_SQLITE, Database, Postgres
from faqbot.store.history import DAY, Exchange, History
from faqbot.store.migrate import ensure_schema
from faqbot.store.queue import Queue
from faqbot.store.status import Status, read_status

log = logging.getLogger(__name__)

REDELIVERY_DAYS = 3  # Messenger retries for 36 hours
_DELETED_AT_ONCE = 1000


def open_store(bot_path: Path | str) -> "Store":
    """The database in `DATABASE_URL`, or else the bot's own SQLite file, with current tables."""
    if written := os.environ.get("DATABASE_URL", "").strip():
        return Store(connect(written))
    file = sqlite_file(Path(bot_path))
    database = _sqlite(file)
    # Askers' messages and the secret key must not reach git, whatever the bot's .gitignore says.
    with suppress(OSError):
        (file.parent / ".gitignore").write_text("*\n", encoding="ascii")
    return Store(database)


def has_store(bot: Path) -> bool:
    return bool(os.environ.get("DATABASE_URL", "").strip()) or sqlite_file(bot).exists()


def sqlite_file(bot: Path) -> Path:
    if not bot.exists():
        raise FaqbotError("there is no such bot. Give --bot a bot folder or an intents file.", bot)
    if bot.is_dir():
        return bot / ".faqbot" / "faqbot.sqlite3"
    return bot.parent / ".faqbot" / f"{bot.name}.sqlite3"


def connect(address: str) -> Database:
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        url = URL.create("unknown")
    if url.get_backend_name() in {"postgres", "postgresql"}:
        return Postgres(url.set(drivername="postgresql+psycopg"))
    if url.get_backend_name() == "sqlite" and url.database and url.database != ":memory:":
        return _sqlite(Path(url.database))
    raise FaqbotError(
        "this is not the address of a database that faqbot can use. "
        "Write postgres://USER:PASSWORD@HOST/NAME or sqlite:///FILE.",
        "DATABASE_URL",
    )


def _sqlite(file: Path) -> Database:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise FaqbotError(
            f"this Python has SQLite {sqlite3.sqlite_version}, and faqbot needs "
            f"{'.'.join(map(str, OLDEST_SQLITE))}. Upgrade it, or set DATABASE_URL to "
            "postgres://USER:PASSWORD@HOST/NAME."
        )
    try:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Closing a file drops this process's locks on it, so one in use is never opened here.
        if not (file.is_file() and os.access(file, os.W_OK)):
            os.close(os.open(file, os.O_CREAT | os.O_WRONLY, 0o600))
    except OSError as error:
        raise FaqbotError(
            f"conversations cannot be kept here ({error.strerror}). Make the folder writable, "
            "or set DATABASE_URL to postgres://USER:PASSWORD@HOST/NAME or sqlite:///FILE.",
            file,
        ) from None
    return Database(URL.create("sqlite", database=str(file.absolute())))


class Store:
    def __init__(self, database: Database):
        ensure_schema(database)
        self.database = database
        self.clock = Clock(database)
        self.history = History(database)
        self.queue = Queue(database, self.history)
        count = database.insert(tables.counters)
        self._count = count.on_conflict_do_update(
            index_elements=["name"], set_={"value": tables.counters.c.value + count.excluded.value}
        )

    def close(self) -> None:
        """Closes the connections. Further use opens new ones, so this makes a fork safe."""
        self.database.close()

    def status(self) -> Status:
        return read_status(self.database)

    def secret_key(self) -> str:
        """Drawn by the first process that asks."""
        keys = tables.keys
        draw = self.database.insert(keys).values(name="secret", value=secrets.token_hex(32))
        with self.database.write() as connection:
            connection.execute(draw.on_conflict_do_nothing())
            return connection.scalars(select(keys.c.value).where(keys.c.name == "secret")).one()

    def record(self, exchanges: Sequence[Exchange], counts: Mapping[str, float]) -> None:
        with self.database.write() as connection:
            self.history.record_in(connection, exchanges)
            if counts:
                rows = [{"name": name, "value": counts[name]} for name in sorted(counts)]
                connection.execute(self._count, rows)

    def counts(self) -> dict[str, float]:
        with self.database.read() as connection:
            return {row.name: row.value for row in connection.execute(select(tables.counters))}

    def resume(self, users: Sequence[str]) -> bool:
        """Let the bot speak to these users again. Returns whether it was silent for any."""
        row = tables.conversations.c
        paused = tables.conversations.update().where(
            row.user.in_(users), row.paused_until > time.time()
        )
        with self.database.write() as connection:
            return connection.execute(paused.values(paused_until=0)).rowcount > 0

    def forget(self, users: Sequence[str]) -> bool:
        """Delete all that is kept about these users. Returns whether there was anything."""
        # Conversations go first: that waits for a worker that is saving, and voids its lease.
        personal = [table for table in tables.metadata.tables.values() if "user" in table.c]
        with self.database.write() as connection:
            deleted = sum(
                connection.execute(table.delete().where(table.c.user.in_(users))).rowcount
                for table in personal
            )
        self.database.erase_deleted()
        return deleted > 0

    def purge(self, retention_days: float) -> bool:
        """Delete some of what is too old, in short transactions. Returns whether more is left."""
        now, row = self.clock.now(), tables.conversations.c
        cutoff = now - retention_days * DAY
        # What waits is kept for as long as it could still be answered.
        stale = min(cutoff, now - REDELIVERY_DAYS * DAY)
        idle = row.due_at.is_(None) & (row.paused_until < now)
        expired = {
            tables.conversations: (row.active_at < cutoff) & (idle | (row.active_at < stale)),
            tables.inbox: tables.inbox.c.time < stale,
            tables.outbox: tables.outbox.c.time < stale,
            tables.history: tables.history.c.time < cutoff,
            tables.feedback: tables.feedback.c.time < cutoff,
            tables.unanswered: tables.unanswered.c.time < cutoff,
            tables.seen: tables.seen.c.time < now - REDELIVERY_DAYS * DAY,
        }
        deleted = {table: self._delete_some(table, where) for table, where in expired.items()}
        if told := [f"{n} from {t.name}" for t, n in deleted.items() if n and t is not tables.seen]:
            log.info("Deleted as older than %g days: %s.", retention_days, ", ".join(told))
        return _DELETED_AT_ONCE in deleted.values()

    def _delete_some(self, table: Table, condition: ColumnElement[bool]) -> int:
        some = select(*table.primary_key).where(condition).limit(_DELETED_AT_ONCE)
        some = some.with_for_update(skip_locked=True).correlate(None)
        chosen = tuple_(*table.primary_key).in_(some)
        with self.database.write() as connection:
            if table in (tables.inbox, tables.outbox):
                why = literal("expired"), literal(f"deleted from the {table.name}")
                records = select(table.c.user, self.database.now, *why).where(chosen)
                columns = ["user", "time", "reason", "detail"]
                connection.execute(tables.unanswered.insert().from_select(columns, records))
            return connection.execute(table.delete().where(chosen)).rowcount
