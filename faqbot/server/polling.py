"""Fetches Telegram's updates instead of being sent them, for a machine with no public address."""

import logging
import threading
from collections.abc import Callable, Sequence

from faqbot.channels.fields import number_at
from faqbot.channels.protocol import Channel, Event, Failure, SendError
from faqbot.channels.telegram import Telegram
from faqbot.store import StoreError

log = logging.getLogger(__name__)

PAUSE_SECONDS = 2
_ADVICE = {
    Failure.PERMISSION: "This bot has a webhook, or is polled elsewhere. Try with a second bot.",
    Failure.TOKEN: "Check TELEGRAM_TOKEN.",
}


def poll_telegram(
    telegram: Telegram,
    receive: Callable[[Channel, Sequence[Event]], None],
    stopped: threading.Event,
) -> None:
    offset = None
    while not stopped.is_set():
        try:
            updates = telegram.poll(offset)
            receive(telegram, [event for update in updates for event in telegram.events(update)])
        except SendError as error:
            log.error("Polling Telegram failed: %s %s", error, _ADVICE.get(error.failure, ""))
            stopped.wait(error.wait or PAUSE_SECONDS)
        except StoreError as error:
            log.error("%s", error)
            stopped.wait(PAUSE_SECONDS)
        else:
            # Only what is stored is confirmed. Numbers start anew after a quiet week.
            last = number_at(updates[-1], "update_id") if updates else None
            offset = None if last is None else last + 1
