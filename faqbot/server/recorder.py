"""Buffers web chat history and metrics, and writes them just after the reply."""

import threading
from collections import Counter, deque

from faqbot.store import Store, StoreError
from faqbot.store.history import Exchange

# While the database is away. Beyond either, the oldest are dropped.
MOST_WAITING, MOST_CHARACTERS = 20_000, 3_000_000
SECONDS_BUCKETS = (0.005, 0.025, 0.1, 0.5, 2.0, 10.0, 60.0, float("inf"))


class Recorder:
    def __init__(self, store: Store):
        self._store = store
        self._lock, self._flushing = threading.Lock(), threading.Lock()
        self._exchanges: deque[Exchange] = deque()
        self._characters = 0
        self._counts: Counter[str] = Counter()

    def keep(self, exchange: Exchange) -> None:
        with self._lock:
            self._exchanges.append(exchange)
            self._characters += _size(exchange)
            self._drop_oldest()

    def count(self, metric: str, *labels: str, amount: float = 1) -> None:
        with self._lock:
            self._counts[" ".join([metric, *labels])] += amount  # type: ignore[assignment]

    def count_reply(self, channel: str, kind: str, seconds: float) -> None:
        bucket = next(limit for limit in SECONDS_BUCKETS if seconds <= limit)
        self.count("replies", channel, kind)
        self.count("reply_bucket", channel, str(bucket))
        self.count("reply_seconds", channel, amount=max(seconds, 0))

    def flush(self) -> None:
        with self._flushing:
            with self._lock:
                exchanges, counts = list(self._exchanges), self._counts
                self._exchanges.clear()
                self._counts, self._characters = Counter(), 0
            if not exchanges and not counts:
                return
            try:
                self._store.record(exchanges, counts)
            except StoreError:
                with self._lock:
                    self._exchanges = deque([*exchanges, *self._exchanges])
                    self._characters += sum(map(_size, exchanges))
                    self._drop_oldest()
                    self._counts.update(counts)
                raise

    def _drop_oldest(self) -> None:
        while len(self._exchanges) > MOST_WAITING or self._characters > MOST_CHARACTERS:
            self._characters -= _size(self._exchanges.popleft())


def _size(exchange: Exchange) -> int:
    return len(exchange.text or "") + len(exchange.reply)
