"""Messenger messages a second on PostgreSQL as processes are added, and where the CPU time goes.

    python -m benchmarks.more_workers

Every question is an exact pattern, so this is the cost of the queue without the classifier's.
"""

import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil

from tests.fakes.graph import FakeGraph
from tests.server.ledger import NUMBERED, Load
from tests.server.running import Process, wait_until, write_bot
from tests.store.databases import PostgresServer

USERS, TURNS, CLIENTS = 200, 20, 16
MESSAGES = USERS * TURNS


def cpu_seconds(servers):
    """Of faqbot, of PostgreSQL, and of this process, which plays Meta."""
    roots = [psutil.Process(server.process.pid) for server in servers]
    groups = (
        [process for root in roots for process in [root, *root.children(recursive=True)]],
        [
            process
            for process in psutil.process_iter(["name"])
            if process.info["name"] == "postgres"
        ],
        [psutil.Process()],
    )
    seconds = [0.0] * len(groups)
    for number, group in enumerate(groups):
        for process in group:
            with suppress(psutil.NoSuchProcess):
                seconds[number] += sum(process.cpu_times()[:4])
    return seconds


def measure(count, bot, url):
    with ExitStack() as stack:
        graph = stack.enter_context(FakeGraph())
        servers = [Process(bot, graph.environment | {"DATABASE_URL": url}) for _ in range(count)]
        for server in servers:
            stack.callback(server.kill)
        urls = [server.ready().url for server in servers]
        start, before = time.perf_counter(), cpu_seconds(servers)
        with Load(lambda: urls, USERS, TURNS, CLIENTS):
            wait_until(lambda: sum(map(len, graph.sent.copy().values())) >= MESSAGES)
        rate, after = MESSAGES / (time.perf_counter() - start), cpu_seconds(servers)
    each = [f"{1000 * (b - a) / MESSAGES:.2f}" for a, b in zip(before, after, strict=True)]
    print(f"| {count} | {rate:.0f} | {' | '.join(each)} |", flush=True)


if __name__ == "__main__":
    print("| Processes | Messages a second | CPU ms each: faqbot | PostgreSQL | The fake Meta |")
    print("|---|---|---|---|---|")
    database = PostgresServer(durable=True)
    try:
        with tempfile.TemporaryDirectory() as folder:
            bot = write_bot(Path(folder), NUMBERED)
            for count in (1, 2, 4):
                measure(count, bot, database.new_database())
    finally:
        database.remove()
