import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from sqlalchemy import func, select

from faqbot.conversation import Message, Reply, State
from faqbot.store import Store, tables
from faqbot.store.history import DAY, Exchange
from faqbot.store.queue_records import Answers, Arrival, Notice, Progress, Unanswered
from faqbot.store.store import connect
from tests.server.running import wait_until
from tests.store.databases import new_database

LONG = 600


def arrival(key, user="chat:ann", sequence=0, text="hello"):
    return Arrival(key, user, sequence, time.time() + DAY, {"text": text})


def answers_to(claim):
    reply = Reply("fallback", "Sorry")
    said = [Exchange.of(claim.user, Message(i.event["text"]), State(), reply) for i in claim.inbox]
    why = [Unanswered(claim.user, "flooding")]
    return Answers(claim, {"turn": 1}, bodies=[{"n": 1}, {"n": 2}], exchanges=said, unanswered=why)


def sizes(store):
    with store.database.read() as connection:
        return {
            name: size
            for name, table in tables.metadata.tables.items()
            if (size := connection.scalar(select(func.count()).select_from(table)))
        }


def test_a_conversation_is_claimed_whole_in_order_and_by_one_worker(store):
    queue = store.queue
    queue.receive([arrival("b", sequence=2, text="2nd"), arrival("a", sequence=1, text="1st")])
    queue.receive([arrival("a"), arrival("c", "other:bob")])
    [claim] = queue.claim("chat", 10, LONG)
    assert [incoming.event["text"] for incoming in claim.inbox] == ["1st", "2nd"]
    queue.receive([arrival("d")])
    assert queue.claim("chat", 10, LONG) == []


def test_what_arrives_during_a_claim_is_due_when_it_ends(store):
    queue = store.queue
    queue.receive([arrival("a")])
    [claim] = queue.claim("chat", 10, LONG)
    queue.receive([arrival("b", text="later")])
    queue.save([Answers(claim, {"turn": 1})])
    queue.advance([Progress(claim, release=True)], LONG)
    assert claim.has_more
    [claim] = queue.claim("chat", 10, LONG)
    assert ([one.event["text"] for one in claim.inbox], claim.memory) == (["later"], {"turn": 1})
    queue.save([Answers(claim)])
    queue.advance([Progress(claim, release=True)], LONG)
    assert not claim.has_more and queue.claim("chat", 10, LONG) == []


def test_a_worker_whose_lease_ran_out_can_save_nothing(store):
    queue = store.queue
    queue.receive([arrival("a")])
    [stale] = queue.claim("chat", 10, -1)
    assert queue.claim("chat", 10, LONG, held=[stale]) == []
    [fresh] = queue.claim("chat", 10, LONG)
    assert fresh.is_suspect and not stale.is_suspect
    assert queue.save([answers_to(stale)]) == []
    assert queue.advance([Progress(stale, release=True), Progress(fresh)], LONG) == [False, True]
    assert (store.status().inbox, store.status().outbox) == (1, 0)


def test_without_take_over_only_a_conversation_with_no_send_to_record_changes_hands(store):
    queue = store.queue
    queue.receive([arrival("a"), arrival("b", "chat:bob")])
    queue.save([answers_to(c) for c in queue.claim("chat", 10, -1) if c.user == "chat:ann"])
    assert [claim.user for claim in queue.claim("chat", 10, LONG, take_over=False)] == ["chat:bob"]
    assert queue.claim("chat", 10, LONG, take_over=False) == []
    assert [claim.user for claim in queue.claim("chat", 10, LONG)] == ["chat:ann"]


def test_suspects_are_claimed_one_at_a_time_and_others_together(store):
    queue = store.queue
    queue.receive([arrival("a"), arrival("b", "chat:bob")])
    queue.claim("chat", 10, -1)
    queue.receive([arrival("c", "chat:cy"), arrival("d", "chat:di")])
    batches = [[claim.is_suspect for claim in queue.claim("chat", 10, LONG)] for _ in range(3)]
    assert batches == [[True], [True], [False, False]]


