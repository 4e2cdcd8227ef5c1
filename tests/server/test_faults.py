"""The promise, on real processes: what got its 200 is answered, once and in order."""

import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest
import requests

from faqbot.channels.client import CONNECTIONS
from faqbot.channels.messenger.events import read_events
from faqbot.content.texts import BUILT_IN
from faqbot.server.service import arrival_of
from faqbot.store import tables
from tests.fakes import graph, telegram
from tests.fakes.graph import delivery, graph_error, message
from tests.fakes.service import Refusal
from tests.server.bots import FINES, HOURS
from tests.server.ledger import NUMBERED, Balance, Load
from tests.server.running import PATIENCE, new_user, wait_until, write_bot
from tests.store.databases import shared_postgres

OPEN, FEE = "When are you open?", "How much is the late fee?"
SORRY = BUILT_IN["en"]["error"]
SHORT_LEASE = {"FAQBOT_LEASE_SECONDS": "1"}
NO_POLLING = {"module": "tests.server.poisoned", "POLL_SECONDS": "3600", "WEB_CONCURRENCY": "1"}
on_postgres = pytest.mark.parametrize("site", ["postgres"], indirect=True)
on_sqlite = pytest.mark.parametrize("site", ["sqlite"], indirect=True)


def load_on(site, servers):
    return Load(lambda: [server.url for server in servers], users=20, turns=15)


def finish(site, load):
    wait_until(load.done)
    site.settle()
    return load.balance(site.graph)


def held_send(site, server, user):
    """Returns when a send is under way. It ends when the returned event is set."""
    gate = threading.Event()
    site.graph.faults[user] = [lambda: gate.wait(PATIENCE)]
    server.deliver(message(user, OPEN))
    wait_until(lambda: site.graph.attempts[user])
    return gate


def set_conversation(site, user, **values):
    chosen = tables.conversations.c.user == f"messenger:{user}"
    with site.store.database.write() as connection:
        connection.execute(tables.conversations.update().where(chosen).values(**values))


def test_sigkill_under_load_loses_nothing(site):
    write_bot(site.bot, NUMBERED)
    servers = [site.spawn(FAQBOT_LEASE_SECONDS="5") for _ in range(2)]
    with load_on(site, [server.ready() for server in servers]) as load:
        wait_until(lambda: load.count() > 100)
        servers[0].kill()
        balance = finish(site, load)
    assert (balance.acknowledged, balance.lost, balance.out_of_order) == (300, 0, 0)
    assert balance.doubled <= 20  # one send for each user can have been under way


def test_a_restart_keeps_the_queue_the_contexts_the_tokens_and_what_was_seen(site, user):
    site.graph.outage = Refusal(503, "")
    server, asked = site.start(**SHORT_LEASE), message(user, "How do I get a card?")
    server.deliver(asked)
    token = server.chat(text="Can I book a room?")["token"]
    wait_until(lambda: site.graph.attempts[user])
    server.kill()
    server = site.start(**SHORT_LEASE)
    site.graph.outage = None
    server.deliver(asked, message(user, "yes"))
    site.settle()
    assert site.graph.texts(user) == ["Do you live in town?", "Then the card is free."]
    assert server.chat(text="yes", token=token)["tag"] == "room_yes"


def test_sigterm_under_load_drains_and_repeats_nothing(site):
    write_bot(site.bot, NUMBERED)
    servers, worker = [site.spawn(), site.spawn()], site.spawn("worker")
    worker.ready()
    with load_on(site, [server.ready() for server in servers]) as load:
        wait_until(lambda: load.count() > 100)
        for process in (servers[0], worker) * 2:  # Heroku may send it more than once
            process.signal_all(signal.SIGTERM)
        assert (servers[0].wait(), worker.wait()) == (0, 0)
        assert finish(site, load) == Balance(300, lost=0, doubled=0, out_of_order=0)


def test_sigterm_waits_for_a_send_and_keeps_the_last_web_conversation(site, user):
    server = site.start()
    gate = held_send(site, server, user)
    server.chat(text=OPEN)
    server.signal_all(signal.SIGTERM)
    time.sleep(0.5)
    gate.set()
    assert server.wait() == 0
    assert site.graph.texts(user) == [HOURS] and site.store.status().outbox == 0
    assert site.store.history.overview().intents == {"hours": 2}


