"""Works off one channel's queue: claims conversations, has them answered, and sends the replies.

One thread claims and answers, in batches. Each conversation is then sent by a thread of its own,
so that nobody waits for another's send. A third renews the leases of whatever takes long.

It is woken for what its own process receives, and for what a process that is behind receives.
Polling finds the rest.

After a death, the conversations that were being answered are suspects. Each is answered while
no other is held, so that the one that kills again takes none with it.
"""

import logging
import math
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from faqbot.channels.client import CONNECTIONS
from faqbot.server.answerer import Answerer
from faqbot.server.batcher import Batcher
from faqbot.server.dispatcher import Dispatcher
from faqbot.store import StoreError
from faqbot.store.queue import Queue
from faqbot.store.queue_records import Claim, Progress

log = logging.getLogger(__name__)

POLL_SECONDS = 0.5
DRAIN_SECONDS = 5  # after this no send is begun, and one send takes at most 13 s
EXIT_SECONDS = 18.5
SLOW_SECONDS = 0.01  # in which another process could have answered
STUCK_SECONDS = 60
RECONNECT_SECONDS = 5  # in which the living find a database that has come back
USUAL_SEND_SECONDS = 2


class Worker:
    def __init__(
        self,
        channel: str,
        queue: Queue,
        answer: Answerer | None,
        dispatcher: Dispatcher,
        lease: float,
    ):
        """`answer` is None for a channel that only sends."""
        self._channel, self._queue, self._lease = channel, queue, lease
        self._answer, self._dispatcher = answer, dispatcher
        self._held: dict[int, Claim] = {}
        self._advance = Batcher[Progress, bool](lambda steps: queue.advance(steps, lease))
        self._senders = ThreadPoolExecutor(CONNECTIONS, f"{channel}-send")
        self._claiming = threading.Thread(target=self._claim_until_drained, daemon=True)
        self._wake, self._finished = threading.Event(), threading.Event()
        self._stop_asked = math.inf
        self._is_full = False  # the last claim may have left some waiting
        self._last_batch = -math.inf
        # There may have been an outage just before the start.
        self._take_over_from = time.monotonic() + min(lease, RECONNECT_SECONDS)

    def start(self) -> None:
        self._claiming.start()
        threading.Thread(target=self._renew_leases, daemon=True).start()

    def wake(self) -> None:
        self._wake.set()

    @property
    def is_behind(self) -> bool:
        """Whether a new message would be better off with another process."""
        return self._is_full or self._thinking_for(SLOW_SECONDS) or self._stopping_for(0)

    def ask_to_stop(self) -> None:
        """Takes no lock, so a signal handler may call it."""
        self._stop_asked = min(self._stop_asked, time.monotonic())

    def stop(self) -> None:
        self.ask_to_stop()
        self.wake()
        self._claiming.join(max(0, self._stop_asked + EXIT_SECONDS - time.monotonic()))
        self._senders.shutdown()
        self._finished.set()

    def _stopping_for(self, seconds: float) -> bool:
        return time.monotonic() - self._stop_asked >= seconds

    def _thinking_for(self, seconds: float) -> bool:
        return self._answer is not None and self._answer.thinking_seconds > seconds

    def _claim_until_drained(self) -> None:
        while not self._stopping_for(DRAIN_SECONDS):
            self._wake.clear()
            is_idle = not self._held
            try:
                is_idle &= not self._work()
            except StoreError as error:
                self._note_outage(error)
                time.sleep(POLL_SECONDS)
            except Exception:
                log.exception("The %s worker failed, and will try again.", self._channel)
            if is_idle and self._stopping_for(0):
                return
            self._wake.wait(POLL_SECONDS)

    def _work(self) -> bool:
        """Returns whether there was any."""
        held = self._held.copy().values()
        room = CONNECTIONS - len(held)
        if not room or (self._answer and self._answer.is_outdated):
            return False
        # An outage runs out the leases of workers that are alive, with sends yet to record.
        take_over = time.monotonic() > self._take_over_from
        claims = self._queue.claim(self._channel, room, self._lease, take_over, held)
        self._held |= {id(claim): claim for claim in claims}
        self._is_full = len(claims) == room
        if self._is_full:
            self.wake()
        if not claims:
            return False
        if self._answer and claims[0].is_suspect:
            self._answer_alone(self._answer, claims[0])
            return True
        asking = [claim for claim in claims if claim.inbox]
        for claim in claims:
            if not claim.inbox:
                self._senders.submit(self._send, claim)
        if asking and self._answer:
            self._answer_and_send(self._answer, asking)
        self._last_batch = time.monotonic()
        return True

    def _answer_alone(self, answer: Answerer, suspect: Claim) -> None:
        """Answers a message that may have crashed a process, with no other under way.

        Its replies go back to the queue, since the next such message could kill them in mid-send.
        """
        while len(self._held) > 1 and time.monotonic() - self._last_batch < USUAL_SEND_SECONDS:
            time.sleep(0.01)
        saved = []
        try:
            saved = self._queue.save(answer([suspect]))
        finally:
            self._give_back(suspect, 0 if saved else POLL_SECONDS)

    def _answer_and_send(self, answer: Answerer, claims: list[Claim]) -> None:
        saved: set[int] = set()
        try:
            saved = {id(answers.claim) for answers in self._queue.save(answer(claims))}
        finally:
            for claim in claims:
                self._senders.submit(self._send if id(claim) in saved else self._give_back, claim)

    def _give_back(self, claim: Claim, retry_in: float = POLL_SECONDS) -> None:
        self._record(Progress(claim, release=True, retry_in=retry_in))
        self._drop(claim)

    def _send(self, claim: Claim) -> None:
        try:
            for outgoing in claim.outbox:
                if self._stopping_for(DRAIN_SECONDS):
                    self._record(Progress(claim, release=True, retry_in=0))
                    return
                is_doubtful = time.monotonic() - claim.renewed > self._lease / 2
                if is_doubtful and not self._record(Progress(claim)):
                    return
                step = self._dispatcher.send(claim, outgoing)
                if not self._record(step) or step.release:
                    return
            self._record(Progress(claim, release=True))
        except Exception:
            log.exception("Sending stopped, and goes on when the lease has run out.")
        finally:
            self._drop(claim)

    def _drop(self, claim: Claim) -> None:
        del self._held[id(claim)]
        # Most often nothing waits, and looking costs a transaction.
        if claim.has_more or self._is_full or self._stopping_for(0):
            self.wake()

    def _record(self, step: Progress) -> bool:
        """Whether the claim still holds. It outwaits an outage: an unrecorded send is repeated."""
        while True:
            try:
                return self._advance(step)
            except StoreError as error:
                self._note_outage(error)
            if self._stopping_for(EXIT_SECONDS - POLL_SECONDS):
                return False
            time.sleep(POLL_SECONDS)

    def _renew_leases(self) -> None:
        interval = self._lease / 5
        while not self._finished.wait(interval):
            if self._thinking_for(STUCK_SECONDS):
                log.critical("The bot is stuck on a message. This process ends, to be replaced.")
                os._exit(1)
            now = time.monotonic()
            ageing = [c for c in self._held.copy().values() if now - c.renewed > interval]
            try:
                if ageing:
                    self._queue.advance([Progress(claim) for claim in ageing], self._lease)
            except StoreError as error:
                self._note_outage(error)

    def _note_outage(self, error: StoreError) -> None:
        self._take_over_from = time.monotonic() + self._lease
        log.error("%s", error)
