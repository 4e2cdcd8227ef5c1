"""Messenger messages a second on PostgreSQL as processes are added, and where the CPU time goes.

    python -m benchmarks.more_workers

Every question is an exact pattern, so this is the cost of the queue without the classifier's.
"""

import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil

from tests.fakes.graph import FakeGraph, message
from tests.server.ledger import NUMBERED, Load
from tests.server.running import Process, wait_until, write_bot
from tests.store.databases import PostgresServer

USERS, TURNS, CLIENTS = 200, 20, 16
MESSAGES = USERS * TURNS
LONE_MESSAGES = 200


def cpu_seconds(pids):
    """Of these processes and all their children."""
    seconds = 0.0
    for root in map(psutil.Process, pids):
        for process in [root, *root.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                seconds += sum(process.cpu_times()[:4])
    return seconds


def measure(count, bot, database):
    with ExitStack() as stack:
        graph = stack.enter_context(FakeGraph())
        settings = {"DATABASE_URL": database.new_database()}
        servers = [Process(bot, graph.environment | settings) for _ in range(count)]
        for server in servers:
            stack.callback(server.kill)
        urls, pids = [one.ready().url for one in servers], [one.process.pid for one in servers]

        def spent():
            return cpu_seconds(pids), cpu_seconds([database.pid]), time.process_time()

        start, before = time.perf_counter(), spent()
        with Load(lambda: urls, USERS, TURNS, CLIENTS):
            wait_until(lambda: sum(map(len, graph.sent.copy().values())) >= MESSAGES)
        rate, after = MESSAGES / (time.perf_counter() - start), spent()
        for number in range(LONE_MESSAGES):
            user = f"lone{number}"
            servers[number % count].deliver(message(user, "question 1"))
            wait_until(lambda user=user: graph.sent[user])
        lone = (cpu_seconds(pids) - after[0]) / LONE_MESSAGES
    each = [(b - a) / MESSAGES for a, b in zip(before, after, strict=True)]
    cells = " | ".join(f"{1000 * seconds:.2f}" for seconds in [*each, lone])
    print(f"| {count} | {rate:.0f} | {cells} |", flush=True)


if __name__ == "__main__":
    print(
        "| Processes | Messages a second | CPU ms each: faqbot | PostgreSQL | The fake Meta "
        "| faqbot, for a message that comes alone |"
    )
    print("|---" * 6 + "|")
    database = PostgresServer(durable=True)
    try:
        with tempfile.TemporaryDirectory() as folder:
            bot = write_bot(Path(folder), NUMBERED)
            for count in (1, 2, 4):
                measure(count, bot, database)
    finally:
        database.remove()
