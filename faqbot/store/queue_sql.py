"""The queue's statements. They are built once, because building one costs more than running it."""

from typing import Any

from sqlalchemy import Boolean, Double, Integer, Table, Text, bindparam, case, func, select

from faqbot.store.database import Database
from faqbot.store.tables import channel_pauses, conversations, inbox, outbox, seen, unanswered


class QueueSql:
    def __init__(self, database: Database):
        now, row = database.now, conversations.c
        later = now + bindparam("seconds", type_=Double)
        users = bindparam("users", type_=Text, expanding=True)
        update_one = conversations.update().where(row.user == bindparam("who"))

        def add(table: Table) -> Any:
            return database.insert(table).values(time=now).inline()

        self.add_seen = add(seen).on_conflict_do_nothing()
        self.add_seen_returning = self.add_seen.returning(seen.c.key)
        self.add_incoming, self.add_outgoing = add(inbox), add(outbox)
        self.add_unanswered = add(unanswered)
        self.set_crashes = inbox.update().where(inbox.c.id == bindparam("row"))
        self.remove_incoming = inbox.delete().where(inbox.c.id == bindparam("row"))
        self.remove_outgoing = outbox.delete().where(outbox.c.id == bindparam("row"))
        self.incoming = (
            select(inbox).where(inbox.c.user.in_(users)).order_by(inbox.c.sequence, inbox.c.id)
        )
        self.outgoing = select(outbox).where(outbox.c.user.in_(users)).order_by(outbox.c.id)

        start = database.insert(conversations).values(active_at=now, due_at=now).inline()
        closes = start.excluded.window_closes
        self.make_due = start.on_conflict_do_update(
            index_elements=["user"],
            set_={
                "active_at": now,
                "due_at": func.coalesce(row.due_at, now),
                "arrivals": row.arrivals + 1,
                "window_closes": case(
                    (closes > row.window_closes, closes), else_=row.window_closes
                ),
            },
        )

        channel = bindparam("channel", type_=Text)
        paused = select(channel_pauses).where(
            channel_pauses.c.channel == channel, channel_pauses.c.until > now
        )
        not_ours = row.lease.not_in(bindparam("ours", type_=Text, expanding=True))
        sending = select(outbox.c.id).where(outbox.c.user == row.user).exists()
        may_take_over = not_ours & (bindparam("take_over", type_=Boolean) | ~sending)
        self.due = (
            select(conversations)
            .where(row.due_at <= now, row.lease.is_(None) | may_take_over)
            .where(row.channel == channel, ~paused.exists())
            .order_by(row.due_at)
            .limit(bindparam("limit", type_=Integer))
            .with_for_update(skip_locked=True)
        )
        self.lock = (
            select(row.user, row.lease, row.arrivals)
            .where(row.user.in_(users))
            .order_by(row.user)
            .with_for_update()
        )
        self.lease = conversations.update().where(row.user.in_(users)).values(due_at=later)
        self.renew = update_one.values(due_at=later)
        self.remember = update_one.values(
            paused_until=func.coalesce(bindparam("pause", type_=Double), row.paused_until)
        )
        # With no retry and nothing new since the claim, this makes `due_at` null.
        arrived_since = case((row.arrivals != bindparam("known"), now))
        self.release = update_one.values(lease=None, due_at=func.coalesce(later, arrived_since))
        self.pause_channel = (
            database.insert(channel_pauses)
            .values(until=later)
            .on_conflict_do_update(index_elements=["channel"], set_={"until": later})
        )
