"""Fair queuing for the web chat: the address that has had the least processor time goes first."""

import math
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from faqbot.server.batcher import Batcher
from faqbot.server.live_bot import Outcome, Prompt
from faqbot.server.rate_limits import RateLimiter

MOST_WAITING = 24  # each holds a thread, and the rest must stay free for other addresses
_BATCH_MESSAGES = 8
_BATCH_CHARACTERS = 1000
_CONTENDED_SECONDS = 60


class _Job(NamedTuple):
    address: str
    prompt: Prompt
    size: int


class FairQueue:
    def __init__(self, respond_all: Callable[[list[Prompt]], Sequence[Outcome]], used: RateLimiter):
        """`used` has the seconds of each address, and the share beyond which it gives way."""
        self._respond_all, self._used = respond_all, used
        self._batcher = Batcher(self._run, self._choose)
        self._last_address: str | None = None
        self._contended_until = -math.inf

    def has_room_for(self, address: str) -> bool:
        return self._batcher.waiting < MOST_WAITING or not self._gives_way(address)

    def respond(self, address: str, prompt: Prompt) -> tuple[Outcome, float]:
        """The bot's turn, and the processor time that it took."""
        if self._last_address not in {None, address}:
            self._contended_until = time.monotonic() + _CONTENDED_SECONDS
        self._last_address = address
        return self._batcher(_Job(address, prompt, 1 + len(prompt[0].text or "")))

    def _gives_way(self, address: str) -> bool:
        """An address that is alone, such as a campus or a proxy, may have all of the time."""
        is_contended = time.monotonic() < self._contended_until
        return is_contended and bool(self._used.seconds_to_wait(address))

    def _choose(self, jobs: list[_Job]) -> list[int]:
        """A batch is kept short, since whoever comes next waits for all of it."""
        used = {address: self._used.spent(address) for address in {job.address for job in jobs}}
        first, *rest = sorted(range(len(jobs)), key=lambda place: used[jobs[place].address])
        chosen, size = [first], jobs[first].size
        for place in rest[: _BATCH_MESSAGES - 1]:
            size += jobs[place].size
            if size > _BATCH_CHARACTERS or self._gives_way(jobs[place].address):
                break
            chosen.append(place)
        return chosen

    def _run(self, jobs: list[_Job]) -> list[tuple[Outcome, float]]:
        started = time.thread_time()
        outcomes = self._respond_all([job.prompt for job in jobs])
        each = (time.thread_time() - started) / sum(job.size for job in jobs)
        for job in jobs:
            self._used.spend(job.address, each * job.size)
        return [(outcome, each * job.size) for job, outcome in zip(jobs, outcomes, strict=True)]
