"""The notice that tells the staff that somebody wants a person."""

import time

from faqbot.channels.protocol import WINDOW_SECONDS
from faqbot.channels.staff import Staff
from faqbot.store.history import Exchange
from faqbot.store.long_numbers import hide_numbers
from faqbot.store.work import Notice


def staff_user(user: str) -> str:
    """Notices wait in a conversation of their own, so that their retries hold up no reply."""
    return f"{Staff.name}:{user}"


def notice_of(exchange: Exchange) -> Notice:
    # Chat tools show "text" and act on its markup, so the asker's own words stay out of it.
    body = {
        "text": f"{exchange.user} asks for a person.",
        "user": exchange.user,
        "language": exchange.language,
        "message": exchange.text and hide_numbers(exchange.text),
    }
    return Notice(staff_user(exchange.user), time.time() + WINDOW_SECONDS, body)
