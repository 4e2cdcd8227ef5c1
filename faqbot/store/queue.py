"""The inbox and the outbox. A worker leases whole conversations, which keeps each one in order.

Every method is one transaction for a whole batch. Rows of `conversations` are locked in the order
of their users, so that transactions do not deadlock.
"""

import secrets
import time
from collections.abc import Collection, Iterable, Sequence
from itertools import takewhile
from typing import Any

from sqlalchemy import Connection, Executable

from faqbot.store.database import Database
from faqbot.store.history import History
from faqbot.store.queue_records import (
    Answers,
    Arrival,
    Claim,
    Incoming,
    Notice,
    Outgoing,
    Progress,
    Unanswered,
)
from faqbot.store.queue_sql import QueueSql
from faqbot.store.tables import conversations, inbox, seen


class Queue:
    def __init__(self, database: Database, history: History):
        self._database, self._history = database, history
        self._sql = QueueSql(database)

    def receive(self, arrivals: Sequence[Arrival], notify: Collection[str] = ()) -> None:
        """Store the events that are new. When this returns they are on disk.

        Every process is woken for the channels in `notify`. Others are the caller's to work off.
        """
        with self._database.write() as connection:
            self._receive(connection, arrivals)
            self._database.notify(connection, notify)

    def probe(self) -> None:
        """Fails where `receive` would. It commits, since only that finds a full disk."""
        name = f"probe:{secrets.token_hex(8)}"
        with self._database.write() as connection:
            self._receive(connection, [Arrival(name, name, 0, 0, {})])
            for column in (seen.c.key, conversations.c.user, inbox.c.user):
                connection.execute(column.table.delete().where(column == name))

    def post(self, notice: Notice) -> None:
        with self._database.write() as connection:
            self._post(connection, [notice])

    def claim(
        self,
        channel: str,
        limit: int,
        seconds: float,
        take_over: bool = True,
        held: Iterable[Claim] = (),
    ) -> list[Claim]:
        """Lease the conversations that have waited longest. A suspect always comes alone.

        These include the ones whose lease has run out, unless they are `held`. Without
        `take_over`, those are left out whose last worker may have a send to record.
        """
        lease, now = secrets.token_hex(8), time.monotonic()
        ours = list({claim.lease for claim in held})
        wanted = {"channel": channel, "limit": limit, "take_over": take_over, "ours": ours}
        with self._database.write() as connection:
            due = [_claim(row, lease, now) for row in connection.execute(self._sql.due, wanted)]
            if not due:
                return []
            self._load_inboxes(connection, due)
            claims = list(takewhile(lambda claim: not claim.is_suspect, due)) or due[:1]
            leased = {"users": [claim.user for claim in claims], "lease": lease, "seconds": seconds}
            connection.execute(self._sql.lease, leased)
            # The others' outboxes are loaded when their answers are saved.
            self._load_outboxes(connection, [claim for claim in claims if not claim.inbox])
        return claims

    def set_crashes(self, incoming: Incoming, crashes: int) -> None:
        with self._database.write() as connection:
            connection.execute(self._sql.set_crashes, {"row": incoming.id, "crashes": crashes})

    def save(self, batch: Sequence[Answers]) -> list[Answers]:
        """Turn inboxes into outboxes, for the claims that still hold. Returns what was saved."""
        with self._database.write() as connection:
            held = self._lock(connection, [answers.claim for answers in batch])
            batch = [a for a in batch if (a.claim.user, a.claim.lease) in held]
            _run(
                connection,
                self._sql.remember,
                [{"who": a.claim.user, "memory": a.memory, "pause": a.paused_until} for a in batch],
            )
            handled = [{"row": incoming.id} for a in batch for incoming in a.claim.inbox]
            _run(connection, self._sql.remove_incoming, handled)
            bodies = [{"user": a.claim.user, "body": body} for a in batch for body in a.bodies]
            _run(connection, self._sql.add_outgoing, bodies)
            self._post(connection, [notice for a in batch for notice in a.notices])
            self._give_up(connection, [one for a in batch for one in a.unanswered])
            self._history.record_in(connection, [one for a in batch for one in a.exchanges])
            self._load_outboxes(connection, [answers.claim for answers in batch])
        return list(batch)

    def advance(self, steps: Sequence[Progress], seconds: float) -> list[bool]:
        """Record the steps. Returns, for each, whether its claim still held."""
        now = time.monotonic()
        with self._database.write() as connection:
            held = self._lock(connection, [step.claim for step in steps])
            holds = [(step.claim.user, step.claim.lease) in held for step in steps]
            ours = [step for step, ok in zip(steps, holds, strict=True) if ok]
            # A send that went out is recorded even if the lease has gone, lest it go out again.
            finished = [{"row": step.finished} for step in steps if step.finished is not None]
            _run(connection, self._sql.remove_outgoing, finished)
            self._give_up(connection, [step.unanswered for step in ours if step.unanswered])
            renewals = [{"who": s.claim.user, "seconds": seconds} for s in ours if not s.release]
            _run(connection, self._sql.renew, renewals)
            _run(connection, self._sql.release, [_release(step) for step in ours if step.release])
            pauses = {s.claim.channel: s.retry_in for s in steps if s.pause_channel}
            rows = [{"channel": name, "seconds": pauses[name]} for name in sorted(pauses)]
            _run(connection, self._sql.pause_channel, rows)
        for step in ours:
            claim = step.claim
            has_arrivals = held[claim.user, claim.lease] != claim.arrivals
            claim.renewed, claim.has_more = now, has_arrivals or step.retry_in is not None
        return holds

    def _receive(self, connection: Connection, arrivals: Sequence[Arrival]) -> None:
        by_key = {arrival.key: arrival for arrival in arrivals}
        new = self._mark_seen(connection, sorted(by_key))
        fresh = [arrival for key, arrival in by_key.items() if key in new]
        self._make_due(connection, fresh)
        rows = [{"user": a.user, "sequence": a.sequence, "event": a.event} for a in fresh]
        _run(connection, self._sql.add_incoming, rows)

    def _mark_seen(self, connection: Connection, keys: Sequence[str]) -> set[str]:
        """Returns those that are new."""
        rows = [{"key": key} for key in keys]
        if connection.dialect.insert_returning:  # not SQLite before 3.35
            return set(connection.scalars(self._sql.add_seen_returning, rows))
        return {row["key"] for row in rows if connection.execute(self._sql.add_seen, row).rowcount}

    def _lock(self, connection: Connection, claims: Sequence[Claim]) -> dict[tuple[str, str], int]:
        """The number of arrivals so far, by user and lease."""
        found = connection.execute(self._sql.lock, {"users": [claim.user for claim in claims]})
        return {(row.user, row.lease): row.arrivals for row in found}

    def _load_inboxes(self, connection: Connection, claims: Iterable[Claim]) -> None:
        by_user = {claim.user: claim for claim in claims}
        for row in connection.execute(self._sql.incoming, {"users": list(by_user)}):
            by_user[row.user].inbox.append(Incoming(row.id, row.event, row.time, row.crashes))

    def _load_outboxes(self, connection: Connection, claims: Iterable[Claim]) -> None:
        by_user = {claim.user: claim for claim in claims}
        if not by_user:
            return
        for row in connection.execute(self._sql.outgoing, {"users": list(by_user)}):
            by_user[row.user].outbox.append(Outgoing(row.id, row.body))

    def _post(self, connection: Connection, notices: Sequence[Notice]) -> None:
        self._make_due(connection, notices)
        rows = [{"user": notice.user, "body": notice.body} for notice in notices]
        _run(connection, self._sql.add_outgoing, rows)
        self._database.notify(connection, {_channel_of(notice.user) for notice in notices})

    def _make_due(self, connection: Connection, items: Sequence[Arrival | Notice]) -> None:
        windows = dict(sorted((item.user, item.window_closes) for item in items))
        rows = [
            {"user": user, "channel": _channel_of(user), "window_closes": closes}
            for user, closes in windows.items()
        ]
        _run(connection, self._sql.make_due, rows)

    def _give_up(self, connection: Connection, records: Sequence[Unanswered]) -> None:
        _run(connection, self._sql.add_unanswered, [vars(record) for record in records])


def _run(connection: Connection, statement: Executable, rows: list[dict[str, Any]]) -> None:
    if rows:
        connection.execute(statement, rows)


def _channel_of(user: str) -> str:
    return user.partition(":")[0]


def _claim(row: Any, lease: str, now: float) -> Claim:
    return Claim(
        user=row.user,
        channel=row.channel,
        lease=lease,
        renewed=now,
        abandoned=row.lease is not None,
        memory=row.memory or {},
        window_closes=row.window_closes,
        paused_until=row.paused_until,
        arrivals=row.arrivals,
        retries=row.retries,
    )


def _release(step: Progress) -> dict[str, Any]:
    return {
        "who": step.claim.user,
        "known": step.claim.arrivals,
        "seconds": step.retry_in,
        "retries": step.claim.retries + 1 if step.failure else 0,
        "failure": step.failure,
        "failure_detail": step.failure_detail,
    }
