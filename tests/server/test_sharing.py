"""No visitor gets the processor, the threads or the memory that the others need."""

import platform
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from faqbot.conversation import Message, Reply, State
from faqbot.server import fair_queue, rate_limits, recorder
from faqbot.server.fair_queue import MOST_WAITING, FairQueue
from faqbot.server.rate_limits import ChatLimits, subscriber_of
from faqbot.store import StoreError
from faqbot.store.history import Exchange
from tests.fakes import graph
from tests.server.bots import HOURS
from tests.server.running import PATIENCE, wait_until
from tests.server.test_guards import client_of

OPEN = "When are you open?"
on_sqlite = pytest.mark.parametrize("site", ["sqlite"], indirect=True)


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("2001:db8:0:1::1", "2001:DB8:0:1:ffff:1:2:3", True),
        ("2001:db8:0:1::1", "2001:db8:0:2::1", False),
        ("2001:db8:0:1::1", "[2001:db8:0:1::2]:4711", True),
        ("192.0.2.1", "::ffff:192.0.2.1", True),
        ("::ffff:192.0.2.1", "::ffff:192.0.2.2", False),
        ("192.0.2.1", "192.0.2.1:4711", True),
        ("no::such::address", "", False),
    ],
)
def test_what_counts_as_one_address(one, other, is_same):
    assert (subscriber_of(one) == subscriber_of(other)) == is_same


@pytest.fixture
def costly(monkeypatch):
    """Each batch takes as long as a long message."""
    clock = iter(n * rate_limits.LONG_MESSAGE_SECONDS * 1.001 for n in range(10**6))
    monkeypatch.setattr(fair_queue.time, "thread_time", lambda: next(clock))


@on_sqlite
def test_leaving_out_the_token_gains_no_more_work_than_one_conversation_gets(site, costly):
    with client_of(site, proxies=1) as client:

        def ask(address, **body):
            return client.post("/api/chat", json=body, headers={"X-Forwarded-For": address})

        statuses = [ask(f"2001:db8::{n}", text=OPEN, token="x" * n).status_code for n in range(70)]
        assert statuses == [200] * 60 + [429] * 10
        assert ask("2001:db8:0:1::1", text=OPEN).status_code == 200
        for _ in range(100):  # the others at that address, on the page
            token = ask("2001:db8::1", payload="start").json["token"]
            assert ask("2001:db8::1", text=OPEN, token=token).json["text"] == HOURS


class Held:
    """A fair queue whose bot waits at its first message."""

    def __init__(self, pool):
        self.used, self.gate, self.batches = ChatLimits(60).processor_time, threading.Event(), []
        self.queue, self._pool = FairQueue(self._respond_all, self.used), pool

    def _respond_all(self, prompts):
        self.batches.append([message.text for message, _ in prompts])
        self.gate.wait(PATIENCE)
        return [None] * len(prompts)

    def send(self, address, text):
        before = len(self.batches) + self.queue._batcher.waiting
        sent = self._pool.submit(self.queue.respond, address, (Message(text), State()))
        wait_until(lambda: len(self.batches) + self.queue._batcher.waiting > before)
        return sent


@pytest.fixture
def held():
    with ThreadPoolExecutor(2 * MOST_WAITING) as pool:
        held = Held(pool)
        yield held
        held.gate.set()


def test_a_visitor_goes_before_an_address_that_has_had_more(held):
    held.used.spend("flood", 10)
    sent = [held.send("flood", text) for text in "abc"] + [held.send("visitor", "mine")]
    held.gate.set()
    assert all(one.result() for one in sent)
    assert held.batches == [["a"], ["mine"], ["b"], ["c"]]


def test_short_messages_share_a_batch_and_long_ones_do_not(held):
    sent = [held.send("campus", text) for text in ("a", "b", "c", "x" * 5000, "y" * 5000)]
    held.gate.set()
    assert all(one.result() for one in sent)
    assert [len(batch) for batch in held.batches] == [1, 2, 1, 1]


def test_only_an_address_that_crowds_out_others_is_refused(held):
    held.used.spend("busy", 10)
    for _ in range(MOST_WAITING + 1):
        held.send("busy", "a")
    assert held.queue.has_room_for("busy"), "it is alone"
    held.send("visitor", "mine")
    assert (held.queue.has_room_for("busy"), held.queue.has_room_for("visitor")) == (False, True)
    held.gate.set()
    wait_until(lambda: held.queue.has_room_for("busy"))


@on_sqlite
def test_a_campus_that_asks_all_at_once_is_answered(site):
    server = site.start(WEB_CONCURRENCY="2", FAQBOT_PROXIES="1")

    def ask(number):
        headers = {"X-Forwarded-For": "192.0.2.1" if number % 50 else "192.0.2.2"}
        return server.post("/api/chat", json={"text": f"open at {number}?"}, headers=headers)

    with ThreadPoolExecutor(100) as pool:
        assert {reply.status_code for reply in pool.map(ask, range(300))} == {200}
    assert "X-Forwarded-For" not in server.log


@on_sqlite
def test_a_proxy_that_is_not_trusted_is_logged_once(site):
    server = site.start(WEB_CONCURRENCY="2")
    assert "X-Forwarded-For" not in server.log
    for _ in range(30):
        server.post("/api/chat", json={"text": OPEN}, headers={"X-Forwarded-For": "192.0.2.1"})
    server.process.terminate()
    server.wait()
    assert server.log.count("X-Forwarded-For") == 1


@on_sqlite
def test_a_large_webhook_is_received_and_large_headers_are_not_kept(site, user):
    server = site.start()
    server.deliver(graph.message(user, OPEN) | {"padding": "x" * 10**6})
    assert wait_until(lambda: site.graph.texts(user)) == [HOURS]
    response = server.get("/healthz", headers={f"X-{n}": "x" * 8000 for n in range(3)})
    assert (response.status_code, response.headers["Connection"]) == (200, "close")


def test_history_that_waits_for_the_database_is_bounded_in_size(monkeypatch):
    class Away:
        def record(self, exchanges, _counts):
            self.last = exchanges
            raise StoreError("away")

    monkeypatch.setattr(recorder, "MOST_CHARACTERS", 1000)
    store = Away()
    waiting = recorder.Recorder(store)
    for number in range(50):
        waiting.keep(Exchange.of(str(number), Message("x" * 99), State(), Reply("fallback", "y")))
        with pytest.raises(StoreError):
            waiting.flush()
    assert [one.user for one in store.last] == [str(number) for number in range(40, 50)]


ARENAS = """
import ctypes, os, sys, threading
from faqbot.cli import main
from faqbot.server import launch

def count_arenas(*_):
    together = threading.Barrier(8)
    threads = [threading.Thread(target=lambda: (bytes(9999), together.wait())) for _ in range(8)]
    [thread.start() for thread in threads], [thread.join() for thread in threads]
    ctypes.CDLL(None).malloc_stats()
    os._exit(0)

launch.Launch = count_arenas
main()
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc has arenas")
@pytest.mark.parametrize("command", [["serve", "--port", "0"], ["worker"]])
def test_threads_share_one_heap_with_no_variable_set(command, monkeypatch):
    monkeypatch.delenv("MALLOC_ARENA_MAX", raising=False)
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    done = subprocess.run([sys.executable, "-c", ARENAS, *command], capture_output=True, text=True)
    assert done.stderr.count("Arena ") == 1, done.stderr
