"""Sends one outgoing message, and decides whether to go on, retry or give up."""

import logging
import time

from faqbot.channels.protocol import Failure, Sender, SendError
from faqbot.server.recorder import Recorder
from faqbot.settings import Settings
from faqbot.store.clock import Clock
from faqbot.store.queue_records import Claim, Outgoing, Progress, Unanswered

log = logging.getLogger(__name__)

FIRST_RETRY_SECONDS = 0.5
ADVICE = {
    Failure.TOKEN: "The token is not valid: set a new one and restart. The queue is kept.",
    Failure.PERMISSION: "Check the app's permissions and restrictions. The queue is kept.",
    Failure.REFUSED: "That message is dropped.",
}


class Dispatcher:
    def __init__(self, sender: Sender, recorder: Recorder, clock: Clock, settings: Settings):
        self._clock = clock
        self._sender, self._recorder, self._longest_wait = sender, recorder, settings.retry_seconds

    def send(self, claim: Claim, outgoing: Outgoing) -> Progress:
        is_last = outgoing is claim.outbox[-1]
        error = self._attempt(claim, outgoing)
        if error is None:
            return Progress(claim, outgoing.id, release=is_last)
        if error.failure.is_permanent:
            why = Unanswered(claim.user, str(error.failure), error.detail)
            return Progress(claim, outgoing.id, why, release=is_last)
        return Progress(
            claim,
            release=True,
            retry_in=self._wait(error, claim.retries),
            failure=str(error.failure),
            failure_detail=error.detail,
            pause_channel=error.whole_channel,
        )

    def _attempt(self, claim: Claim, outgoing: Outgoing) -> SendError | None:
        if self._clock.now() > claim.window_closes:
            return SendError(Failure.EXPIRED, "the window closed before it could be sent")
        if time.time() < claim.paused_until:
            return SendError(Failure.TAKEN_OVER, "a person answered before it could be sent")
        try:
            self._sender.send(claim.user.partition(":")[2], outgoing.body)
        except SendError as error:
            self._recorder.count("sends", claim.channel, error.failure)
            advice = ADVICE.get(error.failure, "")
            log.log(
                logging.ERROR if advice else logging.WARNING,
                "A send to %s failed (%s): %s %s",
                *(claim.channel, error.failure, error.detail, advice),
            )
            return error
        except Exception as error:
            log.exception("A message to %s could not be sent, and is dropped.", claim.channel)
            return SendError(Failure.REFUSED, type(error).__name__)
        self._recorder.count("sends", claim.channel, "sent")
        return None

    def _wait(self, error: SendError, retries: int) -> float:
        if error.wait is not None:
            return error.wait
        if error.failure == Failure.TEMPORARY:
            return min(FIRST_RETRY_SECONDS * 2 ** min(retries, 10), self._longest_wait)
        return self._longest_wait