def test_a_paused_channel_keeps_its_queue_and_says_why(store):
    queue = store.queue
    queue.receive([arrival("a")])
    [claim] = queue.claim("chat", 10, LONG)
    queue.save([answers_to(claim)])
    step = Progress(claim, release=True, retry_in=LONG, failure="token", failure_detail="190")
    queue.advance([replace(step, pause_channel=True)], LONG)
    queue.receive([arrival("b", "chat:bob"), arrival("c", "other:bob")])
    assert queue.claim("chat", 10, LONG) == []
    assert len(queue.claim("other", 10, LONG)) == 1
    status = store.status()
    assert (status.inbox, status.outbox) == (2, 2)
    assert [(one.reason, one.detail) for one in status.failing] == [("token", "190")]


def test_workers_that_race_handle_each_event_once_and_in_order(store, url):
    handled = {f"chat:{n}": [] for n in range(6)}

    def work(turns):
        own = Store(connect(url))
        for turn in turns:
            own.queue.receive([arrival(f"{user}{turn}", user, turn, turn) for user in handled])
            claims = own.queue.claim("chat", 3, LONG)
            for claim in claims:
                handled[claim.user] += [one.event["text"] for one in claim.inbox]
            own.queue.save([Answers(claim) for claim in claims])
            own.queue.advance([Progress(claim, release=True) for claim in claims], LONG)
        own.close()

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(work, [range(20)] * 3))
    work([0, 0])
    assert list(handled.values()) == [list(range(20))] * 6


def test_postgres_wakes_listeners_only_when_asked_and_for_notices(tmp_path):
    store = Store(connect(new_database("postgres", tmp_path)))
    woken, stopped = [], threading.Event()
    threading.Thread(target=store.database.listen, args=[woken.append, stopped]).start()
    try:
        wait_until(lambda: store.queue.receive([arrival(str(time.time()))], ["chat"]) or woken)
        store.queue.receive([arrival("a", "other:bob")])
        store.queue.post(Notice("staff:chat:ann", time.time() + DAY, {}))
        wait_until(lambda: "staff" in woken)
    finally:
        stopped.set()
        store.close()
    assert set(woken) == {"chat", "staff"}


def test_what_waits_in_an_outbox_goes_before_newer_answers(store):
    queue = store.queue
    queue.receive([arrival("a")])
    [claim] = queue.claim("chat", 10, LONG)
    queue.save([answers_to(claim)])
    queue.advance([Progress(claim, claim.outbox[0].id, release=True, retry_in=0)], LONG)
    assert claim.has_more
    queue.receive([arrival("b")])
    [claim] = queue.claim("chat", 10, LONG)
    queue.save([Answers(claim, bodies=[{"n": 3}])])
    assert [outgoing.body["n"] for outgoing in claim.outbox] == [2, 3]


def test_forget_leaves_nothing_of_one_user_even_while_a_worker_holds_them(store):
    store.queue.receive([arrival("a", text="my secret wish"), arrival("b", "chat:bob")])
    claims = store.queue.claim("chat", 10, LONG)
    store.queue.save([answers_to(claim) for claim in claims])
    store.history.give_feedback("chat:ann", "1", False)
    assert store.forget(["chat:ann"]) and not store.forget(["chat:ann"])
    assert store.queue.save([answers_to(c) for c in claims if c.user == "chat:ann"]) == []
    assert sizes(store) == {
        "conversations": 1,
        "seen": 2,
        "outbox": 2,
        "unanswered": 1,
        "history": 1,
    }
    if store.database.url.get_backend_name() == "sqlite":
        # Read by another process, since closing a file here would drop SQLite's locks.
        folder = Path(store.database.url.database).parent
        assert subprocess.run(["grep", "-rq", "my secret wish", folder]).returncode == 1


def test_purge_deletes_only_what_is_too_old(store, monkeypatch):
    store.queue.receive([arrival("a")])
    [claim] = store.queue.claim("chat", 10, LONG)
    store.queue.save([answers_to(claim)])
    store.queue.advance([Progress(claim, one.id, release=True) for one in claim.outbox[:1]], LONG)
    store.history.give_feedback("chat:ann", "1", False)
    now = time.time()
    for days, kept in ((1, 6), (89, 5), (91, 0)):
        monkeypatch.setattr(time, "time", lambda days=days: now + days * DAY)
        assert not store.purge(90)
        assert len(sizes(store)) == kept
