"""What an operator needs to know about the queue."""

import time
from dataclasses import dataclass

from sqlalchemy import func, select

from faqbot.store.database import Database
from faqbot.store.tables import conversations, inbox, outbox, unanswered

_LISTED = 10


@dataclass(frozen=True)
class Failing:
    """Conversations whose next send will be tried again."""

    channel: str
    reason: str
    conversations: int
    detail: str


@dataclass(frozen=True)
class Missed:
    time: float
    user: str
    reason: str
    detail: str


@dataclass(frozen=True)
class Status:
    database: str
    inbox: int
    outbox: int
    oldest_seconds: float
    failing: list[Failing]
    paused_users: list[str]
    unanswered: dict[str, int]  # by reason
    latest_unanswered: list[Missed]


def read_status(database: Database) -> Status:
    now, row, missed = time.time(), conversations.c, unanswered.c
    failing = (
        select(row.channel, row.failure, func.count(), func.max(row.failure_detail))
        .where(row.due_at.is_not(None), row.failure.is_not(None))
        .group_by(row.channel, row.failure)
    )
    paused = select(row.user).where(row.paused_until > now).order_by(row.user)
    by_reason = select(missed.reason, func.count()).group_by(missed.reason).order_by(missed.reason)
    latest = select(missed.time, missed.user, missed.reason, missed.detail)
    with database.read() as connection:
        (incoming, first_in), (outgoing, first_out) = (
            connection.execute(select(func.count(), func.min(table.c.time))).one()
            for table in (inbox, outbox)
        )
        return Status(
            database=database.name,
            inbox=incoming,
            outbox=outgoing,
            oldest_seconds=max(0, now - min(first_in or now, first_out or now)),
            failing=[Failing(*found) for found in connection.execute(failing)],
            paused_users=list(connection.scalars(paused)),
            unanswered={found[0]: found[1] for found in connection.execute(by_reason)},
            latest_unanswered=[
                Missed(*found)
                for found in connection.execute(latest.order_by(missed.id.desc()).limit(_LISTED))
            ],
        )
