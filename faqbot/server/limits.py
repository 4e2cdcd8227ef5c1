"""Limits on the size and the rate of requests."""

import threading
import time
from collections import Counter

from flask import request
from werkzeug.exceptions import RequestEntityTooLarge


class RateLimiter:
    """Counts in this process, and holds one minute's keys. A limit of 0 allows everything."""

    def __init__(self, per_minute: int):
        self._per_minute = per_minute
        self._lock = threading.Lock()
        self._minute_ends, self._counts = 0.0, Counter[str]()

    def wait_for(self, key: str) -> int:
        """Count a request. Returns 0 to allow it, or else the seconds until one is allowed."""
        if not self._per_minute:
            return 0
        now = time.monotonic()
        with self._lock:
            if now >= self._minute_ends:
                self._minute_ends, self._counts = now + 60, Counter()
            self._counts[key] += 1
            return int(self._minute_ends - now) + 1 if self._counts[key] > self._per_minute else 0


def read_body(limit: int) -> bytes:
    # One more, because a chunked body is cut off at the limit without a word.
    request.max_content_length = limit + 1
    if (request.content_length or 0) > limit or len(body := request.get_data()) > limit:
        raise RequestEntityTooLarge(f"The body is over the limit of {limit} bytes.")
    return body
