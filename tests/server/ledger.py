"""Load with a ledger: what was acknowledged, set against what the platform was sent."""

import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise

import requests

from tests.fakes import graph

MOST_TURNS = 50
# A user's nth message is "question n", so each reply says which message it answers.
NUMBERED = [
    {"tag": f"q{n}", "patterns": [f"question {n}"], "responses": [f"answer {n}"]}
    for n in range(MOST_TURNS)
]


@dataclass(frozen=True)
class Balance:
    acknowledged: int
    lost: int
    doubled: int
    out_of_order: int


class Load:
    """Delivers as Meta does: again and again until a 200, and now and then once more after it."""

    def __init__(self, urls, users, turns, clients=4):
        """`urls()` gives the servers that may be up."""
        self._urls, self._turns = urls, turns
        self.acknowledged = Counter()
        self.refusals = Counter()
        self.total = users * turns
        self._cancelled = threading.Event()
        self._pool = ThreadPoolExecutor(clients)
        names = [f"u{n}" for n in range(users)]
        groups = [names[start : start + 5] for start in range(0, users, 5)]
        self._talks = [self._pool.submit(self._talk, group) for group in groups]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._cancelled.set()
        self._pool.shutdown(cancel_futures=True)

    def count(self):
        return sum(self.acknowledged.copy().values())

    def done(self):
        return all(talk.done() and talk.result() is None for talk in self._talks)

    def _talk(self, users):
        rng = random.Random(users[0])
        with requests.Session() as session:
            session.trust_env = False
            for turn in range(self._turns):
                for user in users:
                    event = graph.message(user, f"question {turn}")
                    for _ in range(1 + (rng.random() < 0.05)):
                        if not self._deliver(session, event, rng):
                            return
                    self.acknowledged[user] += 1

    def _deliver(self, session, event, rng):
        body, headers = graph.signed(graph.delivery(event))
        while not self._cancelled.is_set():
            try:
                url = f"{rng.choice(self._urls())}/webhook"
                status = session.post(url, body, headers=headers, timeout=30).status_code
            except (requests.RequestException, IndexError):
                status = "no answer"
            if status == 200:
                return True
            self.refusals[status] += 1
            time.sleep(0.02)
        return False

    def balance(self, fake):
        lost = doubled = out_of_order = 0
        for user, count in self.acknowledged.items():
            turns = [int(text.removeprefix("answer ")) for text in fake.texts(user)]
            lost += len(set(range(count)) - set(turns))
            doubled += len(turns) - len(set(turns))
            out_of_order += sum(later < earlier for earlier, later in pairwise(turns))
        return Balance(self.count(), lost, doubled, out_of_order)
