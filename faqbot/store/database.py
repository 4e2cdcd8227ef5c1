"""Connections and transactions: the one place that knows how SQLite and PostgreSQL differ."""

import re
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Double, Table, create_engine, event, literal_column
from sqlalchemy.exc import OperationalError, SQLAlchemyError

from faqbot.errors import FaqbotError

WAIT_SECONDS = 10
OLDEST_SQLITE = (3, 24)  # the first with ON CONFLICT DO UPDATE
_WAKE_UP = "faqbot_work"
_SCHEMA_LOCK = 0x666171626F74
# libpq gives no error code for a refused connection.
_NO_FREE_SLOT = re.compile("too many (connections|clients)|connection slots are reserved")
_SLOT_RETRY_SECONDS = 0.05


class StoreError(FaqbotError):
    """The database cannot be used just now."""


class Database:
    """SQLite. `Postgres` overrides what differs."""

    clock = "((julianday('now') - 2440587.5) * 86400.0)"
    pool_size = 3
    connect_args: tuple[tuple[str, Any], ...] = (("timeout", WAIT_SECONDS),)
    on_connect: tuple[str, ...] = ("PRAGMA synchronous = FULL", "PRAGMA secure_delete = ON")

    def __init__(self, url: URL):
        self.url = url
        self.name = url.set(query={}).render_as_string(hide_password=True)
        # Leases run on the database's clock, so machines need not agree on the time.
        self.now = literal_column(self.clock, Double)
        self.engine = create_engine(
            url,
            connect_args={k: v for k, v in self.connect_args if k not in url.query},
            pool_size=self.pool_size,
            max_overflow=0,
            pool_timeout=WAIT_SECONDS,
            pool_pre_ping=url.get_backend_name() != "sqlite",
            hide_parameters=True,
        )
        event.listen(self.engine, "connect", self._configure)
        self._writing = threading.Lock()
        self._file = _identity(url)

    def insert(self, table: Table) -> Any:
        """An INSERT that has `on_conflict_do_nothing` and `on_conflict_do_update`."""
        return import_module(f"sqlalchemy.dialects.{self.engine.dialect.name}").insert(table)

    @contextmanager
    def read(self) -> Iterator[Connection]:
        try:
            with self._connect() as connection:
                yield connection
        except SQLAlchemyError as error:
            # Only the first line: PostgreSQL's further lines may quote a row.
            cause = str(getattr(error, "orig", error)).partition("\n")[0]
            remedy = "Check that it is running, can be written to and has free space."
            if _NO_FREE_SLOT.search(cause):
                remedy = "Run fewer processes, or allow it more connections."
            message = f"the database cannot be used ({cause}). {remedy}"
            raise StoreError(message, self.name) from error

    @contextmanager
    def write(self) -> Iterator[Connection]:
        # Threads queue on our lock, since SQLite's own wait is a series of sleeps.
        with self._writing, self.read() as connection, connection.begin():
            _begin_writing(connection)
            yield connection
        self._require_file()

    @contextmanager
    def changing_schema(self) -> Iterator[Connection]:
        """A transaction that one process at a time is in."""
        from filelock import FileLock

        with FileLock(f"{self.url.database}.lock"):
            with self.read() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            with self.write() as connection:
                yield connection

    def erase_deleted(self) -> None:
        """Deleted rows stay readable in the write-ahead log until it is emptied."""
        with self._writing, self.read() as connection, _patience(connection, 200):
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def notify(self, connection: Connection, channels: Iterable[str]) -> None:
        """Wake the workers of other processes on commit. On SQLite they find work by polling."""

    def listen(self, wake: Callable[[str], None], stopped: threading.Event) -> None:
        """Call `wake` with the channel of each `notify`, until stopped."""

    def close(self) -> None:
        self.engine.dispose()

    def _connect(self) -> Connection:
        self._require_file()
        return self.engine.connect()

    def _require_file(self) -> None:
        """SQLite goes on writing to a deleted file, where nobody will find it."""
        if _identity(self.url) != self._file:
            raise StoreError(
                "the database's file was deleted or replaced while in use. "
                "Restore it from a backup, then restart faqbot. Without a backup it starts empty.",
                self.name,
            )

    def _configure(self, connection: Any, _record: Any) -> None:
        for statement in self.on_connect:
            connection.execute(statement)
        connection.commit()


def _identity(url: URL) -> tuple[int, int] | None:
    try:
        status = Path(url.database or "").stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _begin_writing(connection: Connection) -> None:
    """Tries every millisecond. SQLite's own sleeps grow to 100, and a busy process wins all."""
    deadline = time.monotonic() + WAIT_SECONDS
    with _patience(connection, 1):
        while True:
            try:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
                return
            except OperationalError as error:
                is_busy = getattr(error.orig, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY
                if not is_busy or time.monotonic() > deadline:
                    raise


@contextmanager
def _patience(connection: Connection, milliseconds: int) -> Iterator[None]:
    sqlite = connection.connection  # the driver's own, which is quicker
    sqlite.execute(f"PRAGMA busy_timeout = {milliseconds}")
    try:
        yield
    finally:
        sqlite.execute(f"PRAGMA busy_timeout = {WAIT_SECONDS * 1000}")


class Postgres(Database):
    clock = "date_part('epoch', statement_timestamp())"
    pool_size = 2  # and one listens: three dynos of two processes fit in a plan of 20
    connect_args = (
        ("application_name", "faqbot"),
        ("client_encoding", "utf8"),
        ("connect_timeout", 4),
        ("keepalives_idle", WAIT_SECONDS),
        ("keepalives_interval", 2),
        ("tcp_user_timeout", WAIT_SECONDS * 1000),
    )
    # A frozen process must not keep its row locks.
    on_connect = (
        f"SET lock_timeout = '{WAIT_SECONDS}s'",
        "SET idle_in_transaction_session_timeout = '30s'",
    )

    @contextmanager
    def write(self) -> Iterator[Connection]:
        with self.read() as connection, connection.begin():
            yield connection

    @contextmanager
    def changing_schema(self) -> Iterator[Connection]:
        with self.write() as connection:
            connection.exec_driver_sql("SET LOCAL lock_timeout = 0")
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_SCHEMA_LOCK})")
            yield connection

    def _connect(self) -> Connection:
        """At the server's limit, waits for one of our own or for a slot that another frees."""
        deadline = time.monotonic() + WAIT_SECONDS
        while True:
            try:
                return self.engine.connect()
            except OperationalError as error:
                if not _NO_FREE_SLOT.search(str(error.orig)) or time.monotonic() > deadline:
                    raise
            time.sleep(_SLOT_RETRY_SECONDS)

    def erase_deleted(self) -> None:
        """Autovacuum does it."""

    def notify(self, connection: Connection, channels: Iterable[str]) -> None:
        for channel in channels:
            connection.exec_driver_sql("SELECT pg_notify(%s, %s)", (_WAKE_UP, channel))

    def listen(self, wake: Callable[[str], None], stopped: threading.Event) -> None:
        import psycopg

        options = self.engine.dialect.create_connect_args(self.url)[1]
        while not stopped.is_set():
            try:
                with psycopg.connect(**{**dict(self.connect_args), **options}) as connection:
                    connection.autocommit = True
                    connection.execute(f"LISTEN {_WAKE_UP}")
                    while not stopped.is_set():
                        for notification in connection.notifies(timeout=1):
                            wake(notification.payload)
            except psycopg.Error:
                stopped.wait(1)  # the worker's polling finds the work, and reports the outage
