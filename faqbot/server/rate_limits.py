"""Limits on the web chat's requests, and on the processor time that they take."""

import time
from contextlib import suppress
from ipaddress import IPv6Address, IPv6Network

import numpy as np

from faqbot.server.memory import shared_zeros

USERS_PER_ADDRESS = 50  # who type as fast as `rate_limit` allows: a campus shares one address
LONG_MESSAGE_SECONDS = 0.25
FAIR_SHARE_SECONDS = 3.0  # of processor time in a minute
_SLOTS = 1 << 18
_SLOT = np.dtype([("minute_ends", "f8"), ("spent", "f8")])


class RateLimiter:
    """Processes forked from this one share its sums. A limit of 0 allows everything.

    Keys may share a slot, and two requests at one instant may count as one. Both are rare.
    """

    def __init__(self, per_minute: float):
        self._per_minute = per_minute
        self._slots = shared_zeros(_SLOTS, _SLOT)

    def count_request(self, key: str) -> int:
        """Returns 0 to allow it, or else the seconds until one is allowed."""
        wait = self.seconds_to_wait(key)
        self.spend(key, 1)
        return wait

    def seconds_to_wait(self, key: str) -> int:
        minute_ends, spent = self._minute(key)
        return int(minute_ends - time.monotonic()) + 1 if 0 < self._per_minute <= spent else 0

    def spend(self, key: str, amount: float) -> None:
        minute_ends, spent = self._minute(key)
        self._slots[hash(key) % _SLOTS] = minute_ends, spent + amount

    def spent(self, key: str) -> float:
        return self._minute(key)[1]

    def _minute(self, key: str) -> tuple[float, float]:
        now, slot = time.monotonic(), self._slots.item(hash(key) % _SLOTS)
        return slot if now < slot[0] else (now + 60, 0)


class ChatLimits:
    """Make it before the fork, to be shared."""

    def __init__(self, per_minute: int):
        self.by_user = RateLimiter(per_minute)
        self.by_address = RateLimiter(per_minute * USERS_PER_ADDRESS)
        self.notices = RateLimiter(per_minute)
        self.processor_time = RateLimiter(FAIR_SHARE_SECONDS if per_minute else 0)
        # Without tokens, an address gets the time of one conversation of long messages.
        self.tokenless_time = RateLimiter(per_minute * LONG_MESSAGE_SECONDS)
        self.has_warned_of_proxy = shared_zeros(1, bool)


def subscriber_of(address: str) -> str:
    """An IPv4 address, or an IPv6 address's /64, which one line or phone is given whole."""
    if address.startswith("["):  # some proxies add the port
        address = address[1:].partition("]")[0]
    if address.count(":") < 2:
        return address.partition(":")[0]
    with suppress(ValueError):
        parsed = IPv6Address(address)
        return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))
    return address
