"""Finishes a turn, the same way for the web chat, the worker and the studio."""

import logging
import time
from typing import NamedTuple

from faqbot.channels.handoff_webhook import staff_user
from faqbot.conversation import Message, Reply, State
from faqbot.settings import Settings
from faqbot.store.history import Exchange
from faqbot.store.queue_records import Notice

_NOTICE_SECONDS = 24 * 3600  # for which a notice is tried

log = logging.getLogger(__name__)


class TurnRecord(NamedTuple):
    """What the caller has to store: the history's row, and any notice for the staff."""

    exchange: Exchange
    notice: Notice | None


def finish_turn(
    user: str, message: Message, before: State, reply: Reply, settings: Settings
) -> TurnRecord:
    exchange = Exchange.of(user, message, before, reply)
    if settings.log_text:
        log.info("%s wrote %r: %s %s", user, exchange.text or "", reply.kind, reply.tag or "")
    return TurnRecord(
        exchange, _notice(exchange) if reply.handoff and settings.handoff_url else None
    )


def _notice(exchange: Exchange) -> Notice:
    # Chat tools show "text" and act on its markup, so the asker's own words stay out of it.
    body = {
        "text": f"{exchange.user} asks for a person.",
        "user": exchange.user,
        "language": exchange.language,
        "message": exchange.text,
    }
    return Notice(staff_user(exchange.user), time.time() + _NOTICE_SECONDS, body)
