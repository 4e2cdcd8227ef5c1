import time

import pytest

from faqbot.store import tables
from faqbot.store.history import DAY
from tests.store.test_queue import LONG, answers_to, arrival, sizes


@pytest.fixture
def purge_at(store, monkeypatch):
    """A store with history, a waiting reply and a waiting message, and its server's purge."""
    store.queue.receive([arrival("a")])
    store.queue.save([answers_to(claim) for claim in store.queue.claim("chat", 10, LONG)])
    store.queue.receive([arrival("b")])
    start = time.time()

    def purge_at(days):
        monkeypatch.setattr(time, "time", lambda: start + days * DAY)
        store.clock.synchronise()
        store.purge(90)
        return {"history", "inbox", "outbox"} & sizes(store).keys()

    return purge_at


@pytest.mark.parametrize("days", [[100], [0, 100, 100.5, 0.6, 2], [100, 0, 100], [-20000, 0]])
def test_a_leap_of_the_clock_deletes_nothing(purge_at, caplog, days):
    assert [len(purge_at(day)) for day in days] == [3] * len(days)
    assert "Check the clock" in caplog.text


@pytest.mark.parametrize("days", [[100, 101.1], [100, 107], range(0, 94, 2)])
def test_time_that_has_really_passed_deletes_what_is_old(purge_at, days):
    assert [purge_at(day) for day in days][-1] == set()


def test_what_is_deleted_while_it_waits_is_recorded(store, purge_at, caplog):
    caplog.set_level("INFO")
    with store.database.write() as connection:
        for table in (tables.inbox, tables.outbox):
            connection.execute(table.update().values(time=time.time() - 100 * DAY))
    assert purge_at(0) == {"history"}
    assert store.status().unanswered["expired"] == 3
    assert "1 from inbox, 2 from outbox" in caplog.text


def test_a_lease_from_a_clock_that_was_ahead_ends(store):
    store.queue.receive([arrival("a")])
    assert store.queue.claim("chat", 10, 100 * DAY)
    store.clock.synchronise()
    assert store.queue.claim("chat", 10, LONG)
