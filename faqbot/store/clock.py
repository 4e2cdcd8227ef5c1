"""The time by which things expire. It does not follow the machine's clock in a leap forward.

A wrong clock and a long downtime look alike. So after a leap, time goes on from where it was
until the new reading has held for a day.
"""

import json
import logging
import time

from sqlalchemy import Connection, func, select

from faqbot.store.database import Database
from faqbot.store.history import DAY
from faqbot.store.tables import channel_pauses, conversations, history, keys

log = logging.getLogger(__name__)

LEAP_SECONDS = 3 * DAY  # more than a weekend switched off
DOUBT_SECONDS = DAY
_KEY = "clock"


class Clock:
    def __init__(self, database: Database):
        self._database = database
        self._offset = float("inf")  # from the monotonic clock, which cannot leap

    def now(self) -> float:
        return min(time.time(), time.monotonic() + self._offset)

    def synchronise(self) -> None:
        """Compares the machine's clock with its last reading, on any machine."""
        with self._database.write() as connection:
            now = time.time()
            last, leapt_from, leapt_to = _last_reading(connection, now)
            if now - last > LEAP_SECONDS:
                leapt_from, leapt_to = last, now
                log.warning(
                    "The clock is %.0f days past the database's last use. In case it is wrong, "
                    "that time counts towards no deletion or expiry for a day. Check the clock.",
                    (now - last) / DAY,
                )
            elif not -DOUBT_SECONDS < now - leapt_to < DOUBT_SECONDS:
                leapt_from = leapt_to = 0
            reading = {"value": json.dumps([now, leapt_from, leapt_to])}
            keep = self._database.insert(keys).values(name=_KEY, **reading)
            connection.execute(keep.on_conflict_do_update(index_elements=["name"], set_=reading))
            self._end_far_waits(connection)
        self._offset = time.time() - (leapt_to - leapt_from) - time.monotonic()

    def _end_far_waits(self, connection: Connection) -> None:
        """Leases and pauses from while the clock was ahead would last until it had caught up."""
        now = self._database.now
        far = conversations.update().where(conversations.c.due_at > now + DAY)
        connection.execute(far.values(due_at=now))
        connection.execute(channel_pauses.delete().where(channel_pauses.c.until > now + DAY))


def _last_reading(connection: Connection, now: float) -> list[float]:
    if kept := connection.scalar(select(keys.c.value).where(keys.c.name == _KEY)):
        return json.loads(kept)
    times = (history.c.time, conversations.c.active_at)
    newest = [connection.scalar(select(func.max(column))) for column in times]
    return [max(filter(None, newest), default=now), 0, 0]