def test_redelivery_to_two_servers_at_once_is_answered_once(site):
    servers = [server.ready() for server in [site.spawn(), site.spawn()]]
    users = [new_user() for _ in range(20)]
    with ThreadPoolExecutor(2) as pool:
        for first, second in zip(users[::2], users[1::2], strict=True):
            events = [message(first, OPEN), message(second, OPEN)]
            batches = [delivery(*events), delivery(*reversed(events))]
            assert list(pool.map(lambda s, b: s.webhook(b), servers, batches)) == [200, 200]
    site.settle()
    assert [site.graph.texts(user) for user in users] == [[HOURS]] * 20


def test_the_lease_is_renewed_while_a_send_lasts(site, user):
    gate = held_send(site, site.start(**SHORT_LEASE), user)
    [claimed] = site.rows(tables.conversations, f"messenger:{user}")
    wait_until(lambda: site.rows(tables.conversations, claimed.user)[0].due_at > claimed.due_at + 1)
    gate.set()
    site.settle()
    assert len(site.graph.attempts[user]) == 1


@on_postgres
def test_a_database_restart_gives_no_false_200_and_repeats_no_send(site):
    write_bot(site.bot, NUMBERED)
    server = site.start(WEB_CONCURRENCY="2", FAQBOT_LEASE_SECONDS="5")
    with load_on(site, [server]) as load:
        wait_until(lambda: load.count() > 100)
        shared_postgres().stop()
        try:
            assert server.webhook(delivery(message("late", "question 0"))) == 503
            assert server.get("/healthz").status_code == 503
            asked = server.chat(text="zzqx vvkj")
            time.sleep(5)  # until the leases have run out
        finally:
            shared_postgres().start()
        assert finish(site, load) == Balance(300, lost=0, doubled=0, out_of_order=0)
    wait_until(lambda: [one.id for one in site.store.history.to_review()] == [asked["id"]])
    with site.store.database.read() as connection:
        ours = (
            "SELECT count(*) FROM pg_stat_activity"
            " WHERE datname = current_database() AND backend_type = 'client backend'"
        )
        assert connection.exec_driver_sql(ours).scalar() <= 2 * 4 + 1
    assert "Traceback" not in server.log


@on_sqlite
@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="needs Linux's prlimit")
def test_a_full_disk_gives_no_false_200_and_repeats_no_send(site, user):
    server = site.start(WEB_CONCURRENCY="1")
    [process] = psutil.Process(server.process.pid).children()
    gate, later = held_send(site, server, user), delivery(message(user, FEE))
    limits = process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(psutil.RLIMIT_FSIZE, (1, limits[1]))
    gate.set()
    assert server.webhook(later) == 503
    assert server.chat(text=OPEN)["text"] == HOURS
    wait_until(lambda: "free space" in server.log)
    process.rlimit(psutil.RLIMIT_FSIZE, limits)
    wait_until(lambda: server.webhook(later) == 200)
    site.settle()
    assert site.graph.texts(user) == [HOURS, FINES]


def test_outages_throttling_and_an_expired_token_keep_the_queue_and_tell_the_operator(site):
    write_bot(site.bot, NUMBERED)
    server = site.start()
    site.graph.token = "replaced"
    with load_on(site, [server]) as load:
        wait_until(load.done)
        wait_until(lambda: "The token is not valid" in server.log and site.store.status().failing)
        status, output = site.run("status")
        assert status == 0 and "token: error 190/460" in output and graph.PAGE_TOKEN not in output
        assert server.metrics()['faqbot_failing{channel="messenger",reason="token"}'] > 0
        for outage, reason in ((graph_error(4), "throttled"), (Refusal(502, ""), "temporary")):
            site.graph.outage, site.graph.token = outage, graph.PAGE_TOKEN
            wait_until(lambda r=reason: r in [one.reason for one in site.store.status().failing])
        site.graph.outage = None
        assert finish(site, load) == Balance(300, lost=0, doubled=0, out_of_order=0)
    assert site.store.status().failing == []


