"""Sends Messenger messages through three servers that are killed at random, and keeps a ledger.

    python -m benchmarks.faults [--messages 100000] [--database postgres|sqlite]

It needs the `dev` extra, and PostgreSQL's programs for a throw-away server.
"""

import argparse
import random
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from faqbot.store import Store
from faqbot.store.store import connect
from tests.fakes.graph import FakeGraph, graph_error
from tests.server.ledger import MOST_TURNS, NUMBERED, Load
from tests.server.running import Process, drained, wait_until, write_bot
from tests.store.databases import PostgresServer, new_database

SERVERS = 3
CLIENTS = 16
FAILING_SENDS = 0.01


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=100_000)
    parser.add_argument("--database", choices=["postgres", "sqlite"], default="postgres")
    parser.add_argument("--kill-every", type=float, default=10, help="mean seconds between kills")
    options = parser.parse_args()
    users, rng = max(1, options.messages // MOST_TURNS), random.Random(0)

    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        bot, graph = write_bot(folder / "bot", NUMBERED), stack.enter_context(FakeGraph())
        for user in range(users):
            graph.faults[f"u{user}"] = [
                graph_error(2, status=500) if rng.random() < FAILING_SENDS else None
                for _ in range(MOST_TURNS)
            ]
        url = database(options.database, folder, stack)

        def start() -> Process:
            process = Process(bot, graph.environment | {"DATABASE_URL": url})
            stack.callback(process.kill)
            return process

        servers = [server.ready() for server in [start() for _ in range(SERVERS)]]
        store = Store(connect(url))
        stack.callback(store.close)
        started, kills = time.monotonic(), 0
        load = Load(lambda: [server.url for server in servers], users, MOST_TURNS, CLIENTS)
        with load:
            while not load.done():
                time.sleep(rng.uniform(0, 2 * options.kill_every))
                servers.pop(rng.randrange(SERVERS)).kill()
                servers.append(start().ready())
                kills += 1
                print(f"{load.count():,} acknowledged, {kills} kills", file=sys.stderr)
        wait_until(lambda: drained(store), seconds=3600)
        balance = load.balance(graph)

    print(f"{SERVERS} servers on {options.database}, killed {kills} times")
    print(f"in {time.monotonic() - started:.0f} s; deliveries repeated: {dict(load.refusals)}")
    for name, count in vars(balance).items():
        print(f"{name.replace('_', ' '):>13}: {count:,}")
    return int(bool(balance.lost or balance.out_of_order or graph.violations))


def database(kind: str, folder: Path, stack: ExitStack) -> str:
    if kind == "sqlite":
        return new_database(kind, folder)
    server = PostgresServer(durable=True)
    stack.callback(server.remove)
    return server.new_database()


if __name__ == "__main__":
    sys.exit(main())
