"""Limits on the rate of the web chat's requests."""

import mmap
import time

import numpy as np

USERS_PER_ADDRESS = 50  # who type as fast as `rate_limit` allows: a campus shares one address
_SLOTS = 1 << 18
_SLOT = np.dtype([("minute_ends", "f8"), ("count", "i8")])


class RateLimiter:
    """Processes forked from this one share its counts. A limit of 0 allows everything.

    Keys may share a slot, and two requests at one instant may count as one. Both are rare.
    """

    def __init__(self, per_minute: int):
        self._per_minute = per_minute
        self._slots = np.frombuffer(mmap.mmap(-1, _SLOTS * _SLOT.itemsize), _SLOT)

    def wait_for(self, key: str) -> int:
        """Count a request. Returns 0 to allow it, or else the seconds until one is allowed."""
        if not self._per_minute:
            return 0
        now, slot = time.monotonic(), hash(key) % _SLOTS
        minute_ends, count = self._slots.item(slot)
        if now >= minute_ends:
            minute_ends, count = now + 60, 0
        self._slots[slot] = minute_ends, count + 1
        return int(minute_ends - now) + 1 if count >= self._per_minute else 0


class ChatLimits:
    def __init__(self, per_minute: int):
        self.by_user = RateLimiter(per_minute)
        self.by_address = RateLimiter(per_minute * USERS_PER_ADDRESS)
        self.notices = RateLimiter(per_minute)