@on_sqlite
def test_a_send_that_times_out_is_tried_again(site, user):
    server, gate = site.start(FAQBOT_SEND_TIMEOUT_SECONDS="0.5"), threading.Event()
    site.graph.faults[user] = [lambda: gate.wait(PATIENCE)]
    server.deliver(message(user, OPEN), message(user, FEE))
    site.settle()
    assert list(dict.fromkeys(site.graph.texts(user))) == [HOURS, FINES]
    gate.set()


@on_sqlite
def test_a_channel_that_hangs_does_not_hold_up_another(site, user):
    server, gate = site.start(), threading.Event()
    stuck = [new_user() for _ in range(CONNECTIONS + 1)]
    site.graph.faults.update({one: [lambda: gate.wait(PATIENCE)] for one in stuck})
    server.deliver(*(message(one, OPEN) for one in stuck))
    server.update(telegram.update(user, OPEN))
    assert wait_until(lambda: site.telegram.texts(user)) == [HOURS]
    gate.set()


def test_a_poisonous_message_gets_one_apology_and_blocks_nothing(site, user):
    server = site.start(module="tests.server.poisoned", **SHORT_LEASE)
    other, poison = new_user(), "raise with my private words"
    update = telegram.update(user, poison)
    server.update(update, update, telegram.update(user, FEE))
    assert server.chat(text=poison)["text"] == SORRY
    site.settle()
    assert site.telegram.texts(user) == [SORRY, FINES]

    texts = [OPEN, "kill the process", FEE]
    events = [message(user, text, time.time() - 9 + n) for n, text in enumerate(texts)]
    batch = delivery(*events, message(other, poison), message(other, OPEN))
    with suppress(requests.RequestException):  # it may die before its 200 is out
        server.webhook(batch)
    site.settle()
    assert site.graph.texts(user) == [HOURS, SORRY, FINES]
    assert list(dict.fromkeys(site.graph.texts(other))) == [SORRY, HOURS]  # a death may repeat one
    assert site.unanswered(f"messenger:{user}") == ["error"]
    assert "ValueError" in server.log and "private words" not in server.log


def test_a_message_that_kills_again_takes_no_other_conversation_with_it(site, user):
    before, after = [new_user(), new_user()], [new_user(), new_user()]
    texts = dict.fromkeys([*before, user, *after], OPEN) | {user: "kill the process"}
    events = read_events(delivery(*(message(*asked) for asked in texts.items())), "")
    site.store.queue.receive([arrival_of("messenger", event) for event in events])
    for ended, name in enumerate(texts):  # as a death leaves them
        set_conversation(site, name, lease="dead", due_at=ended)

    assert site.run("worker", module="tests.server.poisoned")[0] == -signal.SIGKILL
    rows = {name: site.rows(tables.conversations, f"messenger:{name}")[0] for name in texts}
    assert [name for name, row in rows.items() if row.lease not in {None, "dead"}] == [user]

    set_conversation(site, user, due_at=time.time() + 3600)
    site.start("worker", module="tests.server.poisoned")
    wait_until(lambda: all(site.graph.texts(name) == [HOURS] for name in before + after))
    assert site.graph.texts(user) == []


@on_sqlite
def test_a_message_that_hangs_the_bot_gets_an_apology(site, user):
    server = site.start(module="tests.server.poisoned", STUCK_SECONDS="0.5", **SHORT_LEASE)
    server.deliver(message(user, "hang the bot", time.time() - 1), message(user, FEE))
    site.settle()
    assert site.graph.texts(user) == [SORRY, FINES]


def test_nothing_waits_for_a_poll(site, user):
    server = site.start(**NO_POLLING)
    gate, crowd = held_send(site, server, user), [new_user() for _ in range(2 * CONNECTIONS)]
    server.deliver(*(message(one, OPEN) for one in crowd))
    wait_until(lambda: all(site.graph.texts(one) == [HOURS] for one in crowd))
    server.deliver(message(user, FEE))
    gate.set()
    wait_until(lambda: site.graph.texts(user) == [HOURS, FINES])


@on_postgres
def test_a_process_that_is_behind_wakes_another(site, user):
    site.start("worker", **NO_POLLING)
    server = site.start(STUCK_SECONDS="3600", **NO_POLLING)
    server.deliver(message(new_user(), "hang the bot"))
    wait_until(lambda: "The bot hangs." in server.log)
    wait_until(lambda: server.deliver(message(user, OPEN)) or site.graph.texts(user))
