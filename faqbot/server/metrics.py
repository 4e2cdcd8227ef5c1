"""Prometheus metrics. They are read from the database, so they cover every process and machine."""

from collections.abc import Iterator
from itertools import accumulate

from prometheus_client import generate_latest
from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    Metric,
)
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

from faqbot.server.recorder import SECONDS_BUCKETS
from faqbot.store import Store

COUNTERS = {
    "replies": ("Replies made.", ["channel", "kind"]),
    "sends": ("Calls to send a message.", ["channel", "outcome"]),
    "refusals": ("HTTP requests refused.", ["status"]),
}


class Metrics(Collector):
    def __init__(self, store: Store):
        self._store = store

    def as_text(self) -> bytes:
        return generate_latest(self)

    def collect(self) -> Iterator[Metric]:
        yield from self._counted()
        yield from self._queue()

    def _counted(self) -> Iterator[Metric]:
        counts = {tuple(name.split()): value for name, value in self._store.counts().items()}
        for metric, (meaning, labels) in COUNTERS.items():
            counter = CounterMetricFamily(f"faqbot_{metric}", meaning, labels=labels)
            for key in sorted(key for key in counts if key[0] == metric):
                counter.add_metric(key[1:], counts[key])
            yield counter
        histogram = HistogramMetricFamily(
            "faqbot_reply_seconds", "From a message's arrival to its reply.", labels=["channel"]
        )
        for channel in sorted(key[1] for key in counts if key[0] == "reply_seconds"):
            sizes = (counts.get(("reply_bucket", channel, str(b)), 0) for b in SECONDS_BUCKETS)
            buckets = zip(map(floatToGoString, SECONDS_BUCKETS), accumulate(sizes), strict=True)
            histogram.add_metric([channel], list(buckets), counts["reply_seconds", channel])
        yield histogram

    def _queue(self) -> Iterator[Metric]:
        status = self._store.status()
        for name, meaning, value in (
            ("inbox", "Events that wait for an answer.", status.inbox),
            ("outbox", "Messages that wait to be sent.", status.outbox),
            ("oldest_waiting_seconds", "The longest wait in either.", status.oldest_seconds),
            ("paused_users", "Users whom a person has taken over.", len(status.paused_users)),
        ):
            yield GaugeMetricFamily(f"faqbot_{name}", meaning, value)
        failing = GaugeMetricFamily(
            "faqbot_failing", "Conversations with a send to retry.", labels=["channel", "reason"]
        )
        for group in status.failing:
            failing.add_metric([group.channel, group.reason], group.conversations)
        yield failing
        unanswered = GaugeMetricFamily(
            "faqbot_unanswered", "Messages left unanswered, while kept.", labels=["reason"]
        )
        for reason, count in status.unanswered.items():
            unanswered.add_metric([reason], count)
        yield unanswered
