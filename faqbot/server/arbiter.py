"""gunicorn's master process, which alone follows the edits to the bot.

It has a child train an edit, loads the result, and replaces the workers with forks of itself. So
they share one copy of one bot, and a worker that replaces a dead one has the last good bot too.
It starts no thread, since a fork would inherit that thread's locks.
"""

import logging
import signal
import time
from collections.abc import Sequence
from functools import partial

from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter

from faqbot.artifacts.child import Fork
from faqbot.errors import FaqbotError
from faqbot.server.live_bot import LiveBot, first_built
from faqbot.server.snapshots import Snapshot

log = logging.getLogger(__name__)

CATCH_UP_SECONDS = 30  # for which a missing worker waits for an edit to be trained
RETIRE_SECONDS = 25
_BUSY_TICK_SECONDS = 0.05


class ReloadingArbiter(Arbiter):
    def __init__(self, app: BaseApplication, bot: LiveBot, reload_seconds: float):
        super().__init__(app)
        self._bot, self._interval = bot, reload_seconds
        self._candidates: Sequence[Snapshot] = ()
        self._training: Fork[int | None] | None = None
        self._retired: set[int] = set()
        self._looked_at = self._retired_at = 0.0

    def wait_for_signals(self, timeout: float = 1.0) -> list[int]:
        tick = _BUSY_TICK_SECONDS if self._training or self._retired else self._interval
        return super().wait_for_signals(min(tick or timeout, timeout))

    def manage_workers(self) -> None:
        """gunicorn calls this at every turn of its loop."""
        try:
            self._follow_edits()
        except Exception:
            log.exception("An edit could not be taken up, so the old one stays.")
            self._bot.retry_later()
        if self._training and time.monotonic() < self._looked_at + CATCH_UP_SECONDS:
            return
        room = self.num_workers + 1 - len(self.WORKERS)  # while the retired hold their memory
        for _ in range(min(self._missing(), room)):
            self.spawn_worker()
        if not self._retired:
            super().manage_workers()

    def _missing(self) -> int:
        return self.num_workers - len(self.WORKERS.keys() - self._retired)

    def _follow_edits(self) -> None:
        """One step at a time: training and two sets of workers never hold memory at once."""
        if self._retired:
            self._watch_retired()
        elif self._training:
            if self._training.is_done():
                training, self._training = self._training, None
                self._take_up(training)
        elif self._interval and (self._missing() > 0 or self._is_time_to_look()):
            self._looked_at, self._candidates = time.monotonic(), self._bot.candidates()
            if self._candidates:
                self._training = Fork("Training", partial(_train, self._candidates))

    def _is_time_to_look(self) -> bool:
        return time.monotonic() >= self._looked_at + self._interval

    def _take_up(self, training: "Fork[int | None]") -> None:
        candidates, self._candidates = self._candidates, ()
        self._bot.retry_later()
        try:
            place = training.result()
        except FaqbotError as error:
            log.error("An edit cannot be trained, so the old one stays. %s", error)
            return
        # Loading a stale one would train here, while nobody looks after the workers.
        if place is None or candidates[place].is_stale or not self._bot.load([candidates[place]]):
            return
        self._retired, self._retired_at = set(self.WORKERS), time.monotonic()
        self._watch_retired()

    def _watch_retired(self) -> None:
        self._retired &= self.WORKERS.keys()
        if not self._retired:
            log.info("The edited bot is in use.")
        # Again and again, since a worker that is just starting misses it.
        is_overdue = time.monotonic() > self._retired_at + RETIRE_SECONDS
        for pid in self._retired:
            self.kill_worker(pid, signal.SIGKILL if is_overdue else signal.SIGTERM)


def _train(candidates: Sequence[Snapshot]) -> int | None:
    logging.disable(logging.WARNING)  # loading gives the same warnings again
    found = first_built(candidates)
    return found.place if found else None
